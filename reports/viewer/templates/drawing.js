// What every renderer draws with. Text goes in as text nodes, so no name can become markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child !== false));
  return node;
}

const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const HIDDEN = "hidden"; // as in simulate/core/game.py

const classes = (...names) => names.filter(Boolean).join(" ");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const signed = (number) => String(number).replace("-", "−");
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// "take winter-veg-3" is ["take", "winter-veg-3"]. A name may hold spaces.
function splitAction(action) {
  const [verb, ...rest] = action.split(" ");
  return [verb, rest.join(" ")];
}

// Each seat has a shape as well as a colour. They fit a box from -10 to 10.
const SEAT_SHAPES = [
  "M-9.5 0a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0-19 0Z",
  "M-8.5-8.5h17v17h-17Z",
  "M0-11 11 0 0 11-11 0Z",
  "M-10-8.5h20L5 9H-5Z",
  "M0-10 10-2.5 6 9H-6L-10-2.5Z",
  "M-5-9H5L10 0 5 9H-5L-10 0Z",
  "M-5-8.5H5L10 9H-10Z",
  "M-5-10H5v5h5V5H5v5H-5V5h-5V-5h5Z",
];

function inkOn(colour) {
  const [red, green, blue] = colour.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  return 0.21 * red + 0.72 * green + 0.07 * blue > 110 ? "#000" : "#fff";
}

function seatToken(recording, seat, text) {
  const colour = recording.colours[seat];
  return svg("g", { class: "replay-token" },
    svg("path", { d: SEAT_SHAPES[seat % SEAT_SHAPES.length], fill: colour }),
    svg("text", { fill: inkOn(colour), "font-size": [14, 14, 11][String(text).length] ?? 8 }, text));
}

const seatSign = (recording, seat) => svg("svg", { viewBox: "-12 -12 24 24", "aria-hidden": true }, seatToken(recording, seat, ""));

function seatName(recording, seat) {
  return html("span", { class: "replay-name" }, seatSign(recording, seat), html("b", {}, `Seat ${seat}`), ` (${recording.seats[seat]})`);
}

const changesOf = ({ told }) => told?.changes ?? [];

// Who made a frame's move, the move, what it changed, and its sequels.
function moveInFull(frame, move, sequels) {
  return [seatName(frame.recording, frame.step.seat), " ", html("mark", {}, move), ". ", [...changesOf(frame), ...sequels].join(" ")];
}

function plainButton(text, onClick, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, text);
  node.addEventListener("click", onClick);
  return node;
}

// Frames a square of a drawn board: under its pieces, and inside the mark of the last move.
function addRing(square, attributes) {
  square.querySelector("rect").after(svg("rect", { x: 5, y: 5, width: 38, height: 38, rx: 4, ...attributes }));
}

function teamTag({ outcome }, seat) {
  return Boolean(outcome?.teams) && html("span", { class: "replay-team" }, `team ${seat % outcome.teams}`);
}

function seatPanel({ recording, step }, seat, ...children) {
  const moved = step?.seat === seat;
  // As `seat_name` in wording.py. Only the scene of a game of no family has `together`.
  const isFirst = seat === 0 && !("together" in recording.scene);
  return html("div", { class: classes("replay-seat", moved && "replay-mover"), "data-seat": seat },
    html("p", {}, seatName(recording, seat), " ", isFirst && html("span", { class: "replay-first" }, "first player"),
      " ", teamTag(recording, seat)), children);
}

// A label with its value. `part` names the part of the scene that it shows.
function fact(part, label, ...value) {
  return html("div", { class: "replay-fact" },
    html("span", {}, label), html("div", { "data-part": part }, value));
}
