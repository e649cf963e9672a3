"""`korpu clean` removes what korpu wrote and nothing else."""

import shutil

import pytest

from korpu.pipeline.artifacts import locked
from processes import korpu
from sample import SAMPLE, contents, tiny_arguments


@pytest.fixture
def work(sample_run, tmp_path):
    return shutil.copytree(sample_run.work, tmp_path / "work")


def test_nothing_is_left_of_finished_and_unfinished_runs(work):
    korpu("run", *tiny_arguments(work, "--name", "begun", "--until", "fetch"))
    (checkpoint := work / "cache/vectors/.az-0123456789abcdef.partial/checkpoint").mkdir(parents=True)
    (checkpoint / "state").touch()
    (work / "az-en" / ".results.json.123.partial").touch()
    korpu("clean", "--work", work)
    assert not list(work.iterdir())


def test_downloads_and_the_users_files_stay_wherever_they_are(work):
    shutil.copytree(SAMPLE, work / "sample")
    for name in (
        "downloads/azwiki/part.xml.bz2",
        "az.txt",
        "az-en/reviewed draft.tsv",
        "az-en/report.html",
        "az-en/stages/notes.json",
        "az-en/models/mine-0123456789abcdef/words.txt",
        "az-en/models/scan-0123456789abcdef",
        "cache/text/mine.txt",
        "project/results.json",
        "project/stages/01_fetch.json",
    ):
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_bytes(b"mine")
    files = contents(work)
    mine = {name for name in files if files[name] == files["az.txt"] or name.startswith("sample/")}
    assert "az-en stays" in korpu("clean", "--work", work)
    assert set(contents(work)) == mine


def test_a_file_saved_inside_a_model_outlives_retraining_and_cleaning(work):
    draft = next(work.glob("az-en/models/vecmap-*")) / "draft.tsv"
    draft.write_bytes(b"mine")
    korpu("run", *tiny_arguments(work, "--method", "vecmap"))
    korpu("clean", "--work", work)
    assert draft.read_bytes() == b"mine"
    assert list(work.glob("az-en/*/*")) == [draft.parent]


def test_one_run_can_be_named(work):
    shutil.copytree(work / "az-en", work / "other")
    before = contents(work)
    assert "is not a run's folder" in korpu("clean", "typo", "--work", work, status=1)
    korpu("clean", "other", "--work", work)
    assert contents(work) == {name: digest for name, digest in before.items() if "other/" not in name}


def test_a_running_job_is_not_disturbed(work):
    with locked(work / "az-en"):
        assert "still working" in korpu("clean", "--work", work, status=1)
    assert (work / "az-en" / "results.json").exists()
