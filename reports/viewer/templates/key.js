// What the words on the table mean, and each card in full.

const termList = (terms) => html("dl", {}, terms.map(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)]));

// A list of thousands of cards is made only when it is opened.
function folded(title, terms) {
  const details = html("details", {}, html("summary", {}, title));
  details.addEventListener("toggle", () => details.append(termList(terms)), { once: true });
  return terms.length > 0 && details;
}

function showCard(root, title) {
  const [name, ...lines] = title.split("\n");
  const dialog = html("dialog", { "aria-label": name },
    html("form", { method: "dialog" }, html("h2", {}, name), html("button", {}, "Close")), lines.map((line) => html("p", {}, line)));
  dialog.addEventListener("close", () => dialog.remove());
  root.append(dialog);
  dialog.showModal();
}

// The key under the table has all that a click on a card or pointing at it shows, for the keyboard.
function explain(root, layout, { actions = {} }) {
  const meanings = [...(layout.fields ?? []).map(({ label, meaning }) => [label, meaning]), ...Object.entries(actions).map(([kind, { meaning }]) => [kind, meaning])];
  const words = meanings.filter(([, meaning]) => meaning).map(([name, meaning]) => [capitalised(wordsOf(name)), meaning]);
  const cards = layout.cards.flat().filter((card) => card.values.length && !card.says_it_all);
  const described = cards.map(({ title, facts, texts, correction }) =>
    [title, [facts.join(" · "), texts.map((text) => [" ", html("i", {}, text)]), correction && ` ${correction}`]]);
  filled(root.querySelector(".replay-key"), {}, [folded("What the words mean", words), folded("All the cards", described)]);
  root.querySelector(".replay-stage").addEventListener("click", ({ target }) => {
    const card = target.closest(".fields-card[title]");
    if (card && !card.closest(".play-legal, summary")) showCard(root, card.title);
  });
}
