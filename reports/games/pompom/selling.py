"""`whatif sell`: sell a basket now, or keep it?

A cell mixes positions in which selling is plainly right, as when the game ends at this market, with
others. Selling against keeping then mostly tells how bad the worse rule is. So each rule is also
held against the players' own choices, and where both lose to those, the choice depends.
"""

from collections import defaultdict
from collections.abc import Sequence

from reports.charts import FILLED_DOTS, Curves, HeatMap, Reference, Series, tile_of
from reports.claims import side
from reports.effects import at_least
from reports.games.pompom.markets import by_market
from reports.palette import INK
from reports.story import Section, Story, Summary
from reports.tables import TOO_FEW, Column, Row, Table
from reports.units import AMOUNT, CHANGE, COUNT, SHARE_CHANGE
from reports.wording import listed, spans
from simulate.stats.comparisons import crossing

_VALUES = range(2, 13)
_BASKET_VALUE = "Value of the basket"
_BETTER_RULES = {-1: "keep", 0: "unclear", 1: "sell"}
_ALWAYS_SELL = Column(
    "win_share_over_played",
    "Always sell",
    SHARE_CHANGE,
    TOO_FEW,
    in_csv="change_in_win_share_if_always_sold",
)
_ALWAYS_KEEP = Column(
    "reference_over_played",
    "Always keep",
    SHARE_CHANGE,
    TOO_FEW,
    in_csv="change_in_win_share_if_always_kept",
)
_BETTER = Column("better_rule", "Better rule", missing=TOO_FEW)
_DEPENDS = Column(
    "depends",
    "It depends",
    as_words=lambda depends: "yes" if depends else "",
    in_csv="depends_on_position",
)
_MARKET, _VALUE = Column("market", "Market"), Column("value", "Value", in_csv="basket_value")
_SOLD = Column("already_sold", "Baskets sold", missing="any", in_csv="baskets_already_sold")
_BLUE, _RED = "#2166ac", "#b2182b"  # as on the maps
_AGAINST_OWN = "against the players' own choices"
_NOTE = (
    f"Each rule's change in win share is in percentage points, {_AGAINST_OWN}. It depends where "
    "both rules clearly lose to those."
)


def _with_advice(row: Row) -> Row:
    return {
        **row,
        _BETTER.key: None if row["too_few"] else _BETTER_RULES[side(row["win_share"])],
        _DEPENDS.key: side(row[_ALWAYS_SELL.key]) < 0 and side(row[_ALWAYS_KEEP.key]) < 0,
    }


def _baskets(values: Sequence[int], one: str = "a basket") -> str:
    return "any basket" if len(values) == len(_VALUES) else f"{one} worth {spans(values)}"


def _values(rows: Sequence[Row], column: Column, wanted: object) -> list[int]:
    return [row["value"] for row in rows if row[column.key] == wanted]


def _rule(rows: Sequence[Row], point: Row) -> str:
    """From what value to sell at one market. `point` has its break-even."""
    keep, sell = (_values(rows, _BETTER, verb) for verb in ("keep", "sell"))
    if not keep and not sell:
        return "these games do not show from what value to sell"
    if keep and sell and keep[-1] > sell[0]:
        return f"sell {_baskets(sell)}, and keep one worth {spans(keep)}"
    if point["crosses_at"]:
        least = at_least(point["crosses_at"], point["loses_up_to"], point["gains_from"])
        return f"sell a basket worth {least}"
    if sell:
        if sell[0] == _VALUES[0]:
            return "sell any basket"
        return f"sell a basket worth {sell[0]} or more, and perhaps any"
    if keep[-1] == _VALUES[-1]:
        return "keep every basket"
    return f"keep a basket worth up to {keep[-1]}, and perhaps every one"


def _rule_with_exceptions(rows: Sequence[Row], point: Row) -> str:
    """Each value gets one piece of advice. An unclear one goes by its side of the break-even."""
    advice, fixed, even = [], _with_a_rule(rows), point["crosses_at"]
    unclear = _values(fixed, _BETTER, "unclear")
    for sign, verb in ((-1, "keep"), (1, "sell")):
        likely = [value for value in unclear if even and sign * (value - even) > 0]
        if values := sorted(_values(fixed, _BETTER, verb) + likely):
            advice.append(f"{'probably ' if likely else ''}{verb} {_baskets(values)}")
    mixed = _baskets(_values(rows, _DEPENDS, True), "one" if advice else "a basket")
    return "; ".join([*advice, f"for {mixed} it depends on the position"])


def _with_a_rule(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if not row[_DEPENDS.key]]


def _answer(markets: dict[int, list[Row]], points: dict[int, Row]) -> list[str]:
    advice = {}
    for market, point in points.items():
        rows = markets[market]
        has_exceptions = any(row[_DEPENDS.key] for row in rows)
        in_words = _rule_with_exceptions if has_exceptions else _rule
        advice[market] = in_words(rows, point)
    return [by_market(advice)] if advice else []


def _what_is_clear(markets: dict[int, list[Row]]) -> list[str]:
    """The values at which the better rule is shown, and then those at which it is not."""
    clear, unclear = {}, []
    for market, every in markets.items():
        rows = _with_a_rule(every)
        choices = [(verb, _values(rows, _BETTER, verb)) for verb in ("keep", "sell")]
        if rules := [f"to {verb} {_baskets(values)}" for verb, values in choices if values]:
            clear[market] = f"it is clearly better {listed(rules)}"
        if values := _values(rows, _BETTER, "unclear"):
            unclear.append(f"at market {market} for {_baskets(values)}")
    findings = [by_market(clear)] if clear else []
    if unclear:
        neither = "Neither always selling nor always keeping is shown to be better"
        findings.append(f"{neither} {', or '.join(unclear)}. More --games may tell.")
    return findings


def _cost_of_rules(rows: Sequence[Row]) -> list[str]:
    """What the fixed rules cost, shown for the basket at which the better one costs most."""
    if not (mixed := [row for row in rows if row[_DEPENDS.key]]):
        return []
    rules = _ALWAYS_SELL.key, _ALWAYS_KEEP.key
    row = min(mixed, key=lambda row: max(row[rule]["mean"] for rule in rules))
    selling, keeping = (SHARE_CHANGE.size(row[rule]) for rule in rules)
    return [
        "Where it depends, the players' own choices beat both fixed rules. With a basket worth "
        f"{row['value']} at market {row['market']}, always selling costs {selling} of win share, "
        f"and always keeping {keeping}."
    ]


def _break_evens(rows: Sequence[Row], among: int) -> list[Row]:
    """Where selling and keeping break even.

    The summary has these too, but a folder of format 1 used another test than the charts do.
    """
    lines = defaultdict(list)
    for row in rows:
        if row["win_share"]:
            lines[row["market"], row.get("already_sold")].append((row["value"], row["win_share"]))
    found = [
        {"market": market, "already_sold": sold} | crossing(line, among)
        for (market, sold), line in lines.items()
    ]
    return sorted(found, key=lambda row: row["market"])


def _break_even_in_words(point: Row) -> str:
    sentence = (
        f"At market {point['market']}, always selling and always keeping break even at a value "
        f"of about {point['crosses_at']:.1f}"
    )
    if point["gains_from"] is None:
        return f"{sentence}, but selling is not shown to be better above it."
    if point["loses_up_to"] is None:
        return f"{sentence}, but keeping is not shown to be better below it."
    return f"{sentence}."


def _curves(market: int, rows: Sequence[Row], crosses_at: float | None) -> Curves:
    return Curves(
        f"sell_{market}",
        f"Market {market}: change in win share, % points",
        SHARE_CHANGE,
        _BASKET_VALUE,
        [
            Series(rule.heading, {row["value"]: row[rule.key] for row in rows}, colour)
            for rule, colour in ((_ALWAYS_SELL, _BLUE), (_ALWAYS_KEEP, _RED))
        ],
        Reference(0, "own choices"),
        vertical_line=Reference(crosses_at, f"break-even {crosses_at:.1f}") if crosses_at else None,
    )


def _map(market: int, cells: Sequence[Row]) -> HeatMap:
    tiles = {
        (cell["value"] - _VALUES[0], cell["already_sold"]): tile_of(cell["win_share"])._replace(
            outline=INK if cell[_DEPENDS.key] else None
        )
        for cell in cells
        if cell["market"] == market
    }
    return HeatMap(
        f"sell_{market}_by_sold",
        f"Market {market}: selling minus keeping, % points",
        SHARE_CHANGE,
        columns=[str(value) for value in _VALUES],
        rows=[str(sold) for sold in range(max(sold for _, sold in tiles) + 1)],
        tiles=tiles,
        x_label=_BASKET_VALUE,
        y_label="Sold",
        centre=0,
    )


def _table(name: str, title: str, rows: Sequence[Row], *labels: Column) -> Table:
    columns = [
        *labels,
        Column("cases", "Cases", COUNT),
        _ALWAYS_SELL,
        _ALWAYS_KEEP,
        Column(
            "win_share",
            "Sell minus keep",
            SHARE_CHANGE,
            TOO_FEW,
            in_csv="win_share_selling_minus_keeping",
        ),
        Column("score", "The same in score", CHANGE, TOO_FEW, in_csv="score_selling_minus_keeping"),
        _BETTER,
        _DEPENDS,
    ]
    return Table(name, title, columns, rows, _NOTE)


def sell(summary: Summary) -> Story:
    pooled, cells = ([_with_advice(row) for row in summary[name]] for name in ("pooled", "cells"))
    markets = defaultdict(list)
    for row in pooled:
        markets[row["market"]].append(row)
    points = _break_evens(pooled + cells, summary["comparisons"])
    overall = {point["market"]: point for point in points if point["already_sold"] is None}
    crossed = {market: point for market, point in overall.items() if point["crosses_at"]}
    break_even = Table(
        "break_even",
        "Always selling against always keeping",
        [
            _MARKET,
            _SOLD,
            Column("loses_up_to", "Keep up to", COUNT, in_csv="keep_up_to_value"),
            Column("crosses_at", "Break-even", AMOUNT, in_csv="break_even_value"),
            Column("gains_from", "Sell from", COUNT, in_csv="sell_from_value"),
        ],
        points,
    )
    curves = [
        _curves(market, rows, crossed.get(market, {}).get("crosses_at"))
        for market, rows in markets.items()
        if not all(row["too_few"] for row in rows)
    ]
    sections = [
        Section(
            "Sell or keep",
            f"What a fixed rule for one basket does to the win share, {_AGAINST_OWN}. The higher "
            "curve is the better rule, and where both lie below the dashed line the choice "
            "depends on the position. Keeping is forced even when the game ends at this market, "
            "and a strategy plays on as usual after a choice that it would never make. "
            f"{FILLED_DOTS}",
            curves,
            [break_even, _table("pooled", "By market and value", pooled, _MARKET, _VALUE)],
        ),
        Section(
            "By baskets already sold",
            "Always selling minus always keeping, by how many baskets the player has sold before. "
            "Blue says sell and red says keep, but an outline says that both rules lose to the "
            "players' own choices. Grey is too close to call, and “few” had too few cases. Each "
            "market has its own scale.",
            [_map(market, cells) for market in markets],
            [_table("cells", "Every cell", cells, _MARKET, _SOLD, _VALUE)],
        ),
    ]
    brief = [
        Table(
            f"sell_{market}",
            f"Market {market}",
            [_VALUE, _BETTER, _DEPENDS, _ALWAYS_SELL, _ALWAYS_KEEP],
            rows,
            _NOTE,
        )
        for market, rows in markets.items()
    ]
    findings = _answer(markets, overall) + _what_is_clear(markets) + _cost_of_rules(pooled)
    return Story(findings + [_break_even_in_words(p) for p in crossed.values()], sections, brief)
