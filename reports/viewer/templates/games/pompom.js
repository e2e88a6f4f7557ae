// Pom Pom: the pile and the row, each seat's hand and baskets, and the compost.

const CALAMITY_SEASONS = { frost: "spring", drought: "summer", hail: "autumn", vole: "winter" };
const MARKETS = 3;
const SEASONS = Object.values(CALAMITY_SEASONS);

const spoken = (card) => card.replaceAll("-", " ");
const newIn = (now, was) => now.filter((card) => !was.includes(card));
const hiddenIn = (cards) => cards.filter((card) => card === HIDDEN).length;
const valueOf = (card) => Number(card.split("-")[2] ?? 0);

function seasonOf(card) {
  return CALAMITY_SEASONS[card] ?? card.split("-")[0];
}

function cardFace(name, changed) {
  if (name === HIDDEN) {
    return html("li", { class: classes("pompom-card pompom-back", changed && "replay-changed"), "aria-label": "a hidden card" }, html("b", {}, "?"));
  }
  const [, kind, value] = name.split("-");
  const season = seasonOf(name);
  const look = classes("pompom-card", `pompom-${season}`, !value && "pompom-calamity", changed && "replay-changed");
  return html("li", { class: look, "data-card": name },
    html("span", {}, season), " ", html("b", {}, value ?? "!"), " ", html("span", {}, kind ?? name));
}

function cardList(part, names, earlier = names) {
  const place = (name) => (name === HIDDEN ? SEASONS.length : SEASONS.indexOf(seasonOf(name)));
  const sorted = names.toSorted((a, b) => place(a) - place(b));
  // Hidden cards are alike, so the last of them stands for the one just drawn.
  const isNew = (name, index) => (name === HIDDEN
    ? index === names.length - 1 && hiddenIn(names) > hiddenIn(earlier)
    : !earlier.includes(name));
  return html("ul", { class: "pompom-cards", "data-part": part, "aria-label": part },
    sorted.map((name, index) => cardFace(name, isNew(name, index))));
}

function basketList(baskets, earlier = baskets) {
  return html("ul", { class: "pompom-baskets", "data-part": "baskets", "aria-label": "baskets" },
    SEASONS.map((season) => {
      const basket = baskets.find((sold) => sold.season === season);
      if (!basket) return html("li", { class: "pompom-unsold", "data-season": season }, season, " ", html("span", {}, "not sold"));
      const changed = !earlier.some((sold) => sold.season === season);
      return html("li", { class: classes(`pompom-${season}`, changed && "replay-changed") },
        season, " ", html("b", {}, basket.value), " ", html("span", {}, `market ${basket.market}`));
    }));
}

function holdings(frame, seat) {
  const { scene, before } = frame;
  const panel = seatPanel(frame, seat,
    html("div", { class: "replay-facts" },
      fact("held", "Cards", scene.hands[seat].length),
      fact("insurance", "Insurance", scene.insurance[seat]),
      fact("sold", "Sold for", sum(scene.baskets[seat].map((basket) => basket.value)))),
    basketList(scene.baskets[seat], before?.baskets[seat]),
    cardList("hand", scene.hands[seat], before?.hands[seat]));
  if (before && before.insurance[seat] !== scene.insurance[seat]) {
    panel.querySelector("[data-part=insurance]").classList.add("replay-changed");
  }
  return panel;
}

// Several cards are new where the game ends on a hidden draw, and the whole hand is shown.
function drawnCard(now, was) {
  const cards = newIn(now, was);
  return cards.length === 1 && cards[0] !== HIDDEN ? spoken(cards[0]) : "a hidden card";
}

function endInWords({ markets, baskets }) {
  if (markets === MARKETS) return "The game ends with the third market.";
  const seats = [...baskets.keys()].filter((seat) => baskets[seat].length === SEASONS.length);
  if (!seats.length) return "The game ends.";
  const who = seats.length > 1 ? `seats ${seats.join(" and ")} have` : `seat ${seats[0]} has`;
  return `The game ends early, because ${who} sold all four seasons.`;
}

function account({ recording, scene }, seat) {
  const hand = scene.hands[seat];
  const losses = [
    [sum(hand.map(valueOf)), "unsold"],
    [recording.rules.penalty * hand.filter((card) => card in CALAMITY_SEASONS).length, "for calamities"],
    [recording.rules.penalty * scene.insurance[seat], "for insurance"],
  ];
  const sold = sum(scene.baskets[seat].map((basket) => basket.value));
  const parts = [`${sold} sold`, ...losses.filter(([points]) => points).map((loss) => loss.join(" "))].join(" − ");
  // Start points, or a variant's own scoring.
  const rest = recording.scores[seat] - sold + sum(losses.map(([points]) => points));
  return rest ? `${parts} ${rest > 0 ? "+" : "−"} ${Math.abs(rest)} by other rules` : parts;
}

function moveInWords({ scene, before, step: { seat, action } }) {
  const [verb, object] = splitAction(action);
  const words = {
    draw: () => `draws ${drawnCard(scene.hands[seat], before.hands[seat])} from the pile`,
    take: () => `takes ${spoken(object)} from the row`,
    compost: () => `composts ${spoken(object)}`,
    lose: () => (object === "insurance" ? "gives up an insurance" : `loses ${spoken(object)}`),
    propose: () => "proposes a new row",
    agree: () => "agrees to a new row",
    refuse: () => "refuses a new row",
    sell: () => `sells ${object} for ${scene.baskets[seat].find((sold) => sold.season === object).value}`,
    insure: () => "takes the insurance",
    pass: () => (before.phase === "offer" ? "declines the insurance" : "passes at the market"),
  };
  return words[verb]();
}

// A sale is marked on the basket that it fills.
function targets(stage, { name }, seat) {
  const [verb, object] = splitAction(name);
  const selectors = { draw: ".pompom-pile", sell: `[data-seat="${seat}"] [data-season="${object}"]` };
  return [...stage.querySelectorAll(selectors[verb] ?? `[data-card="${object}"]`)];
}

function makeRenderer() {
  const landmark = ({ scene, before }) => scene.markets > before.markets && `Market ${scene.markets}`;
  return {
    landmark,
    account,
    targets,
    tell(frame) {
      const { recording, scene, before, step } = frame;
      const [verb, card] = splitAction(step.action);
      return [
        moveInWords(frame),
        verb === "compost" && card in CALAMITY_SEASONS && `It strikes ${seasonOf(card)} produce.`,
        verb === "agree" && newIn(scene.row, before.row).length && "All agree, and the row is replaced.",
        landmark(frame) && `${landmark(frame)} opens.`,
        scene.phase === "over" && !recording.unfinished && endInWords(scene),
      ].filter(Boolean);
    },
    draw(frame) {
      const { scene, before } = frame;
      const area = (title, content) => html("div", { class: "pompom-area" }, html("p", {}, title), content);
      const trading = scene.phase === "market" || scene.phase === "offer";
      return [
        fact("markets", "Markets", trading ? html("b", {}, `market ${scene.markets} is open`) : `${scene.markets} of ${MARKETS} held`),
        html("div", { class: "pompom-middle" },
          area("Pile", html("div", { class: "pompom-card pompom-pile" }, html("b", { "data-part": "pile" }, scene.pile))),
          area("Row", cardList("row", scene.row, before?.row))),
        html("div", { class: "pompom-seats", "data-seats": scene.hands.length }, scene.hands.map((_, seat) => holdings(frame, seat))),
        area(`Compost, ${counted(scene.compost.length, "card")}`, cardList("compost", scene.compost, before?.compost)),
      ];
    },
  };
}
