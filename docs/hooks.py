"""For MkDocs: the pages link to examples/, which lies outside docs/, so the site gets a copy."""

from pathlib import Path

from mkdocs.structure.files import File

EXAMPLES = Path(__file__).parents[1] / "examples"


def on_files(files, config):
    for example in sorted(path for path in EXAMPLES.iterdir() if path.is_file()):
        files.append(File.generated(config, f"examples/{example.name}", abs_src_path=str(example)))
    return files


def on_page_markdown(markdown, **_):
    return markdown.replace("](../examples/", "](examples/")
