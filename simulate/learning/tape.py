"""What the network saw and thought at each decision of a game, kept for learning from it.

Few inputs are other than 0, and few hidden units are active. So each layer's values are a stretch
of *entries*, one for each that is not 0.
"""

from dataclasses import dataclass
from functools import cached_property

from simulate.core.addresses import row_reader
from simulate.core.arrays import CACHE_LINE
from simulate.core.failures import failing
from simulate.core.header import MAX_SEATS
from simulate.core.kinds import FLOAT, FLOAT32, INT32, INT64, Lanes, Repeated, array, pointer
from simulate.core.lanes import Vector
from simulate.core.marks import inline
from simulate.core.records import Record, Row
from simulate.core.rounding import divide_up

WIDE, NARROW = 128, 64  # units of the first hidden layer, and of all others
WIDE_FLOATS, NARROW_FLOATS = Lanes("f4", WIDE), Lanes("f4", NARROW)
NO_RUN = -1
WORKINGS_BYTES = 3072
MAX_OFFERED = 10_000  # calls of `see` for one position, and as many for its actions

_not_finite = failing(ValueError, "the value of feature number {0} is not a finite number")
_no_feature = failing(ValueError, "{0} is not one of the features that this function declares")
_too_many = failing(ValueError, f"one decision has more than the limit of {MAX_OFFERED:,} features")
_not_legal = failing(ValueError, "action number {0} is not legal here, so it has no features")


class Entry(Record):
    _alias_group = "entry"
    index: int = INT32  # type: ignore[assignment]
    value: float = FLOAT32  # type: ignore[assignment]


class Run(Record):
    """Entries that describe one option."""

    _alias_group = "run"
    start: int
    stop: int
    earlier: int  # the option's run before this one


class Option(Record):
    """A legal action."""

    _alias_group = "option"
    action: int
    number: int  # its place among all of the game's actions
    last_run: int
    logit: float
    chance: float
    magnet_logit: float  # while it learns: by the network as it was a while ago


class Decision(Record):
    """One decision."""

    _alias_group = "decision"
    context: Vector = NARROW_FLOATS  # the second hidden layer, before it is cut off at 0
    summary: Vector = NARROW_FLOATS  # and after
    inputs: int  # where their entries begin
    first: int  # where those of the first hidden layer do
    end: int
    options: int  # where they begin
    option_count: int
    chosen: int
    is_taught: bool  # while it learns: a teacher has chosen
    ratio: float  # and the network's chance of the choice, over the one that it was drawn by
    seat: int
    wins: Row[float] = array(FLOAT, MAX_SEATS)  # this and the next from the deciding seat on
    points: Row[float] = array(FLOAT, MAX_SEATS)


_ENTRIES, _RUNS, _OPTIONS, _DECISIONS = (
    Repeated(kind, 0) for kind in (Entry, Run, Option, Decision)
)
_PLACES = Repeated(INT32, 0)
_entries_at, _runs_at, _options_at = map(row_reader, (_ENTRIES, _RUNS, _OPTIONS))
_decisions_at, _places_at = row_reader(_DECISIONS), row_reader(_PLACES)


class Tape(Record):
    _alias_group = "tape"
    units: Row[float] = array(FLOAT32, WIDE + 2)  # a layer, laid out to be read one by one
    entries: Row[Entry] = pointer(_ENTRIES)
    runs: Row[Run] = pointer(_RUNS)
    options: Row[Option] = pointer(_OPTIONS)
    decisions: Row[Decision] = pointer(_DECISIONS)
    option_of: Row[int] = pointer(_PLACES)  # by action; stale unless the action is legal now
    entry_count: int
    run_count: int
    option_count: int
    decision_count: int
    first_option: int  # of the decision in hand
    briefing: int  # an address, or 0 in a game without restrictions
    # For a game's own features, while one of its functions gives them:
    first_feature: int
    features: int
    actions: int
    allowance: int
    described: int  # the action of the run that is being written
    offer: int  # which of the functions this is
    inherited: int  # so many of them are a base game's, and may describe what its variant forbids
    # Our own games keep here what the features of a decision's actions and of its position share:
    has_workings: bool
    workings: Row[int] = array(INT64, WORKINGS_BYTES // 8)


@dataclass(frozen=True)
class Room:
    """How much a tape holds."""

    entries: int
    runs: int
    options: int
    decisions: int
    actions: int

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """Of its five arrays from its start, and then its size in bytes."""
        sizes = (
            Tape.dtype.itemsize,
            self.decisions * Decision.dtype.itemsize,
            self.entries * Entry.dtype.itemsize,
            self.runs * Run.dtype.itemsize,
            self.options * Option.dtype.itemsize,
            self.actions * INT32.dtype.itemsize,
        )
        lines = [divide_up(size, CACHE_LINE) for size in sizes]
        return tuple(CACHE_LINE * sum(lines[: part + 1]) for part in range(len(lines)))


def lay_out(tape: Tape, address: int, offsets: tuple[int, ...], actions: int) -> None:
    """Start an empty tape at an address, with a room's offsets."""
    tape.decisions = _decisions_at(address + offsets[0])
    tape.entries = _entries_at(address + offsets[1])
    tape.runs = _runs_at(address + offsets[2])
    tape.options = _options_at(address + offsets[3])
    tape.option_of = _places_at(address + offsets[4])
    tape.actions, tape.briefing = actions, 0
    rewind(tape)


@inline
def rewind(tape: Tape) -> None:
    tape.entry_count = tape.run_count = tape.option_count = tape.decision_count = 0
    tape.has_workings = False


@inline
def note_unless(tape: Tape, is_zero: bool, index: int, value: float) -> None:
    """Add an entry, unless it is 0. There is no jump for the processor to mispredict."""
    entry = tape.entries[tape.entry_count]
    entry.index, entry.value = index, value
    tape.entry_count += not is_zero


@inline
def note(tape: Tape, index: int, value: float) -> None:
    note_unless(tape, value == 0, index, value)


@inline
def begin_run(tape: Tape, option: Option) -> None:
    run = tape.runs[tape.run_count]
    run.start, run.stop, run.earlier = tape.entry_count, tape.entry_count, option.last_run
    option.last_run = tape.run_count
    tape.run_count += 1


@inline
def end_run(tape: Tape) -> None:
    tape.runs[tape.run_count - 1].stop = tape.entry_count


@inline
def _note_feature(tape: Tape, feature: int, value: float) -> None:
    tape.allowance -= 1
    if tape.allowance < 0:
        _too_many()
    if not 0 <= feature < tape.features:
        _no_feature(feature)
    if not abs(value) < 1e30:
        _not_finite(feature)
    note(tape, tape.first_feature + feature, value)


class SeePosition(Tape):
    """The second argument of a game's `features`."""

    @inline
    def __call__(self, feature: int, value: float = 1.0) -> None:
        _note_feature(self, feature, float(value))


class SeeAction(Tape):
    """The second argument of a game's `action_features`."""

    @inline
    def __call__(self, action: int, feature: int, value: float = 1.0) -> None:
        if action == self.described or _turns_to(self, action):
            _note_feature(self, feature, float(value))
            end_run(self)


class TrustPosition(Tape):
    """As `SeePosition`, without the checks: for our own games, which tests cover."""

    @inline
    def __call__(self, feature: int, value: float = 1.0) -> None:
        note(self, self.first_feature + feature, float(value))


class TrustAction(Tape):
    """The same for `SeeAction`."""

    @inline
    def __call__(self, action: int, feature: int, value: float = 1.0) -> None:
        if action == self.described or _turns_to(self, action):
            note(self, self.first_feature + feature, float(value))
            end_run(self)


def _turns_to(tape: Tape, action: int) -> bool:
    """Begin a run for an action. False if a variant or a restriction has forbidden it."""
    place = tape.option_of[action] if 0 <= action < tape.actions else -1
    if not tape.first_option <= place < tape.option_count or tape.options[place].action != action:
        if tape.offer >= tape.inherited and not tape.briefing:
            _not_legal(action)
        return False
    tape.described = action
    begin_run(tape, tape.options[place])
    return True
