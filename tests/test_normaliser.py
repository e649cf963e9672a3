import random
import subprocess
import sys
import unicodedata
from dataclasses import replace

import pytest

from korpu.errors import KorpuError
from korpu.text.languages import LANGUAGES, Orthography, language
from korpu.text.normaliser import MAX_WORD_CHARACTERS, Normaliser
from korpu.text.orthography_file import read_orthography


def words(code, text):
    return Normaliser(language(code).orthography).words(text)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("az", "İSTİQLAL IŞIQ", "istiqlal ışıq"),
        ("az", "ŞƎH\u04d9R i\u0307l", "şəhər il"),
        ("tr", "IRMAK", "ırmak"),
        ("tr", "İstanbul'da İzmirʼde", "istanbul da izmir de"),
        ("en", "I", "i"),
        ("en", "Well-known, 42nd ﬁeld_trip", "well known nd field trip"),
        ("en", "\ufeffco\u00adoperate\u200e no\u00a0break", "cooperate no break"),
        ("hi", "हिन्दी भाषा है।", "हिन्दी भाषा है"),
        ("hi", "\u0958लम क्\u200dष", "\u0915\u093cलम क्ष"),
        ("bn", "বাংলা একটি ভাষা।", "বাংলা একটি ভাষা"),
        ("bn", "হঠাত্\u200d", "হঠাৎ"),
        ("yo", "O\u0323\u0300RO\u0323\u0300", "\u1ecd\u0300r\u1ecd\u0300"),
        ("yo", "ò\u0329rò\u0323", "\u1ecd\u0300r\u1ecd\u0300"),
        ("he", 'צה״ל צה"ל "שלום"', 'צה"ל צה"ל שלום'),
        ("he", "ג׳ירפה ג'ירפה בית־ספר", "ג'ירפה ג'ירפה בית ספר"),
        ("el", "ΟΔΟΣ ΟΔΟΣ.Α", "οδος οδος α"),
        ("af", "'n ’n ʼn ŉ", "n n n n"),
        ("fa", "می\u200cروم\u200c", "می\u200cروم"),
    ],
)
def test_words_of_each_script(code, text, expected):
    assert words(code, text) == expected.split()
    assert words(code, unicodedata.normalize("NFD", text)) == expected.split()


@pytest.mark.parametrize("code", [*LANGUAGES, "xx"])
def test_words_are_stable_and_the_same_from_every_unicode_form(code):
    pieces = [*"aIİıŞəΣςόo'’\" .-1צה״ל", "ọ̀", "Ẹ́", "हि", "ন্দ", "\u00ad", "\u200d", "ŉ", "ﬁ"]
    chance, normaliser = random.Random(code), Normaliser(language(code).orthography)
    for _ in range(200):
        text = "".join(chance.choices(pieces, k=12))
        found = normaliser.words(text)
        assert normaliser.words(unicodedata.normalize("NFD", text)) == found
        assert normaliser.words(" ".join(found)) == found
        assert all(unicodedata.is_normalized("NFC", word) for word in found)


def test_marks_are_kept_unless_stripped_and_under_dots_always():
    yoruba = language("yo").orthography
    assert Normaliser(yoruba).loose(Normaliser(yoruba).normalise("Ọ̀rọ̀")) == "ọrọ"
    assert Normaliser(replace(yoruba, strip_marks=True)).words("Ọ̀rọ̀") == ["ọrọ"]


def test_over_long_words_and_piles_of_marks_are_left_out():
    longest = "a" * MAX_WORD_CHARACTERS
    assert words("en", f"{longest} {longest}a b") == [longest, "b"]
    assert len(words("en", "x" + "\u0301\u0323" * 200_000)[0]) == 31


def test_importing_the_normaliser_loads_no_heavy_library():
    program = "import sys, korpu.text.normaliser; print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def from_file(tmp_path, content, code="xx"):
    path = tmp_path / "spelling.toml"
    path.write_text(content, encoding="utf-8-sig", newline="\r\n")
    return read_orthography(path, language(code).orthography)


def test_an_orthography_file_adds_glottal_stops_and_tone_digits(tmp_path):
    orthography = from_file(tmp_path, 'word_characters = "\' 1 2 3"\nkeep_case = true\n')
    assert Normaliser(orthography).words("Ta’a ta'a3 ʼi, 123 ka4") == ["Ta'a", "ta'a3", "'i", "ka"]


def test_a_file_changes_only_what_it_names(tmp_path):
    orthography = from_file(tmp_path, 'inner_characters = "\'"\nreplacements = { "Ä" = "ə" }', "az")
    assert Normaliser(orthography).words("'IŞIQ’da' şǝhär") == ["ışıq'da", "şəhər"]
    assert from_file(tmp_path, "") == Orthography()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word_chars = 'x'", "no setting 'word_chars'"),
        ("keep_case = 'yes'", "true or false"),
        ("word_characters: x", "line 1"),
        ("replacements = { 'a b' = 'c' }", "cannot replace"),
        ("replacements = { a = 1 }", "cannot replace"),
    ],
)
def test_a_wrong_orthography_file_is_explained(tmp_path, content, cause):
    with pytest.raises(KorpuError, match=cause):
        from_file(tmp_path, content)
