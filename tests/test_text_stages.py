"""The clean and tokenize stages, run as users run them."""

import bz2
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from korpu.text.corpus import Corpus
from korpu.training.embedding import Embedding

STAGES = Path(__file__).parents[1] / "stages"


def command(stage, *options):
    return [sys.executable, str(next(STAGES.glob(f"*_{stage}.py"))), "yo", *options]


def run(folder, stage, *options):
    return subprocess.run(command(stage, *options), cwd=folder, capture_output=True, encoding="utf-8")


def tokenized(folder):
    record = folder / "data" / "yo-en" / "stages" / "03_tokenize.json"
    return json.loads(record.read_bytes())["outputs"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "ìwé mi").mkdir()
    (tmp_path / "ìwé mi" / "a.txt").write_text("Ọ̀rọ̀ wa. Ọrọ mi", encoding="utf-8")
    (tmp_path / "ìwé mi" / "b.bz2").write_bytes(bz2.compress("ọ̀rọ̀".encode()))
    (tmp_path / "en.txt").write_text("Our word.", encoding="utf-8")
    return tmp_path


def test_a_folder_becomes_tokens_and_english_is_shared_between_settings(folder):
    (folder / "en.vec").write_text("3 2\nWord 1 0\nour 0 1\nmy 1 1\n", encoding="utf-8")
    run(folder, "fetch", "--corpus", "ìwé mi", "--target-corpus", "en.txt", "--target-vectors", "en.vec")
    run(folder, "clean")
    assert "yo: 5 tokens, 3 sentences, 4 words" in run(folder, "tokenize", "--max-vectors", "2").stderr
    marked = tokenized(folder)
    assert Embedding.load(folder / "data" / marked["target"]["vectors"]).vocabulary.words == ["word", "our"]
    assert "up to date" in run(folder, "tokenize", "--max-vectors", "2").stderr

    run(folder, "tokenize", "--max-vectors", "2", "--strip-marks")
    stripped = tokenized(folder)
    assert stripped["target"] == marked["target"]
    assert Corpus.load(folder / "data" / stripped["source"]["tokens"]).vocabulary.words == ["ọrọ", "wa", "mi"]


def test_a_corpus_without_words_is_refused(folder):
    (folder / "numbers.txt").write_text("1 2 3", encoding="utf-8")
    run(folder, "fetch", "--corpus", "numbers.txt", "--target-corpus", "en.txt")
    run(folder, "clean")
    result = run(folder, "tokenize")
    assert result.returncode == 1
    assert result.stderr.startswith("korpu: error: the yo corpus holds no words")


def test_an_interrupted_clean_leaves_no_text_behind(folder):
    (folder / "long.bz2").write_bytes(bz2.compress(bytes(range(32, 127)) * 9000) * 1000)
    run(folder, "fetch", "--corpus", "long.bz2", "--target-corpus", "en.txt")
    with subprocess.Popen(command("clean"), cwd=folder, stderr=subprocess.PIPE, encoding="utf-8") as process:
        while process.poll() is None and not any(path.stat().st_size for path in folder.rglob("text.txt")):
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert process.communicate()[1].startswith("korpu: interrupted")
    assert not list(folder.rglob("text.txt"))
