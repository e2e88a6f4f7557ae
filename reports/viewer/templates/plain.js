// For a game without a file of its own in games/: its fields, as the layout describes them.
//
// A renderer gives four functions of a frame { recording, scene, before, step, previousStep }, where
// `before` and `step` are undefined at the opening:
//   tell      the move in words, and then what came of it, as a list of sentences
//   landmark  a name for this step if it is worth jumping to
//   account   with a seat as second argument: how its final score came about, in words
//   draw      the nodes that show the scene
function makeRenderer(layout) {
  // A game with a notation of its own does not describe the parts of its scenes.
  const asText = ({ scene }) => Object.entries(scene)
    .filter(([part]) => !part.startsWith(VARIANT_PREFIX))
    .map(([part, value]) => fact(part, part, JSON.stringify(value)));
  const fields = (layout.fields ?? []).filter(({ key }) => !key.startsWith(VARIANT_PREFIX));
  return {
    tell: ({ recording, scene, before, step }) => [
      step.action === HIDDEN ? "chooses in secret" : `chooses “${step.action}”`,
      before.together && !scene._sealed && "All have chosen, and the choices are carried out.",
      scene.over && !recording.unfinished && "The game ends.",
    ].filter(Boolean),
    landmark: () => false,
    account: () => "",
    draw: (frame) => ("_sealed" in frame.scene ? drawFields(layout, fields, frame, true) : asText(frame)),
  };
}
