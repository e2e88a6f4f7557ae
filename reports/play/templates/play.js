// A game in progress. The server has the truth; the page catches up with it one step at a time.

function framesSoFar(recording) {
  const frames = [{ recording, scene: recording.scene }];
  for (const { changes, ...step } of recording.steps) {
    const { scene: before, step: previousStep } = frames.at(-1);
    frames.push({ recording, scene: { ...before, ...changes }, before, previousStep, step });
  }
  return frames;
}

const MOST_CHANGES_TOLD = 3;

// What a move did to the counters of a game that has no words of its own.
function countersInWords({ fields = [] }, { scene, before }) {
  const told = (name, now, was) => (typeof now === "number" && now !== was ? [`${name} ${signed(was)} → ${signed(now)}`] : []);
  const changes = fields.flatMap(({ key, name, type, item }) => {
    if (type === "number") return told(wordsOf(name), scene[key], before[key]);
    if (type !== "per_seat" || item.type !== "number") return [];
    return scene[key].flatMap((now, seat) => told(`${wordsOf(name)} of seat ${seat}`, now, before[key][seat]));
  });
  return changes.length ? `(${changes.slice(0, MOST_CHANGES_TOLD).join(", ")})` : "";
}

// A browser may refuse to store anything.
function remembered(select, name) {
  try {
    select.value = localStorage.getItem(name) ?? select.value;
    select.addEventListener("change", () => localStorage.setItem(name, select.value));
  } catch {
    // The pace is then the usual one after each reload.
  }
}

function reloadOnceBack() {
  setTimeout(() => fetch("/", { method: "HEAD" }).then(() => location.reload(), reloadOnceBack), 1500);
}

function startPlay({ key, layout, state }) {
  const find = (selector) => document.querySelector(selector);
  const renderer = makeRenderer(layout);
  const [root, stage, bar, pace] = [".replay", ".replay-stage", ".play-choices", ".play-pace"].map(find);
  let frames, at, timer;
  let isWaiting = false;
  const yourSeat = () => state.recording.seen_by;
  const isCurrent = () => at === frames.length - 1;
  const tell = (...nodes) => find(".play-message").replaceChildren(...nodes);

  function caption(frame) {
    if (!frame.step) return [`A new game. You are seat ${yourSeat()}.`];
    const [move, ...sequels] = renderer.tell(frame);
    return [seatName(frame.recording, frame.step.seat), " ", html("mark", {}, move), ". ", [...sequels, countersInWords(layout, frame)].join(" ")];
  }

  function showEnding(frame) {
    const account = (_, seat) => [renderer.account(frame, seat), state.measured[seat]].filter(Boolean).join("; ");
    const stopped = frame.recording.unfinished ? "It was stopped at its limit of steps. " : "";
    find(".replay-result").replaceChildren(finalScores(frame, { account }), html("p", { class: "play-how" }, stopped, state.how_won));
    bar.replaceChildren(...[
      html("b", {}, "The game is over."),
      state.can_judge && state.can_undo && plainButton("Review this game", () => send("review"), { class: "play-main" }),
      plainButton("Play again", () => send("new")),
    ].filter(Boolean));
  }

  function showButtons() {
    const canAct = { hint: isCurrent() && !state.over && state.can_judge, undo: state.can_undo };
    for (const button of document.querySelectorAll("[data-order]")) {
      button.ariaDisabled = isWaiting || canAct[button.dataset.order] === false;
    }
    root.dataset.status = isWaiting ? "waiting" : !isCurrent() ? "watching" : state.over ? "over" : "yours";
  }

  function show(wanted) {
    clearTimeout(timer);
    at = wanted;
    const frame = frames[at];
    const hadFocus = stage.contains(document.activeElement) || bar.contains(document.activeElement);
    find(".replay-move").replaceChildren(...caption(frame));
    find(".replay-result").replaceChildren();
    find(".play-warning").textContent = state.warnings.map((text) => `Warning: ${text}`).join(" ");
    stage.replaceChildren(...renderer.draw(frame), ...variantPanel(layout, frame));
    stage.querySelectorAll(`[data-seat="${yourSeat()}"]`).forEach((panel) => panel.classList.add("play-yours"));
    find(".play-log ol").replaceChildren(...frames.slice(1, at + 1).reverse().map((each) => html("li", {}, caption(each))));
    if (!isCurrent()) {
      bar.replaceChildren(html("span", {}, "The others are playing."), plainButton("Skip to my move", () => show(frames.length - 1)));
      timer = setTimeout(() => show(at + 1), Number(pace.value));
    } else if (state.over) {
      showEnding(frame);
    } else {
      const targetsOf = (choice) => renderer.targets(stage, choice, yourSeat());
      const wordsFor = ({ name }) => renderer.offer?.(frame, name) ?? name;
      const verbs = [...new Set(state.choices.filter((choice) => targetsOf(choice).length).map(({ name }) => splitAction(name)[0]))];
      const task = renderer.prompt?.(frame) ?? `pick what is marked, to ${verbs.join(" or ")}`;
      offerChoices(bar, state.choices, { targetsOf, wordsFor, task }, (move) => send("move", { move }));
    }
    if (hadFocus) bar.focus({ preventScroll: true });
    showButtons();
  }

  // `from` is the step to start at, if the rest is to be shown one by one.
  function take(news, from) {
    state = news;
    frames = framesSoFar(state.recording);
    const last = frames.length - 1;
    show(from === undefined || pace.value === "0" ? last : Math.min(from, last));
  }

  function showHint({ best, sentences, headings, rows }) {
    const line = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
    tell(html("p", {}, sentences.join(" ")), html("table", {}, line("th", headings), rows.map((row) => line("td", row))), plainButton("Close", () => tell()));
    for (const node of root.querySelectorAll("[data-move]")) {
      node.classList.toggle("play-best", node.dataset.move.split(", or ").includes(best));
    }
  }

  async function ask(order, details) {
    const response = await fetch(`/${order}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Pomsim-Key": key },
      body: JSON.stringify({ version: state.version, ...details }),
    });
    // A restarted command has a new key, which comes with the page.
    if (response.status === 403) location.reload();
    return response.status === 403 ? {} : { isDone: response.ok, ...(await response.json()) };
  }

  async function send(order, details) {
    if (isWaiting) return;
    isWaiting = true;
    const waits = { hint: "Thinking…", review: "Reviewing the game, which takes up to a minute…" };
    tell(waits[order] ?? "");
    showButtons();
    const unreachable = { error: "pomsim does not answer. Start the same command again: nothing is lost." };
    const answer = await ask(order, details).catch(() => (reloadOnceBack(), unreachable));
    isWaiting = false;
    tell(answer.error ?? "");
    if (answer.state) take(answer.state, answer.isDone ? { move: frames.length, new: 0, again: 0 }[order] : undefined);
    if (answer.state && !answer.isDone) tell("The game had moved on in another window, so that was not played.");
    if (answer.hint) showHint(answer.hint);
    if (answer.address) location.assign(answer.address);
    showButtons();
  }

  for (const button of document.querySelectorAll("[data-order]")) {
    button.addEventListener("click", () => button.ariaDisabled !== "true" && send(button.dataset.order));
  }
  find(".play-rules").addEventListener("click", () => find("dialog").showModal());
  remembered(pace, "pomsim pace");
  pace.addEventListener("change", () => isCurrent() || show(pace.value === "0" ? frames.length - 1 : at));
  take(state, state.can_undo ? undefined : 0);
}
