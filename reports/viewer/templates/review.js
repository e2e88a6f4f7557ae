// A reviewed game: each seat's prospects over time, and the costly moves (see commands/review.py).

const CHART = { height: 170, left: 42, right: 14, top: 10, bottom: 22 };

function prospects({ review, scores, win_shares: shares, steps }) {
  const results = review.by_score ? scores : shares;
  return review.lines.map((line, seat) => (results.length ? [...line, [steps.length, results[seat]]] : line));
}

// Its value at the last point that is not after this step.
const valueAt = (line, step) => (line.findLast(([at]) => at <= step) ?? line[0])?.[1];

function reviewChart(recording, at, width, go) {
  const { review, steps } = recording;
  const lines = prospects(recording);
  const values = lines.flat().map(([, value]) => value);
  const [low, high] = review.by_score ? [Math.floor(Math.min(...values)), Math.ceil(Math.max(...values) + 1e-9)] : [0, 1];
  const worded = (value) => (review.by_score ? signed(Number(value.toFixed(1))) : `${Math.round(100 * value)}%`);
  const across = width - CHART.left - CHART.right;
  const x = (step) => CHART.left + (across * step) / steps.length;
  const y = (value) => CHART.top + ((CHART.height - CHART.top - CHART.bottom) * (high - value)) / (high - low);
  const measure = review.by_score ? "Expected score" : "Chance of winning";
  const chart = svg("svg", { class: "review-chart", viewBox: `0 0 ${width} ${CHART.height}`, role: "img", "aria-label": `${measure} of each seat, by step` },
    [0, 0.25, 0.5, 0.75, 1].map((part) => low + part * (high - low)).map((value) => [
      svg("path", { class: "review-grid", d: `M${CHART.left} ${y(value)}h${across}` }),
      svg("text", { x: CHART.left / 2 - 2, y: y(value) }, worded(value)),
    ]),
    [0, 0.25, 0.5, 0.75, 1].map((part) => Math.round(part * steps.length)).map((step) =>
      svg("text", { x: x(step), y: CHART.height - 8 }, step || "step 0")),
    svg("path", { class: "review-cursor", d: `M${x(at)} ${CHART.top}V${y(low)}` }),
    lines.map((line, seat) => svg("polyline", {
      points: line.map(([step, value]) => `${x(step)},${y(value)}`).join(" "),
      stroke: recording.colours[seat],
      "stroke-width": seat === recording.seen_by ? 3 : 1.8,
      "data-seat": seat,
    })),
    review.notes.filter(({ clear }) => clear).map(({ step, seat }) =>
      svg("g", { transform: `translate(${x(step)} ${y(valueAt(lines[seat], step))}) scale(0.95)`, "data-step": step }, seatToken(recording, seat, step))));
  chart.addEventListener("click", ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    const part = (((clientX - box.left) * width) / box.width - CHART.left) / across;
    go(Math.min(Math.max(Math.round(part * steps.length), 0), steps.length));
  });
  const key = lines.map((line, seat) => line.length > 0 &&
    html("li", {}, seatName(recording, seat), " ", html("strong", {}, worded(valueAt(line, at)))));
  return [html("p", { class: "review-title" }, measure), chart, html("ul", { class: "review-key" }, key)];
}

// Each leads to the position before its move.
function reviewButtons(recording, at, go) {
  const button = ({ step, turn, seat, played }) => {
    const who = recording.seen_by === undefined ? `, seat ${seat}` : "";
    return plainButton(`Step ${step}, turn ${turn}${who}: ${played.words}`, () => go(step), { "aria-pressed": String(step === at) });
  };
  const clear = recording.review.notes.filter((note) => note.clear).sort((a, b) => a.step - b.step);
  return clear.length > 0 && html("div", { class: "replay-landmarks", role: "group", "aria-label": "Costly moves" },
    html("span", {}, "Costly moves"), clear.map(button));
}

const SIGNS = { played: "✗", better: "✓" };

// Colour, line and sign each tell the two moves apart.
function markMove(nodes, which) {
  for (const node of nodes) {
    node.classList.add(`review-${which}`);
    if (node instanceof SVGElement) addRing(node, { class: "review-ring" });
  }
  const [first] = nodes;
  if (!(first instanceof SVGElement)) {
    first?.append(html("span", { class: `review-sign review-sign-${which}`, role: "img", "aria-label": which }, SIGNS[which]));
    return;
  }
  first.append(svg("g", { class: `review-sign-${which}`, transform: `translate(${which === "played" ? 9 : 39} 9)` },
    svg("circle", { r: 9 }), svg("text", {}, SIGNS[which])));
}

// While the game is served, its page plays on with the same cards. Otherwise a file holds the position.
function playOn({ served, index }, { step, position, command }) {
  if (served) return html("a", { href: `/#game=${index}&step=${step}&review=${location.pathname.split("/").at(-1)}` }, "Play on from here");
  if (!position) return false;
  const file = html("a", { download: `step-${step}.toml`, href: `data:application/toml;charset=utf-8,${encodeURIComponent(position)}` }, "save this position");
  return ["To play on from here, ", file, " and run ", html("code", {}, command)];
}

// The note on the decision that is about to be made, whose two moves it marks on the stage.
function reviewNote(recording, at, targetsOf) {
  const note = recording.review.notes.find(({ step }) => step === at);
  if (!note) return recording.served && at < recording.steps.length ? [html("p", {}, playOn(recording, { step: at }))] : [];
  const line = (which, label) => {
    markMove(targetsOf(note[which], note.seat), which);
    return html("p", {}, html("span", { class: `review-sign review-sign-${which}`, "aria-hidden": true }, SIGNS[which]), ` ${label}: `, html("b", {}, note[which].words));
  };
  return [html("div", { class: "review-note" },
    line("played", `At step ${at}, ${note.who} chose`), line("better", note.clear ? "Better" : "Perhaps better"),
    [note.text, ...note.why].map((sentence) => html("p", {}, sentence)),
    note.terms.length > 0 && html("details", {}, html("summary", {}, "What the rule’s words mean"), note.terms.join(" ")),
    html("p", {}, playOn(recording, note)))];
}

function linkBack({ served }) {
  if (served) document.querySelector("main > header").prepend(html("p", { class: "review-back" }, html("a", { href: "/" }, "← Back to the game")));
}
