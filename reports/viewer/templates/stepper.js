// Picks a game and a step. What a scene looks like is the renderer's business (see plain.js).

function edited(scene, edits) {
  const copy = structuredClone(scene);
  for (const [path, ...value] of edits) {
    const holder = path.slice(0, -1).reduce((node, key) => node[key], copy);
    if (value.length) holder[path.at(-1)] = structuredClone(value[0]);
    else delete holder[path.at(-1)];
  }
  return copy;
}

// Undoes the packing in markup.py. Frame 0 is the opening, and frame n follows step n.
function framesOf(recording, table) {
  const frames = [{ recording, scene: recording.scene }];
  for (const [seat, turn, action, ...edits] of recording.steps) {
    const { scene: before, step: previousStep } = frames.at(-1);
    const scene = edited(before, edits.map((edit) => table[edit]));
    frames.push({ recording, scene, before, previousStep, step: { seat, turn, action: table[action] } });
  }
  return frames;
}

function finalScores(recording) {
  const outcome = (share) => (share === 1 ? "wins" : "shares the win");
  const seats = [...recording.scores.keys()].sort(
    (a, b) => recording.win_shares[b] - recording.win_shares[a] || recording.scores[b] - recording.scores[a]);
  return html("ul", { "aria-label": "Final scores" }, seats.map((seat) => {
    const share = recording.win_shares[seat];
    return html("li", { "data-seat": seat, class: share > 0 && "replay-winner" },
      seatName(recording, seat),
      share > 0 && html("em", {}, outcome(share)),
      html("strong", {}, signed(recording.scores[seat])));
  }));
}

function startViewer(root, makeRenderer) {
  const find = (selector) => root.querySelector(selector);
  const { layout, recordings, table } = JSON.parse(find("script[type='application/json']").textContent);
  const renderer = makeRenderer(layout);
  const slider = find("input[type=range]");
  const gameButtons = root.querySelectorAll(".replay-picker button");
  const stepButtons = root.querySelectorAll("[data-go]");
  let frames, at;

  const targets = {
    first: () => 0,
    previous: () => Math.max(at - 1, 0),
    next: () => Math.min(at + 1, frames.length - 1),
    last: () => frames.length - 1,
  };
  const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };

  function caption(frame) {
    if (!frame.step) return ["The game is set up."];
    const [move, ...sequels] = renderer.tell(frame);
    return [seatName(frame.recording, frame.step.seat), " ", html("mark", {}, move), ". ", sequels.join(" ")];
  }

  function show(wanted) {
    at = wanted;
    const frame = frames[at];
    const { index, kind } = frame.recording;
    const position = `step ${at} of ${targets.last()}` + (frame.step ? `, turn ${frame.step.turn}` : "");
    slider.value = at;
    slider.setAttribute("aria-valuetext", position);
    // A disabled button would drop the focus, and the keys with it.
    for (const button of stepButtons) button.ariaDisabled = targets[button.dataset.go]() === at;
    find(".replay-position").textContent = `Game ${index}${kind ? ` (${kind})` : ""}, ${position}`;
    find(".replay-move").replaceChildren(...caption(frame));
    find(".replay-result").replaceChildren(...(at === targets.last() ? [finalScores(frame.recording)] : []));
    find(".replay-stage").replaceChildren(...renderer.draw(frame));
  }

  function landmarkButton(frame, index) {
    const name = frame.step && renderer.landmark(frame);
    if (!name) return [];
    const button = html("button", { type: "button" }, name);
    button.addEventListener("click", () => show(index));
    return [button];
  }

  function pick(chosen) {
    frames = framesOf(recordings[chosen], table);
    slider.max = targets.last();
    gameButtons.forEach((button, index) => (button.ariaPressed = index === chosen));
    find(".replay-landmarks").replaceChildren(...frames.flatMap(landmarkButton));
    show(0);
  }

  gameButtons.forEach((button, index) => button.addEventListener("click", () => pick(index)));
  find("select")?.addEventListener("change", (event) => pick(event.target.selectedIndex));
  for (const button of stepButtons) {
    button.addEventListener("click", () => show(targets[button.dataset.go]()));
  }
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  root.addEventListener("keydown", (event) => {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (modified || !keys[event.key] || event.target.matches("select")) return;
    event.preventDefault();
    show(targets[keys[event.key]]());
  });
  // The opening says nothing on paper, so a viewer that is still there prints the end.
  addEventListener("beforeprint", () => {
    if (at > 0) return;
    show(targets.last());
    addEventListener("afterprint", () => show(0), { once: true });
  });
  pick(0);
}
