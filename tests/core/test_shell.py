"""Printed commands, read back by real shells. `.ci/platforms windows` runs this under cmd.exe."""

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from simulate.core import shell

PORTABLE = [
    *("greedy", "--seed", "1e6", "sell_at=6..8:2", "my.py::mine:risk=-0.5", "Müller/été.py"),
    *("patient:sell_at=9,insure=false", "flatmc:rollout=(patient:a=1,b=2)", "mine#2", "0.1%"),
    *("my runs/first", r".\my.py::mine", r"C:\Users\Ann O'Neil\my.py", "~", "@home", "-a.b"),
    *("R&D", "a|b", "<a>", "a^b", "a;b", "{a}", "[a]*?", r"c$\runs", "it’s"),
]
AWKWARD = ["$HOME", "a`b", "wow!", "%PATH%", 'say "a&b"', "my runs\\", r"\\host\share", "“it's”"]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def read_back(launcher, words, here):
    (here / "echo.py").write_text(ECHO)
    line = shell.command_text([sys.executable, "echo.py", *words])
    return json.loads(subprocess.check_output(launcher(line), shell=launcher is str))


def pretend(monkeypatch, name):
    platform = "linux" if name == "sh" else "win32"
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setenv("PROMPT", "$P$G")
    if name == "powershell":
        monkeypatch.delenv("PROMPT")


def test_the_systems_shell_reads_every_word_back(here, monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")
    assert read_back(str, PORTABLE + AWKWARD, here) == PORTABLE + AWKWARD


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell")
def test_powershell_reads_every_word_back(here, monkeypatch):
    def powershell(line):
        return ["pwsh", "-NoProfile", "-Command", f"& {line}"]

    pretend(monkeypatch, "powershell")
    assert read_back(powershell, PORTABLE + AWKWARD, here) == PORTABLE + AWKWARD


def test_usual_words_are_written_alike_for_every_shell(monkeypatch):
    lines = set()
    for name in ("sh", "cmd", "powershell"):
        pretend(monkeypatch, name)
        lines.add(shell.command_text(PORTABLE))
    (line,) = lines
    assert line.startswith("greedy --seed 1e6 sell_at=6..8:2 my.py::mine:risk=-0.5 Müller/été.py ")
    assert '"patient:sell_at=9,insure=false"' in line


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("sh", """'$a' "%a%" 'a b\\'"""),
        ("cmd", r'''"$a" ^"^%a^%^" ^"a b\\^"'''),
        ("powershell", """'$a' "%a%" "a b\\\""""),
    ],
)
def test_other_words_are_written_for_the_shell_in_use(monkeypatch, name, line):
    pretend(monkeypatch, name)
    assert shell.command_text(["$a", "%a%", "a b\\"]) == line
