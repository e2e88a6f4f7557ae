"""Has a learned player met the table that it sits at? If not, say so, and how to adapt it."""

import hashlib
import json
from collections.abc import Iterator, Sequence

from simulate.core.game import Setup
from simulate.core.parsing import as_text
from simulate.core.shell import command_text
from simulate.engine.match import Match
from simulate.engine.wording import rule_flags
from simulate.kit.starts import START_POINTS
from simulate.learning.files import TrainedTable
from simulate.learning.player import Learned
from simulate.loading.players import Player

_REFERENCE_DEALS, _PLAIN_REFERENCE_DEALS = 16, 2


def _rules_of(setup: Setup) -> dict[str, object]:
    """A board counts by what is on it, not by the name of its file."""
    options = {START_POINTS.name: START_POINTS.default} | setup.options
    is_file = {
        n for n, o in setup.game.options.items() if isinstance(o.default, str) and not o.choices
    }
    changed = {number.name for number, _ in setup.game.cards.changes(options)}
    as_written = {name for name in options if setup.game.cards.has_card(name)} - changed
    return {name: value for name, value in options.items() if name not in is_file | as_written}


def _layout_hash(setup: Setup) -> str:
    return hashlib.sha256(json.dumps(setup.layout, sort_keys=True).encode()).hexdigest()[:16]


def _reference_digest(setup: Setup, player: Learned, deals: int) -> str:
    """A digest of a few fixed games, which changes if the code of the rules plays otherwise."""
    seated = Player(player.name, player, {}, setup.game)
    played = Match.of(setup, [seated] * setup.players, seed=0, seats="fixed").play(0, deals)
    return f"{deals} {played.decisions} {played.digest % 2**64:016x}"


def trained_table(setup: Setup, player: Learned) -> TrainedTable:
    deals = _REFERENCE_DEALS if setup.game.rules.compiled else _PLAIN_REFERENCE_DEALS
    digest = _reference_digest(setup, player, deals)
    return TrainedTable(setup.players, _rules_of(setup), _layout_hash(setup), digest)


def novelty(setup: Setup, player: Learned) -> str | None:
    """What the player has not met, in words."""
    about, rules = player.file.about, _rules_of(setup)
    if about.lineage[0] != setup.game.name:
        return f"{setup.game.title}, only for {about.title}"
    tables = [table for table in about.tables if table.players == setup.players]
    if not tables:
        return f"a table of {setup.players}"

    def differences(table: TrainedTable) -> list[str]:
        return [f"{n}={as_text(v)}" for n, v in rules.items() if table.rules.get(n) != v]

    nearest = min(
        tables, key=lambda table: (len(differences(table)), table.layout != _layout_hash(setup))
    )
    if changed := differences(nearest):
        return ", ".join(changed)
    if nearest.layout != _layout_hash(setup):
        return "this board" if setup.game.look.board_file else "these fields and cards"
    deals = int(nearest.witness.split()[0])
    if not setup.usual and _reference_digest(setup, player, deals) != nearest.witness:
        return "the rules as they are now written"
    return None


def fit_warnings(matches: Sequence[Match]) -> Iterator[dict[str, str]]:
    """One for each learned player, at the first table that is new to it."""
    warned, tried = set(), set()
    for match in matches:
        setup = match.setup
        for player in sorted({binding.strategy for binding in match.bindings}, key=str):
            if not isinstance(player, Learned) or not player.file.about.tables:
                continue
            if player in warned or (player, id(setup)) in tried:
                continue
            tried.add((player, id(setup)))
            if unmet := novelty(setup, player):
                warned.add(player)
                words = ["pomsim", "learn", setup.named, "--from", player.name]
                words += ["--players", str(setup.players), *rule_flags(setup.given)]
                yield {
                    "kind": "untrained rules",
                    "message": f"{player.name} was not trained for {unmet}, so it may play "
                    f"below its best. To adapt it: {command_text(words)}",
                }
