"""Commands that pomsim prints for the user to paste, into sh, cmd.exe or PowerShell.

A command is also saved in a summary and read on other systems. So a word is written in a form that
all three shells read alike, and only a word that has no such form is written for the shell in use.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterable

# PowerShell splits a bare word at a comma, and one such as -a.b at the dot.
_PLAIN = re.compile(r"[\w./][\w./:=+-]*|--?[\w-]+")
# What keeps a special meaning between double quotes. PowerShell takes curly quotes for quotes.
_LIVE_IN_SH = re.compile(r'["`!]|\$(?![\\/ ]|\Z)|\\[\\$\n]|\\\Z')
_LIVE_IN_CMD = re.compile(r'["\n]|%.*%|\\\Z')
_LIVE_IN_POWERSHELL = re.compile(r'["“”„`]|\$(?![\\/ ]|\Z)')


def quoted(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if sys.platform != "win32":
        return shlex.quote(word) if _LIVE_IN_SH.search(word) else f'"{word}"'
    # Windows does not say which shell started a program, but only cmd.exe sets PROMPT.
    if "PROMPT" in os.environ:
        return _escaped_for_cmd(word) if _LIVE_IN_CMD.search(word) else f'"{word}"'
    return _escaped_for_powershell(word) if _LIVE_IN_POWERSHELL.search(word) else f'"{word}"'


def _escaped_for_cmd(word: str) -> str:
    """Quoted for the program, which splits its own command line, and then hidden from cmd.exe."""
    inside = re.sub(r'(\\*)"', r'\1\1\\"', word)
    inside = re.sub(r"(\\+)\Z", r"\1\1", inside)
    return re.sub(r'[()%!^"<>&|]', r"^\g<0>", f'"{inside}"')


def _escaped_for_powershell(word: str) -> str:
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def command_text(words: Iterable[str]) -> str:
    return " ".join(map(quoted, words))
