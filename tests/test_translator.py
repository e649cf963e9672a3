import json
import re
import shutil
import unicodedata

import numpy as np
import pytest

import korpu
from korpu.text.languages import language
from korpu.text.normaliser import Normaliser
from korpu.text.vocabulary import Vocabulary
from korpu.translation.queries import KnownWords, is_written_in, readings, usual_letters
from korpu.translation.rare import among, word_hashes
from translating import UNSEEN


def normaliser(code):
    return Normaliser(language(code).orthography)


@pytest.fixture(scope="module")
def model(sample_run):
    return korpu.load(sample_run.folder)


@pytest.fixture
def copied(model, tmp_path):
    return shutil.copytree(model.folder, tmp_path / "mənim modelim")


def test_each_status(model):
    lacking = next(word for word in model.words if not model.look_up(word))
    listed, known, unseen = model.translate(["kitab", lacking, UNSEEN], k=3)
    assert (listed.status, known.status, unseen.status) == ("dictionary", "corpus", "unseen")
    assert [(found.word, found.score) for found in listed.translations] == [("book", 1.0)]
    assert len(known.translations) == 3
    assert "books" in [found.word for found in unseen.translations]


def test_a_batch_gives_the_answers_of_single_words(model):
    words = [UNSEEN, "kitab", "привет", *model.words[::150], UNSEEN]
    for together, word in zip(model.translate(iter(words), k=1), words, strict=True):
        alone = model.translate(word, k=1)
        assert (together.word, together.status) == (word, alone.status)
        scores = [[found.score for found in answer.translations] for answer in (together, alone)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_queries_are_normalised(model):
    assert model.translate("KİTAB.").translations == model.translate("kitab").translations
    assert model.translate(" KİTABLARIMIZDAN ").translations == model.translate(UNSEEN).translations
    assert model.translate(unicodedata.normalize("NFD", "körpü")).status != "unseen"


@pytest.mark.parametrize("method", ["korpu", "hakimi", "vecmap"])
def test_what_is_no_word_of_the_language_has_no_translation(sample_run, method):
    model = korpu.load(sample_run.folder, method)
    words = ["привет", "שלום", "বই", "", "2020", "iki kitab", "-da", "😀", "a" * 5000, "\udcff"]
    assert [answer.translations for answer in model.translate(words, explain=True)] == [[]] * len(words)
    assert not model.vector(words).any()
    assert model.neighbours(words) == [[]] * len(words)


def test_a_few_quoted_words_do_not_make_a_script_known():
    vocabulary = Vocabulary(["və", "kitab", "привет", "книга"], np.array([900, 500, 6, 5]))
    letters = usual_letters("".join(vocabulary.words), vocabulary)
    assert is_written_in("bitki", letters)
    assert not is_written_in("ветер", letters)
    both = Vocabulary(vocabulary.words, np.array([900, 500, 400, 300]))
    assert is_written_in("ветер", usual_letters("".join(both.words), both))


@pytest.mark.parametrize(
    ("code", "typed", "word"),
    [
        ("af", "'n", "n"),
        ("af", "ŉ", "n"),
        ("tr", "Ankara’da", "ankarada"),
        ("az", "«Kitab»,", "kitab"),
        ("az", "- kitab", "kitab"),
        ("az", "kitab/ev", ""),
        ("az", "kitab-", ""),
        ("en", "h2o", ""),
        ("he", "צה״ל", 'צה"ל'),
    ],
)
def test_the_word_in_a_query(code, typed, word):
    assert readings(typed, normaliser(code))[1] == word


def test_tone_marks_may_be_left_out_but_not_changed():
    yoruba = normaliser("yo")
    marked = yoruba.words("ọ̀rọ̀ ọrọ̀ ìwé")
    known = KnownWords(marked, yoruba)
    assert known.matches("ọrọ") == marked[:2]
    assert known.matches("iwe") == marked[2:]
    assert known.matches("íwè") == known.matches("") == []


def test_rare_words_are_recognised():
    assert among(["a", "b", "ç"], np.sort(word_hashes(["ç", "a"]))).tolist() == [True, False, True]
    assert not among(["a"], word_hashes([])).any()


def test_the_confidence_threshold(model, sample_run):
    everything = model.translate(UNSEEN, k=10).translations
    assert model.translate(UNSEEN, k=10, min_confidence=everything[0].score).translations == everything[:1]
    with pytest.raises(korpu.KorpuError, match="from 0 to 1"):
        model.translate(UNSEEN, min_confidence=80)
    with pytest.raises(korpu.KorpuError, match="no probabilities"):
        korpu.load(sample_run.folder, "vecmap").translate(UNSEEN, min_confidence=0.5)


def test_evidence_names_the_stem(model):
    evidence = model.translate(UNSEEN, explain=True).evidence
    assert set(evidence) == {"stem", "spelling", "neighbours"}
    assert re.match(r"kitab\w* = book", evidence["stem"][0])


def test_vectors_and_neighbours_of_known_and_unknown_words(model):
    vectors = model.vector(["Kitab", UNSEEN])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] == pytest.approx(model.vectors[model.words.index("kitab")], abs=1e-5)
    assert model.vector(UNSEEN).shape == vectors.shape[1:]
    assert model.neighbours(UNSEEN, k=1)[0].score == pytest.approx(
        (model.vectors @ vectors[1]).max(), abs=1e-3
    )
    assert "kitab" not in [found.word for found in model.neighbours("kitab")]
    assert (model.translate([]), model.neighbours([]), len(model.vector([]))) == ([], [], 0)


def test_the_other_direction(model):
    back = model.reversed()
    assert (back.source, back.target) == ("en", "az")
    assert "kitab" in back.look_up("Book")
    guess = back.translate(next(word for word in back.words if not back.look_up(word)))
    assert guess.translations[0].word in model.words


def test_a_copied_model_translates(model, copied):
    assert korpu.load(str(copied)).translate(["kitab", UNSEEN]) == model.translate(["kitab", UNSEEN])


@pytest.mark.parametrize(
    "name", ["model.json", "source/entries.txt", "source/words.txt", "source/rare.npy", "target/aligned.npy"]
)
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: bytes(len(data))])
def test_a_damaged_file_is_named(copied, name, damage):
    (copied / name).write_bytes(damage((copied / name).read_bytes()))
    with pytest.raises(korpu.KorpuError, match=re.escape(str(copied / name))):
        korpu.load(copied).translate(UNSEEN)


def test_a_flipped_bit_inside_an_array_is_named(copied):
    path = copied / "target" / "profile" / "bases.npy"
    content = bytearray(path.read_bytes())
    content[-2] ^= 1
    path.write_bytes(content)
    with pytest.raises(korpu.KorpuError, match=re.escape(str(path))):
        korpu.load(copied)


def test_a_newer_format_is_named(copied):
    stored = json.loads((copied / "model.json").read_bytes())
    (copied / "model.json").write_bytes(json.dumps(stored | {"format": stored["format"] + 1}).encode())
    with pytest.raises(korpu.KorpuError, match=r"model\.json was written by a newer korpu"):
        korpu.load(copied)
