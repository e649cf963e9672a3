"""Odd paths, locales, closed pipes, and the package's contents."""

import os
import shutil
import tomllib

import pytest

from korpu.kernels.compiler import kernel
from processes import korpu, python
from sample import FILES, ROOT, contents, tiny_arguments

LOCALES = {
    "C": {"LC_ALL": "C"},
    "ASCII": {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    "Turkish": {"LC_ALL": "tr_TR.UTF-8"},
    "Latin-5": {"LC_ALL": "tr_TR.ISO-8859-9"},
}


@pytest.mark.parametrize("name", LOCALES)
def test_locales_and_odd_paths_change_nothing(sample_run, tmp_path, name):
    if python(
        "-c", "import locale; locale.setlocale(locale.LC_ALL, '')", environment=LOCALES[name]
    ).returncode:
        pytest.skip(f"the {name} locale is not installed")
    if name in ("ASCII", "Latin-5") and not str(ROOT).isascii():
        pytest.skip("in this locale Python cannot import from the checkout's path")
    (folder := tmp_path / "İş [1] qovluğu's $HOME").mkdir()
    files = {option: shutil.copy(path, folder / f"söz {path.name}") for option, path in FILES.items()}
    # Any text file that is opened without an encoding fails the run.
    strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning:korpu"]
    arguments = [part for part in tiny_arguments(folder / "çıxış", files=files) if part != "--no-report"]
    result = python(*strict, "-m", "korpu", "run", *arguments, environment=LOCALES[name])
    assert result.returncode == 0, result.stderr
    korpu("run", *tiny_arguments(tmp_path / "plain"))
    for pattern in ("az-en/results.json", "az-en/predictions.jsonl", "az-en/models/**/*.npy"):
        assert contents(folder / "çıxış", pattern) == contents(tmp_path / "plain", pattern) != {}


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_a_run_finishes_when_nobody_reads_its_messages(tmp_path, closed_pipe):
    result = python("-m", "korpu", "run", *tiny_arguments(tmp_path), stdout=closed_pipe, stderr=closed_pipe)
    assert result.returncode == 141
    assert (tmp_path / "az-en" / "results.json").exists()


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"]])
def test_a_closed_pipe_ends_a_command_quietly(closed_pipe, arguments):
    result = python("-m", "korpu", *arguments, stdout=closed_pipe, environment={"PYTHONUNBUFFERED": ""})
    assert (result.returncode, result.stderr) == (141, "")


def test_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    def read_only(*arguments, **options):
        raise PermissionError

    monkeypatch.setattr(os, "makedirs", read_only)
    assert kernel(lambda number: number + 1)(1) == 2


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    folders = {path.parent.relative_to(ROOT / "lib") for path in (ROOT / "lib" / "korpu").rglob("*.py")}
    assert set(listed["packages"]) == {".".join(folder.parts) for folder in folders} | {"korpu.stages"}
