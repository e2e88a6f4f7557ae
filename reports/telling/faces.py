"""What is written on each card, from its attributes under the rules in force."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reports.telling.naming import decks_of, labelled_fields, title_of
from reports.wording import spaced
from simulate.core.wording import PRICE_NAMES

Card = Mapping[str, Any]  # as the layout describes it
_LONG_TEXT = 20  # letters, from which an attribute of several words is a card's text
_NUMBER_WORDS = (
    "no|zero",
    "an?|one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
)


@dataclass(frozen=True)
class Face:
    name: str
    title: str  # its name for a person
    values: list[Any]  # of all its attributes
    facts: list[str]  # as in "cost 4"
    small_print: list[str]  # the facts that its texts make needless
    texts: list[str]
    correction: str  # of its texts, which may name numbers that a rule has changed
    says_it_all: bool  # whether its name, as "hearts-7" is, is only its attributes over again

    @property
    def description(self) -> str:
        described = ". ".join(filter(None, [", ".join(self.facts), *self.texts]))
        return f"{described} {self.correction}".rstrip()


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and len(value) >= _LONG_TEXT and len(value.split()) > 2


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:g}".replace("-", "−")


def _fact(key: str, value: Any) -> str:
    return spaced(key) if value is True else f"{spaced(key)} {_value(value)}"


def _correction(card: Card, written: Mapping[str, Any]) -> str:
    changes = [
        f"{spaced(key)} {_value(card[key])} instead of {_value(was)}"
        for key, was in written.items()
        if key != "copies" and card.get(key) not in (None, was)
    ]
    return f"In this game: {', '.join(changes)}." if changes else ""


def _is_said(number: Any, text: str) -> bool:
    if type(number) is not int:
        return False
    size = abs(number)
    return bool(
        re.search(rf"(?i)\b({'|'.join([str(size), *_NUMBER_WORDS[size : size + 1]])})\b", text)
    )


def _needless(cards: Sequence[Card], texts: set[str], glossary: Mapping[str, Any]) -> set[str]:
    """The numbers that each card's text gives too, and then those that only the set-up reads."""
    found: dict[str, list[tuple[Any, bool]]] = {}
    for card in cards:
        text = " ".join(str(card.get(key) or "") for key in texts)
        for key, value in {**card, **glossary.get("written", {}).get(card["name"], {})}.items():
            if value and key not in (*PRICE_NAMES, "copies"):
                found.setdefault(key, []).append((value, _is_said(value, text)))
    said = {key for key, values in found.items() if all(is_said for _, is_said in values)}
    # Any text may have an "a" in it, so only a larger number shows that the texts are rules.
    if not any(abs(value) > 1 for key in said for value, _ in found[key]):
        return set()
    return said | ({*glossary.get("only_for_setup", ())} - {*PRICE_NAMES})


def faces_of(cards: Sequence[Card], glossary: Mapping[str, Any]) -> list[Face]:
    keys = [*dict.fromkeys(key for card in cards for key in card if key not in ("name", "copies"))]
    texts = {key for key in keys if any(_is_text(card.get(key)) for card in cards)}
    needless = _needless(cards, texts, glossary) if texts else set()
    written = glossary.get("written", {})  # by card, the numbers before a rule changed them
    # A cost of 0 is worth showing, but not that a card, like most, draws none.
    usual = {key for key in keys if sum(bool(card.get(key)) for card in cards) > len(cards) / 2}

    def face(card: Card) -> Face:
        given = {k: v for k in keys if (v := card.get(k)) not in (None, "") and v is not False}
        own_texts = [str(value) for key, value in given.items() if key in texts]
        facts = {k: _fact(k, v) for k, v in given.items() if k not in texts and (v or k in usual)}
        return Face(
            card["name"],
            title_of(card),
            [*given.values()],
            [fact for key, fact in facts.items() if key not in needless],
            [fact for key, fact in facts.items() if key in needless],
            own_texts,
            _correction(card, written.get(card["name"], {})) if own_texts else "",
            "-".join(map(str, given.values())) == card["name"],
        )

    return list(map(face, cards))


def _decks(layout: Mapping[str, Any], glossary: Mapping[str, Any]) -> list[list[Face]]:
    return [faces_of(cards, glossary) for cards in decks_of(layout, glossary)]


def with_faces(layout: Mapping[str, Any], glossary: Mapping[str, Any]) -> dict[str, Any]:
    """The layout for a page, which draws each card from its face."""
    cards = [list(map(vars, deck)) for deck in _decks(layout, glossary)]
    fields = {"fields": labelled_fields(layout, glossary)} if "fields" in layout else {}
    return {**layout, **fields, "cards": cards}


def descriptions(layout: Mapping[str, Any], glossary: Mapping[str, Any]) -> dict[str, str]:
    """By name, for each card that has more to it than its name."""
    faces = (face for deck in _decks(layout, glossary) for face in deck if not face.says_it_all)
    return {face.name: face.description for face in faces if face.description}
