import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from korpu import threads
from korpu.text import sentences
from korpu.text.corpus import Corpus
from korpu.text.languages import LANGUAGES, Orthography, language
from korpu.text.normaliser import Normaliser
from korpu.text.run_table import RunTable
from korpu.text.sentences import read_sentences
from korpu.text.tokenizer import MAX_SENTENCE_TOKENS, tokenize

ENGLISH = language("en").orthography
ORTHOGRAPHIES = {
    **{code: LANGUAGES[code].orthography for code in ("af", "az", "bn", "el", "he", "yo", "en")},
    "default": Orthography(),
    "stripped": replace(language("yo").orthography, strip_marks=True),
    "own": Orthography("'12!=", keep_case=True, inner_characters="-·"),
    "replaced": Orthography(replacements={"a-": "b", "7": "ʔ", "_": "", "o": "o o", "’": "\u0301"}),
}
PIECES = [
    *"aabIİıŞəǝΣΣσόo''’ʼ\"  \n\t.!;-_=127·\u0387צה״׳לŉﬁµ𐐀😀\U00020000\U000e0101\ue000",
    *"\u0301\u0323\u0329\u0307\u0338\u00ad\u200c\u200d\ufeff\u0640\u2028\u05b8",
    *["ọ̀", "हि", "ত্", "।", "≠"],
]
SPELLINGS = ["".join(letters) for letters in product("abcdefghij", repeat=3)]


def corpus_of(tmp_path, text, orthography=ENGLISH, budget=None):
    (tmp_path / "text.txt").write_bytes(text.encode())
    facts = tokenize(tmp_path / "text.txt", orthography, budget, tmp_path)
    corpus = Corpus.load(tmp_path)
    assert (facts["tokens"], facts["sentences"]) == (len(corpus.tokens), len(corpus.offsets) - 1)
    return corpus


def spelled(corpus):
    words = [corpus.vocabulary.words[token] for token in corpus.tokens]
    return [words[start:stop] for start, stop in pairwise(corpus.offsets)]


@pytest.mark.parametrize("name", ORTHOGRAPHIES)
def test_corpus_tokens_are_the_normalisers_words(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sentences, "BLOCK_BYTES", 4096)
    text = "".join(random.Random(name).choices(PIECES, k=30_000))
    expected = Normaliser(ORTHOGRAPHIES[name]).words(text)
    corpus = corpus_of(tmp_path, text, ORTHOGRAPHIES[name])
    assert [word for sentence in spelled(corpus) for word in sentence] == expected
    assert np.diff(corpus.offsets).min() > 0
    vocabulary = corpus.vocabulary
    assert list(zip(vocabulary.words, vocabulary.counts, strict=True)) == Counter(expected).most_common()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en", ["Dr. Lee met J. K. Ray, e.g. on Monday.", '"It cost 3.5 Euros!"', "(Why?)", "2 Left."]),
        ("az", ["Prof. Əliyev gəldi.", "İş bitdi…", "Şəhər yatdı"]),
        ("hi", ["हिन्दी भाषा है।", "यह घर है॥", "वह आया"]),
        ("bn", ["বাংলা একটি ভাষা।", "সে এল|", "আমি যাই"]),
        ("el", ["Τι λες;", "Πού πας\u037e", "Εδώ."]),
        ("he", ['הוא אמר "שלום."', "היא באה."]),
        ("ka", ["ის მოვიდა.", "მე წავედი."]),
    ],
)
def test_sentences_end_where_the_script_ends_them(tmp_path, code, expected):
    orthography = language(code).orthography
    corpus = corpus_of(tmp_path, f"{' '.join(expected)}\n\n12.\n" * 2, orthography)
    assert spelled(corpus) == [Normaliser(orthography).words(sentence) for sentence in expected] * 2
    assert list(read_sentences(tmp_path / "text.txt", orthography)) == expected * 2


@pytest.mark.parametrize("separator", [" ", "—"])
def test_one_long_line_becomes_many_sentences(tmp_path, monkeypatch, separator):
    monkeypatch.setattr(sentences, "BLOCK_BYTES", 20_000)
    corpus = corpus_of(tmp_path, separator.join(["ş"] * 20_000))
    assert corpus.vocabulary.words == ["ş"]
    assert len(corpus.tokens) == 20_000
    assert np.diff(corpus.offsets).max() == MAX_SENTENCE_TOKENS


def test_the_budget_is_spread_over_the_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(sentences, "BLOCK_BYTES", 500)
    text = "".join(f"the {word}\n" for word in SPELLINGS)
    corpus = corpus_of(tmp_path, text, budget=100)
    assert spelled(corpus) == [["the", word] for word in SPELLINGS[::10]]
    assert corpus.vocabulary.counts.tolist() == [100] + [1] * 100
    assert len(spelled(corpus_of(tmp_path, text, budget=333))) == 333
    assert len(spelled(corpus_of(tmp_path, text, budget=5000))) == 1000


def test_the_thread_count_changes_no_byte(tmp_path, monkeypatch):
    monkeypatch.setattr(sentences, "BLOCK_BYTES", 1000)
    text = " ".join(random.Random(0).choices([*SPELLINGS, *"\n" * 100], k=5000))
    outputs = []
    for count in (1, 5):
        monkeypatch.setattr(threads, "_budget", count)
        corpus_of(tmp_path, text)
        outputs.append({path.name: path.read_bytes() for path in tmp_path.iterdir()})
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("text", ["", "12 + 3\n"])
def test_a_text_without_words_has_no_sentences(tmp_path, text):
    assert spelled(corpus_of(tmp_path, text)) == []
    assert list(read_sentences(tmp_path / "text.txt", ENGLISH)) == []


def test_a_growing_run_table_numbers_like_a_dict():
    chance, table, reference = random.Random(0), RunTable(), {}
    for size in (0, 1, 50, 3000, 3000):
        runs = ["".join(chance.choices("abş", k=chance.randint(1, 8))) for _ in range(size)]
        lines = np.frombuffer(bytearray("".join(f"{run}\n" for run in runs).encode()), np.uint8)
        assert table.number_lines(lines).tolist() == [
            reference.setdefault(run, len(reference)) for run in runs
        ]
    assert table.listing.tobytes().decode().split() == list(reference)
