"""Pom Pom's part of a report: market timing, lost points, and when to sell or insure."""

from collections import defaultdict
from collections.abc import Sequence

from reports.charts import Curves, HeatMap, Histograms, Reference, Series, Stacks, parity
from reports.claims import contenders, side
from reports.effects import (
    EFFECT,
    TOO_FEW,
    effect_findings,
    effect_tile,
    effects_chart,
    effects_table,
    too_few_note,
)
from reports.palette import SLATES
from reports.series import by_strategy, means, series_of, stacked
from reports.story import Section, Story, Summary
from reports.tables import STRATEGY, WIN_SHARE, Column, Row, Table
from reports.units import AMOUNT, COUNT, FINE_AMOUNT, SHARE, SHARE_CHANGE
from reports.wording import listed, spans

_MARKET = Column("market", "Market")
_MARKETS = (1, 2, 3)
_VALUES = range(2, 13)
_BASKET_VALUE = "Value of the basket"
_BREAK_EVEN = Reference(0, "break-even")


def run(summary: Summary) -> Story:
    parts = (_markets, _sales, _seasons, _first_market, _points)
    return sum((part(summary) for part in parts), Story())


def whatif(summary: Summary) -> Story:
    return {"sell": _sell, "insure": _insure}[summary["question"]](summary)


def _markets(summary: Summary) -> Story:
    rows, turns = (summary["statistics"][key] for key in ("markets", "market_turns"))
    columns = [
        _MARKET,
        Column("turn", "Falls on turn", AMOUNT),
        Column("held", "Is held", SHARE),
        Column("ends_game", "Ends the game", SHARE),
    ]
    table = Table("markets", "Markets", columns, rows)
    days = [
        Series(f"Market {market}", means(shares))
        for market, shares in series_of(turns, "market", "turn", "share").items()
    ]
    columns = [_MARKET, Column("turn", "Turn"), Column("share", "Share of games", SHARE)]
    section = Section(
        "When the markets fall",
        "A taller bar is a turn on which that market opens more often, and the triangle marks the "
        "mean. Every player's turn counts as one.",
        [Histograms("market_turns", "Turn", AMOUNT, days)],
        [table, Table("market_turns", "Markets by turn", columns, turns)],
    )
    finding = (
        f"The first market falls on turn {AMOUNT.phrase(rows[0]['turn'])} on average, and "
        f"{SHARE.phrase(rows[-1]['held'])} of games reach the third."
    )
    return Story([finding], [section], [table])


def _sales(summary: Summary) -> Story:
    rows, values = (summary["statistics"][key] for key in ("sales", "basket_values"))
    baskets = Column("baskets", "Baskets sold", FINE_AMOUNT)
    value = Column("value", "Value of a basket", AMOUNT)
    table = Table("sales", "Sales at each market", [STRATEGY, _MARKET, baskets, value], rows)
    columns = [STRATEGY, _MARKET, Column("value", "Value"), Column("share", "Share", SHARE)]
    section = Section(
        "What is sold at each market",
        "How many baskets one player sells at a market that is held, and what a sold basket is "
        "worth. A strategy that waits sells fewer baskets early, and dearer ones.",
        [
            Curves(f"sales_{key}", title, unit, "Market", by_strategy(summary, rows, "market", key))
            for key, title, unit in (
                ("baskets", baskets.heading, FINE_AMOUNT),
                ("value", value.heading, AMOUNT),
            )
        ],
        [table, Table("basket_values", "Baskets by value", columns, values)],
    )
    return Story(sections=[section], brief=[table])


def _seasons(summary: Summary) -> Story:
    rows = summary["statistics"]["seasons"]
    when = [Column(f"market_{market}", f"Market {market}", SHARE) for market in _MARKETS]
    when.append(Column("never", "Never", SHARE))
    # The rules treat the seasons alike, so the chart gives each strategy one bar for all four.
    parts = []
    for column, colour in zip(when, SLATES, strict=True):
        shares = series_of(rows, "strategy", "season", column.key)
        average = {name: sum(means(own).values()) / len(own) for name, own in shares.items()}
        parts.append(Series(column.heading, average, colour))
    section = Section(
        "When a season is sold",
        "Each bar divides a strategy's four seasons by the market at which it sold them; a "
        "darker part was sold earlier. The table has each season.",
        [Stacks("seasons", "Share of seasons", SHARE, parts)],
        [
            Table(
                "seasons", "Seasons by market", [STRATEGY, Column("season", "Season"), *when], rows
            )
        ],
    )
    return Story(sections=[section])


def _first_market(summary: Summary) -> Story:
    rows = summary["statistics"]["first_market"]
    columns = [STRATEGY, Column("baskets", "Baskets"), Column("share", "Share of games", SHARE)]
    # A handful of games would fill the chart with one interval.
    common = [row for row in rows if row["share"]["mean"] >= 0.005]
    curves = by_strategy(summary, common, "baskets", "win_share")
    along, fair = "Baskets sold at the first market", parity(summary["players"])
    section = Section(
        "Selling early, and winning",
        "Win share by the number of baskets sold at the first market, where that happens in at "
        "least 1 game in 200. A rising line is not advice: those who sell more may just have "
        "drawn better cards. “pomsim whatif pompom sell” measures the choice itself.",
        [Curves("first_market", "Win share", SHARE, along, curves, fair)],
        [Table("first_market", "Wins by early sales", [*columns, WIN_SHARE], rows)],
    )
    return Story(sections=[section])


def _points(summary: Summary) -> Story:
    rows, insurance = (summary["statistics"][key] for key in ("points", "insurance"))
    losses = [
        Column("unsold", "Unsold produce", FINE_AMOUNT),
        Column("calamities", "Calamities", FINE_AMOUNT),
        Column("insurance", "Insurance", FINE_AMOUNT),
    ]
    columns = [STRATEGY, Column("sold", "Sold", AMOUNT), *losses]
    cover = [
        STRATEGY,
        Column("taken", "Taken in a game", FINE_AMOUNT),
        Column("used", "Used in a game", FINE_AMOUNT),
        Column("share_used", "Share used", SHARE),
    ]
    section = Section(
        "Where points are lost",
        "What one player still holds at the end of a game, as points off the score. An insurance "
        "costs points only if it was never used.",
        [Stacks("points_lost", "Points lost in a game", AMOUNT, stacked(rows, losses, SLATES))],
        [
            Table("points", "Points won and lost in a game", columns, rows),
            Table("insurance", "Insurance", cover, insurance),
        ],
    )
    story = Story(sections=[section])
    story.brief.append(Table("points", "Points lost in a game", [STRATEGY, *losses], rows))
    unsold = {row["strategy"]: row["unsold"] for row in rows}
    worst, *rivals = contenders(unsold)
    if not rivals:
        most = ", the most at the table" * (len(unsold) > 1)
        story.asides.append(
            f"{worst} loses {AMOUNT.phrase(unsold[worst])} points a game to unsold produce{most}."
        )
    return story


def _selling_advice(summary: Summary) -> list[str]:
    pooled = summary["pooled"]
    points = {r["market"]: r["break_even"] for r in summary["break_even"] if not _is_split(r)}
    markets: dict[str, list[int]] = defaultdict(list)  # by what there is to say of them
    crossings = []
    for market, effects in series_of(pooled, "market", "value", "win_share").items():
        if not any(effects.values()):
            continue
        keep, sell = (
            [value for value, effect in effects.items() if side(effect, among=len(pooled)) == sign]
            for sign in (-1, 1)
        )
        choices = (("keep", keep), ("sell", sell))
        advice = ", and to ".join(
            f"{verb} {_baskets(values)}" for verb, values in choices if values
        )
        if advice and not (keep and sell) and len(keep + sell) < len(effects):
            advice += "; the other values are not settled"
        markets[f"it pays to {advice}" if advice else "neither choice is shown to pay"].append(
            market
        )
        if points[market] is not None:
            caution = "" if keep and sell else ", though more games are needed to be sure"
            crossings.append(
                f"At market {market}, selling and keeping break even at a value of about "
                f"{points[market]:.1f}{caution}."
            )
    answer = " ".join(
        f"At market{'s' * (len(which) > 1)} {listed(which)}, {said}."
        for said, which in markets.items()
    )
    return [answer, *crossings] if answer else []


def _baskets(values: Sequence[int]) -> str:
    return "any basket" if len(values) == len(_VALUES) else f"a basket worth {spans(values)}"


def _is_split(row: Row) -> bool:
    return row["already_sold"] is not None


def _at(market: int) -> str:
    return f"Market {market}: {EFFECT.lower()}"


def _sell_map(market: int, cells: Sequence[Row]) -> HeatMap:
    tiles = {
        (cell["value"] - _VALUES[0], cell["already_sold"]): effect_tile(cell)
        for cell in cells
        if cell["market"] == market
    }
    return HeatMap(
        f"sell_{market}_by_sold",
        _at(market),
        SHARE_CHANGE,
        columns=[str(value) for value in _VALUES],
        rows=[str(sold) for sold in range(max(sold for _, sold in tiles) + 1)],
        tiles=tiles,
        across=_BASKET_VALUE,
        down="Sold",
        centre=0,
    )


def _sell(summary: Summary) -> Story:
    pooled, cells = summary["pooled"], summary["cells"]
    effects = series_of(pooled, "market", "value", "win_share")
    by_value = series_of(pooled, "value", "market", "win_share")
    brief = Table(
        "sell",
        "Selling now against keeping: change in win share, in percentage points",
        [
            Column("value", "Value"),
            *(Column(str(m), f"Market {m}", SHARE_CHANGE, TOO_FEW) for m in effects),
        ],
        [{"value": v} | {str(m): e for m, e in by_value[v].items()} for v in sorted(by_value)],
        too_few_note(summary) if any(row["too_few"] for row in pooled) else "",
    )
    break_even = Table(
        "break_even",
        "Break-even values",
        [
            _MARKET,
            Column("already_sold", "Already sold", missing="any"),
            Column("loses_up_to", "Keep up to", COUNT),
            Column("break_even", "Break-even", AMOUNT),
            Column("gains_from", "Sell from", COUNT),
        ],
        sorted(summary["break_even"], key=lambda row: row["market"]),
        "These go by each cell's own interval; the findings allow for the number of cells.",
    )
    curves = [
        Curves(f"sell_{m}", _at(m), SHARE_CHANGE, _BASKET_VALUE, [Series("", line)], _BREAK_EVEN)
        for m, line in effects.items()
        if any(line.values())
    ]
    sections = [
        Section(
            "Sell or keep",
            "Above the dashed line, selling the basket now wins more often than keeping it; below "
            "it, keeping does. Where a curve crosses the line, the two break even. Each market "
            "has its own scale.",
            curves,
            [break_even, effects_table(summary, "pooled", "By market and value", pooled)],
        ),
        Section(
            "By baskets already sold",
            "The same choice, by how many baskets the player has sold before. Blue says sell and "
            "red says keep; grey is too close to call, and “few” had too few cases. Each "
            "market has its own scale.",
            [_sell_map(market, cells) for market in effects],
            [effects_table(summary, "cells", "Every cell", cells)],
        ),
    ]
    return Story(_selling_advice(summary), sections, [brief, break_even])


def _insure(summary: Summary) -> Story:
    pooled, cells = summary["pooled"], summary["cells"]
    tables = [
        effects_table(summary, "pooled", "Insuring against passing, by market", pooled),
        effects_table(summary, "cells", "By calamities still unseen", cells),
    ]
    effects = series_of(cells, "market", "calamities_unseen", "win_share")
    curves = [Series(f"Market {m}", effects[m], SLATES[2 * m - 2]) for m in effects]
    along = "Calamities still unseen"
    sections = [
        Section(
            "Insure or pass",
            "Right of the dashed line, taking the insurance wins more often than passing.",
            [effects_chart("insure", pooled, lambda row: f"Market {row['market']}")],
            tables[:1],
        ),
        Section(
            "By the calamities to come",
            "The same choice, by the calamities that the player has not yet seen. Above the dashed "
            "line insurance pays. Cells with too few cases are left out.",
            [Curves("insure_by_calamities", EFFECT, SHARE_CHANGE, along, curves, _BREAK_EVEN)],
            tables[1:],
        ),
    ]
    overall = effect_findings(pooled, lambda row: f"insuring at market {row['market']}")
    findings = [f"On average, {'; '.join(s.rstrip('.') for s in overall)}."] if overall else []
    for market, line in effects.items():
        if gains := [n for n, effect in line.items() if side(effect, among=len(cells)) > 0]:
            findings.append(
                f"With {spans(gains)} calamities still unseen, insuring at market {market} pays."
            )
    return Story(findings, sections, tables)
