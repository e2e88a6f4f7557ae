// Cards and zones of any game, from the descriptions of its decks.

const MOST_CARDS_SPREAD = 26; // a longer zone is a pile, which opens on a click
const MOST_BACKS_SPREAD = 8;
const MOST_ATTRIBUTES_SHOWN = 3;
const SHORT_TEXT = 3; // letters that fit a square of a board, or a card in large type
const SUITS = { spade: "♠", heart: "♥", diamond: "♦", club: "♣" };
const SUIT_COLOURS = { spade: "black", heart: "crimson", diamond: "crimson", club: "black" };

const wordsOf = (name) => String(name).replaceAll("_", " ");
const suitOf = (word) => [String(word).toLowerCase().replace(/s$/, "")].find((suit) => Object.hasOwn(SUITS, suit));

// The colour that a word names, if it does. Only letters pass, so that it cannot be other CSS.
function colourNamed(word) {
  if (suitOf(word)) return SUIT_COLOURS[suitOf(word)];
  const isKeyword = /^(none|transparent|currentcolor|inherit|initial|unset|revert|field|mark|menu|window|canvas|highlight|background|scrollbar)$/i.test(word);
  return typeof word === "string" && /^[a-z]+$/i.test(word) && !isKeyword && CSS.supports("color", word) && word;
}

const tinted = (colour) => (colour ? { style: `--tint: ${colour}`, "data-tint": colour } : {});

function cardBack(changed) {
  return html("li", { class: classes("fields-card fields-back", changed && "replay-changed"), "aria-label": "a hidden card" }, "?");
}

// What stands on a card: `values` are its attributes, and `worded` the same with their names.
function faceOf(name, values, worded) {
  const line = (word) => html(suitOf(word) || word.length <= SHORT_TEXT ? "b" : "span", { class: "fields-large" }, SUITS[suitOf(word)] ?? word);
  // A name such as "hearts-7" is only its attributes over again.
  if (values.length && values.join("-") === name) return values.map((value) => line(String(value)));
  // So, nearly, is a playing card's, such as "QS".
  if (name.length <= SHORT_TEXT && values.some(suitOf)) return [name, values.find(suitOf)].map(line);
  return [html("b", { class: "fields-title" }, name), worded.slice(0, MOST_ATTRIBUTES_SHOWN).map((text) => html("span", {}, text))];
}

function cardFront(deck, name, changed) {
  const { name: _name, copies: _copies, ...all } = deck.get(name) ?? {};
  const attributes = Object.entries(all).filter(([, value]) => value !== null && value !== false && value !== "");
  const values = attributes.map(([, value]) => value);
  const worded = attributes.map(([key, value]) => (value === true ? wordsOf(key) : `${wordsOf(key)} ${value}`));
  const look = classes("fields-card", changed && "replay-changed");
  const colour = [...values, name].map(colourNamed).find(Boolean);
  return html("li", { class: look, "data-card": name, title: [name, ...worded].join("\n"), ...tinted(colour) }, faceOf(name, values, worded));
}

// Which cards were not there before. Of several copies, the last are the new ones.
function arrivals(cards, earlier) {
  const left = new Map();
  for (const card of earlier) left.set(card, (left.get(card) ?? 0) + 1);
  return cards.map((card) => {
    left.set(card, (left.get(card) ?? 0) - 1);
    return left.get(card) < 0;
  });
}

function zoneOf(deck, cards, earlier, isConcealed) {
  const isNew = arrivals(cards, earlier);
  const isBack = (card) => isConcealed && card === HIDDEN && !deck.has(card);
  const drawn = (card, index) => (isBack(card) ? cardBack(isNew[index]) : cardFront(deck, card, isNew[index]));
  const spread = () => html("ul", { class: "fields-cards" }, cards.map(drawn));
  if (!cards.length) return html("span", { class: classes("fields-none", earlier.length && "replay-changed") }, "empty");
  const areBacks = cards.every(isBack);
  if (cards.length <= (areBacks ? MOST_BACKS_SPREAD : MOST_CARDS_SPREAD)) return spread();
  const top = html("ul", { class: "fields-cards fields-pile" }, drawn(cards.at(-1), cards.length - 1));
  const size = html("span", { class: cards.length !== earlier.length && "replay-changed" }, counted(cards.length, "card"));
  if (areBacks) return html("div", { class: "fields-heap" }, top, size);
  const pile = html("details", {}, html("summary", { class: "fields-heap" }, top, size, html("u", {}, "show all")));
  pile.addEventListener("toggle", () => pile.append(spread()), { once: true });
  return pile;
}
