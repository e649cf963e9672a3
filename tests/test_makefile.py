"""What the Makefile hands to korpu. A script that prints its arguments stands in for the venv's Python."""

import os
import shutil
import subprocess

import pytest

from sample import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


@pytest.fixture
def make(tmp_path):
    checkout = tmp_path / "a checkout"
    (programs := checkout / ".venv" / "bin").mkdir(parents=True)
    shutil.copy(ROOT / "Makefile", checkout)
    (programs / "python").write_text('#!/bin/sh\nprintf "%s\\n" "$LANG" "$@"\n', encoding="utf-8")
    (programs / "python").chmod(0o755)
    for name in ("pyproject.toml", ".venv/bin/pip", ".venv/has-test", "my words.tsv"):
        (checkout / name).touch()

    def run(*arguments, status=0, **environment):
        result = subprocess.run(
            ["make", *arguments],
            cwd=checkout,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **environment},
            capture_output=True,
            encoding="utf-8",
        )
        assert result.returncode == status, result.stderr
        return (result.stdout + result.stderr).splitlines()

    return run


def test_bare_make_prints_help(make):
    assert make()[0].startswith("make demo")


def test_lang_names_languages_and_korpu_keeps_the_users_locale(make):
    expected = ["C.UTF-8", "-m", "korpu", "run", "az", "tr", "--until", "evaluate"]
    assert make("-j4", "all", "LANG=az tr") == expected


def test_the_environment_gives_no_options(make):
    assert "name a language" in make("all", status=2, LANG="az")[0]
    printed = make("clean-text", "LANG=az", NAME="laptop", WORK="/scratch", TARGET="x86_64", ARGS="-v")
    assert printed[3:] == ["run", "az", "--until", "clean"]


def test_values_arrive_as_typed(make):
    odd = "söz's $HOME `id`; (1), #2 100%.txt"
    variables = [f"CORPUS={odd}", r"DICT=a.tsv b\ c.txt", "METHODS=korpu copy", "LAUNCH=srun -c 16"]
    assert make("train", "LANG=az", *variables, "ARGS=--variant 'a b'")[7:] == [
        f"--corpus={odd}",
        *("--dict=a.tsv", "--dict=b c.txt", "--method=korpu", "--method=copy"),
        *("--launch=srun -c 16", "--variant", "a b"),
    ]
    assert make("paper", "DICT=my words.tsv")[3:] == ["paper", "--dict=my words.tsv"]


def test_clean_is_not_mistaken_for_the_stage(make):
    assert "clean-text" in make("clean", "LANG=az", status=2)[0]
    assert make("clean", "NAME=my run")[3:] == ["clean", "my run"]
