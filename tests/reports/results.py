"""A small result of every kind, each played once however many tests look at it."""

from functools import cache, partial
from io import StringIO

import pytest
from rich.console import Console

import reports
import simulate
from reports.commands import story_of
from reports.names import presentable
from reports.terminal.summary import show
from simulate.core.listener import Listener, listening

LINEUP = ["greedy", "patient", "rusher", "random"]
ENTRANTS = [f"patient:sell_at={value},insure=false" for value in range(2, 14)]


class _Stopper(Listener):
    def __init__(self, games):
        self.games = games

    def progress(self, games, planned):
        if games >= self.games:
            raise KeyboardInterrupt


def interrupted(call, *arguments, after=1, **options):
    with listening(_Stopper(after)), pytest.raises(simulate.Interrupted) as stop:
        call(*arguments, **options)
    return stop.value.result


def _pompom(call, *arguments, **options):
    return partial(call, "pompom", *arguments, **options)


KINDS = {
    "run": _pompom(simulate.run, LINEUP, games=8000),
    "run of pompeji": partial(simulate.run, "pompeji", "greedy", "random", games=200),
    "self-play": _pompom(simulate.run, "random", games=2000),
    "fixed seats": _pompom(simulate.run, "greedy", "random", seats="fixed", games=500),
    "one game": _pompom(simulate.run, "greedy", games=1),
    "interrupted run": partial(interrupted, _pompom(simulate.run, LINEUP), after=400),
    "compare": _pompom(simulate.compare, "random", "greedy"),
    "tournament": _pompom(simulate.tournament, ENTRANTS, games=4000),
    "sweep": _pompom(simulate.sweep, "greedy", "random", vary={"penalty": "0..2"}, games=400),
    "sweep of two axes": _pompom(
        simulate.sweep, "greedy", "random", vary={"players": "2,4", "refresh": "1,0"}, games=400
    ),
    "tune": _pompom(simulate.tune, "patient", against="greedy", trials=4, games=400),
    "sell": _pompom(simulate.whatif, "sell", "greedy", games=4000),
    "insure": _pompom(simulate.whatif, "insure", "greedy", games=2000),
    "place": partial(simulate.whatif, "pompeji", "place", "greedy", games=30),
    "flee": partial(simulate.whatif, "pompeji", "flee", "greedy", games=60),
    "omen": partial(simulate.whatif, "pompeji", "omen", "greedy", games=60),
}


@cache
def result_of(kind):
    return KINDS[kind](seed=1, threads=1)


@cache
def page_of(kind):
    return reports.page(result_of(kind))


def findings_of(summary):
    story = story_of(presentable(summary))
    return story.findings + story.page_findings + story.details


def printed(summary, width=80):
    console = Console(file=StringIO(), width=width)
    show(summary, console)
    return console.file.getvalue()


def estimate(mean, reach):
    return {"mean": mean, "low": mean - reach, "high": mean + reach}
