"""`tournament`: the ranking, and who beats whom."""

from itertools import combinations

from reports.aims import aim_of
from reports.charts import FILLED_DOTS, NO_DIFFERENCE, HeatMap, Intervals, Mark, tile_of
from reports.claims import judged, side, superlative
from reports.estimates import negated
from reports.palette import strategy_colours
from reports.precision import precision
from reports.story import Section, Story, Summary
from reports.tables import NAME, WIN_SHARE, Column, Table
from reports.units import COUNT, RATING, SHARE_CHANGE
from reports.wording import counted, listed
from simulate.stats.intervals import Estimate

_HOPELESS_GAP = 800  # Elo points, or odds of 100 to 1. Further behind is drawn off the scale.
_LONGEST_MATRIX_NAME = 12
_RANK = Column("rank", "#")

Duels = dict[tuple[str, str], Estimate]


def _findings(summary: Summary, duels: Duels) -> list[str]:
    ratings = {row["name"]: row["rating"] for row in summary["strategies"]}
    best = summary["strategies"][0]["name"]
    findings = [superlative("strongest strategy", "an Elo rating", ratings, RATING)]
    for circle in summary["circles"]:
        names = circle["strategies"]
        wins = (f"{a} beats {b}" for a, b in zip(names, names[1:] + names[:1], strict=True))
        findings.append(f"Results go in a circle, so one ranking misleads: {', '.join(wins)}.")
    beaten = [name for name in ratings if side(duels.get((best, name))) > 0]
    lost_to = [name for name in ratings if side(duels.get((best, name))) < 0]
    if beaten or lost_to:
        others = len(ratings) - 1
        whom = "every rival" if len(beaten) == others else f"{len(beaten)} of its {others} rivals"
        losses = f", but loses to {listed(lost_to)}" if lost_to else ""
        findings.append(f"Head to head, {best} is shown to beat {whom}{losses}.")
    pairs = summary["head_to_head"]
    decided = sum(1 for pair in pairs if side(duels[pair["first"], pair["second"]]))
    some = f"There is a clear winner in {decided:,} of {counted(len(pairs), 'pair')}."
    findings.append(some if decided else "No pair has a clear winner.")
    return findings


def _ratings(summary: Summary) -> Story:
    rows, colours = summary["strategies"], strategy_colours(summary)
    columns = [_RANK, NAME, Column("rating", "Rating", RATING), WIN_SHARE]
    games = Column("games", "Games", COUNT)
    marks = [
        Mark(f"{row['rank']}. {row['name']}", row["rating"], colours[row["name"]]) for row in rows
    ]
    floor = rows[1]["rating"]["mean"] - _HOPELESS_GAP
    section = Section(
        "Ranking",
        "Ratings are on the Elo scale: a lead of 400 means winning ten times as often at the same "
        "table. Where intervals overlap, the order may be chance. The games were played by "
        f"{counted(summary['lineups'], 'balanced line-up')}.",
        [Intervals("ratings", "Elo rating", RATING, marks, floor=floor)],
        [Table("ratings", "Ratings", [*columns, games], rows, show_all_rows=True)],
    )
    return Story(sections=[section], brief=[Table("ratings", "Ratings", columns, rows)])


def _head_to_head(summary: Summary, duels: Duels) -> Story:
    names = [row["name"] for row in summary["strategies"]]
    ranks = [str(rank) for rank in range(1, len(names) + 1)]
    named = max(map(len, names)) <= _LONGEST_MATRIX_NAME
    labels = [_RANK, NAME] if named else [_RANK]
    matrix = Table(
        "matrix",
        "Head to head: the row's win share minus the column's, in percentage points",
        [*labels, *(Column(r, f"#{r}", SHARE_CHANGE, ". ", starred=True) for r in ranks)],
        [
            {"rank": rank, "name": name}
            | {key: duels.get((name, rival)) for key, rival in zip(ranks, names, strict=True)}
            for rank, name in zip(ranks, names, strict=True)
        ],
        if_too_wide="The head-to-head matrix does not fit here. The report and --json have it.",
    )
    tiles = {
        (column, row): tile_of(duel)
        for row, name in enumerate(names)
        for column, rival in enumerate(names)
        if (duel := duels.get((name, rival)))
    }
    chart = HeatMap(
        "head_to_head",
        "Lead in win share, percentage points",
        SHARE_CHANGE,
        columns=ranks,
        rows=[f"{n}. {name}" for n, name in enumerate(names, 1)] if named else ranks,
        tiles=tiles,
        x_label="Rival, by rank",
        y_label="" if named else "Rank",
        centre=0,
    )
    columns = [
        Column("first", "Strategy", names_strategy=True),
        Column("second", "Rival", names_strategy=True),
        Column("difference", "Lead, % points", SHARE_CHANGE),
    ]
    pairs = [
        {"first": first, "second": second, "difference": duels.get((first, second))}
        for first, second in combinations(names, 2)
    ]
    section = Section(
        "Head to head",
        "The row's win share minus the column's, at the tables where both sat. Blue is a win for "
        "the row and red a loss; grey is too close to call. The intervals are widened so that all "
        "of them hold together.",
        [chart],
        [Table("head_to_head", "Every pair", columns, pairs)],
    )
    return Story(sections=[section], brief=[matrix])


def _by_score(summary: Summary) -> Story:
    rows, colours, aim = summary["strategies"], strategy_colours(summary), aim_of(summary)
    columns = [_RANK, NAME, *aim.columns, Column("games", "Games", COUNT)]
    table = Table("ranking", "Ranking", columns, rows, show_all_rows=True)
    marks = [Mark(f"{r['rank']}. {r['name']}", r["score"], colours[r["name"]]) for r in rows]
    section = Section(
        "Ranking",
        "Each strategy's mean score for each seat that it held. Where intervals overlap, the "
        "order may be chance. The games were played by "
        f"{counted(summary['lineups'], 'balanced line-up')}.",
        [Intervals(aim.chart_name, aim.title, aim.unit, marks)],
        [table],
    )
    scores = {row["name"]: row["score"] for row in rows}
    findings = [
        superlative("strongest strategy in this field", "a mean score", scores, aim.unit),
        "A high score may come from taking much off the weak; “pomsim compare” shows who beats "
        "whom.",
    ]
    return Story(findings, [section], [table])


def _gauntlet(summary: Summary) -> Story:
    aim, name, colours = aim_of(summary), summary["challenger"], strategy_colours(summary)
    rows = judged(summary["gauntlet"], "lead")
    beaten = [row["rival"] for row in rows if aim.sign * side(row["lead"]) > 0]
    lost_to = [row["rival"] for row in rows if aim.sign * side(row["lead"]) < 0]
    level = [row["rival"] for row in rows if side(row["lead"]) == 0]
    claims = {"beats": beaten, "loses to": lost_to, "cannot be told apart from": level}
    answer = "; it ".join(f"{verb} {listed(names)}" for verb, names in claims.items() if names)
    title = f"Lead in {aim.change_title}"
    columns = [Column("rival", "Rival", names_strategy=True), Column("lead", title, aim.change)]
    table = Table("gauntlet", f"{name} against each rival", columns, rows, show_all_rows=True)
    marks = [Mark(row["rival"], row["lead"], colours[row["rival"]]) for row in rows]
    section = Section(
        "The gauntlet",
        f"The {aim.noun} of {name} minus its rival's, for each seat held. Each sat alone among the "
        f"other equally often. {FILLED_DOTS}",
        [Intervals("gauntlet", title, aim.change, marks, NO_DIFFERENCE)],
        [table],
    )
    story = Story([f"{name} {answer}."], [section], [table], topic=f"a gauntlet for {name}")
    story.notes.append("The rivals never met, so they are ranked only by how they did against it.")
    ranking = _by_score(summary) if aim.by_score else _ratings(summary)
    return story + Story(sections=ranking.sections)


def build_story(summary: Summary) -> Story:
    story = _gauntlet(summary) if summary.get("gauntlet") else _all_against_all(summary)
    return story + precision(summary)


def _all_against_all(summary: Summary) -> Story:
    topic = f"a tournament of {len(summary['strategies'])} strategies"
    if aim_of(summary).by_score:
        return Story(topic=topic) + _by_score(summary)
    pairs = summary["head_to_head"]
    mirrored = [
        {"first": row["second"], "second": row["first"], "difference": negated(row["difference"])}
        for row in pairs
    ]
    # These intervals have been widened to hold together already.
    both_ways = judged(pairs + mirrored, "difference", among=1)
    duels = {(row["first"], row["second"]): row["difference"] for row in both_ways}
    opening = Story(_findings(summary, duels), topic=topic)
    if aim_of(summary).outcome.teams:
        opening.notes.append("Each strategy played all the seats of a team.")
    return opening + _ratings(summary) + _head_to_head(summary, duels)
