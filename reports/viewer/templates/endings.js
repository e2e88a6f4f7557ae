// How a game ended for each seat.

// Recordings of format 1 say nothing of the outcome.
const HIGHEST_WINS = { aim: "win", lowest_wins: false, teams: 0, scored: true, competitive: true };

// As `_ending` in simulate/engine/trace.py. Where the score is the aim, nobody wins.
function endingOf(outcome, seat, shares) {
  if (outcome.aim === "score") return "";
  if (!outcome.competitive && shares.length > 1) return shares[seat] ? "all win" : "all lose";
  let verb = outcome.competitive && outcome.scored ? "" : "loses";
  if (shares[seat] === 1) verb = "wins";
  else if (shares[seat]) verb = shares.every(Boolean) && !outcome.scored ? "draws" : "shares the win";
  return verb && outcome.teams ? `${verb} with team ${seat % outcome.teams}` : verb;
}

// Older recordings do not say how ties were broken, other than for the win.
function standingsOf({ standings, scores, outcome = HIGHEST_WINS }, shares) {
  const sign = outcome.lowest_wins ? -1 : 1;
  const byResult = (a, b) => shares[b] - shares[a] || sign * (scores[b] - scores[a]);
  return standings ?? [...scores.keys()].sort(byResult).map((seat) => ({ seat }));
}

function finalScores(frame, renderer) {
  const { recording } = frame;
  const { outcome = HIGHEST_WINS, scores } = recording;
  const shares = outcome.aim === "score" ? scores.map(() => 0) : recording.win_shares;
  const standings = standingsOf(recording, shares);
  return html("ul", { "aria-label": outcome.scored ? "Final scores" : "Result" }, standings.map(({ seat, ahead_on: aheadOn, place }) => {
    const ending = endingOf(outcome, seat, shares);
    return html("li", { "data-seat": seat, class: shares[seat] > 0 && "replay-winner" },
      seatName(recording, seat),
      ending !== "" && html("em", {}, ending),
      outcome.scored && html("strong", {}, signed(scores[seat])),
      html("small", {}, renderer.account(frame, seat)),
      Boolean(place && aheadOn) && html("i", {}, `${place} on ${aheadOn}`));
  }));
}
