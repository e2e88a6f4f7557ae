"""How strong learned players are. Each is trained and measured on seeds drawn for the occasion."""

import secrets
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import simulate
from benchmarks import referees
from benchmarks.measures import Figures, Probe, Suite, Target
from benchmarks.play import self_play

Measure = Callable[[str], Figures]  # of a player, by its STRATEGY text
SEARCHES = {"pompom": "master:simulations=2000", "pompeji": "master:simulations=1000"}
# Search must pay in Pom Pom. In Pompeji it does, and the bar is on how much `master` leaves to it.
_SEARCH_BARS = {"pompom": (28, 35), "pompeji": (38, 30)}
# For each game: the bars among three experts and against one, and games for 2 s of each's play.
MASTERS = {"pompom": ((33, 40), (56, 62), 40_000), "pompeji": ((62, 75), (82, 90), 10_000)}


def among(game: str, player: str, others: list[str], games: float, unit: str = "% won") -> Figures:
    result = simulate.run(game, [player, *others], games=max(int(games), 8))
    share = result["strategies"][0]["win_share"]
    return {unit: 100 * share["mean"], f"{unit} ±": 50 * (share["high"] - share["low"])}


def trained(game: str, minutes: float, folder: Path, measure: Measure, **options: Any) -> Figures:
    out = folder / f"{game}-{secrets.token_hex(3)}"
    result = simulate.learn(game, minutes=minutes, out=out, **options)
    speed = result["trained_decisions"] / result["timing"]["play_seconds"]
    return measure(result["player"]) | {"games trained": result["games"], "decisions/s": speed}


def _won(name: str, must: float | None, aim: float | None, unit: str = "% won") -> Target:
    return Target(f"{name}, {unit}", f"{name}, {unit}", None, must, aim)


def from_nothing(scale: float, folder: Path) -> Suite:
    def probe(name: str, game: str, minutes: float, measure: Measure, **options: Any) -> Probe:
        return Probe(
            name, partial(trained, game, max(scale * minutes, 0.001), folder, measure, **options)
        )

    def versus(game: str, others: list[str], games: float) -> Measure:
        return lambda player: among(game, player, others, scale * games)

    def in_pompeji(player: str) -> Figures:
        return {
            name: value
            for rival in ("greedy", "expert")
            for name, value in among(
                "pompeji", player, 3 * [rival], scale * 2e4, f"% among {rival}"
            ).items()
        }

    probes = [
        probe("1 min: pig", "pig", 1, versus("pig", ["hold_at"], 1e6)),
        probe(
            "1 min: reply to hold_at", "pig", 1, versus("pig", ["hold_at"], 1e6), against="hold_at"
        ),
        probe("1 min: shut_the_box", "shut_the_box", 1, versus("shut_the_box", [], 4e6)),
        probe("15 min: pompom", "pompom", 15, versus("pompom", 3 * ["expert"], 1e5)),
        probe("15 min: pompeji", "pompeji", 15, in_pompeji),
    ]
    if find_spec("pyspiel"):
        against_mcts = partial(referees.against_mcts, games=max(int(scale * 400), 2))
        probes += [
            *(
                probe(
                    f"{minutes} min: {game}", game, minutes, partial(referees.exploitability, game)
                )
                for game, minutes in (("kuhn_poker", 1), ("leduc_poker", 5))
            ),
            probe("10 min: four_in_a_row", "four_in_a_row", 10, against_mcts),
        ]
    kuhn, leduc = "1 min: kuhn_poker, chips exploitable", "5 min: leduc_poker, chips exploitable"
    targets = [
        _won("1 min: pig", 53.4, 53.9),
        _won("1 min: reply to hold_at", 54.9, 55.4),
        _won("1 min: shut_the_box", 6.95, 7.1),
        Target(kuhn, kuhn, None, 0.02, 0.005, ".4f"),
        Target(leduc, leduc, None, 0.1, 0.03, ".4f"),
        _won("10 min: four_in_a_row", 50, 80),
        _won("15 min: pompom", 25, 33),
        _won("15 min: pompeji", 40, None, "% among greedy"),
        _won("15 min: pompeji", None, 35, "% among expert"),
    ]
    return Suite(probes, targets)


def masters(scale: float, folder: Path) -> Suite:
    probes, targets = [], []
    for game, (among_three, against_one, games) in MASTERS.items():
        lone = partial(among, game, "master", games=scale * 10 * games)
        searching = partial(among, game, SEARCHES[game], 3 * ["master"], scale * games / 10)
        best_reply = partial(among, game, others=3 * ["master"], games=scale * 4e4)
        exploit = partial(
            trained,
            game,
            max(15 * scale, 0.001),
            folder,
            best_reply,
            start="master",
            against="master",
        )
        probes += [
            Probe(f"quick: {game} among expert", partial(lone, 3 * ["expert"])),
            Probe(f"quick: {game} against one expert", partial(lone, ["expert"])),
            Probe(
                f"quick: {game} expert",
                partial(self_play, game, "expert", max(int(scale * games), 1)),
            ),
            Probe(
                f"quick: {game} master",
                partial(self_play, game, "master", max(int(scale * games / 10), 1)),
            ),
            Probe(f"{game} search among master", searching),
            Probe(f"{game} reply to master", exploit),
        ]
        speeds = (f"quick: {game} {player}, games/s" for player in ("master", "expert"))
        targets += [
            _won(f"quick: {game} among expert", *among_three),
            _won(f"quick: {game} against one expert", *against_one),
            Target(
                f"{game} master / expert, games/s", next(speeds), next(speeds), 0.05, 0.2, ".3f"
            ),
            _won(f"{game} search among master", *_SEARCH_BARS[game]),
            _won(f"{game} reply to master", 29, 26),
        ]
    return Suite(probes, targets)


SUITES = {"learn": from_nothing, "master": masters}
