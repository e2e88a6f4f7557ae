// A game in progress. The server has the truth; the page catches up with it one step at a time.

const LINGER = 2.5; // how many times longer a table that has just been cleared stays
const PROGRESS_EVERY = 1000; // milliseconds
const WAITS = { hint: "Thinking…", review: "Reviewing the game, which takes up to about a minute…" };

function framesSoFar({ recording, told }) {
  const frames = [{ recording, scene: recording.scene, told: told[0] }];
  for (const { changes, ...step } of recording.steps) {
    const { scene: before, step: previousStep } = frames.at(-1);
    frames.push({ recording, scene: { ...before, ...changes }, before, previousStep, step, told: told[frames.length] });
  }
  return frames;
}

// Resolves to whether the person has said yes.
function confirmed(root, question, yes) {
  const answers = [html("button", { autofocus: "" }, "Cancel"), html("button", { value: "yes", class: "play-main" }, yes)];
  const dialog = html("dialog", { class: "play-question", "aria-label": question }, question, html("form", { method: "dialog" }, answers));
  root.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue === "yes"))));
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

function startPlay({ key, layout, state }) {
  const find = (selector) => document.querySelector(selector);
  const renderer = makeRenderer(layout);
  const [root, stage, bar, pace] = [".replay", ".replay-stage", ".play-choices", ".play-pace"].map(find);
  const server = connection(key, layout, () => tell("pomsim does not answer. Start the same command again, and the game goes on from here."));
  let frames, at, timer;
  let isWaiting = false;
  const yourSeat = () => state.recording.seen_by;
  const isCurrent = () => at === frames.length - 1;
  const tell = (...nodes) => find(".play-message").replaceChildren(...nodes);

  function caption(frame) {
    if (!frame.step) return [[`A new game. You are seat ${yourSeat()}.`, ...changesOf(frame)].join(" ")];
    const [move, ...sequels] = renderer.tell(frame);
    return moveInFull(frame, move, sequels);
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

  function showChoices() {
    const targetsOf = (choice) => renderer.targets(stage, choice, yourSeat());
    offerChoices(bar, state.choices, { targetsOf, prompt: state.prompt }, (move) => send("move", { move }));
    if (!state.take_back) return;
    bar.append(plainButton(state.take_back.words, () => send("undo")));
    const [square] = targetsOf({ name: "", squares: [state.take_back.square] });
    if (!square.matches(".play-legal")) square.addEventListener("click", () => send("undo"));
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
    find(".play-log ol").replaceChildren(...frames.slice(0, at + 1).map((each, number) => html("li", { value: number - 1 }, caption(each))).reverse());
    if (!isCurrent()) {
      bar.replaceChildren(html("span", {}, "The others are playing."), plainButton("Skip to my move", () => show(frames.length - 1)));
      timer = setTimeout(() => show(at + 1), pace.value * (Object.keys(frame.told.cleared ?? {}).length ? LINGER : 1));
    } else if (state.over) {
      showEnding(frame);
    } else {
      showChoices();
    }
    if (hadFocus) bar.focus({ preventScroll: true });
    showButtons();
  }

  // `from` is the step to start at, if the rest is to be shown one by one.
  function take(news, from) {
    state = news;
    frames = framesSoFar(state);
    find(".play-hint").replaceChildren();
    const last = frames.length - 1;
    show(from === undefined || pace.value === "0" ? last : Math.min(from, last));
  }

  // The bar stays in sight, so it has only the answer. The figures stand with the log.
  function showHint({ best, brief, sentences, headings, rows }) {
    const line = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
    tell(brief);
    find(".play-hint").replaceChildren(html("p", {}, sentences.join(" ")), html("table", {}, line("th", headings), rows.map((row) => line("td", row))));
    for (const node of root.querySelectorAll("[data-move]")) {
      node.classList.toggle("play-best", node.dataset.move.split(MOVES_APART).some((move) => best.includes(move)));
    }
  }

  // A screen reader is spared the count, which changes all the time. Gives the timer.
  function showProgress(task) {
    const [count, meter] = [html("span", { "aria-hidden": "true" }), html("progress", { "aria-label": "Work done" })];
    let order = "progress";
    async function update() {
      const { words = "", part } = await server.progress(order);
      count.textContent = words;
      if (part) meter.value = part;
    }
    const cancel = plainButton("Cancel", () => {
      order = "cancel"; // from now on, as the first could overtake the request that it is to stop
      tell("Stopping…");
      bar.focus({ preventScroll: true });
      update();
    });
    tell(task, html("span", { class: "play-progress" }, meter, cancel, count));
    return setInterval(update, PROGRESS_EVERY);
  }

  async function send(order, details) {
    if (isWaiting) return;
    isWaiting = true;
    tell();
    const watch = order in WAITS && showProgress(WAITS[order]);
    showButtons();
    const answer = await server.ask(order, state, details);
    clearInterval(watch);
    isWaiting = false;
    tell(answer.is_cancelled ? `The ${order} was cancelled.` : (answer.error ?? ""));
    if (answer.state) take(answer.state, answer.isDone ? { move: frames.length, new: 0, again: 0 }[order] : undefined);
    if (answer.state && !answer.isDone) tell("The game had moved on in another window, so that was not played.");
    if (answer.hint) showHint(answer.hint);
    if (answer.address) location.assign(answer.address);
    showButtons();
  }

  const unfinished = () => (state.can_undo && !state.over ? "This game is not finished, and you cannot come back to it." : "");

  async function carryOut(order) {
    const leaving = { new: "Start a new game", again: "Start this deal again" }[order];
    if (leaving && unfinished() && !(await confirmed(root, `${unfinished()} ${leaving}?`, leaving))) return;
    await send(order);
    if (order !== "hint") bar.focus({ preventScroll: true });
  }

  // A review links to here. Any page could, so the person is asked.
  async function playOnFromReview() {
    const { game, step, review } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    const hasReview = /^\d+$/.test(review);
    if (hasReview) find(".play-menu h1").after(html("a", { href: `/review/${review}` }, "← Back to the review"));
    if (!/^\d+ \d+$/.test(`${game} ${step}`)) return;
    history.replaceState(null, "", location.pathname + (hasReview ? `#review=${review}` : ""));
    const question = `${unfinished()} Play on from step ${step} of game ${game}, with the same cards and dice? That game stays saved.`;
    if (await confirmed(root, question.trim(), "Play on")) await send("back", { game, step });
    bar.focus({ preventScroll: true });
  }

  for (const button of document.querySelectorAll("[data-order]")) {
    button.addEventListener("click", () => button.ariaDisabled !== "true" && carryOut(button.dataset.order));
  }
  ignoreDoubleClicks(root);
  new ResizeObserver(([{ target }]) => target.classList.toggle("play-tall", target.offsetHeight > innerHeight / 3)).observe(find(".replay-bar"));
  root.addEventListener("keydown", (event) => {
    if (event.target.closest("dialog, select, .play-log")) return;
    if (event.key === "Escape" && isCurrent() && state.take_back) send("undo");
    stepThroughMoves(root, event);
  });
  find(".play-rules").addEventListener("click", () => find(".play-book").showModal());
  remembered(pace, "pomsim pace");
  pace.addEventListener("change", () => isCurrent() || show(pace.value === "0" ? frames.length - 1 : at));
  explain(root, layout, state.recording.glossary);
  take(state, state.can_undo ? undefined : 0);
  bar.focus({ preventScroll: true });
  playOnFromReview();
}
