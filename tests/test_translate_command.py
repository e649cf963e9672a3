import json
import os
import subprocess
import sys

import numpy as np
import pytest

from korpu import KorpuError
from korpu.evaluation.metrics import paired_p_value
from korpu.report.outcome import Scores
from translating import KORPU, UNSEEN, cells, korpu_output

HEADER = ["word", "rank", "translation", "score"]


@pytest.fixture
def translate(sample_run):
    return lambda name, *more, **stdin: korpu_output(
        "translate", name, "--work", sample_run.work, *more, **stdin
    )


def test_tsv_has_four_columns_and_a_line_for_every_word(translate):
    rows = cells(translate("az-en", "kitab", "привет", UNSEEN, "-k", 2))
    assert rows[:3] == [HEADER, ["kitab", "1", "book", "1.0000"], ["привет", "", "", ""]]
    assert [row[:2] for row in rows[3:]] == [[UNSEEN, "1"], [UNSEEN, "2"]]


def test_the_other_formats_give_the_status(translate):
    listed = [[*HEADER, "status"], ["kitab", "1", "book", "1.0000", "dictionary"]]
    assert cells(translate("az-en", "kitab", "--status")) == listed
    assert cells(translate("az-en", "kitab", "--format", "csv"), ",") == listed
    assert json.loads(translate("az-en", "שלום", "--format", "jsonl")) == {
        "word": "שלום",
        "status": "unseen",
        "translations": [],
    }
    assert translate("az-en", "kitab", "книга", "--format", "table").splitlines() == [
        "word   status      rank  translation     score",
        "kitab  dictionary  1     book            1.00",
        "книга  unseen            no translation",
    ]


@pytest.mark.parametrize("form", ["table", "tsv", "csv", "jsonl"])
def test_every_format_explains(translate, form):
    assert "= book" in translate("az-en", UNSEEN, "--explain", "--format", form)


@pytest.mark.parametrize(("form", "delimiter"), [("tsv", "\t"), ("csv", ",")])
def test_awkward_words_stay_text_in_one_cell(translate, form, delimiter):
    rows = cells(translate("az-en", "--format", form, "--", "-da", "=x", '"a b', "a\tb,\nc"), delimiter)
    assert [row[0] for row in rows[1:]] == ["'-da", "'=x", '"a b', "a b, c"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_and_standard_input_in_batches(translate, tmp_path, monkeypatch, encoding):
    expected = translate("az-en", "kitab", UNSEEN, "kitab")
    monkeypatch.setattr("korpu.commands.translate.WORDS_AT_ONCE", 2)
    (path := tmp_path / "words.txt").write_bytes(f"kitab\r\n\r\n{UNSEEN} \r\nkitab".encode(encoding))
    assert translate("az-en", "--file", path) == expected
    assert translate("az-en", stdin=path.read_bytes()) == expected
    assert translate("az-en", "--file", "-", stdin=path.read_bytes()) == expected


def test_no_words_give_only_the_header(translate):
    assert cells(translate("az-en")) == [HEADER]


def test_ways_to_name_a_model(translate, sample_run):
    assert translate("en-az", "book") == translate("az-en", "book", "--reverse")
    assert "kitab" in translate("en-az", "book")
    assert translate("en-az", "kitab", "--reverse") == korpu_output("translate", sample_run.folder, "kitab")
    assert translate("az-en", UNSEEN, "--method", "vecmap") != translate("az-en", UNSEEN)
    with pytest.raises(KorpuError, match=r"no model named tr-en.*has az-en"):
        translate("tr-en", "kitap")
    with pytest.raises(KorpuError, match="no duong model; it has korpu"):
        translate("az-en", "kitab", "--method", "duong")


def test_a_dictionary_word_needs_no_numba(sample_run):
    command = [sys.executable, "-X", "importtime", *KORPU[1:], "translate", sample_run.folder, "məktəb"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"LC_ALL": "C"})
    assert "məktəb\t1\tschool" in done.stdout
    assert "numpy" in done.stderr
    assert "numba" not in done.stderr


def test_a_closed_pipe_ends_quietly(sample_run, tmp_path):
    (path := tmp_path / "words.txt").write_bytes(b"kitab\n" * 50_000)
    command = [*KORPU, "translate", sample_run.folder, "--file", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"word")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_compare_agrees_with_the_results(sample_run):
    scores, methods = Scores(sample_run.folder), ("korpu", "vecmap")
    _, *lines = korpu_output("compare", "az-en", *methods, "--work", sample_run.work).splitlines()
    rows = {line.split()[0]: line.split()[1:] for line in lines}
    assert list(rows) == list(scores.served("korpu"))
    for subset, (n, first, second, wins, losses, p_value, *_) in rows.items():
        expected = [scores.served(method)[subset] for method in methods]
        assert int(n) == expected[0]["n"]
        assert [float(first), float(second)] == pytest.approx([row["p_at_1"] for row in expected], abs=0.06)
        assert 100 * (int(wins) - int(losses)) / int(n) == pytest.approx(
            float(first) - float(second), abs=0.11
        )
        won = np.arange(int(wins) + int(losses)) < int(wins)
        assert float(p_value) == pytest.approx(paired_p_value(won, ~won), rel=0.06)


@pytest.mark.parametrize("other", ["duong", "korpu"])
def test_compare_lists_the_methods_on_offer(sample_run, other):
    with pytest.raises(KorpuError, match="korpu, hakimi, vecmap"):
        korpu_output("compare", sample_run.folder, "korpu", other)
