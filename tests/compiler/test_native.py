"""The bridge to numba: compiled code and plain Python must agree on everything."""

import os
import random
import subprocess
import sys

import pytest

import simulate
from simulate.compiler import pipelines
from simulate.compiler.diagnosis import CompileError
from simulate.compiler.kernel import load_kernel
from simulate.compiler.reach import reach
from simulate.core import bits
from simulate.core.addresses import alias, allocator, reader
from simulate.core.kinds import INT8, INT64, WIDE, array, wide
from simulate.core.records import Record, Row
from simulate.core.rng import Rng, shuffle, subkey


class Sample(Record):
    flag: bool
    members: int = wide()
    index: int
    small: Row[int] = array(INT8, 5)
    sets: Row[int] = array(WIDE, 6)
    numbers: Row[int] = array(INT64, 14)
    rng: Rng
    fraction: float


writable_at, readable_at = reader(Sample, writable=True), reader(Sample)
new_sample, unlocked = allocator(Sample), alias(Sample, "a sample")


def compiled(function):
    return load_kernel(function, reach(function)).call


def exercise(address):
    s = writable_at(address)
    members, narrow, index = s.members, s.numbers[0], s.index
    for place, value in enumerate(
        (
            bits.count(members),
            bits.lowest(members),
            bits.highest(members),
            bits.nth(members, index),
            bits.nth(narrow, index),
            bits.highest(narrow),
            bits.has(members, index) + 2 * bits.has(narrow, index),
            (members == s.sets[0]) + 2 * (members != 0) + 4 * (not members),
            s.small[0] * 100,
            sum(s.small) + len(s.small),
            subkey(narrow, index),
            s.rng.below(1000),
            s.rng.pick(members),
        )
    ):
        s.numbers[place + 1] = value
    found = 0
    for member in bits.each(members):
        found |= bits.only(member)
    s.sets[1], s.sets[2], s.sets[3] = found, members >> 13 & ~s.sets[0], bits.only(index)
    s.fraction, s.flag = s.rng.random(), not s.flag
    shuffle(s.small, 1, 5, s.rng)
    return 0


def test_compiled_code_and_python_agree():
    chance, kernel = random.Random(1), compiled(exercise)
    for _ in range(500):
        members, other = (chance.getrandbits(chance.choice((0, 3, 64, 127))) for _ in range(2))
        index = chance.choice((-1, 0, 1, 31, 63, 64, 126, 128, 10**12, chance.randrange(64)))
        start = Sample(members=members, index=index, rng=Rng(key=chance.getrandbits(63)))
        start.numbers[0], start.sets[0] = chance.getrandbits(chance.choice((0, 5, 63))), other
        for place in range(5):
            start.small[place] = chance.randint(-128, 127)
        first, second = (Sample._copied_from(start._address) for _ in range(2))
        exercise(first._address)
        kernel(second._address)
        assert repr(first) == repr(second)
        assert first.sets[1] == members


def read_item(address, index):
    return readable_at(address).small[index]


@pytest.mark.parametrize("index", [-1, 5, 2**40])
def test_a_read_only_array_checks_its_indexes(index):
    sample = Sample()
    for function in (read_item, compiled(read_item)):
        with pytest.raises(IndexError, match="0 to 4"):
            function(sample._address, index)


def write_field(address):
    readable_at(address).index = 1
    return 0


def write_item(address):
    readable_at(address).small[0] += 1
    return 0


@pytest.mark.parametrize("function", [write_field, write_item])
def test_a_read_only_record_refuses_writes(function):
    sample = Sample()
    with pytest.raises(TypeError, match="read-only"):
        function(sample._address)
    with pytest.raises(CompileError, match="read-only"):
        compiled(function)


def made(value):
    sample = new_sample(0)
    unlocked(sample).small[2] = value
    return sample


def outlive_their_maker(count):
    rows = [made(value).small for value in range(count)]
    return sum([small[2] for small in rows])


def test_an_array_keeps_its_record_alive():
    assert compiled(outlive_their_maker)(100) == outlive_their_maker(100) == 4950


def test_a_subclass_starts_after_its_parents_padding():
    class Parent(Record):
        number: int
        flag: bool

    class Child(Parent):
        secret: bool

    assert Child._fields["secret"][1] >= Parent.dtype.itemsize


PORTABLE = """
import simulate
from simulate.compiler.instructions import has_fast_pdep

print(has_fast_pdep())
for game in ("pompom", "pompeji"):
    print(simulate.run(game, "random", games=500, seed=1)["digest"])
"""
KNOWN_DIGESTS = {"pompom": "33a999890af7d879", "pompeji": "ed3bf452b26ef40f"}


@pytest.mark.slow
def test_the_portable_path_plays_the_known_games():
    """A generic processor has no pdep, so `nth` falls back on its loop. The digests were made with
    pdep, so the two paths are compared even where this processor has only one.
    """
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    printed = subprocess.check_output([sys.executable, "-c", PORTABLE], env=generic, text=True)
    assert printed.split() == ["False", *KNOWN_DIGESTS.values()]


@pytest.mark.parametrize("game", KNOWN_DIGESTS)
def test_this_processors_own_path_plays_them_too(game, unrecorded):
    assert simulate.run(game, "random", games=500, seed=1)["digest"] == KNOWN_DIGESTS[game]


def test_a_missing_pass_of_numbas_is_named(monkeypatch):
    def entry(first, second):
        return first + 2 * second

    monkeypatch.setattr(pipelines, "is_trusted", lambda function: True)
    monkeypatch.setattr(pipelines, "_UNUSED_BY_US", {"with_lifting", "renamed_since"})
    with pytest.raises(CompileError, match=r"passes that pomsim expects: renamed_since\."):
        load_kernel(entry, reach(entry))
