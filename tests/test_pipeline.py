"""The whole pipeline on data/sample: it learns, skips finished work, and fails early in one line."""

import bz2
import random
import re
import shutil
from collections import namedtuple

import pytest

from korpu.evaluation.predictions import PREDICTIONS, read_predictions
from korpu.methods import METHODS
from korpu.pipeline import resources
from korpu.pipeline.run import STAGES, Run, stage_file
from korpu.storage import read_json
from loopback import Services
from processes import korpu, python
from sample import FILES, ROOT, SAMPLE, contents, excerpt, sample_arguments, tiny_arguments


def served(folder, method, subset="iv"):
    rows = read_json(folder / "results.json")
    return next(row for row in rows if (row["method"], row["subset"]) == (method, subset) and row["served"])


def stages_that_worked(output):
    return re.findall(r"^(\w+): done", output, re.MULTILINE)


@pytest.fixture
def work(sample_run, tmp_path):
    return shutil.copytree(sample_run.work, tmp_path / "work")


def test_the_sample_is_what_its_generator_writes(tmp_path):
    python(SAMPLE / "generate.py", tmp_path, check=True)
    assert contents(tmp_path) == {path.name: contents(SAMPLE)[path.name] for path in FILES.values()}
    text = bz2.decompress(FILES["--corpus"].read_bytes()).decode().lower()
    assert "kitablarımız " in text and "kitablardan" in text
    assert "kitablarımızdan" not in text + FILES["--dict"].read_text(encoding="utf-8")


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.training])
def test_every_method_learns(sample_run, work, method):
    """Among the sample's 545 English words, guessing scores 0.2 at 1 and 1.8 at 10."""
    if method not in sample_run.arguments:
        korpu("run", *sample_arguments(work, "--method", method, "--no-report", "--score-only"))
    row = served(work / "az-en", method)
    assert row["n"] > 150
    assert row["p_at_10"] > (25 if method == "duong" else 70)
    if method != "duong":
        assert row["p_at_1"] > 20
        assert served(work / "az-en", method, "oov")["p_at_10"] > 60


def test_vectors_that_learn_nothing_would_fail_that_test(work):
    korpu("run", *tiny_arguments(work, "--dim", 32, "--lr", 1e-6, "--maxn", 0))
    assert served(work / "az-en", "procrustes")["p_at_10"] < 10


def test_a_rerun_does_nothing_and_says_so_even_after_a_move(sample_run, work):
    times = {path: path.stat().st_mtime_ns for path in work.rglob("*.*") if path.suffix != ".lock"}
    output = korpu("run", *sample_run.arguments, "--work", work, "--threads", 2)
    assert "Nothing to do" in output and "P@1" in output and not stages_that_worked(output)
    assert times == {path: path.stat().st_mtime_ns for path in work.rglob("*.*") if path.suffix != ".lock"}


@pytest.mark.parametrize(
    ("change", "first", "remade"),
    [
        (["--variant", "other"], "evaluate", set()),
        (["--retrieval", "cosine"], "align", set()),
        (["--window", 3], "train", {"vectors"}),
        (["--max-pairs", 100], "dictionaries", {"lexicon"}),
        (["--min-count", 3], "dictionaries", {"lexicon", "vectors"}),
    ],
)
def test_one_changed_option_reruns_only_what_it_affects(work, change, first, remade):
    korpu("run", *tiny_arguments(work))
    cached = set(work.glob("cache/*/*-*/"))
    output = korpu("run", *tiny_arguments(work, *change))
    assert stages_that_worked(output) == list(STAGES[STAGES.index(first) :])
    assert {path.parent.name for path in set(work.glob("cache/*/*-*/")) - cached} == remade


def test_an_edited_corpus_is_noticed_and_the_other_language_is_kept(tmp_path):
    work, corpus = tmp_path / "work", tmp_path / "az.xml"
    for first in (0, 1):
        korpu(
            "run", *tiny_arguments(work, "--corpus", excerpt("az", corpus, first=first), "--until", "train")
        )
    assert sorted(path.name[:2] for path in work.glob("cache/vectors/[a-z]*")) == ["az", "az", "en"]


def test_each_stage_runs_alone(work):
    own = {
        "fetch": [part for option in FILES.items() for part in option],
        "train": ["--method", "procrustes", "--dim", 8, "--epochs", 1, "--sample", 0.01],
        "evaluate": ["--no-report"],
    }
    common = ["az", "--work", work, "--name", "alone", "--threads", 1]
    too_early = python(ROOT / "stages" / "05_train.py", *common)
    assert too_early.returncode == 1 and "01_fetch.py first" in too_early.stderr
    for stage in STAGES:
        script = ROOT / "stages" / f"{stage_file(stage)}.py"
        assert "--work" in python(script, "--help", check=True).stdout
        assert f"{stage}: done" in python(script, *common, *own.get(stage, []), check=True).stderr
    assert "Nothing to do" in korpu("run", *tiny_arguments(work, "--name", "alone"))


def test_the_test_words_translations_change_no_prediction(sample_run, work, tmp_path):
    words, gold = zip(*map(str.split, FILES["--test"].read_text(encoding="utf-8").splitlines()), strict=True)
    shuffled = zip(words, random.Random(0).sample(gold, len(gold)), strict=True)
    test = tmp_path / "test.tsv"
    test.write_text("".join(f"{word}\t{wrong}\n" for word, wrong in shuffled), encoding="utf-8")
    korpu("run", *sample_arguments(work, "--test", test, "--no-report", "--score-only"))

    def answers(folder):
        items = (item for item in read_predictions(folder / PREDICTIONS) if item.method == "korpu")
        return {(item.word, item.retrieval, item.copy): (item.translations, item.scores) for item in items}

    before, after = answers(sample_run.folder), answers(work / "az-en")
    both = before.keys() & after.keys()
    assert len(both) > 0.9 * len(before)
    assert all(before[key] == after[key] for key in both)
    assert served(work / "az-en", "korpu")["p_at_1"] < 5


def test_a_corpus_on_one_line_trains_properly(tmp_path, sample_run):
    files = dict(FILES)
    for option, side in (("--corpus", "source"), ("--target-corpus", "target")):
        text = sample_run.artifact(sample_run.read("clean")[side]["text"]).path / "text.txt"
        files[option] = tmp_path / side
        files[option].write_bytes(b" ".join(text.read_bytes().replace(b".", b"").split()))
    korpu("run", *sample_arguments(tmp_path / "work", "--method", "vecmap", "--no-report", files=files))
    assert served(tmp_path / "work" / "az-en", "vecmap")["p_at_10"] > 70


def refusal(work, *arguments, prepare=None):
    """The last line of a run that fails before training."""
    output = korpu("run", *arguments, status=1, prepare=prepare)
    assert "Traceback" not in output and not (work / "cache" / "vectors").exists()
    last = output.splitlines()[-1]
    assert re.fullmatch("korpu: error: .+; .+", last)
    return last


@pytest.mark.parametrize("option", [*FILES, "--vectors"])
@pytest.mark.parametrize(("content", "cause"), [(None, "does not exist"), (b"", "is empty")])
def test_a_missing_or_empty_file_stops_the_run_before_any_work(tmp_path, option, content, cause):
    work, file = tmp_path / "work", tmp_path / "some file"
    if content is not None:
        file.write_bytes(content)
    assert f"{file} {cause}; give {option}" in refusal(work, *tiny_arguments(work, option, file))
    assert not work.exists()


def test_a_file_that_holds_no_vectors_stops_the_run_before_any_work(tmp_path):
    work = tmp_path / "work"
    assert "train.tsv" in refusal(work, *tiny_arguments(work, "--vectors", FILES["--dict"]))
    assert not work.exists()


def test_a_language_without_a_wikipedia_or_a_corpus(tmp_path, monkeypatch):
    with Services() as services:
        for name, value in services.environment.items():
            monkeypatch.setenv(name, value)
        message = refusal(tmp_path, "xqz", "--work", tmp_path)
    assert "xqz" in message and "--corpus" in message


def test_a_dictionary_that_shares_no_word_with_the_corpora(tmp_path):
    (foreign := tmp_path / "de-fr.tsv").write_text("hund\tchien\nkatze\tchat\n", encoding="utf-8")
    message = refusal(tmp_path, *tiny_arguments(tmp_path, files=FILES | {"--dict": foreign}))
    assert "de-fr.tsv shares no word" in message


def test_a_work_folder_that_cannot_be_written(tmp_path):
    (file := tmp_path / "file").touch()
    assert f"cannot write in {file}" in refusal(tmp_path, *tiny_arguments(file / "work"))


def test_a_run_folder_is_not_given_to_another_pair(work):
    output = korpu("run", *tiny_arguments(work, "--name", "az-en", "--target", "de"), status=1)
    assert "holds az-en models; choose another --name" in output
    assert Run(work, "az-en", "az", "en").read("evaluate")


@pytest.mark.parametrize(("free", "what"), [(10_000, "the az corpus needs"), (100_000, "training needs")])
def test_too_little_disk_is_refused_ahead(tmp_path, monkeypatch, free, what):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: namedtuple("Usage", "free")(free))
    assert what in refusal(tmp_path, *tiny_arguments(tmp_path))


def test_too_little_memory_is_refused_ahead(tmp_path, monkeypatch):
    job = tmp_path / "slurm" / "job"
    job.mkdir(parents=True)
    (job / "memory.max").write_bytes(b"max\n")
    (job.parent / "memory.max").write_bytes(b"1000000\n")
    (tmp_path / "cgroup").write_bytes(b"0::/slurm/job\n")
    limits = list(resources.memory_limits(tmp_path / "cgroup", tmp_path))
    monkeypatch.setattr(resources, "memory_limits", lambda: limits)
    assert "of memory and 1.00MB is free" in refusal(tmp_path, *tiny_arguments(tmp_path))
