import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import korpu
from korpu.formats.vectors import read_vectors
from korpu.pipeline.runner import run_pipeline
from korpu.text.languages import Orthography
from korpu.text.normaliser import Normaliser
from korpu.translation.examples import find_examples
from sample import FILES, sample_arguments
from translating import cells, korpu_output


def draft_of(folder, path, *more):
    korpu_output("export", folder, "--draft", path, "--words", 20, *more)
    return cells(path.read_text(encoding="utf-8-sig"))[1:]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_draft_has_the_most_frequent_missing_words(sample_run, tmp_path, reverse):
    model = korpu.load(sample_run.folder)
    model = model.reversed() if reverse else model
    rows = draft_of(sample_run.folder, tmp_path / "draft.tsv", *["--reverse"] * reverse)
    assert [row[0] for row in rows] == [word for word in model.words if not model.look_up(word)][:20]
    assert [int(row[1]) for row in rows] == sorted((int(row[1]) for row in rows), reverse=True)
    for word, _, translation, confidence, _, example, status, correction in rows:
        assert translation in [found.word for found in model.translate(word, k=2).translations]
        assert 0 <= float(confidence) <= 1
        assert word in model.normaliser.words(example)
        assert status == correction == ""


def test_a_threshold_keeps_confident_rows(sample_run, tmp_path):
    rows = draft_of(sample_run.folder, tmp_path / "draft.tsv", "--min-confidence", 0.6)
    assert len(rows) == 20
    assert min(float(row[3]) for row in rows) >= 0.6


def test_a_draft_is_replaced_only_on_request(sample_run, tmp_path):
    (path := tmp_path / "draft.tsv").write_bytes(b"a week of work")
    with pytest.raises(korpu.KorpuError, match="--force"):
        draft_of(sample_run.folder, path)
    assert path.read_bytes() == b"a week of work"
    assert len(draft_of(sample_run.folder, path, "--force")) == 20


def test_a_copied_model_drafts_without_examples(sample_run, tmp_path):
    copied = shutil.copytree(korpu.load(sample_run.folder).folder, tmp_path / "model")
    assert {row[5] for row in draft_of(copied, tmp_path / "draft.tsv")} == {""}


def test_examples_are_of_a_readable_length():
    sentences = ["Cat.", "The cat sat on the mat.", "word " * 60 + "Dog " + "word " * 60, "A bird."]
    examples = find_examples(["cat", "dog", "bird", "fox"], sentences, Normaliser(Orthography()))
    assert (examples["cat"], examples["bird"], "fox" in examples) == (sentences[1], sentences[3], False)
    assert "Dog" in examples["dog"].split()
    assert len(examples["dog"].split()) < 30


def test_the_review_loop(sample_run, tmp_path, monkeypatch):
    work = shutil.copytree(sample_run.work, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    korpu_output("export", "az-en", "--words", 30)
    book = openpyxl.load_workbook(draft := Path("az-en-draft.xlsx"))
    accepted, corrected, rejected, unmarked = list(book.active.iter_rows(min_row=2))[10:14]
    accepted[6].value, rejected[6].value = "accepted", "rejected"
    corrected[6].value, corrected[7].value = "corrected", "footbridge"
    book.save(draft)
    vectors = sorted((work / "cache" / "vectors").iterdir())

    run_pipeline(sample_arguments(work, "--dict", draft, "--until", "align"))

    assert sorted((work / "cache" / "vectors").iterdir()) == vectors
    model = korpu.load(work / "az-en")
    served = [model.look_up(row[0].value) for row in (accepted, corrected, rejected, unmarked)]
    assert served == [[accepted[2].value], ["footbridge"], [], []]
    following = [row[0] for row in draft_of("az-en", tmp_path / "next.tsv")]
    assert corrected[0].value not in following
    assert unmarked[0].value in following


@pytest.mark.parametrize(("suffix", "more"), [("vec", []), ("bin", ["--binary"])])
def test_vectors_of_both_languages(sample_run, tmp_path, suffix, more):
    korpu_output("export", sample_run.folder, "--vectors", tmp_path / "out", *more)
    forward = korpu.load(sample_run.folder)
    for model in (forward, forward.reversed()):
        written = read_vectors(tmp_path / "out" / f"{model.source}.{suffix}", model.normaliser, None)
        assert written.vocabulary.words == model.words
        np.testing.assert_allclose(written.vectors, model.vectors, atol=1e-4)
    with pytest.raises(korpu.KorpuError, match="exists"):
        korpu_output("export", sample_run.folder, "--vectors", tmp_path / "out", *more)


def test_vectors_without_a_corpus_get_no_invented_frequencies(sample_run, tmp_path):
    korpu_output("export", sample_run.folder, "--vectors", tmp_path)
    files = {
        "--vectors": tmp_path / "az.vec",
        "--target-vectors": tmp_path / "en.vec",
        "--dict": FILES["--dict"],
    }
    run = run_pipeline(sample_arguments(tmp_path / "work", "--method", "procrustes", files=files))
    assert {(row[1], row[5]) for row in draft_of(run.folder, tmp_path / "draft.tsv")} == {("0", "")}
    assert "pretrained" in (run.folder / "report.html").read_text(encoding="utf-8")
