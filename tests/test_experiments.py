# ruff: noqa: F401, F811
"""Both papers' experiments on tiny corpora, from own files and from loopback downloads."""

import csv
import json
import random
from argparse import Namespace
from statistics import fmean

import pytest

from fetching import services, space
from korpu.commands.main import dispatch
from korpu.errors import KorpuError
from korpu.evaluation.predictions import read_predictions
from korpu.experiments import published
from korpu.experiments.edeflip import without_tones, yoruba_sets
from korpu.experiments.runs import lexicon_of
from korpu.experiments.tables import Table
from korpu.pipeline.run import Run
from korpu.threads import set_thread_count, usable_cores

TINY = ["--dim", "16", "--epochs", "2", "--sample", "0.01", "--threads", "1"]
SYLLABLES = [consonant + vowel for consonant in "bdklm" for vowel in "aeou"]
COMMON = [first + second for first in SYLLABLES[:10] for second in SYLLABLES[:10]]
RARE = [f"{word}ni" for word in COMMON]


def english(word):
    return "sea" if word == COMMON[0] else f"{word[:4]}th"


def toned(word):
    return f"{word}\N{COMBINING ACUTE ACCENT}"


def sentences(spell, seed, rare=()):
    """Each word keeps company with the next few, so that the languages can be aligned."""
    generator = random.Random(seed)
    starts = [generator.randrange(len(COMMON)) for _ in range(1500)]
    lines = [[COMMON[(at + generator.randrange(6)) % len(COMMON)] for _ in range(8)] for at in starts]
    return [" ".join(map(spell, line)) + "." for line in [*lines, *([word, word] for word in rare)]]


def listed(words, spell=str):
    return "".join(f"{spell(word)}\t{english(word)}\n" for word in words)


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def korpu(space, monkeypatch):
    def command(*arguments):
        monkeypatch.setattr("sys.argv", ["korpu", *map(str, arguments), "--work", str(space.work), *TINY])
        return dispatch()

    space.file("en.txt", "\n".join(sentences(english, 0)))
    yield command
    set_thread_count(usable_cores())


def test_paper_scores_every_variant_on_one_list_and_goes_on_after_a_failure(space, korpu, capsys):
    for seed, code in enumerate(("az", "tr"), 1):
        space.file(f"{code}.txt", "\n".join(sentences(str, seed, RARE)))
        space.file(f"{code}.large", listed(COMMON + RARE[: 50 * seed]))
        space.file(f"{code}.seed", listed(COMMON[:60] + RARE[30:]))
        space.file(f"{code}.test", listed(COMMON[:: 3 + seed]))
    files = "--corpus {lang}.txt --target-corpus en.txt --dict {lang}.large --seed-dict {lang}.seed"
    more = "--test {lang}.test --sentences 1000 --full-english"
    assert korpu("paper", "az", "hu", "tr", *files.split(), *more.split()) == 1
    assert "hu failed: hu.txt does not exist" in capsys.readouterr().err

    folder = space.work / "paper"
    for code in ("az", "tr"):
        variants = ("large", "seed", "seed-full-english")
        lexicons = [lexicon_of(Run(space.work, f"paper-{code}-en-{name}", code, "en")) for name in variants]
        tests = lexicons[0].tests
        for lexicon in lexicons:
            assert not {word for word, _ in lexicon.train} & {*tests["iv"], *tests["oov"]}
            assert all(set(tests[subset]) <= set(lexicon.tests[subset]) for subset in tests)
        rows = [row for row in json.loads((folder / "results.json").read_bytes()) if row["language"] == code]
        assert {(row["subset"], row["n"]) for row in rows} == {(name, len(tests[name])) for name in tests}

    assert [row["Paper tokens"] for row in table(folder / "table1.csv")] == ["36000000", "79000000"]
    assert len(table(folder / "table2.csv")) == 3 * 8
    az, tr, average = (
        row for row in table(folder / "table3.csv") if (row["Method"], row["Variant"]) == ("vecmap", "large")
    )
    assert float(average["P@10"]) == pytest.approx((float(az["P@10"]) + float(tr["P@10"])) / 2, abs=0.01)
    assert [row["Paper P@10"] for row in (az, tr)] == ["11.41", "9.62"]
    page = (folder / "tables.md").read_text(encoding="utf-8")
    assert "tr: the seed dictionary is tr.seed" in page and "hu: failed" in page and "--dim=16" in page
    assert (folder / "table2.tex").exists()


def test_paper_downloads_the_papers_dictionaries(space, services, korpu):
    pairs = [(word, english(word)) for word in COMMON]
    services.add_export("tr", sentences(str, 1)[:400])
    services.add_xml_dump("en", sentences(english, 0)[:400])
    services.add_dictionaries("tr", pairs[20:], pairs[:20])
    assert korpu("paper", "tr") == 0
    assert all(services.gets(name) for name in ("removetestpairs", "tr-en.0-5000", "tr-en.5000-6500"))
    page = (space.work / "paper" / "tables.md").read_text(encoding="utf-8")
    assert "dictionary is" not in page and "Wikipedia of July 2020" in page


def test_one_file_cannot_serve_several_languages(korpu):
    with pytest.raises(KorpuError, match="cannot serve several languages"):
        korpu("paper", "--corpus", "en.txt")


def test_edeflip_scores_four_conditions_on_one_list_whatever_the_tone_marks(space, korpu):
    marks = random.Random(0)
    space.file("yo.txt", "\n".join(sentences(lambda word: toned(word) if marks.random() < 0.6 else word, 1)))
    space.file("train.tsv", listed(COMMON))
    rows = [
        f"{at},{english(first)},{english(second)},{toned(first)},{toned(second)},5.5\r\n"
        for at, (first, second) in enumerate(zip(COMMON[::10], COMMON[5::10], strict=True))
    ]
    space.file("wordsim.csv", "".join(["S/N,English1,English2,Yoruba1,Yoruba2,EngSim\r\n", *rows]))
    korpu("edeflip", *"--corpus en.txt --target-corpus yo.txt --dict train.tsv --test wordsim.csv".split())  # noqa: SIM905

    folder, right = space.work / "edeflip", {english(word): word for word in COMMON[::5]}
    scores = table(folder / "table1.csv")
    assert [row["Condition"] for row in scores] == list(published.EDEFLIP)
    for row in scores:
        run = Run(space.work, f"edeflip-en-yo-{row['Condition']}", "en", "yo")
        assert not {word for word, _ in lexicon_of(run).train} & set(right)
        found = [
            right[item.word] in map(without_tones, item.translations)
            for item in read_predictions(run.folder / "predictions.jsonl")
            if item.retrieval == "cosine" and not item.copy
        ]
        assert (int(row["n"]), float(row["P@10"])) == (20, pytest.approx(100 * fmean(found)))
        assert (folder / f"tsne-{row['Condition']}.png").read_bytes().startswith(b"\x89PNG")
    neighbours = table(folder / "neighbours.csv")
    assert all(row["wiki-normalised"].isascii() for row in neighbours)
    assert not all(row["curated-normalised"].isascii() for row in neighbours)


@pytest.mark.parametrize(
    ("given", "wiki", "curated"),
    [
        ({}, ["fasttext-wiki"], []),
        ({"curated_vectors": "c.vec"}, ["fasttext-wiki"], ["c.vec"]),
        ({"target_corpus": "w.txt"}, ["w.txt", True], ["w.txt"]),
        ({"curated_corpus": "c.txt"}, ["c.txt", True], ["c.txt"]),
        ({"target_corpus": "w.txt", "curated_corpus": "c.txt"}, ["w.txt"], ["c.txt"]),
        ({"target_vectors": "w.vec", "curated_corpus": "c.txt"}, ["w.vec"], ["c.txt"]),
    ],
)
def test_yoruba_sets(given, wiki, curated):
    unset = dict.fromkeys(["target_corpus", "target_vectors", "curated_corpus", "curated_vectors"])
    sets = yoruba_sets(Namespace(**unset | given))
    assert [list(filter(None, options.values())) for options in sets.values()] == [wiki, curated]


def test_text_stays_text_in_every_format():
    shown = Table("50% of a_b", ["Word", "n"], [["=1+1", 1200], ["[a]|<b>\\&\nc", None]])
    assert r"| \[a\]\|\<b\>\\\& c | – |" in shown.markdown()
    assert "'=1+1,1200\r\n" in shown.csv()
    assert r"{[}a]\textbar{}\textless{}b\textgreater{}\textbackslash{}\& c & – \\" in shown.latex()
    assert r"\caption{50\% of a\_b}" in shown.latex()


def test_published_languages_add_up_to_the_papers_average():
    line = published.Line("hakimi", "large", copy=True)
    columns = zip(*(published.OOV[code][line] for code in published.DATA), strict=True)
    assert list(map(fmean, columns)) == pytest.approx([14.27, 22.83, 26.50], abs=0.01)
