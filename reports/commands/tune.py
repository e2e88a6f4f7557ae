"""`tune`: the parameters found, and their strength on deals that the search never saw."""

from collections.abc import Sequence
from statistics import StatisticsError, correlation

from reports.charts import Cloud, Intervals, Mark, parity
from reports.claims import side
from reports.palette import NEUTRAL, strategy_colours
from reports.story import Section, Story, Summary
from reports.tables import NAME, SCORE, WIN_SHARE, Column, Row, Table
from reports.units import SHARE, SHARE_CHANGE
from reports.wording import counted
from simulate.core.shell import quoted

_MOST_PARAMETERS_DRAWN = 6


def _findings(summary: Summary) -> list[str]:
    tuned, given = (row["name"] for row in summary["strategies"])
    gain = summary["improvement"]
    change, size = SHARE_CHANGE.phrase(gain), SHARE_CHANGE.size(gain)
    fair = SHARE.number(1 / summary["players"])
    return [
        f"The search chose {tuned}, which wins {SHARE.phrase(summary['win_share'])} of "
        f"{counted(summary['fresh_games'], 'fresh game')} alone among {summary['against']}, "
        f"where a fair share is {fair}.",
        {
            1: f"That is better than {given} as given, by {size}.",
            0: f"That is not shown to be better than {given} as given: the change is {change}.",
            -1: f"That is worse than {given} as given, by {size}. Give each trial more games.",
        }[side(gain)],
    ]


def _strength(summary: Summary) -> Story:
    rows, colours = summary["strategies"], strategy_colours(summary)
    table = Table(
        "strategies", "On fresh deals", [Column("role", "Role"), NAME, WIN_SHARE, SCORE], rows
    )
    marks = [Mark(r["role"].capitalize(), r["win_share"], colours[r["name"]]) for r in rows]
    section = Section(
        "Strength on fresh deals",
        "The chosen parameters and the given ones, on the same deals, which no trial saw. Right "
        "of the dashed line a strategy wins more than its fair share.",
        [Intervals("win_shares", "Win share", SHARE, marks, parity(summary["players"]))],
        [table],
    )
    return Story(_findings(summary), [section], [table])


def _most_telling(names: Sequence[str], best_first: Sequence[Row]) -> list[str]:
    """The parameters in which straying from the chosen value went most with losing."""
    shares = [trial["search_share"] for trial in best_first]

    def link(name: str) -> float:
        values = [trial["values"][name] for trial in best_first]
        try:
            return correlation([abs(value - values[0]) for value in values], shares)
        except StatisticsError:  # one trial, or nothing varied
            return 0

    return sorted(sorted(names, key=link)[:_MOST_PARAMETERS_DRAWN], key=names.index)


def _cloud(name: str, along: str, places: Sequence[float], best_first: Sequence[Row]) -> Cloud:
    dots = [(at, trial["search_share"]) for at, trial in zip(places, best_first, strict=True)]
    return Cloud(name, f"Win share by {along}", SHARE, along, dots, NEUTRAL)


def _parameters(summary: Summary) -> Table:
    steps = summary.get("steps", {})
    columns = [Column("parameter", "Parameter"), Column("start", "Started at")]
    columns += [Column(key, key.capitalize()) for key in ("chosen", "from", "to")]
    if any(steps.values()):
        columns.append(Column("step", "Step"))
    rows = [
        {"parameter": name, "from": low, "to": high, "step": steps.get(name)}
        | {"start": summary["start"][name], "chosen": summary["parameters"][name]}
        for name, (low, high) in summary["ranges"].items()
    ]
    return Table("parameters", "Parameters", columns, rows, essential=True)


def _search(summary: Summary) -> Story:
    trials, names, ranges = summary["trials"], list(summary["ranges"]), _parameters(summary)
    best_first = sorted(trials, key=lambda trial: -trial["search_share"])
    columns = [
        Column("trial", "Trial"),
        Column("search_share", "Win share in the search", SHARE),
        *(Column(f"parameter:{name}", name) for name in names),
    ]
    rows = [t | {f"parameter:{name}": v for name, v in t["values"].items()} for t in trials]
    drawn = _most_telling(names, best_first)
    caption = "The same trials by the value that they tried: look for where the dots run high."
    if len(drawn) < len(names):
        caption += (
            f" Of the {len(names)} parameters, these are the {len(drawn)} in which straying from "
            "the chosen value went most with losing."
        )
    sections = [
        Section(
            "The search",
            "Each dot is a trial, and the ringed one was chosen. It is flattered by having been "
            "picked, so its share here is not its strength.",
            [_cloud("trials", "trial", [trial["trial"] for trial in best_first], best_first)],
            [ranges],
        ),
        Section(
            "Each parameter",
            caption,
            [
                _cloud(
                    f"parameter_{name}", name, [t["values"][name] for t in best_first], best_first
                )
                for name in drawn
            ],
            [Table("trials", "Trials", columns, rows)],
        ),
    ]
    findings = [
        f"The search played {counted(len(trials), 'trial')} of "
        f"{counted(summary['trial_games'], 'game')}, all on the same deals."
    ]
    if summary.get("exhaustive"):
        findings.append("That covers every setting within the ranges.")
    if len(trials) > 1 and all(summary["parameters"][n] == summary["start"][n] for n in names):
        findings.append("No trial beat the starting values.")
    best = summary["full_names"].get(summary["best"], summary["best"])
    return Story(findings, sections, [ranges], [("To play it, use", quoted(best))])


def tell(summary: Summary) -> Story:
    story = Story(topic=f"tuning {summary['strategies'][1]['name']} against {summary['against']}")
    if not summary["trials"]:
        return story + Story(["No trial was finished, so there is nothing to report yet."])
    if summary["fresh_games"]:
        return story + _strength(summary) + _search(summary)
    unknown = (
        f"The search stands at {summary['best']}. It has not been played on fresh deals, so its "
        "strength is unknown."
    )
    return story + Story([unknown]) + _search(summary)
