"""`balance` writes the card file as it has changed it."""

import zipfile

import openpyxl
import pytest

import simulate
from simulate.experiments.balance.changed_cards import changed_cards
from simulate.kit import Cards
from tests.games.suite import match_of
from tests.kit.workbooks import ONE_MOVE, save_workbook
from tests.reports.results import printed

pytestmark = pytest.mark.slow

GAME = ONE_MOVE.replace("SCORE", "CARDS.cost[CARDS.mill] + state.bonus")


def files_for(write, reading, **rules):
    setup = match_of(
        write(GAME.replace("READ", reading), "priced.py", ""), ["random"], **rules
    ).setup
    files = {}
    return changed_cards(setup, setup.given, files), files


def test_balance_writes_it_beside_its_report_and_leaves_the_users_alone(write, here, unrecorded):
    write("Name,Cost\nMill,3\nInn,1\n", "cards.csv", "")
    game = write(GAME.replace("READ", 'Cards.from_csv("cards.csv")'), "priced.py", "")
    options = {"vary": "*.cost", "goals": "score=5", "train": 0, "games": 64, "seed": 1}
    result = simulate.balance(game, "random", **options, out="found")
    assert result["changes"] == {"mill.cost": 5}
    assert (here / "found" / "cards.csv").read_text() == "Name,Cost\nMill,5\nInn,1\n"
    assert (here / "cards.csv").read_text() == "Name,Cost\nMill,3\nInn,1\n"
    assert "replace your cards.csv with this file" in printed(result.summary)


def test_a_csv_file_changes_in_those_cells_alone(write, here):
    text = (
        "\ufeffDraft 3\r\n\r\nName; Text;Cost;Qty;Luck;Odds;Rare\r\n"
        'Inn;"a;""b""\r\nc"; "{}";1;{};5%;x\r\n'
        "\r\nMill; plain ;{} ;{}{}\r\nFarm;;€2;1;0,5;{};{}"
    )
    (here / "cards.csv").write_bytes(text.format(1, "1,5", "€3", 2, "", "10%", "x").encode())
    rules = {"inn.cost": 0, "inn.luck": 2.25, "mill.cost": 12, "mill.copies": 1, "mill.rare": True}
    rules |= {"farm.odds": 0.125, "farm.rare": False, "bonus": 2}
    summary, files = files_for(write, 'Cards.from_csv("cards.csv")', **rules)
    assert files["cards.csv"].decode() == text.format(0, "2,25", "€12", 1, ";;;x", "12,5%", "")
    assert summary["other_rule_text"] == "--rule bonus=2"


def test_a_number_that_has_no_cell_stays_a_rule(write):
    write("Name,Cost\nMill,3\n", "cards.csv", "")
    rules = {"mill.copies": 2, "mill.cost": 4}
    summary, files = files_for(write, 'Cards.from_csv("cards.csv")', **rules)
    assert files == {"cards.csv": b"Name,Cost\nMill,4\n"}
    assert summary["other_rule_text"] == "--rule mill.copies=2"


@pytest.mark.parametrize("card", ["mill", "inn"])
def test_a_workbook_stays_one_with_its_formulas_and_pictures(write, here, card):
    rows = [
        ["Name", "Cost", "Size", "Rare", "Ratio"],
        ["Mill", 3, None, "x", "=B2/2"],
        ["Inn", None, 1, None, "=1+1"],
        ["Farm", "=2+3", 2, None, 0],
    ]
    values = {"E2": 1.5, "E3": 2, "B4": 5}
    old = save_workbook(here / "cards.xlsx", {"Notes": [], "Cards": rows}, ["B2:B3"], values)
    rules = {f"{card}.cost": 7, "farm.cost": 6, "mill.size": 9, "farm.rare": True}
    _, files = files_for(write, 'Cards.from_excel("cards.xlsx")', **rules)
    (new := here / "new.xlsx").write_bytes(files["cards.xlsx"])
    cards = Cards.from_excel(new)
    assert list(cards.cost) == ([7, 3, 6] if card == "mill" else [3, 7, 6])
    assert (list(cards.size), list(cards.rare)) == ([9, 1, 2], [True, False, True])
    assert list(cards.ratio) == [1.5, 2, 0]
    assert openpyxl.load_workbook(new)["Cards"]["E2"].value == "=B2/2"
    with zipfile.ZipFile(old) as before, zipfile.ZipFile(new) as after:
        changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}
