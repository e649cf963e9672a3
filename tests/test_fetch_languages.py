# ruff: noqa: F401, F811
"""What fetch hands over is what the next three stages can read, in every language of the table."""

import gzip
import io
import zipfile

import pytest

from fetching import random_articles, services, space
from korpu.lexicon.lexicon import Lexicon
from korpu.sources import wikipedia
from korpu.text.corpus import Corpus
from korpu.text.languages import LANGUAGES
from loopback import META

STAGE_FILES = ["01_fetch", "02_clean", "03_tokenize", "04_dictionaries"]
WORDS = {
    "en": "water book mountain house",
    "af": "water boek berg huis",
    "sq": "ujë libër mal shtëpi",
    "az": "su kitab dağ ev",
    "bn": "জল বই পর্বত বাড়ি",
    "bs": "voda knjiga planina kuća",
    "hr": "voda knjiga planina kuća",
    "et": "vesi raamat mägi maja",
    "el": "νερό βιβλίο βουνό σπίτι",
    "he": "מים ספר הר בית",
    "hi": "पानी किताब पर्वत घर",
    "hu": "víz könyv hegy ház",
    "tr": "su kitap dağ ev",
    "yo": "omi ìwé òkè ilé",
}


def articles(code):
    first, second, third, fourth = WORDS[code].split()
    text = f"'''{first.capitalize()}''' [[Page|{second}]] {third}<ref>note</ref> {fourth} {first} {second}."
    return ["{{Infobox|name=value}}\n" + text] * 8


def publish(services, code, english=None):
    pairs = list(zip(WORDS[code].split(), WORDS["en"].split(), strict=True))
    services.add_export(code, articles(code), shards=2)
    services.add_xml_dump("en", english or articles("en"), shards=2)
    services.add_dictionaries(code, pairs[:3], pairs[3:])
    return pairs


def lexicon_of(run):
    return Lexicon.load(run.artifact(run.read("dictionaries")["lexicon"]).path)


@pytest.mark.parametrize("code", sorted(set(LANGUAGES) - {"en"}))
def test_every_language_passes_from_fetch_to_dictionaries(space, services, code):
    pairs = publish(services, code)
    run = space.run(STAGE_FILES, code)
    corpus = Corpus.load(run.artifact(run.read("tokenize")["source"]["tokens"]).path)
    assert set(corpus.vocabulary.words) == set(WORDS[code].split())
    lexicon = lexicon_of(run)
    assert set(lexicon.train) == set(pairs[:3])
    assert lexicon.tests["iv"] == {pairs[3][0]: ["house"]}
    space.run(STAGE_FILES, code)
    assert not space.worked


def test_english_can_be_the_source(space, services):
    publish(services, "yo")
    lexicon = lexicon_of(space.run(STAGE_FILES, "en", "--target", "yo"))
    assert ("water", "omi") in lexicon.train
    assert lexicon.tests["iv"] == {"house": ["ilé"]}


def test_a_pair_without_english_learns_from_panlex(space, services):
    publish(services, "az")
    publish(services, "tr")
    assert ("kitab", "kitap") in lexicon_of(space.run(STAGE_FILES, "az", "--target", "tr")).final


def test_slices_of_the_english_dump_fill_the_budget(space, services, monkeypatch):
    monkeypatch.setattr(wikipedia, "MIN_SLICE_BYTES", 100_000)
    publish(services, "az", english=articles("en") + random_articles(1200))
    run = space.run(STAGE_FILES[:3], "az", "--sentences", 50)
    assert [entry["partial"] for entry in run.read("fetch")["corpora"]["target"]["files"]] == [True]
    assert run.artifact(run.read("tokenize")["target"]["tokens"]).facts["sentences"] == 50


def test_published_vectors_stand_in_for_both_corpora(space, services):
    def vectors(code):
        return ("4 2\n" + "".join(f"{word} {n} 1 \n" for n, word in enumerate(WORDS[code].split()))).encode()

    pairs = publish(services, "yo")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("wiki-news-300d-1M.vec", vectors("en"))
    services.files[f"{META}/fasttext/vectors-english/wiki-news-300d-1M.vec.zip"] = archive.getvalue()
    services.files[f"{META}/fasttext/vectors-crawl/cc.yo.300.vec.gz"] = gzip.compress(vectors("yo"))
    run = space.run(STAGE_FILES, "yo", "--vectors", "fasttext-crawl", "--target-vectors", "fasttext-news")
    assert set(lexicon_of(run).train) == set(pairs[:3])
    assert services.gets("wikimedia") == []
