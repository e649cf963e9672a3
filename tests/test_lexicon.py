import random
from dataclasses import replace
from itertools import product

import pytest

from korpu.lexicon.entries import Entry
from korpu.lexicon.lexicon import Lexicon
from korpu.lexicon.split import SplitSettings, Splitter
from lexicon_sides import side

STEMS = ["".join(letters) for letters in product("bcdfg", "aeiou", "klmn", "aeio")]
FREQUENT, RARE = STEMS[:200], STEMS[200:]
SOURCE = side("yo", dict.fromkeys(FREQUENT, 9) | dict.fromkeys(RARE, 2))
TARGET = side("en", " ".join(f"{stem}s" for stem in STEMS))
ENTRIES = [Entry(stem, f"{stem}s") for stem in STEMS]


def split(training, test=None, source=SOURCE, target=TARGET, **settings):
    return Splitter(training, test, source, target, SplitSettings(**settings)).split()


def sources(pairs):
    return {source for source, _ in pairs}


def test_test_words_leave_training_under_their_loosest_key():
    test = [Entry("bàka", "bakas"), Entry("bake", "unknown"), Entry("baki", "two words"), Entry("bako", "")]
    lexicon, facts = split([*ENTRIES, Entry("báka", "bakes")], test, test_named=True)
    assert lexicon.tests["iv"] == {"baka": ["bakas"]}
    assert facts["test"]["left_out"] == 3
    for pairs in (lexicon.train, lexicon.final, lexicon.entries):
        assert not sources(pairs) & {"baka", "báka", "bake", "baki", "bako"}
    assert not sources(lexicon.train) & set(lexicon.tests["oov"])
    assert sources(lexicon.final) >= set(lexicon.tests["oov"])


def test_a_published_test_dictionary_returns_for_the_final_model():
    lexicon, facts = split(ENTRIES, ENTRIES[:50])
    assert lexicon.final == lexicon.entries == [entry[:2] for entry in ENTRIES]
    assert facts["test"]["origin"] == "fetched"


@pytest.mark.parametrize("seed", range(3))
def test_training_does_not_depend_on_the_test_translations(seed):
    generator = random.Random(seed)
    test = generator.sample(ENTRIES, 150)
    other = [Entry(entry.source, generator.choice(["", "zzz", "a b", "bàkas", "bakas"])) for entry in test]
    first, second = (split(ENTRIES, entries, test_named=True, max_words=90)[0] for entries in (test, other))
    assert (first.train, first.final, first.entries) == (second.train, second.final, second.entries)


def test_held_out_words_follow_the_seed_and_stay_when_entries_are_added():
    whole, half, reseeded = split(ENTRIES)[0], split(ENTRIES[::2])[0], split(ENTRIES, seed=1)[0]
    assert 25 < len(whole.tests["iv"]) < 55
    assert 30 < len(whole.tests["oov"]) < 70
    assert set(whole.tests["iv"]) <= set(FREQUENT)
    assert set(whole.tests["oov"]) <= set(RARE)
    for name in ("iv", "oov"):
        assert set(half.tests[name]) == set(whole.tests[name]) & set(STEMS[::2])
    assert reseeded.tests["iv"] != whole.tests["iv"]
    assert reseeded.tests["oov"] == whole.tests["oov"]
    assert sources(whole.train) == set(STEMS) - set(whole.tests["iv"]) - set(whole.tests["oov"])


def test_a_limit_on_training_words_leaves_the_tests_alone():
    whole, large, small = (split(ENTRIES, max_words=limit)[0] for limit in (None, 100, 20))
    assert (len(sources(large.train)), len(sources(small.train))) == (100, 20)
    assert set(small.train) < set(large.train)
    assert small.tests == whole.tests


def test_a_side_without_a_corpus_has_no_rare_words():
    assert split(ENTRIES, source=replace(SOURCE, corpus=None))[0].tests["oov"] == {}


def test_reviewed_rows_are_never_held_out_and_always_served_first():
    reviewed = [Entry(stem, "bakas", reviewed=True) for stem in STEMS]
    assert split(ENTRIES + reviewed)[0].tests == {"iv": {}, "oov": {}}
    lexicon, _ = split([*ENTRIES, reviewed[1]], ENTRIES[:2], test_named=True)
    assert lexicon.entries[0] == ("bake", "bakas")
    assert "bake" not in sources(lexicon.train + lexicon.final + lexicon.entries[1:])


def test_identical_spellings_seed_a_run_without_a_dictionary():
    target = side("en", " ".join(STEMS[150:250]))
    lexicon, facts = split([], target=target)
    assert lexicon == Lexicon(*[[(stem, stem) for stem in STEMS[150:200]]] * 2, [], {"iv": {}, "oov": {}})
    assert facts["identical_seed"]
    lexicon, _ = split([], [Entry(STEMS[150], STEMS[151])], target=target)
    assert sources(lexicon.train) == set(STEMS[151:200])


def test_each_pair_has_one_fate(tmp_path):
    training = [
        *ENTRIES[:3],
        ENTRIES[1],
        Entry("bako", "two words"),
        Entry("-da", "bakas"),
        Entry("zzz", "bakas"),
    ]
    lexicon, facts = split(training, ENTRIES[:1], test_named=True)
    counts = {"read": 7, "kept": 2, "multi_word": 2, "duplicate": 1, "not_in_corpus": 1, "removed_as_test": 1}
    assert facts["pairs"].items() >= counts.items()
    assert lexicon.train == [("bake", "bakes"), ("baki", "bakis"), ("zzz", "bakas")]
    assert ("bako", "two words") in lexicon.entries
    lexicon.save(tmp_path)
    assert Lexicon.load(tmp_path) == lexicon


def test_differently_marked_spellings_are_different_words():
    variants = side("yo", {"ọkọ̀": 30, "ọkọ": 20, "ọkọ́": 10, "ilé": 9, "oko": 8}).variants
    assert variants.compatible("ọkọ") == ["ọkọ̀", "ọkọ", "ọkọ́"]
    assert variants.compatible("ọkọ́") == ["ọkọ", "ọkọ́"]
    assert [variants.best(word) for word in ("ọkọ́", "ọ̀kọ̀", "ile", "ìlè")] == ["ọkọ́", "ọkọ", "ilé", "ìlè"]


def test_words_link_to_all_variants_only_when_marks_disagree():
    english, yoruba = side("en", "house money"), side("yo", {"ilé": 90, "owó": 80, "ile": 6, "owo": 5})
    lexicon, facts = split([Entry("house", "ile")], [Entry("money", "owo")], english, yoruba)
    assert lexicon.train == [("house", "ile"), ("house", "ilé")]
    assert lexicon.tests["iv"] == {"money": ["owo", "owó"]}
    assert lexicon.entries == [("house", "ile")]
    assert facts["marks"]["target"]["all_variants"]
    assert split([Entry("house", "ilé")], [], english, yoruba)[0].train == [("house", "ilé")]
