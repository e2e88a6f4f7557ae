"""The guide that comes with a game, as a page for somebody who is playing it."""

from markupsafe import Markup

from reports.drawing import as_svg
from reports.games import game_hook
from reports.templating import TEMPLATES
from simulate.core.game import Setup
from simulate.experiments.guide.shipped import ShippedGuide


def guide_page(guide: ShippedGuide, setup: Setup) -> str:
    """Any map is drawn on the board of this set-up."""
    text, picture = guide.text(), ""
    if text.map:
        drawn = {
            "family": setup.game.look.pages,
            "layout": setup.layout,
            "map": {"points": text.map},
        }
        picture = Markup(as_svg(game_hook(drawn, "guide_map")(drawn)))
    template = TEMPLATES.get_template("pages/shipped_guide.html")
    return template.render(
        title=f"A strategy guide to {guide.game.title}", text=text, picture=picture
    )
