"""A costly decision in words: its two moves, and why the other is better."""

from collections.abc import Iterator, Mapping
from typing import Any

from reports.aims import aim_of
from reports.commands.advise import judge_of, loss_unit, value_noun
from reports.story import Summary
from reports.tables import Row
from reports.telling.teller import Teller
from reports.units import FINE_AMOUNT, SHARE
from reports.wording import capitalised, spaced
from simulate.core.shell import command_text
from simulate.core.wording import YOU

_NO_REASON = "No score or metric clearly differs, so any gain lies in how the game goes on."
_MOST_EFFECTS, _MOST_MEASURES = 3, 3
_SCORES = "score", "best_rival"


class Mistake:
    """A row of a review's `costliest`. An older review has no comparison of its two moves."""

    def __init__(self, summary: Summary, row: Row) -> None:
        self._summary, self._row, self._seat = summary, row, row["seat"]
        names = {account["seat"]: account["name"] for account in summary["accounts"]}
        self._is_you = names[self._seat] == YOU
        self._found: Mapping[str, Any] = summary.get("comparisons", {}).get(str(row["step"]), {})
        family = summary["family"] if self._found else None
        glossary, you = summary.get("glossary", {}), self._seat if self._is_you else None
        self._teller = Teller(family, summary["layout"], glossary, you)
        self._scene = self._found.get("scene", {})
        self._names = {"played": row["action"], "better": row["better"]}

    @property
    def who(self) -> str:
        return YOU if self._is_you else f"seat {self._seat}"

    def words(self, which: str) -> str:
        """Of the move that was "played", or of the "better" one."""
        return self._teller.move(self._names[which], self._scene, self._seat)

    def choice(self, which: str) -> dict[str, Any]:
        """For the viewer to mark."""
        name, teller, homes = self._names[which], self._teller, []
        if self._found and (card := teller.read(name).card):
            homes = teller.table.sources(card, self._scene, self._after(which), self._seat)
            homes += teller.table.holders(card, self._scene, self._seat)
        return teller.choice(name, self._scene, self._seat, homes)

    @property
    def verdict(self) -> str:
        aim = aim_of(self._summary)
        loss = loss_unit(aim).phrase(self._row["loss"])
        verb = "was" if self._row["clear"] else "may have been"
        return f"“{self.words('better')}” {verb} better for the {value_noun(aim)}, by {loss}."

    @property
    def unseen_in_the_chart(self) -> list[str]:
        """The chart follows the judge's own move, while a loss is against the better one."""
        if not self._row.get("judge_errs_too"):
            return []
        return [
            f"The chart does not show this loss in full: it follows {judge_of(self._summary)}, "
            "which misses the better move too."
        ]

    @property
    def way_to_play_on(self) -> dict[str, str]:
        if not self._found:
            return {}
        words = ["pomsim", "play", self._summary["game_text"], "--position"]
        command = command_text([*words, f"step-{self._row['step']}.toml"])
        return {"position": self._found["position"], "command": command}

    @property
    def why(self) -> list[str]:
        """Sentences. What ends the game makes all else moot."""
        if not self._found:
            return []
        ends = [*self._end("better", "played"), *self._end("played", "better")]
        gains = [*self._effects("better", "played")]
        effects = [*self._effects("played", "better"), *gains, *self._in_the_end(bool(gains))]
        return ends or [*self._by_the_guide(), *effects, *self._under_best_play()] or [_NO_REASON]

    @property
    def terms(self) -> list[str]:
        """What the words of the guide's rule mean."""
        return list((self._found.get("guide") or {}).get("terms", ()))

    def _after(self, which: str) -> dict[str, Any]:
        return {**self._scene, **self._found[which]["changes"]}

    def _end(self, which: str, other: str) -> Iterator[str]:
        found, move = self._found[which], f"“{self.words(which)}”"
        share, reply = found["ends_with"], found["winning_reply"]
        if share is not None and share != self._found[other]["ends_with"]:
            how = {0: "loses", 1: "wins"}.get(share, "ends the game in a tie")
            if not aim_of(self._summary).by_score:
                yield f"{move} {how} at once."
        elif reply and not self._found[other]["winning_reply"]:
            answer = self._teller.move(reply["action"], self._after(which), reply["seat"])
            yield f"After {move}, seat {reply['seat']} can win at once with “{answer}”."

    def _by_the_guide(self) -> Iterator[str]:
        if not (reason := self._found.get("guide")):
            return
        better, played = self.words("better"), self.words("played")
        if reason["points"]:
            own, other = (f"{points}".replace("-", "−") for points in reason["points"])
            how = f"it rates “{better}” at {own} and “{played}” at {other}, mostly"
        else:
            how = f"it puts “{better}” before “{played}”"
        yield f"The game’s guide agrees: {how} by the rule “{reason['rule']}”"

    def _effects(self, which: str, other: str) -> Iterator[str]:
        """What only this one of the two moves does."""
        own, theirs = (
            self._teller.effects(self._scene, self._after(move), self._names[move])
            for move in (which, other)
        )
        if told := [sentence for sentence in own if sentence not in theirs][:_MOST_EFFECTS]:
            yield f"With “{self.words(which)}”: {' '.join(told)}"

    def _measures(self) -> dict[str, tuple[str, int]]:
        """Each in words, with 1 if more of it is good, -1 if less is, and 0 if nobody has said."""
        sign, rows = aim_of(self._summary).outcome.sign, self._found["endings"]
        metrics = {row["measure"]: (spaced(row["measure"]), 0) for row in rows if row["is_metric"]}
        scores = {"score": ("score", sign), "best_rival": ("best rival’s score", -sign)}
        return scores | metrics | dict(self._teller.columns)

    def _in_the_end(self, is_just_named: bool) -> Iterator[str]:
        """The scores, and then the measures that differ most surely. Only gains are reasons."""
        measures = self._measures()
        rows = [row for row in self._found["endings"] if row["measure"] in measures]
        others = sorted((row for row in rows if row["measure"] not in _SCORES), key=_doubt)
        parts: dict[int, list[str]] = {1: [], -1: [], 0: []}
        for row in [row for row in rows if row["measure"] in _SCORES] + others[:_MOST_MEASURES]:
            label, sign = measures[row["measure"]]
            merit = sign if row["difference"]["mean"] > 0 else -sign
            parts[merit].append(f"{label} {_in_place_of(row)}")
        gains, drawbacks, neutral = ("; ".join(part) for part in parts.values())
        move = "that move" if is_just_named else f"“{self.words('better')}”"
        if gains:
            although = f", although {drawbacks}" if drawbacks else ""
            yield f"With {move}, on average at the end: {gains}{although}."
        elif drawbacks:
            verb = "does better" if aim_of(self._summary).by_score else "wins more often"
            verb = verb if self._row["clear"] else "may do better"
            yield f"{capitalised(move)} {verb}, although on average at the end: {drawbacks}."
        if neutral:
            yield (
                f"It also brings, for better or worse: {neutral}."
                if gains or drawbacks
                else (f"With {move}, for better or worse: {neutral}.")
            )

    def _under_best_play(self) -> Iterator[str]:
        solved_from, step, aim = (
            self._summary["solved_from"],
            self._row["step"],
            aim_of(self._summary),
        )
        if solved_from is None or step < solved_from:
            return
        chances = (row for row in self._summary["chances"] if row["step"] == step)
        best = next(row[aim.key]["mean"] for row in chances if row["seat"] == self._seat)
        played = best - aim.sign * self._row["loss"]["mean"]
        yield (
            f"Under best play, “{self.words('better')}” keeps a {value_noun(aim)} of "
            f"{aim.unit.number(best)}, and “{self.words('played')}” leaves "
            f"{aim.unit.number(played)}."
        )


def _doubt(row: Row) -> float:
    difference = row["difference"]
    return float((difference["high"] - difference["low"]) / abs(difference["mean"]))


def _in_place_of(row: Row) -> str:
    gain = row["difference"]["mean"]
    if row.get("is_flag"):
        digits = 0 if abs(gain) >= 0.02 else 1
        better, played = (SHARE.number(row["played"] + more, digits) for more in (gain, 0))
        return f"in {better} of games instead of {played}"
    digits = 1 if abs(gain) >= 0.5 else 2 if abs(gain) >= 0.02 else 3
    better, played = (FINE_AMOUNT.number(row["played"] + more, digits) for more in (gain, 0))
    return f"{better} instead of {played}"
