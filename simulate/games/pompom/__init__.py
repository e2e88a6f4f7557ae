"""Pom Pom for strategy authors: phases, actions, cards, and questions to ask of a view.

Every name that is imported here from the game is public.
"""

from typing import TYPE_CHECKING

from simulate.core.bits import count, each, has, highest, lowest
from simulate.core.namespaces import publish_helpers
from simulate.core.worlds import (
    copy_world,
    is_over,
    play,
    play_out,
    sample_world,
    score,
    seeded_rng,
    win_share,
)
from simulate.games.pompom.actions import (
    AGREE,
    DRAW,
    INSURE,
    PASS,
    PROPOSE,
    REFUSE,
    compost,
    count_legal,
    discarded,
    is_legal,
    lose,
    nth_legal,
    season_sold,
    sell,
    take,
    taken,
)
from simulate.games.pompom.cards import (
    AUTUMN,
    CALAMITIES,
    FRUIT,
    INSURANCE,
    PRODUCE,
    SEASONS,
    SPRING,
    SUMMER,
    VEGETABLES,
    WINTER,
    basket_value,
    best_fruit,
    best_veg,
    calamity,
    fruit,
    least_valuable,
    most_valuable,
    partners,
    produce,
    season_of,
    suits_in,
    value_of,
    veg,
    worth,
)
from simulate.games.pompom.contract import GAME
from simulate.games.pompom.house import deal_card, leave_out, offer_first_to
from simulate.games.pompom.notation import action_name, card_names
from simulate.games.pompom.queries import (
    baskets_sold,
    best_season,
    cards_to_market,
    completing,
    dead_cards,
    has_sold,
    is_last_market,
    sellable,
    unseen,
    wanted,
)
from simulate.games.pompom.rules import standing
from simulate.games.pompom.state import CALAMITY, MARKET, OFFER, TURN, VOTE

if TYPE_CHECKING:
    from simulate.games.pompom.state import View
else:
    View = GAME.view

__all__ = publish_helpers(globals())
