"""Every card's worth, by itself and against its price."""

from collections.abc import Sequence

from reports.aims import aim_of
from reports.charts import Intervals, Mark, NamedDot, NamedDots, Reference
from reports.commands.cards.terms import (
    COLOURS,
    FLAWS,
    each_once,
    judged_by,
    label_of,
    measure,
    price_text,
    worth_unit,
)
from reports.story import Section, Story, Summary
from reports.tables import Column, Row, Table
from reports.units import AMOUNT, FINE_AMOUNT, ROUNDED_SHARE
from reports.wording import heading, listed

_MOST_DRAWN = 40
_FEW_CARDS = 20  # of which all are named on a chart


def _bar(summary: Summary) -> Reference:
    return Reference(summary["bars"]["must_have"], "bar for a must-have")


def _definitions(summary: Summary) -> str:
    aim, unit = aim_of(summary), worth_unit(summary)
    bar = unit.number(summary["bars"]["must_have"], None if aim.by_score else 0)
    among = ", among others who may" if aim.has_rivals else ""
    return (
        f"A card's worth is what a player loses who may not use it{among}. A must-have is clearly "
        f"worth over {bar} {unit.noun or 'points'}. A card is never worth it if good players pass "
        "it over, and one who is made to take it clearly loses."
    )


def _table(summary: Summary, is_brief: bool) -> Table:
    rows = [
        row
        | {
            "mean_taken": row["taken"]["mean"],
            "mean_turn": row["first_turn"] and row["first_turn"]["mean"],
            "with": listed(row["replaced_by"]) or None,
        }
        for row in summary["cards"]
    ]
    aim, price = aim_of(summary), summary["price"]
    columns = [
        Column("card", "Cards" if summary["by"] else "Card", in_csv="card"),
        Column("verdict", "Verdict"),
        Column("certainty", "Certainty"),
        *[Column("price", heading(price or "price"), as_words=price_text, in_csv="price")]
        * bool(price),
        Column("worth", "Worth", worth_unit(summary), in_csv=f"worth_in_{aim.key}"),
    ]
    if is_brief:
        columns += [
            Column("mean_taken", "Taken", ROUNDED_SHARE),
            Column("mean_turn", "On turn", AMOUNT),
        ]
    else:
        columns += [
            Column("taken", "Taken", ROUNDED_SHARE, in_csv="share_of_games_taken"),
            Column("times", "Times", FINE_AMOUNT, in_csv="times_taken_in_a_game"),
            Column("first_turn", "On turn", AMOUNT, in_csv="turn_first_taken"),
            Column("forced", "If forced", aim.change, in_csv=f"gain_in_{aim.key}_if_forced"),
        ]
    note = (
        f"Worth is in {worth_unit(summary).noun or 'points'}. Taken is the share of games in "
        f"which a player chooses the card, on average first on that turn of about "
        f"{summary['turns']:.0f}."
    )
    if not is_brief:
        note += " If forced is what a player gains who must take it up to three times."
    note += "".join(
        f" {listed(judged_by(row)[0])} are judged together."
        for row in each_once(rows)
        if row["with"]
    )
    return Table("cards", "Cards", columns, rows, note, show_all_rows=len(rows) <= _MOST_DRAWN)


def _drawn(rows: Sequence[Row]) -> list[Row]:
    """Of many, those worth most and least."""
    half = _MOST_DRAWN // 2
    return list(rows) if len(rows) <= _MOST_DRAWN else [*rows[:half], *rows[-half:]]


def _against_price(summary: Summary, rows: Sequence[Row]) -> list[NamedDots]:
    if not (priced := [row for row in rows if row["price"] is not None]):
        return []
    dots = [
        NamedDot(
            row["price"],
            judged_by(row)[1],
            label_of(row) if row["verdict"] in FLAWS or len(priced) <= _FEW_CARDS else "",
            row["verdict"],
        )
        for row in sorted(priced, key=lambda row: row["verdict"] not in FLAWS)
    ]
    title, unit = measure(summary, "Worth"), worth_unit(summary)
    price = heading(summary["price"])
    return [NamedDots("worth_and_price", title, unit, price, dots, COLOURS, _bar(summary))]


def worth(summary: Summary) -> Story:
    in_play = [r for r in summary["cards"] if r["offered"]["mean"] or r["verdict"] != "unclear"]
    rows, title = each_once(in_play), measure(summary, "Worth")
    marks = [
        Mark(label_of(row), judged_by(row)[1], COLOURS[row["verdict"]]) for row in _drawn(rows)
    ]
    ranked = Intervals("worth", title, worth_unit(summary), marks, _bar(summary), span=(0,))
    priced = _against_price(summary, rows)
    caption = _definitions(summary)
    if priced:
        caption += (
            f" A card far above the line gives too much for its {summary['price']}, or the game "
            "cannot be won without it."
        )
    charts = Section("What each card is worth", caption, [*priced, ranked], [])
    table = Section("The cards", "Those worth most come first.", [], [_table(summary, False)])
    return Story(
        details=[_definitions(summary)],
        sections=[charts, table] if marks else [table],
        brief=[_table(summary, True)],
    )
