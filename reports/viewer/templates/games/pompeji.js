// Pompeji: the city as a drawing, and beside it each seat's hand and tallies.

const CELL = 48;
const MARGIN = 16; // holds the names of columns and rows
const FATES = ["to an Omen", "under the lava", "cut off", "left behind"];
const TINTS = new Map([["grey", "#cdd0d4"], ["purple", "#d9c6ec"], ["turquoise", "#b4e5df"], ["brown", "#dfc3a0"]]);
// Where one to four tokens stand on a square, as [x, y, scale]. The top is kept for its signs.
const TOKEN_PLACES = [
  [[24, 30, 1.35]],
  [[12.5, 31, 1.08], [35.5, 31, 1.08]],
  [[35.5, 13, 1.05], [12.5, 35, 1.05], [35.5, 35, 1.05]],
  [[12.5, 13, 1.05], [35.5, 13, 1.05], [12.5, 35, 1.05], [35.5, 35, 1.05]],
];

const squareName = (column, row) => String.fromCharCode(97 + column) + (row + 1);
const placeOf = (square) => [square.charCodeAt(0) - 97, Number(square.slice(1)) - 1];
const cornerOf = (square) => placeOf(square).map((index) => index * CELL);
const onSquare = (square, attributes, ...children) =>
  svg("g", { transform: `translate(${cornerOf(square)})`, ...attributes }, children);
const ground = (attributes) => svg("rect", { width: CELL, height: CELL, ...attributes });

// An edited board may call a colour anything.
function tintOf(colour, index) {
  if (TINTS.has(colour)) return TINTS.get(colour);
  if (CSS.supports("color", colour)) return `color-mix(in srgb, ${colour} 28%, white)`;
  return `hsl(${(160 + index * 137) % 360} 55% 83%)`;
}

// A short symbol whole, and else its first three letters, or its first and a number where two start alike.
function abbreviations(symbols) {
  const start = (symbol, length) => [...symbol].slice(0, length).join("");
  return new Map(symbols.map((symbol, index) => {
    if (start(symbol, 4) === symbol) return [symbol, symbol];
    const shared = symbols.some((other) => other !== symbol && start(other, 3) === start(symbol, 3));
    return [symbol, shared ? `${start(symbol, 1)}#${index + 1}` : start(symbol, 3)];
  }));
}

function surveyed(layout) {
  const buildings = Object.entries(layout.buildings);
  const colours = [...new Set(buildings.map(([, building]) => building.colour))];
  const tints = new Map(colours.map((colour, index) => [colour, tintOf(colour, index)]));
  const homes = new Map(Object.entries(layout.neutral).map(([square, spaces]) => [square, { spaces }]));
  for (const [number, { colour, parts }] of buildings) {
    for (const part of parts) {
      for (const [square, spaces] of Object.entries(part)) homes.set(square, { number, colour, part, spaces });
    }
  }
  const squares = Array.from({ length: layout.columns * layout.rows }, (_, index) =>
    squareName(index % layout.columns, Math.floor(index / layout.columns)));
  return {
    ...layout,
    tints,
    homes,
    squares: squares.filter((square) => !layout.outside.includes(square)),
    ventOn: new Map(Object.entries(layout.vents).map(([symbol, { square }]) => [square, symbol])),
    short: abbreviations(Object.keys(layout.vents)),
  };
}

// A square's four sides, each with the square beyond it.
function sidesOf(square) {
  const [column, row] = placeOf(square);
  return [
    [squareName(column, row - 1), `M0 0H${CELL}`],
    [squareName(column - 1, row), `M0 0V${CELL}`],
    [squareName(column, row + 1), `M0 ${CELL}H${CELL}`],
    [squareName(column + 1, row), `M${CELL} 0V${CELL}`],
  ];
}

// Solid around a building, dashed between its parts.
function walls(city, square) {
  const home = city.homes.get(square);
  return onSquare(square, {}, sidesOf(square).map(([beyond, d]) => {
    const neighbour = city.homes.get(beyond);
    if (!home.number || neighbour?.number !== home.number) return svg("path", { d, class: "pompeji-wall" });
    return neighbour.part !== home.part && svg("path", { d, class: "pompeji-wall pompeji-partition" });
  }));
}

const gateSign = () => svg("path", { class: "pompeji-gate", d: "M5 46V29a19 19 0 0 1 38 0v17h-6V29a13 13 0 0 0-26 0v17Z" });
const ventSign = () => svg("path", { class: "pompeji-vent", d: "M8 28 19 7l5 4 5-4 11 21Z" });

// It lies inside the frame that a legal square gets.
function spacesSign(spaces) {
  if (spaces > 4) return svg("text", { x: 31, y: 13, class: "pompeji-spaces" }, `×${spaces}`);
  return Array.from({ length: spaces }, (_, index) =>
    svg("circle", { cx: 37.5 - index * 4.8, cy: 10.5, r: 1.9, class: "pompeji-spaces" }));
}

function squareInWords(city, scene, square) {
  const home = city.homes.get(square);
  const building = home?.number ? `building ${home.number} (${home.colour})` : "neutral building";
  const contents = [
    home && `${building} with ${counted(home.spaces, "space")}`,
    city.gates.includes(square) && "gate",
    city.ventOn.has(square) && `${city.ventOn.get(square)} vent`,
    scene.lava[square] && `${scene.lava[square]} lava`,
    ...(scene.pieces[square] ?? []).map((count, seat) => count && `${counted(count, "piece")} of seat ${seat}`),
  ];
  return `${square}: ${contents.filter(Boolean).join(", ") || "street"}`;
}

function terrain(city, scene, square) {
  const [home, vent, lava] = [city.homes.get(square), city.ventOn.get(square), scene.lava[square]];
  if (lava) {
    return [
      ground({ class: "pompeji-lava" }),
      svg("text", { x: 24, y: 24, class: "pompeji-symbol", "data-lava": lava }, city.short.get(lava)),
    ];
  }
  const gate = city.gates.includes(square);
  const look = home ? "pompeji-home" : classes("pompeji-street", gate && "pompeji-gateway");
  return [
    ground({ class: look, style: Boolean(home?.number) && `fill: ${city.tints.get(home.colour)}` }),
    gate && gateSign(),
    Boolean(vent) && [ventSign(), svg("text", { x: 24, y: 38, class: "pompeji-vent-name" }, city.short.get(vent))],
    Boolean(home?.number) && svg("text", { x: 3, y: 9, class: "pompeji-number" }, home.number),
    // After the eruption a square holds any number.
    Boolean(home) && !scene.erupted && spacesSign(home.spaces),
  ];
}

function tokens(recording, counts = []) {
  const seats = [...counts.keys()].filter((seat) => counts[seat]);
  return seats.map((seat, index) => {
    const [x, y, scale] = TOKEN_PLACES[seats.length - 1][index];
    return svg("g", { transform: `translate(${x} ${y}) scale(${scale})`, "data-owner": seat }, seatToken(recording, seat, counts[seat]));
  });
}

// The squares of a move: where it starts, if a piece walks, and where it takes effect.
function squaresOfMove({ step, previousStep }) {
  const [verb, object] = splitAction(step.action);
  // A game that starts from a position may have no step before.
  const chosenBefore = previousStep ? [splitAction(previousStep.action)[1]] : [];
  if (verb === "to") return object === "out" ? chosenBefore : [...chosenBefore, object];
  if (verb === "victim") return chosenBefore;
  return ["place", "relative", "omen", "lava", "from"].includes(verb) ? [object] : [];
}

// Stops short of both centres, to leave the pieces there readable.
function arrow(from, to) {
  const [[x, y], [toX, toY]] = [cornerOf(from), cornerOf(to)];
  const tip = Math.hypot(toX - x, toY - y) - 14;
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return svg("path", {
    class: "pompeji-arrow",
    transform: `translate(${x + CELL / 2} ${y + CELL / 2}) rotate(${degrees})`,
    d: `M12-2.5H${tip - 12}V-8L${tip} 0l-12 8V2.5H12Z`,
  });
}

function highlight(city, frame) {
  const ring = (square) => onSquare(square, { class: "pompeji-ring", "data-marked": square }, ground({ rx: 3 }), ground({ rx: 3 }));
  const { scene, before, step } = frame;
  const [verb, number] = splitAction(step.action);
  if (verb === "card") return city.squares.filter((square) => city.homes.get(square)?.number === number).map(ring);
  const squares = squaresOfMove(frame);
  const emptied = verb === "lava" ? Object.keys(before.pieces).filter((square) => !scene.pieces[square] && !scene.lava[square]) : [];
  return [
    squares.map(ring),
    squares.length === 2 && arrow(...squares),
    emptied.map((square) => onSquare(square, { class: "pompeji-loss" }, svg("path", { d: "m14 16 20 20m0-20L14 36" }))),
  ];
}

function board(city, frame) {
  const { scene, step } = frame;
  const [width, height] = [city.columns * CELL, city.rows * CELL];
  const names = (length, draw) => Array.from({ length }, (_, index) => draw(index, (index + 0.5) * CELL));
  return svg("svg", {
    class: "pompeji-board",
    viewBox: [-MARGIN, -MARGIN, width + MARGIN + 4, height + MARGIN + 4].join(" "),
    style: `max-width: ${width * 1.5}px`,
    role: "group",
    "aria-label": "The city",
  },
    svg("g", { class: "pompeji-names", "aria-hidden": true },
      names(city.columns, (column, x) => svg("text", { x, y: -9 }, squareName(column, 0)[0])),
      names(city.rows, (row, y) => svg("text", { x: -9, y }, row + 1))),
    city.squares.map((square) =>
      onSquare(square, { "data-square": square, role: "img" },
        svg("title", {}, squareInWords(city, scene, square)),
        terrain(city, scene, square),
        tokens(frame.recording, scene.pieces[square]))),
    svg("g", { class: "pompeji-overlay" },
      [...city.homes.keys()].filter((square) => !scene.lava[square]).map((square) => walls(city, square)),
      Boolean(step) && highlight(city, frame)));
}

function legend(city, recording) {
  const entry = (sign, text) =>
    html("li", {}, svg("svg", { viewBox: `0 0 ${CELL} ${CELL}`, "aria-hidden": true }, sign), text);
  const numbersOf = (colour) => Object.keys(city.buildings).filter((number) => city.buildings[number].colour === colour);
  const symbols = [...city.short].map(([symbol, short]) => (short === symbol ? symbol : `${short} = ${symbol}`));
  return html("ul", { class: "pompeji-legend", "aria-label": "Key to the board" },
    [...city.tints].map(([colour, tint]) =>
      entry(ground({ class: "pompeji-swatch", style: `fill: ${tint}` }), `${colour}: ${numbersOf(colour).join(", ")}`)),
    entry(ground({ class: "pompeji-home pompeji-swatch" }), "neutral"),
    entry(svg("circle", { cx: 24, cy: 24, r: 8, class: "pompeji-spaces" }), "a space"),
    entry(gateSign(), "gate"),
    entry(ventSign(), "vent"),
    entry(svg("g", { transform: "translate(24 24) scale(2.3)" }, seatToken(recording, 0, 2)), "2 pieces of seat 0"),
    entry(ground({ class: "pompeji-lava" }), `lava: ${symbols.join(", ")}`));
}

function tallies(city, frame, seat) {
  const { scene } = frame;
  const inCity = sum(Object.values(scene.pieces).map((counts) => counts[seat]));
  const card = (number) => {
    if (number === HIDDEN) return html("span", { class: "pompeji-card", title: "a hidden card" }, "?");
    const { colour } = city.buildings[number];
    return html("span", { class: "pompeji-card", style: `background: ${city.tints.get(colour)}`, title: colour, "data-card": number }, number);
  };
  const fates = scene.lost[seat].map((count, fate) => count && `${count} ${FATES[fate]}`).filter(Boolean);
  return seatPanel(frame, seat,
    html("div", { class: "replay-facts" },
      scene.erupted ? fact("saved", "Saved", scene.saved[seat]) : fact("supply", "To place", scene.supply[seat]),
      fact("city", "In the city", inCity),
      fact("lost", "Lost", sum(scene.lost[seat]))),
    scene.erupted
      ? html("p", { class: "pompeji-fates" }, fates.join(", "))
      : fact("hand", "Hand", scene.hands[seat].map((number) => [card(number), " "])));
}

function status(scene) {
  const parts = scene.erupted
    ? [fact("bag", "Tiles in the bag", scene.bag),
       Boolean(scene.tile) && fact("tile", `Seat ${scene.seat} holds the tile`, html("span", { class: "pompeji-tile" }, scene.tile))]
    : [fact("deck", "Cards in the deck", scene.deck), fact("ad79", "AD 79", scene.ad79 ? "drawn" : "not yet drawn")];
  return html("div", { class: "replay-facts pompeji-status" }, parts);
}

const PASSES = {
  place: "places no piece",
  relative: "brings no more relatives",
  omen: "lets the Omen pass",
  from: "ends the turn",
};

function moveInWords(frame) {
  const [verb, object] = splitAction(frame.step.action);
  const picksFirst = verb === "to" || verb === "victim";
  const [square] = picksFirst && !frame.previousStep ? ["the square picked"] : squaresOfMove(frame);
  return {
    card: `plays card ${object}`,
    place: `places a piece on ${square}`,
    relative: `brings a relative to ${square}`,
    omen: `aims the Omen at ${square}`,
    victim: `strikes a piece of seat ${object} on ${square}`,
    side: `turns the tile to ${object}`,
    lava: `lays ${frame.scene.lava[square]} lava on ${square}`,
    from: `picks a piece on ${square}`,
    to: object === "out" ? `saves a piece from ${square}` : `moves from ${square} to ${object}`,
    pass: PASSES[frame.before.phase],
  }[verb];
}

function lossesInWords({ scene, before }) {
  return FATES.map((fate, cause) => {
    const losses = scene.lost.map((lost, seat) => [lost[cause] - before.lost[seat][cause], seat]);
    const named = losses.filter(([count]) => count).map(([count, seat]) => `${counted(count, "piece")} of seat ${seat}`);
    return named.length && `${cause ? fate[0].toUpperCase() + fate.slice(1) : "Lost"}: ${named.join(", ")}.`;
  });
}

// Why a card's piece does not go into its building, if it does not.
function cardInWords(city, { scene, before, step, previousStep }) {
  const [verb, object] = splitAction(step.action);
  if (verb === "place" && previousStep) {
    const number = splitAction(previousStep.action)[1];
    return city.homes.get(object).number !== number && `Card ${number} was wild, so no relatives follow.`;
  }
  if (verb !== "card") return false;
  if (!before.supply[step.seat]) return "It has no piece left to place.";
  const hasRoom = ([square, home]) => home.number === object && sum(before.pieces[square] ?? []) < home.spaces;
  if ([...city.homes].some(hasRoom)) return false;
  const sequel = scene.phase === "place" ? "the card is wild: the piece may go to any free space" : "no piece is placed";
  return `Building ${object} is full, so ${sequel}.`;
}

function endInWords({ scene, recording: { scores, standings, win_shares: shares } }) {
  const best = Math.max(...scores);
  const isTopLevel = scores.some((score, seat) => score === best && !shares[seat]);
  const tieBroken = standings ? standings[0].ahead_on === "the tie-break" : isTopLevel;
  const ending = scene.bag ? "The game ends before the last lava tile, because no piece is left in the city." : "The game ends with the last lava tile.";
  return tieBroken ? `${ending} Fewest lost breaks the tie.` : ending;
}

function makeRenderer(layout) {
  const city = surveyed(layout);
  const erupts = ({ scene, before }) => scene.erupted && !before.erupted;
  const warns = ({ scene, before }) => scene.ad79 && !before.ad79;
  return {
    landmark: (frame) => (erupts(frame) ? "Eruption" : warns(frame) && "AD 79"),
    targets(stage, { name, squares }, seat) {
      const [verb, object] = splitAction(name);
      if (verb === "card") return [...stage.querySelectorAll(`[data-seat="${seat}"] [data-card="${object}"]`)];
      // With no gate given, leaving the city is shown on the piece that has just been picked.
      const named = object === "out" ? stage.querySelector("[data-marked]")?.dataset.marked : object;
      return [...stage.querySelectorAll("[data-square]")].filter(({ dataset }) => (squares ?? [named]).includes(dataset.square));
    },
    account: ({ scene }, seat) => `${counted(scene.saved[seat], "piece")} saved, ${sum(scene.lost[seat])} lost`,
    tell: (frame) => [
      moveInWords(frame),
      cardInWords(city, frame),
      ...lossesInWords(frame),
      warns(frame) && "AD 79 is drawn, which is only a warning.",
      frame.scene.phase === "omen" && "An Omen is drawn.",
      erupts(frame) && "Vesuvius erupts.",
      frame.scene.phase === "over" && endInWords(frame),
    ].filter(Boolean),
    draw: (frame) => [
      html("div", { class: "pompeji-table" },
        html("div", {}, status(frame.scene), board(city, frame)),
        html("div", { class: "pompeji-seats" }, frame.recording.seats.map((_, seat) => tallies(city, frame, seat)))),
      legend(city, frame.recording),
    ],
  };
}
