"""`whatif insure`: take the insurance, or pass?"""

from reports.charts import FILLED_DOTS, NO_DIFFERENCE, Curves, Series
from reports.claims import side
from reports.effects import EFFECT, effect_findings, effects_chart, effects_table
from reports.palette import SLATES
from reports.series import series_of
from reports.story import Section, Story, Summary
from reports.units import SHARE_CHANGE
from reports.wording import spans


def insure(summary: Summary) -> Story:
    pooled, cells = summary["pooled"], summary["cells"]
    tables = [
        effects_table(summary, "pooled", "Insuring against passing, by market", pooled),
        effects_table(summary, "cells", "By calamities still unseen", cells),
    ]
    effects = series_of(cells, "market", "calamities_unseen", "win_share")
    # Every second shade, so that the two markets are easy to tell apart.
    curves = [Series(f"Market {m}", effects[m], SLATES[2 * m - 2]) for m in effects]
    along = "Calamities still unseen"
    sections = [
        Section(
            "Insure or pass",
            "Right of the dashed line, taking the insurance wins more often than passing. "
            f"{FILLED_DOTS}",
            [effects_chart("insure", pooled, lambda row: f"Market {row['market']}")],
            tables[:1],
        ),
        Section(
            "By the calamities to come",
            "The same choice, by the calamities that the player has not yet seen. Above the dashed "
            "line insurance pays. Cells with too few cases are left out.",
            [Curves("insure_by_calamities", EFFECT, SHARE_CHANGE, along, curves, NO_DIFFERENCE)],
            tables[1:],
        ),
    ]
    overall = effect_findings(pooled, lambda row: f"insuring at market {row['market']}")
    findings = [f"On average, {'; '.join(s.rstrip('.') for s in overall)}."] if overall else []
    for market, line in effects.items():
        for sign, verb in ((1, "pays"), (-1, "loses")):
            if unseen := [count for count, effect in line.items() if side(effect) == sign]:
                noun = "calamity" if unseen == [1] else "calamities"
                findings.append(
                    f"With {spans(unseen)} {noun} still unseen, insuring at market {market} {verb}."
                )
    return Story(findings, sections, tables)
