"""Pompeji's moves in words, and what they do to the city."""

from reports.telling.places import Scene, whose
from reports.wording import capitalised

_FATES = "lost to an Omen", "under the lava", "cut off", "left behind"
COLUMNS = {
    "placed": ("pieces settled", 1),
    **{
        cause: (f"pieces {fate}", -1)
        for cause, fate in zip(("omen", "buried", "cut_off", "left_behind"), _FATES, strict=True)
    },
}
_PASSES = {
    "place": "place no piece",
    "relative": "bring no more relatives",
    "omen": "let the Omen pass",
    "from": "end the turn",
}


def move_in_words(action: str, scene: Scene, seat: int) -> str:
    verb, _, name = action.partition(" ")
    return {
        "card": f"play card {name}",
        "place": f"place a piece on {name}",
        "relative": f"bring a relative to {name}",
        "omen": f"aim the Omen at {name}",
        "victim": f"strike a piece of seat {name}",
        "side": f"lay the tile as {name}",
        "lava": f"lay the lava on {name}",
        "from": f"pick a piece on {name}",
        "to": "leave the city" if name == "out" else f"move to {name}",
        "pass": _PASSES.get(scene["phase"], ""),
    }.get(verb, "")


def changes(before: Scene, after: Scene, you: int | None) -> list[str]:
    told = []
    for seat in range(len(before["saved"])):
        was, now = ([scene["saved"][seat], *scene["lost"][seat]] for scene in (before, after))
        for fate, old, new in zip(("saved", *_FATES), was, now, strict=True):
            if new != old:
                told.append(f"{capitalised(whose(seat, you))} pieces {fate}: {old} → {new}.")
    if after["phase"] == "relative" != before["phase"]:
        told.append("Relatives may follow.")
    return told
