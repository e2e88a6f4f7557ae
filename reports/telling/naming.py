"""What a person calls a game's fields and cards, where a program's names will not do."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from reports.wording import spaced

Json = Mapping[str, Any]
_SUITS = {"club": "♣", "diamond": "♦", "heart": "♥", "spade": "♠"}
SUIT_LETTERS = str.maketrans({sign: suit[0] for suit, sign in _SUITS.items()})
_RANK = "10|[2-9TJQKA]"


def labelled_fields(layout: Json, glossary: Json) -> list[dict[str, Any]]:
    """Each with its `label`, and with its author's `meaning`."""
    labels, meanings = glossary.get("labels", {}), glossary.get("fields", {})

    def words(name: str) -> dict[str, str]:
        return {"label": labels.get(name, spaced(name)), "meaning": meanings.get(name, "")}

    return [field | words(field["name"]) for field in layout.get("fields", ())]


def decks_of(layout: Json, glossary: Json) -> list[Sequence[Json]]:
    return [cards for source in (layout, glossary) for cards in source.get("cards", ())]


def title_of(card: Json) -> str:
    """A playing card that is named by its rank and its suit's letter, as "TC" is, is "10♣"."""
    name: str = card["name"]
    for value in card.values():
        if (suit := str(value).lower().removesuffix("s")) in _SUITS and (
            found := re.fullmatch(f"(?i)({_RANK}){suit[0]}|{suit[0]}({_RANK})", name)
        ):
            return (found[1] or found[2]).upper().replace("T", "10") + _SUITS[suit]
    return spaced(name)


class CardTitles:
    """Puts the titles of playing cards in place of their names."""

    def __init__(self, layout: Json, glossary: Json) -> None:
        titles = {
            card["name"]: title_of(card) for deck in decks_of(layout, glossary) for card in deck
        }
        self._titles = {name: title for name, title in titles.items() if title != spaced(name)}

    def __call__(self, text: str) -> str:
        if not self._titles:
            return text
        return re.sub(r"\w+", lambda word: self._titles.get(word[0], word[0]), text)
