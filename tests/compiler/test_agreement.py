"""Our own types and helpers give the same answer compiled as in Python, for any argument."""

import inspect
import operator

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from simulate import pompeji, pompom
from simulate.compiler.kernel import load_kernel
from simulate.compiler.reach import reach
from simulate.core.addresses import reader
from simulate.core.bits import as_wide
from simulate.core.kinds import INT64, WIDE, array
from simulate.core.records import Record, Row
from tests.games.suite import match_of, traces

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
# Sums and products wrap at 64 bits, so a card, seat or action leaves room for them.
NUMBERS = st.integers(-3, 130) | st.integers(-300, 1400) | st.integers(-(2**58), 2**58)
NARROW = st.integers(-(2**63), 2**63 - 1) | st.integers(0, 62).map(lambda n: 1 << n)
WIDE_SETS = st.integers(-(2**127), 2**127 - 1) | NARROW | st.integers(0, 126).map(lambda n: 1 << n)
SET_ARGUMENTS = {"members", "cards", "squares"}
NOT_OF_NUMBERS = {"action_name", "card_names", "square", "square_name", "seeded_rng", "each"}


class Call(Record):
    numbers: Row[int] = array(INT64, 2)
    narrow: int
    wide: int = WIDE
    other: int = WIDE
    whole: Row[int] = array(WIDE, 2)  # the result's lower and upper 128 bits
    fraction: float


call_at = reader(Call, writable=True)


def twins(expressions, names, game=None):
    """A function that gives the outcome of one of these expressions, in Python and compiled."""
    lines = ["def entry(which, address, view_address):", "    c = call_at(address)"]
    lines += ["    view = view_at(view_address)"] if game else []
    for number, expression in enumerate(expressions):
        lines += [f"    if which == {number}:", f"        value{number} = {expression}"]
        if "exposure" in expression or "chance" in expression or "to_market" in expression:
            lines.append(f"        c.fraction = value{number}")
        else:
            lines.append(f"        c.whole[0] = value{number}")
            lines.append(f"        c.whole[1] = (value{number} | c.whole[1]) >> 128")
    names = names | {"call_at": call_at, "view_at": game and reader(game.view), "__name__": "twins"}
    exec(compile("\n".join([*lines, "    return 0"]), __file__, "exec"), names)
    entry = names["entry"]
    kernel = load_kernel(entry, reach(entry, game=game)).call

    def outcomes(which, view=None, numbers=(0, 0), **values):
        for form in (entry, kernel):
            call = Call(**values)
            call.numbers[0], call.numbers[1] = numbers
            try:
                form(which, call._address, view._address if view else 0)
                yield list(call.whole), call.fraction
            except (ArithmeticError, LookupError, ValueError) as error:
                yield type(error)

    return outcomes


def calls_of(module):
    for name in sorted(set(module.__all__) - NOT_OF_NUMBERS):
        if name.islower():
            arguments = list(inspect.signature(getattr(module, name)).parameters)
            if {"world", "rng", "state"} & {*arguments}:
                continue
            for members in ("c.narrow", "c.wide") if SET_ARGUMENTS & {*arguments} else ("",):
                numbers = iter(("c.numbers[0]", "c.numbers[1]"))
                given = [
                    a if a == "view" else members if a in SET_ARGUMENTS else next(numbers)
                    for a in arguments
                ]
                # Pom Pom's own helpers take sets of cards, which have 52 bits.
                if not (members == "c.wide" and "cards" in arguments):
                    yield f"game.{name}({', '.join(given)})"
    yield from (f"sum([m * m for m in game.each({s})])" for s in ("c.narrow", "c.wide"))


@pytest.mark.slow
@pytest.mark.parametrize("module", [pompom, pompeji], ids=["pompom", "pompeji"])
def test_every_public_helper(module):
    expressions = list(calls_of(module))
    outcomes = twins(expressions, {"game": module}, module.GAME)
    views = [s for game in traces(match_of(module, ["random"]), 2) for s in game.states[::7]]
    assert len(expressions) > 35

    @seeded
    @given(st.sampled_from(views), st.tuples(NUMBERS, NUMBERS), NARROW, WIDE_SETS)
    @example(views[-1], (127, 127), -1, -1)
    @example(views[-2], (64, 0), 1 << 56, 1 << 126)
    def agree(view, numbers, narrow, wide):
        for which, expression in enumerate(expressions):
            python, compiled = outcomes(which, view, numbers, narrow=narrow, wide=wide)
            assert python == compiled, expression

    agree()


def test_every_operator_on_sets_of_squares():
    symbols = "&", "|", "^", "+", "-", "==", "!=", "<", "<=", ">", ">="
    pairs = ("c.wide", "c.other"), ("c.wide", "c.narrow"), ("c.narrow", "c.wide")
    expressions = [f"{left} {symbol} {right}" for symbol in symbols for left, right in pairs]
    expressions += ["~c.wide", "-c.wide", "not c.wide", "bool(c.wide)", "c.wide & (c.narrow > 0)"]
    expressions += ["c.wide >> c.numbers[0]", "c.wide << c.numbers[0]", "(c.wide << 13) >> 13"]
    outcomes = twins(expressions, {})

    @seeded
    @given(WIDE_SETS, WIDE_SETS, NARROW, st.integers(-1, 300))
    @example(2**127 - 1, -(2**127), -1, 128)
    def agree(wide, other, narrow, places):
        for which, expression in enumerate(expressions):
            values = {"wide": wide, "other": other, "narrow": narrow, "numbers": (places, 0)}
            python, compiled = outcomes(which, **values)
            if compiled is OverflowError:
                assert (wide << places).bit_length() >= 256, expression
            else:
                assert python == compiled, expression

    agree()


def test_a_small_constant_set_has_neighbours_beyond_bit_63():
    e5, l5 = (pompeji.only(pompeji.square(name)) for name in ("e5", "l5"))
    names = {"game": pompeji, "E5": e5, "L5": l5, "ZONES": (e5, 1 << 100), "E6": 69}
    expressions = ["game.has(game.around(E5), E6)", "game.count(c.wide & ~L5)"]
    expressions += ["game.lowest(ZONES[c.numbers[0]])", "sum([game.count(z) for z in ZONES])"]
    outcomes = twins(expressions, names)
    for which, expected in enumerate((1, 2, 100, 2)):
        both = outcomes(which, numbers=(1, 0), wide=l5 | e5 | 1 << 100)
        assert list(both) == [([expected, 0], 0)] * 2


def test_everyday_idioms_compile():
    expressions = [
        "max([3, 8, 5], key=lambda n: -abs(n - c.narrow))",
        "min(each(c.wide), key=lambda n: abs(n - c.narrow))",
        "max(each(c.wide), key=remainder, default=-7)",
        "max(3, c.narrow, key=remainder)",
        "min([n for n in range(c.narrow)], default=9)",
        "max(c.numbers, key=lambda n: min([n, 2], key=lambda m: m * c.narrow))",
        "sum(n * c.narrow for n in each(c.wide) if n > 2)",
        "sum((a * b for a in range(3) for b in c.numbers), 100)",
        "any(8 // (3 - n) == c.numbers[0] for n in range(c.narrow))",  # it must stop early
        "all(n != c.narrow for n in c.numbers)",
        "max(n % 5 for n in each(c.wide))",
        "(4 in c.numbers) + 2 * c.numbers.count(4) + any(c.numbers) + all([c.narrow, 1])",
    ]
    names = {"each": pompeji.each, "remainder": lambda n: n % 3}
    outcomes = twins(expressions, names)
    for wide in (0, 0b10110110, 1 << 100 | 3):
        for narrow in range(-1, 8):
            for numbers in ((4, 1), (0, 6)):
                for which, expression in enumerate(expressions):
                    python, compiled = outcomes(which, None, numbers, wide=wide, narrow=narrow)
                    assert python == compiled, expression


@pytest.mark.parametrize("narrow", [np.int8, np.uint8, np.int64])
def test_helpers_read_numpy_integers_as_whole_ones(narrow):
    assert pompom.take(narrow(5)) == pompom.take(5)
    assert pompom.produce(pompom.PRODUCE, narrow(3)) == 0xFFF << 36
    assert pompeji.around(narrow(64)) == pompeji.around(64)
    assert operator.index(as_wide(narrow(3))) == 3
