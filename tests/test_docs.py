"""The `korpu` commands and the Python in the README and the manual run as written."""

import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from korpu.commands.main import COMMANDS
from korpu.pipeline.options import Parser
from sample import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page, program):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    split = (shlex.split(line, comments=True) for line in lines)
    return [words[1:] for words in split if words and words[0].removeprefix(".venv/bin/") == program]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_is_true_to_the_product(page, sample_run, tmp_path, monkeypatch, capsys):
    """Commands on a finished model are run. Those that train or download are only parsed."""
    shutil.copytree(sample_run.work, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    for name, *arguments in commands(page, "korpu"):
        assert name in COMMANDS
        command = import_module(f"korpu.commands.{name}")
        parser = Parser(f"korpu {name}")
        command.add_options(parser)
        options = parser.parse_intermixed_args(arguments)
        if name in ("translate", "export", "compare"):
            assert not command.main(options)
            assert "".join(capsys.readouterr())
    for arguments in commands(page, "make"):
        assert subprocess.run(["make", "-n", "-C", ROOT, *arguments], capture_output=True).returncode == 0
    for code in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists()
