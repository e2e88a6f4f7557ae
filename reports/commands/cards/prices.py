"""What cards would be worth at other prices."""

from reports.aims import aim_of
from reports.charts import Curves, Reference, Series
from reports.commands.cards.terms import (
    COLOURS,
    each_once,
    label_of,
    measure,
    price_text,
    worth_unit,
)
from reports.story import Section, Story, Summary
from reports.tables import Column, Table
from reports.wording import heading

_MOST_DRAWN = 12


def prices(summary: Summary) -> Story:
    rows = each_once([row for row in summary["cards"] if len(row.get("prices", ())) > 1])
    if not rows:
        return Story()
    name, unit, even = summary["price"], worth_unit(summary), summary["bars"]["break_even"]
    labelled = [(label_of(row), row) for row in rows]
    charts = [
        Curves(
            f"prices_{number}",
            f"{label}: {measure(summary, 'worth')}",
            unit,
            heading(name),
            [Series("", {p["price"]: p["worth"] for p in row["prices"]}, COLOURS[row["verdict"]])],
            Reference(even, "breaks even"),
            span=(0, summary["bars"]["must_have"]),
            vertical_line=Reference(row["price"], "now"),
        )
        for number, (label, row) in enumerate(labelled[:_MOST_DRAWN], 1)
    ]
    price = Column("price", heading(name), as_words=price_text, in_csv="price")
    worth = Column("worth", "Worth", unit, in_csv=f"worth_in_{aim_of(summary).key}")
    points = [{"card": label} | point for label, row in labelled for point in row["prices"]]
    even_price = Column("break_even", "Breaks even at", missing="none tried", as_words=price_text)
    overview = Table(
        "break_even",
        "Prices",
        [Column("card", "Card"), price, even_price],
        [{**row, "card": label} for label, row in labelled],
    )
    every = Table("prices", "Worth at each price", [Column("card", "Card"), price, worth], points)
    caption = (
        f"Each card's worth if only its own {name} is changed, after the players have adapted. It "
        f"breaks even at the lowest {name} at which it is worth under {unit.number(even)} "
        f"{unit.noun or 'points'}."
    )
    return Story(
        sections=[Section("At other prices", caption, charts, [overview, every])], brief=[overview]
    )
