import pytest

from simulate import InputError
from simulate.kit import Cards, card_files
from simulate.kit.cards import descriptions_of

CLEAN = "name,copies,cost,weight,rare\nFarm,4,1200,0.5,TRUE\nOld Mill,2,3,2,FALSE\n"
CARDS = [
    {"name": "Farm", "copies": 4, "cost": 1200, "weight": 0.5, "rare": True},
    {"name": "Old Mill", "copies": 2, "cost": 3, "weight": 2, "rare": False},
]


def read(folder, content, name="cards.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return descriptions_of(Cards.from_csv(folder / name))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("0.5", "0,5").replace("1200", "1.200,00"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My cards, version 3\nCard,,,,\n\n" + CLEAN + ",,,,\n",
        "".join(f",{line},,\n" for line in CLEAN.splitlines()),
        CLEAN.replace(",", " , "),
        CLEAN.replace("name,copies,cost", "Card,QTY,Cost"),
        CLEAN.replace("TRUE", "yes").replace("FALSE", "No"),
        CLEAN.replace(",4,", ",4.0,").replace("1200", '"1,200"'),
        CLEAN.replace("1200", "$1200").replace(",3,", ",3 €,").replace("0.5", "50%"),
        CLEAN.replace("Old Mill", '"Old\r\nMill"'),
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(tmp_path, text):
    found = read(tmp_path, text)
    assert found == CARDS
    assert type(found[0]["copies"]) is type(found[0]["cost"]) is int


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace(",3,", ",three,"), "line 3: cost holds numbers, but this is 'three'"),
        (CLEAN.replace("Old Mill", "farm"), "line 3: the name 'farm' is in line 2 too"),
        (CLEAN.replace(",", ";").replace("1200", "1.200"), "could be 1.200 or 1200"),
        (CLEAN.replace(",4,", ",,"), "line 2: the copies must be a whole number"),
        (CLEAN.replace("1200", "1,200"), "line 2: 'TRUE' stands under no heading"),
        (CLEAN.replace("weight", "Cost"), "line 1: the heading cost is there twice"),
        (CLEAN + "Total,6,,,\n", "line 4: 'Total' looks like a sum"),
        (CLEAN.replace("Mill", "Mühle").encode("cp1252"), "line 3: this is not UTF-8"),
        ("", "has no cards"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, content, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, content)


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="There is no file"):
        Cards.from_csv(tmp_path / "none.csv")
    with pytest.raises(InputError, match="is a workbook"):
        read(tmp_path, b"PK", "cards.xlsx")
    monkeypatch.setattr(card_files, "MAX_BYTES", 20)
    with pytest.raises(InputError, match="over the limit of 20 bytes"):
        read(tmp_path, CLEAN)
