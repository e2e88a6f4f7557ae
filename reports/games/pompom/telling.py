"""Pom Pom's moves in words, and what they do to the table."""

from reports.telling.places import Scene, whose
from reports.wording import capitalised
from simulate.core.game import HIDDEN

_SEASONS = "spring", "summer", "autumn", "winter"
COLUMNS = {
    **{f"{season}_value": (f"points from {season}", 1) for season in _SEASONS},
    "unsold": ("points lost for unsold produce", -1),
    "calamities": ("calamities left in hand", -1),
    "insurance_kept": ("insurances left in hand", -1),
}


def _basket(hand: list[str], season: str) -> int:
    """What its best fruit and vegetable sell for, or 0 if it lacks one."""
    best = [
        max((int(card[-1]) for card in hand if card.startswith(f"{season}-{kind}")), default=0)
        for kind in ("fruit", "veg")
    ]
    return sum(best) if all(best) else 0


def move_in_words(action: str, scene: Scene, seat: int) -> str:
    verb, _, name = action.partition(" ")
    hand, thing = scene["hands"][seat], name.replace("-", " ").replace("insurance", "an insurance")
    if verb == "sell" and HIDDEN not in hand:
        return f"sell {name} for {_basket(hand, name)}"
    return {
        "draw": "draw from the pile",
        "lose": f"give up {thing}",
        "propose": "propose a new row",
        "agree": "agree to a new row",
        "refuse": "refuse a new row",
        "insure": "take the insurance",
        "pass": "decline the insurance" if scene["phase"] == "offer" else "sell no more",
    }.get(verb, f"{verb} {thing}")


def changes(before: Scene, after: Scene, you: int | None) -> list[str]:
    """What the baskets in a hand are worth, for each hand that can be seen."""
    told = []
    for seat, hands in enumerate(zip(before["hands"], after["hands"], strict=True)):
        sold = [basket["season"] for basket in after["baskets"][seat]]
        for season in () if any(HIDDEN in hand for hand in hands) else _SEASONS:
            was, now = (_basket(hand, season) or "none" for hand in hands)
            if was != now and season not in sold:
                told.append(f"{capitalised(whose(seat, you))} {season} basket: {was} → {now}.")
    return told
