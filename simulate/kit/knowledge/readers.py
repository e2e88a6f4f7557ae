"""Whether some code needs a game to be followed. A run in which none does is spared the cost."""

from simulate.compiler.reach import Reach, nested_code
from simulate.core.worlds import sample_world
from simulate.kit.layout import Records


def reads_knowledge(records: Records, reached: Reach) -> bool:
    if not records.decks:
        return False
    codes = (part for function in reached.functions for part in nested_code(function.__code__))
    names = {name for code in codes for name in code.co_names}
    return sample_world in reached.functions or not names.isdisjoint(records.readers)
