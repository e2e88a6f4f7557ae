"""Pom Pom's rule options."""

from simulate.core.settings import Setting

OPTIONS = {
    option.name: option
    for option in (
        Setting("cut_jitter", 2, 0, 5, help="how far a Market card may lie from its usual place"),
        Setting("row_size", 4, 1, 6, help="cards face up in the row"),
        Setting("penalty", 3, 0, 20, help="points lost for each calamity and insurance in hand"),
        Setting("refresh", True, help="players may propose a new row"),
        Setting("insurance", True, help="a Market card is offered as insurance"),
        Setting("early_end", True, help="the game ends once someone has sold all four seasons"),
    )
}


def score_bounds(penalty: int) -> tuple[int, int]:
    """From all the produce, calamities and insurance in one hand, to four baskets of 12."""
    return -8 * 21 - 6 * penalty, 4 * 12
