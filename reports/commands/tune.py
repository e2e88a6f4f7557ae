"""`tune`: the parameters found, and their strength on deals that the search never saw."""

import shlex

from reports.charts import Chart, Cloud, Intervals, Mark, parity
from reports.claims import side
from reports.palette import NEUTRAL, strategy_colours
from reports.story import Section, Story, Summary
from reports.tables import NAME, SCORE, WIN_SHARE, Column, Table
from reports.units import SHARE, SHARE_CHANGE
from reports.wording import counted, listed


def _findings(summary: Summary) -> list[str]:
    tuned, given = (row["name"] for row in summary["strategies"])
    change = SHARE_CHANGE.phrase(summary["improvement"])
    fair = SHARE.number(1 / summary["players"])
    return [
        f"The search chose {tuned}, which wins {SHARE.phrase(summary['win_share'])} of "
        f"{counted(summary['fresh_games'], 'fresh game')} alone among {summary['against']}, "
        f"where a fair share is {fair}.",
        {
            1: f"That is better than {given} as given, by {change}.",
            0: f"That is not shown to be better than {given} as given: the change is {change}.",
            -1: f"That is worse than {given} as given, by {change}. Give each trial more games.",
        }[side(summary["improvement"])],
    ]


def _strength(summary: Summary) -> Story:
    rows, colours = summary["strategies"], strategy_colours(summary)
    table = Table(
        "strategies", "On fresh deals", [Column("role", "Role"), NAME, WIN_SHARE, SCORE], rows
    )
    marks = [Mark(f"{r['name']} ({r['role']})", r["win_share"], colours[r["name"]]) for r in rows]
    section = Section(
        "Strength on fresh deals",
        "The chosen parameters and the given ones, on the same deals, which no trial saw. Right "
        "of the dashed line a strategy wins more than its fair share.",
        [Intervals("win_shares", "Win share", SHARE, marks, parity(summary["players"]))],
        [table],
    )
    return Story(_findings(summary), [section], [table])


def _search(summary: Summary) -> Story:
    trials, names = summary["trials"], list(summary["ranges"])
    ranges = Table(
        "parameters",
        "Parameters",
        [Column(key, key.capitalize()) for key in ("parameter", "from", "to", "chosen")],
        [
            {"parameter": name, "from": low, "to": high, "chosen": summary["parameters"][name]}
            for name, (low, high) in summary["ranges"].items()
        ],
    )
    best_first = sorted(trials, key=lambda trial: -trial["search_share"])
    axes = {"trials": ("Trial", [trial["trial"] for trial in best_first])} | {
        f"parameter_{name}": (name, [trial["values"][name] for trial in best_first])
        for name in names
    }
    shares = [trial["search_share"] for trial in best_first]
    charts: list[Chart] = [
        Cloud(
            key, "Win share in the search", SHARE, along, [*zip(at, shares, strict=True)], NEUTRAL
        )
        for key, (along, at) in axes.items()
    ]
    columns = [Column("trial", "Trial"), *(Column(f"parameter:{name}", name) for name in names)]
    columns.append(Column("search_share", "Win share in the search", SHARE))
    rows = [t | {f"parameter:{name}": v for name, v in t["values"].items()} for t in trials]
    section = Section(
        "The search",
        "Each dot is a trial, and the ringed one was chosen. Look for where the dots run high. "
        "The best trial is flattered by having been picked, so these shares are not its strength.",
        charts,
        [ranges, Table("trials", "Trials", columns, rows)],
    )
    finding = (
        f"It played {counted(len(trials), 'trial')} of {counted(summary['trial_games'], 'game')}, "
        "all on the same deals."
    )
    paste = "To play it, use", shlex.quote(summary["best"])
    return Story([finding], [section], [ranges], [paste])


def tell(summary: Summary) -> Story:
    story = Story(topic=f"tuning {listed(summary['ranges'])}")
    if not summary["trials"]:
        return story + Story(["No trial was finished, so there is nothing to report yet."])
    if summary["fresh_games"]:
        return story + _strength(summary) + _search(summary)
    unknown = (
        f"The search stands at {summary['best']}. It has not been played on fresh deals, so its "
        "strength is unknown."
    )
    return story + Story([unknown]) + _search(summary)
