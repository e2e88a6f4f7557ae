// For a game without a file of its own in games/: the scene as it was recorded.
//
// A renderer gives four functions of a frame { recording, scene, before, step, previousStep }, where
// `before` and `step` are undefined at the opening:
//   tell      the move in words, and then what came of it, as a list of sentences
//   landmark  a name for this step if it is worth jumping to
//   account   with a seat as second argument: how its final score came about, in words
//   draw      the nodes that show the scene
function makeRenderer() {
  return {
    tell: ({ step }) => [step.action],
    landmark: () => false,
    account: () => "",
    draw: ({ scene }) =>
      Object.entries(scene).map(([part, value]) => fact(part, part, JSON.stringify(value))),
  };
}
