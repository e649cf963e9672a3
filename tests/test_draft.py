import csv

import openpyxl
import pytest

from korpu.errors import KorpuError
from korpu.formats.cells import guard, unguard
from korpu.formats.draft import DraftRow, write_draft
from korpu.lexicon.entries import Entry, read_entries
from lexicon_sides import AZ, EN

GUESSES = [("su", "water"), ("=x", "-da"), ("doğru", "true"), ("ev", "light"), ("söz", "word")]
ROWS = [DraftRow(word, 12, guess, 0.5, ["a", "b"], '-Bu, "söz";\tdür.') for word, guess in GUESSES]
WORD, TRANSLATION, STATUS, CORRECTION = 0, 2, 6, 7


def load(path):
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.fixture
def review(tmp_path):
    """Edit a draft's cells, save it as a spreadsheet with semicolons does, and read it back."""

    def reviewed(edits, columns=range(8), suffix=".csv", languages=("az", "en"), first_row=0):
        write_draft(path := tmp_path / f"draft{suffix}", ROWS, *languages)
        rows = load(path)
        for (row, column), value in edits.items():
            rows[row][column] = value
        with (saved := tmp_path / "saved.csv").open("w", encoding="utf-16", newline="") as file:
            csv.writer(file, delimiter=";").writerows([row[at] for at in columns] for row in rows[first_row:])
        entries = read_entries(saved, AZ, EN)
        assert all(entry.reviewed for entry in entries)
        return [entry[:2] for entry in entries]

    return reviewed


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
def test_an_unreviewed_draft_is_reported_and_teaches_nothing(tmp_path, capsys, suffix):
    write_draft(path := tmp_path / f"draft{suffix}", ROWS, "az", "en")
    assert read_entries(path, AZ, EN) == []
    assert "no reviewed row" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
def test_accepted_rows_come_back_as_written(review, suffix):
    edits = {(row, STATUS): mark for row, mark in enumerate(["Accepted", "yes ", "OK", "✔️", "TRUE"], 1)}
    assert review(edits, suffix=suffix) == GUESSES


def test_workbook_cells_are_text_and_the_workbook_can_be_reviewed_in_place(tmp_path):
    write_draft(path := tmp_path / "draft.xlsx", ROWS, "az", "en")
    book = openpyxl.load_workbook(path)
    cells = [book.active[name] for name in ("A3", "C3", "C4")]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=x", "s"), ("-da", "s"), ("true", "s")]
    book.active["G3"] = True
    book.save(path)
    assert read_entries(path, AZ, EN) == [Entry("=x", "-da", reviewed=True)]


@pytest.mark.parametrize(
    "text", ["=x", "-da", "+1", "@a", " =1", "true", "FALSE", "1e5", "3/4", "mar1", "'=x"]
)
def test_cells_that_a_spreadsheet_would_convert_are_guarded(text):
    assert guard(text) == f"'{text}"
    assert unguard(guard(text)) == text


@pytest.mark.parametrize("text", ["su", "'n", "truer", "march", "a-b", ""])
def test_other_cells_are_left_alone(text):
    assert guard(text) == unguard(text) == text


@pytest.mark.parametrize(
    "edits",
    [
        {(4, CORRECTION): "house"},
        {(4, CORRECTION): "a house", (4, STATUS): "corrected"},
        {(4, CORRECTION): "house", (4, STATUS): "x"},
        {(4, CORRECTION): "house", (4, STATUS): "wrong", (1, STATUS): "no"},
        {(4, TRANSLATION): "house", (4, STATUS): "corrected", (1, STATUS): "x"},
        {(4, CORRECTION): "house", (1, STATUS): "maybe", (1, CORRECTION): "juice", (5, TRANSLATION): "verb"},
    ],
)
def test_a_correction_replaces_the_guess_and_nothing_else_counts(review, edits):
    assert review(edits) == [("ev", "house")]


def test_columns_may_be_moved_or_deleted(review):
    edits = {(1, STATUS): "ok", (4, CORRECTION): "house"}
    assert review(edits, [CORRECTION, STATUS, TRANSLATION, WORD]) == [("su", "water"), ("ev", "house")]
    assert review(edits, [WORD, TRANSLATION, CORRECTION]) == [("ev", "house")]
    assert review(edits, [WORD, TRANSLATION]) == []


def test_a_draft_of_the_other_direction(review):
    edits = {(1, WORD): "house", (1, CORRECTION): "ev"}
    assert review(edits, languages=("en", "az")) == [("ev", "house")]


def test_the_output_of_translate_is_not_learned_from(tmp_path):
    (path := tmp_path / "out.tsv").write_bytes(b"word\trank\ttranslation\tscore\nsu\t1\twater\t0.9\n")
    assert read_entries(path, AZ, EN) == []


@pytest.mark.parametrize(
    ("edits", "options", "cause"),
    [
        ({(2, STATUS): "X"}, {}, "line 3: the status 'X' may mean right or wrong"),
        ({(2, CORRECTION): "ok"}, {}, "line 3: the correction 'ok' looks like a status"),
        ({(1, STATUS): "ok"}, {"columns": [WORD, STATUS, CORRECTION]}, "line 2: .* has no translation"),
        ({}, {"columns": range(1, 8)}, "no column named 'word'"),
        ({}, {"first_row": 1}, "lost its header"),
        ({}, {"languages": ("az", "tr")}, "a draft for az-tr"),
    ],
)
def test_an_unclear_review_stops_the_run(review, edits, options, cause):
    with pytest.raises(KorpuError, match=cause):
        review(edits, **options)
