"""What a game's source says about which of its moves can be seen."""

from collections.abc import Iterator
from dataclasses import dataclass, field

Argument = tuple[str, str]  # a kind of action, and one of its arguments


@dataclass(frozen=True)
class Link:
    """Cards may pass unseen between zones of two fields. With no `other`, only within one zone."""

    one: str
    other: str | None
    is_by_seat: bool  # both zones are those of one seat
    of_any_seat: frozenset[str]  # of the others it is the zone of who decides as the branch begins


@dataclass(frozen=True)
class Group:
    fields: frozenset[str]
    only_its_order: bool
    is_by_seat: bool
    of_any_seat: frozenset[str]


@dataclass
class Branch:
    """A statement in which something hangs on a secret, and all that may then happen unseen."""

    links: set[Link] = field(default_factory=set)
    told_of: set[str] = field(default_factory=set)  # the fields whose cards it shows or rules out
    loses_track: bool = False
    matters: bool = False  # whether anything happens in it to cards that are followed

    def groups(self) -> Iterator[Group]:
        joined: list[Group] = []
        for link in sorted(self.links, key=repr):
            fields = frozenset({link.one, link.other or link.one})
            if not link.other:
                yield Group(fields, True, link.is_by_seat, link.of_any_seat)
                continue
            touching = [group for group in joined if group.fields & fields]
            joined = [group for group in joined if group not in touching]
            joined.append(
                Group(
                    fields.union(*(group.fields for group in touching)),
                    False,
                    link.is_by_seat and all(group.is_by_seat for group in touching),
                    link.of_any_seat.union(*(group.of_any_seat for group in touching)),
                )
            )
        yield from joined


@dataclass
class Secrecy:
    flags: dict[int, int] = field(default_factory=dict)  # by site; see `plans`
    branches: dict[int, Branch] = field(default_factory=dict)  # by site
    secret_arguments: frozenset[Argument] = frozenset()  # those that rivals do not learn
    can_be_followed: bool = True  # false if there is a rule whose source cannot be read
    tells_places: bool = False  # whether the rules ever tell of the sort of a single card
    sampled: frozenset[str] | None = None  # the fields that `sample` changes, if that can be told
