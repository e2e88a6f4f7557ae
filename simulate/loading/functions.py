"""The functions that make up a strategy or a game."""

from types import FunctionType

from simulate.compiler.reach import reach
from simulate.kit import Game
from simulate.kit.strategy import Strategy


def functions_behind(given: Strategy | Game) -> list[FunctionType]:
    """Its own functions and those that they call, through other strategies too."""
    if isinstance(given, Game):
        return reach(tuple(given.written.values()), into_libraries=False).functions
    strategies, functions = [given], []
    for current in strategies:
        defaults = tuple(parameter.default for parameter in current.parameters.values())
        reached = reach(current.function, defaults, into_libraries=False)
        functions += reached.functions
        strategies += [s for s in reached.linked if isinstance(s, Strategy) and s not in strategies]
    return functions
