"""What each move of cards means for what can be seen, at the point of a rule where it stands."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from itertools import product

from simulate.core.kinds import BOOL
from simulate.kit.fields import Array
from simulate.kit.layout import Records
from simulate.kit.ledgers import plans
from simulate.kit.secrecy.facts import (
    CONSTANT,
    HIDDEN,
    OPEN,
    SECRET,
    Fact,
    Part,
    Point,
    Secrets,
    any_of,
    scalar,
)
from simulate.kit.secrecy.findings import Branch, Link, Secrecy

# The methods that move cards, with their arguments.
MOVING = {
    "add": ("card",),
    "insert": ("index", "card"),
    "remove": ("card",),
    "pop": ("index",),
    "draw": (),
    "move": ("card", "to"),
    "deal": ("to", "cards"),
    "move_all": ("to",),
    "hand_over": ("attribute", "value", "to"),
    "swap": ("other",),
    "sort": (),
}


@dataclass
class _Traffic:
    """Cards that are taken out and put in within one secret branch, which may be the same ones."""

    mover: Hashable
    sources: set[Part] = field(default_factory=set)
    targets: set[Part] = field(default_factory=set)


class Effects:
    """Follows the state through one reading of a game's rules, and fills in its `secrecy`."""

    def __init__(self, records: Records) -> None:
        self.fields, self.secrecy, self.point = records.fields, Secrecy(), Point()
        self.changed: set[str] = set()
        self._followed = {name for deck in records.decks for name in deck.first_zones}
        self._traffic: dict[int, _Traffic] = {}
        self._is_one_card: dict[int, bool] = {}  # by site
        self._is_named: dict[int, bool] = {}
        self._piles_fed: defaultdict[str, set[str]] = defaultdict(set)  # by concealed field

    def zones(self, fact: Fact) -> list[Part]:
        return [
            part
            for part in fact.parts
            if self.fields[part.field].zone
            and (part.indexes, part.wraps) == (self.fields[part.field].depth, 0)
        ]

    def followed(self, fact: Fact) -> list[Part]:
        return [part for part in self.zones(fact) if part.field in self._followed]

    def is_concealed(self, part: Part) -> bool:
        return self.fields[part.field].visibility != "public"

    def _is_unseen(self, part: Part) -> bool:
        return self.is_concealed(part) or part.field in self.point.unseen

    def content(self, fact: Fact) -> Secrets:
        """The secrets of a value, and of all that lies in it."""
        is_state = "state" in fact.roles
        return fact.secrets | (
            HIDDEN if is_state or any(map(self._is_unseen, fact.parts)) else OPEN
        )

    def extent(self, fact: Fact) -> Secrets:
        is_resized = any(part.field in self.point.resized for part in self.zones(fact))
        return fact.extent | (HIDDEN if is_resized else OPEN)

    def item(self, fact: Fact, index: Fact) -> Fact:
        """`fact[index]`, or what a loop over it gives."""
        secrets = fact.secrets | self.content(index)
        found = []
        for part in fact.parts:
            if part.wraps:
                found.append(self.part(replace(part, wraps=part.wraps - 1)))
            elif part.indexes < self.fields[part.field].depth:
                seat = part.seat if part.indexes else index.identity
                found.append(self.part(replace(part, indexes=part.indexes + 1, seat=seat)))
            else:
                found.append(scalar(HIDDEN if self._is_unseen(part) else OPEN, is_held=True))
        if fact.is_plain or not found:
            found.append(replace(fact, parts=frozenset(), identity=None, taken_from=None))
        return replace(any_of(found), is_list=fact.is_list and not fact.parts).under(secrets)

    def part(self, part: Part) -> Fact:
        """A number is read at once. An array or a zone is only referred to."""
        is_number = (
            part.indexes == self.fields[part.field].depth and not self.fields[part.field].zone
        )
        if is_number and not part.wraps:
            return scalar(HIDDEN if self.is_concealed(part) else OPEN)
        return Fact(parts=frozenset({part}), is_plain=False)

    def mover(self) -> Hashable:
        self.point.mover = self.point.mover or object()
        return self.point.mover

    def enter_branch(self, site: int, mover: Hashable) -> None:
        self.secrecy.branches.setdefault(site, Branch())
        self._traffic[site] = _Traffic(mover)
        self.point.branches |= {site}

    def lose_track(self) -> None:
        for site in self.point.branches:
            self.secrecy.branches[site].loses_track = self.secrecy.branches[site].matters = True

    def tell_of(self, zone: Fact) -> None:
        for site in self.point.branches if self.followed(zone) else ():
            self.secrecy.branches[site].told_of.update(part.field for part in zone.parts)
            self.secrecy.branches[site].matters = True

    def name_taken_card(self, site: int, name: str) -> None:
        """`state.trump = state.deck.draw()` shows the card, if all see that field being set."""
        is_seen = name in self.fields and not (self.is_concealed(Part(name)) or self.point.context)
        is_seen = is_seen and getattr(self.fields[name].shape, "kind", None) != BOOL
        self._is_named[site] = self._is_named.get(site, True) and is_seen

    def store(self, names: Iterable[str], value: Fact, index: Fact) -> None:
        """Into numbers of these fields. What is written in a public one is seen by all."""
        for name in names:
            self.changed.add(name)
            if self.fields[name].visibility != "public":
                self._keep(self.content(value) | index.secrets | self.point.context)
            else:
                self._show(value)
                self._show(index)

    def _keep(self, secrets: Secrets) -> None:
        self.point.kept |= secrets - self.point.shown

    def _show(self, card: Fact) -> None:
        if card.identity in card.secrets:
            self.point.kept -= {card.identity}
            self.point.shown |= {card.identity}

    def _seat_of(self, zone: Part) -> Hashable:
        shape = self.fields[zone.field].shape
        return zone.seat if isinstance(shape, Array) and shape.length is None else None

    def _link(self, one: Part, other: Part | None, sites: Iterable[int]) -> None:
        ends = one, other or one
        seats = [self._seat_of(end) for end in ends]
        is_by_seat = seats[0] is not None and seats[0] == seats[1]
        for site in sites:
            mover = self._traffic[site].mover
            of_any_seat = frozenset(end.field for end in ends if self._seat_of(end) != mover)
            link = Link(one.field, other.field if other else None, is_by_seat, of_any_seat)
            self.secrecy.branches[site].links.add(link)
            self.secrecy.branches[site].matters = True
            self._keep(self.point.context)

    def mix(self, zone: Fact, is_by_chance: bool) -> None:
        for part in self.followed(zone):
            self._link(part, None, self.point.branches)
        self.changed.update(part.field for part in zone.parts)
        if is_by_chance or self.point.context:
            self.point.unseen |= {part.field for part in self.zones(zone)}

    def move(
        self, site: int, name: str, zone: Fact, given: dict[str, Fact], is_dropped: bool
    ) -> Fact:
        """Follow a call of one of the methods that move cards, and give its value."""
        card, index = given.get("card", Fact()), given.get("index", Fact())
        to = given.get("to") or given.get("other") or Fact()
        own, is_arrival = self.zones(zone), name in ("add", "insert", "replace")
        sources, targets = ([], own) if is_arrival else (own, self.zones(to))
        context = self.point.context
        self.changed.update(part.field for part in (*sources, *targets))
        if "card" in given:
            self._follow_card(card, sources, targets)
        comes_unseen = card.secrets if "card" in given else any(map(self._is_unseen, sources))
        if context or comes_unseen or index.secrets:
            self.point.unseen |= {part.field for part in targets}
        if context or card.secrets or index.secrets or (name == "swap" and self.content(to)):
            self.point.unseen |= {part.field for part in sources}
        self._follow_laying_open(zone, sources or card.taken_from or (), targets)
        is_blind = self._follow_traffic(name, sources, targets) if context else False
        flags = (
            # Where cards pass unseen, the branch has made their places alike already.
            plans.SECRET_CONTEXT * (bool(context) and not (is_blind and "card" not in given))
            | _flag_for(card.secrets, plans.CARD_OF_MOVER, plans.SECRET_CARD)
            | _flag_for(index.secrets, plans.INDEX_OF_MOVER, plans.SECRET_INDEX)
            | plans.NEW_CARD * (is_arrival and card.taken_from is None)
            | plans.HELD_CARD * (is_arrival and card.is_held)
            | plans.DROPPED * is_dropped
        )
        if self.followed(zone):
            flags <<= plans.IN_SECRET if context else 0
            self.secrecy.flags[site] = self.secrecy.flags.get(site, 0) | flags
        if context and self.followed(zone):
            self._follow_arrival(site, card, sources, targets)
        secrets = self.content(zone) | index.secrets | context
        return scalar(secrets, taken_from=frozenset(sources))

    def _follow_laying_open(self, zone: Fact, sources: Iterable[Part], to: list[Part]) -> None:
        """The sizes show which zones have laid cards open. But if two may feed one pile, and a
        secret decides on the order, they do not show which card came from which.
        """
        piles = {part.field for part in to if not self.is_concealed(part)}
        feeders = {
            p for p in sources if piles and p.field in self._followed and self.is_concealed(p)
        }
        if not (self.point.context or self.point.laid_open):
            return
        for source in feeders:
            self._piles_fed[source.field] |= piles
        for earlier, source in product(self.point.laid_open, feeders):
            share_a_pile = self._piles_fed[earlier.field] & self._piles_fed[source.field]
            if self.point.context and share_a_pile and (earlier != source or zone.secrets):
                self._link(earlier, source, self.point.branches)
        self.point.laid_open |= feeders

    def _follow_arrival(self, site: int, card: Fact, sources: list[Part], to: list[Part]) -> None:
        """If a secret decides only whether a rival gets a curse, the sizes give that away."""
        for branch in self.point.branches:
            self.secrecy.branches[branch].matters = True
        is_constant = isinstance(card.identity, tuple) and card.identity[0] == CONSTANT
        is_named = is_constant and not card.secrets and not any(map(self.is_concealed, sources))
        is_named &= bool(to) and all(map(self.is_concealed, to))
        self._is_one_card[site] = self._is_one_card.get(site, True) and is_named
        if any(map(self.is_concealed, to)):
            self.point.arrivals |= {(site, card.identity if is_named else None)}

    def compare_arrivals(self, points: Iterable[Point]) -> None:
        """At the end of a secret branch, with all the paths that leave it."""
        arrivals = {arrival for point in points for arrival in point.arrivals}
        if len({card for _, card in arrivals}) > 1:
            self._is_one_card |= {site: False for site, _ in arrivals}

    def flag_single_cards(self) -> None:
        for site, is_one_card in self._is_one_card.items():
            self.secrecy.flags[site] |= plans.ONE_CARD * is_one_card << plans.IN_SECRET
        for site in self._is_named.keys() & self.secrecy.flags.keys():
            self.secrecy.flags[site] |= plans.NAMED * self._is_named[site]

    def _follow_card(self, card: Fact, sources: list[Part], targets: list[Part]) -> None:
        """A card that is named as it comes to a public zone, or leaves one, is shown."""
        if any(map(self.is_concealed, (*sources, *targets))):
            self._keep(card.secrets)
        if any(end and not any(map(self.is_concealed, end)) for end in (sources, targets)):
            self._show(card)

    def _follow_traffic(self, name: str, sources: list[Part], targets: list[Part]) -> bool:
        """In a secret context. A card is seen to come to a public zone or to leave it, but between
        concealed zones it may pass unseen. Gives whether all cards do so here.
        """
        sources, targets = (
            [p for p in ps if p.field in self._followed] for ps in (sources, targets)
        )
        hidden_sources, hidden_targets = (
            parts if name == "swap" else list(filter(self.is_concealed, parts))
            for parts in (sources, targets)
        )
        self.point.resized |= {part.field for part in hidden_targets if self.is_concealed(part)}
        for source, target in product(hidden_sources, hidden_targets):
            self._link(source, target, self.point.branches)
            self.point.resized |= {source.field} if self.is_concealed(source) else set()
        for site in self.point.branches if not (sources and targets) else ():
            traffic = self._traffic[site]
            traffic.sources.update(hidden_sources)
            traffic.targets.update(hidden_targets)
            for source, target in product(traffic.sources, traffic.targets):
                self._link(source, target, [site])
        if name == "insert":
            for target in targets:
                self._link(target, None, self.point.branches)
        return bool(sources and targets) and (hidden_sources, hidden_targets) == (sources, targets)


def _flag_for(secrets: Secrets, of_mover: int, of_nobody: int) -> int:
    return of_nobody if SECRET in secrets else of_mover if secrets else 0


def as_noted(call: ast.Call, site: int) -> ast.expr:
    assert isinstance(call.func, ast.Attribute)
    method = ast.Attribute(call.func.value, f"noted_{call.func.attr}", ast.Load())
    return ast.Call(method, [ast.Constant(site), *call.args], call.keywords)


def as_noted_mixing(zone: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(zone, "noted_mixing", ast.Load()), [], [])


def as_noted_replacement(assignment: ast.Assign, site: int) -> ast.stmt:
    (target,) = assignment.targets
    assert isinstance(target, ast.Subscript)
    method = ast.Attribute(target.value, "noted_replace", ast.Load())
    return ast.Expr(ast.Call(method, [ast.Constant(site), assignment.value, target.slice], []))


def after_noting_branch(statement: ast.stmt, state: str, site: int) -> list[ast.stmt]:
    method = ast.Attribute(ast.Name(state, ast.Load()), "note_secret_branch", ast.Load())
    note = ast.Expr(ast.Call(method, [ast.Constant(site)], []))
    return [ast.copy_location(note, statement), statement]
