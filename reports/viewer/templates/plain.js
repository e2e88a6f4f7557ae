// For a game without a file of its own in games/: the scene as it was recorded.
//
// A renderer gives three functions of a frame { recording, scene, before, step, previousStep }, where
// `before` and `step` are undefined at the opening:
//   tell      the move in words, and then what came of it, as a list of sentences
//   landmark  a name for this step if it is worth jumping to
//   draw      the nodes that show the scene
function makeRenderer() {
  return {
    tell: ({ step }) => [step.action],
    landmark: () => false,
    draw: ({ scene }) =>
      Object.entries(scene).map(([part, value]) => fact(part, part, JSON.stringify(value))),
  };
}
