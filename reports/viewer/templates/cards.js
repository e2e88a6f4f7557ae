// Cards and zones of any game, from their faces (see reports/telling/faces.py).

const MOST_CARDS_SPREAD = 26; // a longer zone is a pile, which opens on a click
const MOST_BACKS_SPREAD = 8;
const MOST_FACES_BEFORE_A_SEAT = 6; // of more cards there, only the names are shown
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

const byName = (faces) => new Map(faces.map((face) => [face.name, face]));

// A sentence with each card's title in place of its name.
const titled = (deck, text) => wordsOf(text.replace(/\w+/g, (word) => deck.get(word)?.title ?? word));

function faceOf({ name, title: words, values, facts, texts, correction, says_it_all: saysItAll }, isBrief) {
  const line = (word) => html(suitOf(word) || word.length <= SHORT_TEXT ? "b" : "span", { class: "fields-large" }, SUITS[suitOf(word)] ?? word);
  if (saysItAll) return values.map((value) => line(String(value)));
  // So, nearly, does the title of a playing card, such as "10♣".
  if (words.length <= SHORT_TEXT && values.some(suitOf) && !texts.length) return [words.replace(/[♠♥♦♣]$/, ""), values.find(suitOf)].map(line);
  const title = html("b", { class: "fields-title" }, words);
  if (isBrief) return title;
  const spans = facts.map((fact) => html("span", { class: /^(cost|price) /.test(fact) && "fields-price" }, fact));
  return [title, spans.length > 0 && html("p", {}, spans), texts.map((text) => html("i", {}, text)), Boolean(correction) && html("strong", { class: "fields-correction" }, correction)];
}

function cardFront(deck, name, changed, isBrief = false) {
  const card = deck.get(name) ?? { name, title: wordsOf(name), values: [], facts: [], small_print: [], texts: [] };
  const look = classes("fields-card", changed && "replay-changed");
  const colour = [...card.values, name].map(colourNamed).find(Boolean);
  const numbers = card.small_print.length > 0 && `As its designer noted it: ${card.small_print.join(", ")}`;
  const title = [card.title, ...card.facts, ...card.texts, card.correction, numbers].filter(Boolean).join("\n");
  return html("li", { class: look, "data-card": name, title, ...tinted(colour) }, faceOf(card, isBrief));
}

// An array that counts each card, such as a supply. In brief, it leaves out those that it lacks.
function pilesOf(deck, counts, earlier, isBrief) {
  const piles = [...deck.keys()].flatMap((name, index) => {
    if (isBrief && !counts[index]) return [];
    const pile = cardFront(deck, name, false, isBrief);
    pile.append(html("b", { class: classes("fields-count", counts[index] !== earlier[index] && "replay-changed") }, `× ${counts[index]}`));
    pile.classList.toggle("fields-gone", !counts[index]);
    return pile;
  });
  return piles.length ? html("ul", { class: "fields-cards fields-piles" }, piles) : html("span", { class: "fields-none" }, "none");
}

// What lay in a zone until the last move cleared it. These are no longer cards to pick.
function clearedZone(deck, { cards, to }) {
  const faces = cards.map((card) => cardFront(deck, card, false, true));
  faces.forEach((face) => delete face.dataset.card);
  return html("div", { class: "fields-cleared" }, html("ul", { class: "fields-cards" }, faces), html("p", {}, to ? `Just gone to ${to}` : "Just cleared away"));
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

// `isAside` if it lies open before a seat, as its discards do.
function zoneOf(deck, cards, earlier, isConcealed, isAside) {
  const isBrief = isAside && cards.length > MOST_FACES_BEFORE_A_SEAT;
  const isNew = arrivals(cards, earlier);
  const isBack = (card) => isConcealed && card === HIDDEN && !deck.has(card);
  const drawn = (card, index) => (isBack(card) ? cardBack(isNew[index]) : cardFront(deck, card, isNew[index], isBrief));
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
