"""For MkDocs: examples/ and the changelog lie outside docs/, so the site gets a copy of them."""

from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
EXAMPLES, CHANGELOG = ROOT / "examples", ROOT / "CHANGELOG.md"


def on_files(files, config):
    for example in sorted(path for path in EXAMPLES.iterdir() if path.is_file()):
        files.append(File.generated(config, f"examples/{example.name}", abs_src_path=str(example)))
    changes = CHANGELOG.read_text("utf-8").replace("](docs/", "](")
    files.append(File.generated(config, CHANGELOG.name, content=changes))
    return files


def on_page_markdown(markdown, **_):
    for outside in (EXAMPLES, CHANGELOG):
        markdown = markdown.replace(f"](../{outside.name}", f"]({outside.name}")
    return markdown
