"""The words that the library's messages and the reports share."""

from collections.abc import Iterable

ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"  # by seat
PRICE_NAMES = "cost", "price"  # a card's attribute of either name is taken for its price
YOU = "you"  # a person's name among the seats


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    words = [str(item) for item in items]
    parts = [", ".join(words[:-1]), *words[-1:]]
    return f" {conjunction} ".join(part for part in parts if part)
