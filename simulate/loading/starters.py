"""Files for a user to edit: a first strategy, or the board. Each call says what to do next."""

from importlib.resources import files
from pathlib import Path

from simulate.core.errors import InputError
from simulate.core.files import write_new
from simulate.core.shell import quoted
from simulate.loading.catalog import built_in, find_game


def write_starter(name: str, path: Path) -> str:
    game = find_game(name)
    if path.suffix.lower() == ".json":
        export = f"pomsim export {game.name} {quoted(str(path))}"
        raise InputError(f"A strategy is a .py file. For a board: {export}")
    if not path.suffix and not path.is_dir():
        path = path.with_suffix(".py")
    # The starter lies beside the strategy that it hands its other decisions to.
    package = built_in(game)["greedy"].__module__.rpartition(".")[0]
    write_new(path, files(package).joinpath("starter.py").read_bytes())
    return f"Wrote {path}. Try: pomsim compare {game.name} {quoted(f'{path}::mine')} greedy"


def write_board(name: str, path: Path) -> str:
    game = find_game(name)
    if not game.board_file:
        raise InputError(f"{game.title} has no board.")
    write_new(path, game.board_file())
    return f"Wrote {path}. Try: pomsim run {game.name} greedy --rule {quoted(f'board={path}')}"
