"""Hooks for MkDocs, and one for Griffe, which reads the source for the library reference."""

from importlib import import_module
from pathlib import Path

from griffe import Extension
from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
EXAMPLES, CHANGELOG = ROOT / "examples", ROOT / "CHANGELOG.md"


class ComputedExports(Extension):
    """The games work out their `__all__`, so it cannot be read from their source."""

    def on_module_members(self, *, mod, **_):
        if mod.path in ("simulate.games.pompom", "simulate.games.pompeji"):
            mod.exports = import_module(mod.path).__all__


def on_files(files, config):
    """examples/ and the changelog lie outside docs/, so the site gets a copy of them."""
    for example in sorted(path for path in EXAMPLES.iterdir() if path.is_file()):
        files.append(File.generated(config, f"examples/{example.name}", abs_src_path=str(example)))
    changes = CHANGELOG.read_text("utf-8").replace("](docs/", "](")
    files.append(File.generated(config, CHANGELOG.name, content=changes))
    return files


def on_page_markdown(markdown, **_):
    for outside in (EXAMPLES, CHANGELOG):
        markdown = markdown.replace(f"](../{outside.name}", f"]({outside.name}")
    return markdown
