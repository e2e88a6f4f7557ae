// The legal moves: marked on the table where they have a place there, and else as buttons.

const MOST_BUTTONS = 12;
const MOST_FAR_MOVES = 4;
const MOVES_APART = ", or "; // in the label of a node that stands for several
const DOUBLE_CLICK = 500; // milliseconds

// The table is redrawn between the clicks of a double click, so the second would make another move.
function ignoreDoubleClicks(root) {
  let last = -Infinity;
  root.addEventListener("click", (event) => {
    // A browser counts on for as long as quick clicks go on, and some of those are meant.
    if (event.detail === 2 || (event.detail > 2 && event.timeStamp - last < DOUBLE_CLICK)) event.stopPropagation();
    else last = event.timeStamp;
  }, { capture: true });
  root.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

// The arrow keys go from move to move, as Tab does, but round in a circle.
function stepThroughMoves(root, event) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  const stops = [...root.querySelectorAll(".play-choices button, .play-legal > button, .play-ring[tabindex]")];
  if (!step || !stops.length || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const at = stops.indexOf(document.activeElement);
  stops.at(at < 0 ? Math.min(step, 0) : (at + step) % stops.length).focus();
}

const isBelowTheFold = (node) => node.getBoundingClientRect().bottom > innerHeight;

// Of the nodes that make one move, only the first is a stop for the Tab key.
function markTarget(node, choices, isStop, onChoice) {
  const label = choices.map(({ words }) => words).join(MOVES_APART);
  node.classList.add("play-legal");
  node.addEventListener("click", onChoice);
  if (isStop) node.dataset.move = choices.map(({ name }) => name).join(MOVES_APART);
  if (!(node instanceof SVGElement)) {
    if (isStop) node.append(html("button", { type: "button", "aria-label": label, title: node.title || false }));
    return;
  }
  node.setAttribute("role", "group");
  addRing(node, { class: "play-ring", ...(isStop && { tabindex: 0, role: "button", "aria-label": label }) });
  node.addEventListener("keydown", (event) => {
    if (event.repeat || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    onChoice();
  });
}

// `targetsOf(choice)` gives its nodes on the table. Where several moves share one, a click on it
// narrows the buttons to those.
function offerChoices(bar, choices, { targetsOf, prompt }, onMove) {
  const buttons = (some) => some.map(({ name, words }) => plainButton(capitalised(words), () => onMove(name), { "data-move": name }));
  const byNode = new Map();
  const stops = new Set();
  const verbs = new Set();
  const loose = choices.filter((choice) => {
    const nodes = targetsOf(choice);
    for (const node of nodes) byNode.set(node, [...(byNode.get(node) ?? []), choice]);
    if (nodes.length) stops.add(nodes[0]);
    if (nodes.length && Object.keys(choice.arguments).length) verbs.add(wordsOf(splitAction(choice.name)[0]));
    return !nodes.length || choice.is_also_button;
  });
  // On a tall table, a few moves that lie out of sight get buttons too.
  const far = choices.filter((choice) => !loose.includes(choice) && targetsOf(choice).every(isBelowTheFold));
  const farButtons = far.length > 0 && far.length <= MOST_FAR_MOVES ? [html("span", {}, "Also marked, further down:"), ...buttons(far)] : [];
  const isOnSquares = byNode.size > 0 && [...byNode.keys()].every(({ dataset }) => dataset.square);

  function showAll() {
    const task = verbs.size > 0 && `Pick what is marked in blue${prompt ? "" : `, to ${[...verbs].join(" or ")}`}. `;
    const listed = loose.length > MOST_BUTTONS ? html("div", { class: "play-many" }, buttons(loose)) : buttons(loose);
    bar.replaceChildren(html("p", {}, html("b", {}, "Your move."), " ", task, prompt, isOnSquares && " Pick a blue square."), ...[listed].flat(), ...farButtons);
  }

  function narrow(some) {
    const back = plainButton("Back", () => (showAll(), bar.focus()));
    bar.replaceChildren(html("b", {}, "Which one?"), html("div", { class: "play-many" }, buttons(some), back));
    bar.querySelector("button").focus();
  }

  for (const [node, some] of byNode) {
    markTarget(node, some, stops.has(node), () => (some.length > 1 ? narrow(some) : onMove(some[0].name)));
  }
  showAll();
}
