# ruff: noqa: F401, F811
import hashlib

import pytest

from fetching import services, space
from korpu.errors import KorpuError


def test_own_files_need_no_network_and_bring_no_default_dictionary(space, services):
    record = space.fetch("az", *space.own_corpora())
    assert (record["train"], record["test"], record["test_named"]) == ([], None, False)
    assert record["corpora"]["source"]["files"][0]["sha256"] == hashlib.sha256(b"some words\n").hexdigest()

    record = space.fetch(
        "az", *space.own_corpora(), "--dict", space.file("b.tsv"), "--dict", space.file("a.tsv")
    )
    assert [entry["name"] for entry in record["train"]] == ["b.tsv", "a.tsv"]
    assert record["test"] is None
    assert services.requests == []


def test_a_folder_gives_its_visible_files_in_order(space):
    for name in ("text/b.txt", "text/AA/wiki_00", "text/.DS_Store", "text/.git/config", "text/a.txt"):
        space.file(name)
    space.file("text/empty.txt", "")
    record = space.fetch(
        "az", "--corpus", "text", "--target-vectors", space.file("en.vec", "1 2\nword 0.5 1\n")
    )
    assert [entry["name"] for entry in record["corpora"]["source"]["files"]] == ["wiki_00", "a.txt", "b.txt"]
    assert record["corpora"]["target"] is None
    assert record["vectors"]["target"]["name"] == "en.vec"


def test_rerun_works_only_when_a_file_changed(space):
    corpora = space.own_corpora()
    space.fetch("az", *corpora)
    space.fetch("az", *corpora)
    assert not space.worked
    space.file("source.txt", "same length")
    space.fetch("az", *corpora)
    assert space.worked


@pytest.mark.parametrize(
    ("asked", "budget"), [([], None), (["--sentences", 7], 7), (["--sentences", "all"], None)]
)
def test_own_english_is_cut_only_on_request(space, asked, budget):
    corpora = space.fetch("en", "--target", "yo", *space.own_corpora(), *asked)["corpora"]
    assert (corpora["source"]["sentences"], corpora["target"]["sentences"]) == (budget, None)


def test_a_file_wins_over_a_source_of_the_same_name(space):
    space.file("muse", "su\twater\n")
    assert space.pairs(space.fetch("az", *space.own_corpora(), "--dict", "muse")["train"][0]) == [
        ("su", "water")
    ]


@pytest.mark.parametrize(
    "option", ["--corpus", "--target-corpus", "--vectors", "--target-vectors", "--dict", "--test", "--panlex"]
)
def test_missing_and_empty_files_are_refused_before_any_request(space, services, option):
    with pytest.raises(KorpuError, match=f"absent.txt does not exist; give {option} "):
        space.fetch("az", option, "absent.txt")
    with pytest.raises(KorpuError, match=f"empty.txt is empty; give {option} "):
        space.fetch("az", option, space.file("empty.txt", ""))
    assert services.requests == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["az", "--dict", "muse"], "muse has no az-en list; give --dict a file or panlex"),
        (["az", "--test", "wordsim"], "wordsim has no az-en list; give --test a file or wiktionary"),
        (["qqqq", "--dict", "panlex"], "give --panlex-variety"),
        (["az", "--vectors", "fasttext-news"], "English only"),
        (["az", "--target", "tr", "--sentences", 5], "limits English"),
        (["az", "--dump-date", "July"], "not a date"),
        (["az", "--mirror", "mirror"], "not an http"),
        (["az", "--panlex-variety", "../x"], "not a PanLex variety"),
        (["az", "--corpus", ""], "path is empty"),
    ],
)
def test_wrong_options_are_refused_before_any_request(space, services, arguments, message):
    with pytest.raises(KorpuError, match=message):
        space.fetch(*arguments)
    assert services.requests == []
