// Pom Pom: the pile and the row, each seat's hand and baskets, and the compost.

const CALAMITY_SEASONS = { frost: "spring", drought: "summer", hail: "autumn", vole: "winter" };
const SEASONS = Object.values(CALAMITY_SEASONS);

const spoken = (card) => card.replaceAll("-", " ");
const newIn = (now, was) => now.filter((card) => !was.includes(card));

function seasonOf(card) {
  return CALAMITY_SEASONS[card] ?? card.split("-")[0];
}

function cardFace(name, changed) {
  const [, kind, value] = name.split("-");
  const season = seasonOf(name);
  const look = classes("pompom-card", `pompom-${season}`, !value && "pompom-calamity", changed && "replay-changed");
  return html("li", { class: look, "data-card": name },
    html("span", {}, season), " ", html("b", {}, value ?? "!"), " ", html("span", {}, kind ?? name));
}

function cardList(part, names, earlier = names) {
  const sorted = names.toSorted((a, b) => SEASONS.indexOf(seasonOf(a)) - SEASONS.indexOf(seasonOf(b)));
  return html("ul", { class: "pompom-cards", "data-part": part, "aria-label": part },
    sorted.map((name) => cardFace(name, !earlier.includes(name))));
}

function basketList(baskets, earlier = baskets) {
  return html("ul", { class: "pompom-baskets", "data-part": "baskets", "aria-label": "baskets" },
    SEASONS.map((season) => {
      const basket = baskets.find((sold) => sold.season === season);
      if (!basket) return html("li", { class: "pompom-unsold" }, season, " ", html("span", {}, "not sold"));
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

function moveInWords({ scene, before, step: { seat, action } }) {
  const [verb, object] = splitAction(action);
  const words = {
    draw: () => `draws ${newIn(scene.hands[seat], before.hands[seat]).map(spoken)} from the pile`,
    take: () => `takes ${spoken(object)} from the row`,
    compost: () => `composts ${spoken(object)}`,
    lose: () => (object === "insurance" ? "gives up an insurance" : `loses ${spoken(object)}`),
    propose: () => "proposes to refresh the row",
    agree: () => "agrees to refresh the row",
    refuse: () => "refuses to refresh the row",
    sell: () => `sells ${object} for ${scene.baskets[seat].find((sold) => sold.season === object).value}`,
    insure: () => "takes the insurance",
    pass: () => (before.phase === "offer" ? "declines the insurance" : "passes at the market"),
  };
  return words[verb]();
}

function makeRenderer() {
  const landmark = ({ scene, before }) => scene.markets > before.markets && `Market ${scene.markets}`;
  return {
    landmark,
    tell(frame) {
      const { scene, before, step } = frame;
      const [verb, card] = splitAction(step.action);
      return [
        moveInWords(frame),
        verb === "compost" && card in CALAMITY_SEASONS && `It strikes ${seasonOf(card)} produce.`,
        verb === "agree" && newIn(scene.row, before.row).length && "All agree, and the row is replaced.",
        landmark(frame) && `${landmark(frame)} opens.`,
        scene.phase === "over" && "The game ends.",
      ].filter(Boolean);
    },
    draw(frame) {
      const { scene, before } = frame;
      const area = (title, content) => html("div", { class: "pompom-area" }, html("p", {}, title), content);
      const trading = scene.phase === "market" || scene.phase === "offer";
      return [
        fact("markets", "Markets", trading ? html("b", {}, `market ${scene.markets} is open`) : `${scene.markets} of 3 held`),
        html("div", { class: "pompom-middle" },
          area("Pile", html("div", { class: "pompom-card pompom-pile" }, html("b", { "data-part": "pile" }, scene.pile))),
          area("Row", cardList("row", scene.row, before?.row))),
        html("div", { class: "pompom-seats", "data-seats": scene.hands.length }, scene.hands.map((_, seat) => holdings(frame, seat))),
        area(`Compost, ${counted(scene.compost.length, "card")}`, cardList("compost", scene.compost, before?.compost)),
      ];
    },
  };
}
