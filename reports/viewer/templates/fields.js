// A game's fields, drawn from their shapes in the layout (see simulate/kit/scenes.py).

const VARIANT_PREFIX = "+"; // as in simulate/kit/specs.py
const WHO_SEES = { private: " (private)", hidden: " (face down)", blind: " (unseen by its owner)" };

const isList = (shape) => "item" in shape;
const isSmall = (shape) => !isList(shape) && shape.type !== "zone" && shape.type !== "card";
const isAllPublic = ({ fields }) =>
  fields?.every(({ key, visibility }) => visibility === "public" && !key.startsWith(VARIANT_PREFIX));
const differs = (now, was) => JSON.stringify(now) !== JSON.stringify(was);

const cardsNamed = (layout, names) => layout.cards.find((cards) => !differs(cards.map(({ name }) => name), names));

function pieceOf(recording, seat) {
  return svg("svg", { class: "fields-piece", viewBox: "-12 -12 24 24", role: "img", "aria-label": `seat ${seat}`, "data-owner": seat },
    seatToken(recording, seat, seat));
}

// The seat of the person who plays, if the game is shown as they saw it.
const yourSeatIn = ({ seats, seen_by: seat }) => (seats[seat] === "you" ? seat : undefined);

function playerTag(recording, seat) {
  return html("small", { class: "fields-player", "data-laid-by": seat }, seatSign(recording, seat), seat === yourSeatIn(recording) ? "you" : `seat ${seat}`);
}

// Draws the values of one field. Each function takes a shape, its value, the value a step ago, and
// the indexes that lead to it.
function painterFor(layout, { recording, scene, told }, field) {
  const isConcealed = field.visibility !== "public";
  const isAside = field.type === "per_seat" && !isConcealed;
  // As `Place.key` in reports/telling/places.py.
  const keyOf = (path) => [field.name, ...path].join(" ");

  function small(shape, value, onBoard) {
    if (isConcealed && value === HIDDEN) return html("span", { class: "fields-none", role: "img", "aria-label": "hidden" }, "?");
    if (value === null) return onBoard ? "" : html("span", { class: "fields-none" }, "none");
    if (shape.type === "seat") return pieceOf(recording, value);
    if (shape.type === "flag" && onBoard) return value ? "●" : "";
    if (shape.type === "flag") return value ? "yes" : "no";
    if (shape.type === "choice") return html("span", { class: "fields-word", ...tinted(colourNamed(value)) }, wordsOf(value));
    if (onBoard && value === 0) return html("span", { class: "fields-none" }, "0");
    return signed(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
  }

  function board(shape, lines, earlier, path) {
    const { item } = shape.item;
    const isWide = !isSmall(item) || lines.flat().some((value) => value !== HIDDEN && String(value ?? "").length > SHORT_TEXT && item.type !== "flag");
    const place = (row, column) => ({ "data-row": shape.labels?.[row] ?? row, "data-column": shape.item.labels?.[column] ?? column });
    const square = (value, was, where, cell) => (isSmall(item)
      ? html("td", { class: differs(value, was) && "fields-fresh", ...where }, small(item, value, true))
      : html("td", where, value === null ? "" : any(item, value, was, [...path, ...cell])));
    return html("div", { class: "fields-scroll" }, html("table", { class: classes("fields-board", isWide && "fields-roomy") },
      html("tr", {}, html("td", { class: "fields-corner" }), lines[0].map((_, column) => html("th", {}, shape.item.labels?.[column] ?? column))),
      lines.map((line, row) => html("tr", {}, html("th", {}, shape.labels?.[row] ?? row),
        line.map((value, column) => square(value, earlier[row][column], place(row, column), [row, column]))))));
  }

  function list(shape, items, earlier, path) {
    const label = (index) => shape.labels?.[index] ?? (shape.type === "per_seat" ? `seat ${index}` : index);
    return html("div", { class: classes("fields-list", isSmall(shape.item) && "fields-counters") }, items.map((item, index) =>
      html("div", tinted(isSmall(shape.item) && colourNamed(label(index))), html("small", {}, wordsOf(label(index))), any(shape.item, item, earlier[index], [...path, index]))));
  }

  function zone(shape, cards, earlier, path) {
    const deck = byName(layout.cards[shape.cards]);
    const [cleared, known] = [told?.cleared?.[keyOf(path)], scene._known?.[keyOf(path)]];
    const drawn = cleared ? clearedZone(deck, cleared) : zoneOf(deck, cards, earlier, isConcealed, isAside);
    const faces = drawn.querySelectorAll(".fields-card");
    told?.laid_by[keyOf(path)]?.forEach((seat, index) => seat !== null && faces[index]?.append(playerTag(recording, seat)));
    return html("div", { "data-place": keyOf(path) }, drawn,
      Boolean(known) && html("p", { class: "fields-known" }, `Known to have ${titled(deck, known.text)}`));
  }

  function any(shape, value, was, path) {
    if (shape.type === "zone") return zone(shape, value, was, path);
    if (shape.type === "card" && (value !== null || told?.cleared?.[keyOf(path)])) return zone(shape, [value], [was], path);
    const cards = shape.item?.type === "number" && !value.includes(HIDDEN) && cardsNamed(layout, shape.labels);
    if (cards) {
      const piles = pilesOf(byName(cards), value, was, field.type === "per_seat");
      for (const pile of piles.children) pile.dataset.place = keyOf([...path, shape.labels.indexOf(pile.dataset.card)]);
      return piles;
    }
    if (shape.type === "grid") return board(shape, value, was, path);
    if (isList(shape)) return list(shape, value, was, path);
    const changed = differs(value, was);
    const isAfresh = told?.is_handed_over && field.type !== "per_seat" && !isConcealed;
    const step = changed && !isAfresh && shape.type === "number" && typeof value === "number" && typeof was === "number" && Number((value - was).toPrecision(4));
    return html("span", {},
      html("b", { class: classes("fields-value", changed && "replay-changed") }, small(shape, value)),
      step !== false && html("i", { class: "fields-step" }, step > 0 ? `+${step}` : signed(step)));
  }

  return any;
}

const labelOfField = ({ label, visibility }) => capitalised(label) + (WHO_SEES[visibility] ?? "");

// Small values share a line, and each larger one has a block. With a seat, each field's part for it.
function fieldGroup(layout, fields, frame, seat, labelOf = labelOfField) {
  const { scene, before = scene } = frame;
  const own = (value) => (seat === undefined ? value : value[seat]);
  const shapeOf = (field) => (seat === undefined ? field : field.item);
  const drawn = (field) => {
    const value = painterFor(layout, frame, field)(shapeOf(field), own(scene[field.key]), own(before[field.key]), seat === undefined ? [] : [seat]);
    const node = fact(field.key, labelOf(field), value);
    if (field.meaning) node.firstChild.title = capitalised(field.meaning);
    node.classList.toggle("fields-block", !isSmall(shapeOf(field)));
    return node;
  };
  const [small, large] = [true, false].map((wanted) => fields.filter((field) => isSmall(shapeOf(field)) === wanted));
  return [
    small.length > 0 && html("div", { class: "fields-line" }, small.map(drawn)),
    large.length > 0 && html("div", { class: "fields-blocks" }, large.map(drawn)),
  ];
}

// What lies on the table, and a panel for each seat. `isWhole` if these are all the game's fields.
function drawFields(layout, fields, frame, isWhole) {
  const { scene, recording, told } = frame;
  const inUse = fields.filter(({ key }) => !told?.idle.includes(key));
  const bySeat = inUse.filter(({ type }) => type === "per_seat");
  // Cards that lie on the table come before a supply or a board, which can fill the screen.
  const common = inUse.filter(({ type }) => type !== "per_seat").sort((a, b) => (b.type === "zone") - (a.type === "zone"));
  // For the same reason a person's hand lies above all those, and not in their panel.
  const you = yourSeatIn(recording);
  const hands = isWhole && you !== undefined ? bySeat.filter(({ visibility, item }) => visibility === "private" && item.type === "zone") : [];
  const [, hand] = fieldGroup(layout, hands, frame, you, ({ label }) => `${capitalised(label)} (yours)`);
  if (hand) hand.classList.add("fields-hand");
  const [counters, blocks] = fieldGroup(layout, common, frame);
  const panel = (_, seat) => {
    const own = bySeat.filter((field) => seat !== you || !hands.includes(field));
    const node = seatPanel(frame, seat, fieldGroup(layout, own, frame, seat));
    if (isWhole && !scene.over && scene.seat === seat) {
      node.firstChild.append(" ", html("span", { class: "fields-next" }, scene.together ? "to choose" : "to move"));
    }
    return node;
  };
  return [
    html("div", { class: "fields-table" }, counters, hand, blocks),
    html("div", { class: "fields-seats" }, isWhole || bySeat.length ? recording.seats.map(panel) : []),
  ];
}

// A variant's further fields, to stand with its base game's own drawing.
function variantPanel(layout, frame) {
  const fields = (layout.fields ?? []).filter(({ key }) => key.startsWith(VARIANT_PREFIX));
  if (!fields.length) return [];
  return [html("div", { class: "fields-variant" }, html("p", {}, "In this variant"), drawFields(layout, fields, frame, false))];
}
