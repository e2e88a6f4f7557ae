"""What the page's template calls to turn text into markup and links."""

import html
import re
from base64 import b64encode

from markupsafe import Markup


def typeset(sentence: str) -> Markup:
    """With true minus signs, and its intervals dimmed so that the estimates stand out."""
    text = re.sub(r"(?<=[ (])-(?=\d)", "−", html.escape(sentence))
    return Markup(
        re.sub(r"\([+−]?[\d.]+ to [+−]?[\d.]+\)", r'<span class="range">\g<0></span>', text)
    )


def with_code(text: str) -> Markup:
    """A docstring's `backticks` as code."""
    return Markup(re.sub(r"`+([^`]+)`+", r"<code>\1</code>", html.escape(text)))


def csv_link(text: str) -> str:
    # Excel needs a byte order mark to read UTF-8, but other readers take it for part of a heading.
    encoding = "ascii" if text.isascii() else "utf-8-sig"
    return "data:text/csv;base64," + b64encode(text.encode(encoding)).decode()
