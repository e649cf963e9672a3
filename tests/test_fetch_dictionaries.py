# ruff: noqa: F401, F811
import hashlib
import shutil
import sqlite3
from contextlib import closing

import pytest

from fetching import TEST, TRAIN, services, space
from korpu.errors import KorpuError
from korpu.sources import catalogue, panlex
from loopback import EXTRACTS, MEANINGS, META, RAW, WIKTIONARY, WORDSIM, no_network

EXTRACT = "en.{}.panlex.all.processed.removetestpairs"


def fetch_defaults(space, services, source, target="en", *arguments):
    for code in (source, target):
        services.add_export(code, ["Some text."])
    return space.fetch(source, "--target", target, *arguments)


def names(record):
    return [entry["name"] for entry in record["train"]], record["test"] and record["test"]["name"]


@pytest.mark.parametrize(
    ("source", "target", "train", "test"),
    [
        ("tr", "en", ["tr-en.txt", "tr-en.all"], "tr-en.5000-6500.txt"),
        ("en", "tr", ["en-tr.txt", "tr-en.all"], "en-tr.5000-6500.txt"),
        ("az", "en", [EXTRACT.format("aze"), "az-en.all"], "az-en.test"),
        ("en", "yo", ["panlex_eng-000_yor-000.tsv", "yo-en.all"], "yo-en.test"),
        ("az", "tr", ["panlex_azj-000_tur-000.tsv"], None),
        ("fi", "en", ["fi-en.txt"], "fi-en.5000-6500.txt"),
        ("ha", "en", ["panlex_hau-000_eng-000.tsv"], None),
        ("pih", "en", [], None),
    ],
)
def test_each_pair_gets_its_best_dictionaries_and_keeps_them_offline(
    space, services, source, target, train, test
):
    for code in ("tr", "az", "yo"):
        services.add_dictionaries(code, TRAIN, TEST)
    services.add_muse("fi", TRAIN, TEST)
    services.add_panlex("hau-000", TRAIN)
    record = fetch_defaults(space, services, source, target)
    assert names(record) == (train, test)
    assert not record["test_named"]
    space.connect(no_network())
    assert space.fetch(source, "--target", target) == record
    assert not space.worked


@pytest.mark.parametrize("english_first", [False, True])
@pytest.mark.parametrize("name", catalogue.TRAIN_NAMES)
def test_named_sources_say_which_column_is_which(space, services, name, english_first):
    code = "tr" if name.startswith("muse") else "az"
    services.add_dictionaries(code, TRAIN, TEST)
    source, target = ("en", code) if english_first else (code, "en")
    record = space.fetch(source, "--target", target, *space.own_corpora(), "--dict", name)
    (entry,) = record["train"]
    (pair,) = [pair for pair in space.pairs(entry) if "water" in "".join(pair)]
    source_word = pair[0] if entry["columns"] == "source-target" else pair[1]
    assert source_word.endswith("water" if english_first else "su")
    assert entry["url"].startswith(services.url) and entry["licence"]
    assert record["test"] is None


@pytest.mark.parametrize(
    ("dead", "train", "test"),
    [
        ([META], [EXTRACT.format("tr"), "tr-en.all"], "tr-en.test"),
        ([META, EXTRACTS], ["panlex_tur-000_eng-000.tsv", "tr-en.all"], "tr-en.test"),
        ([META, RAW], ["panlex_tur-000_eng-000.tsv"], None),
        ([RAW], ["tr-en.txt"], "tr-en.5000-6500.txt"),
    ],
)
def test_a_dead_source_does_not_stop_a_run_that_another_can_serve(space, services, dead, train, test):
    services.add_dictionaries("tr", TRAIN, TEST)
    for part in dead:
        services.kill(part)
    assert names(fetch_defaults(space, services, "tr")) == (train, test)


def test_the_noisy_azerbaijani_list_is_the_last_resort(space, services):
    services.add_dictionaries("az", TRAIN, TEST)
    for part in (EXTRACTS, MEANINGS, WIKTIONARY):
        services.kill(part, 404)
    assert names(fetch_defaults(space, services, "az")) == (["aze-eng.0-5000.txt"], None)


def test_an_outage_of_every_source_is_an_error_and_is_not_remembered(space, services):
    services.add_dictionaries("tr", TRAIN, TEST)
    for part in (META, RAW, MEANINGS):
        services.kill(part)
    with pytest.raises(KorpuError, match=r"keeps failing.*--dict"):
        fetch_defaults(space, services, "tr")
    services.faults.clear()
    assert names(space.fetch("tr"))[0] == ["tr-en.txt", "tr-en.all"]


def test_a_named_source_is_never_replaced_by_another(space, services):
    services.add_panlex("fin-000", TRAIN)
    with pytest.raises(KorpuError, match=r"fi-en.0-5000.txt answered HTTP 403; give --dict"):
        space.fetch("fi", *space.own_corpora(), "--dict", "muse")


def test_a_test_source_chosen_by_name_counts_as_named(space, services):
    services.add_dictionaries("tr", TRAIN, TEST)
    record = space.fetch("tr", *space.own_corpora(), "--test", "muse")
    assert (record["train"], space.pairs(record["test"]), record["test_named"]) == ([], TEST, True)


def test_wordsim_becomes_translation_pairs(space, services, monkeypatch):
    table = (
        "S/N,English1,English2,Yoruba1,Yoruba2,EngSim\r\n1,water,house,omi,ilé,1\r\n2,water,dog,omi,ajá,2\r\n"
    )
    services.files[WORDSIM] = table.encode()
    monkeypatch.setattr(catalogue, "WORDSIM_SHA256", hashlib.sha256(table.encode()).hexdigest())
    entry = space.fetch("yo", *space.own_corpora(), "--test", "wordsim")["test"]
    assert space.pairs(entry) == [("water", "omi"), ("house", "ilé"), ("dog", "ajá")]
    assert entry["columns"] == "target-source"


def test_the_real_wordsim_file_matches_its_checksum(space, services, real_data):
    services.files[WORDSIM] = (real_data / "dictionaries/wordSim353_yo.csv").read_bytes()
    entry = space.fetch("en", "--target", "yo", *space.own_corpora(), "--test", "wordsim")["test"]
    assert len(space.pairs(entry)) > 400


def test_panlex_keeps_to_one_variety_and_keeps_odd_words(space, services):
    services.add_panlex("azj-000", [("nan", "null"), ('"söz"', "word"), ("iki\tsöz", "two words")])
    services.add_panlex("azj-001", [("сөз", "word")])
    own = [*space.own_corpora(), "--dict", "panlex"]
    latin = space.pairs(space.fetch("az", *own)["train"][0])
    assert set(latin) == {("nan", "null"), ('"söz"', "word"), ("iki söz", "two words")}
    assert space.pairs(space.fetch("az", *own, "--panlex-variety", "azj-001")["train"][0]) == [
        ("сөз", "word")
    ]


def test_an_empty_panlex_table_spares_the_english_download(space, services):
    services.add_panlex("abk-000", [])
    with pytest.raises(KorpuError, match="no words of the variety abk-000"):
        space.fetch("en", "--target", "ab", *space.own_corpora(), "--dict", "panlex")
    assert services.gets("eng.tsv") == []


def test_wikipedia_codes_find_their_panlex_variety():
    varieties = {"sq": "als-000", "als": "gsw-000", "ig": "ibo-000", "ceb": "ceb-000", "map-bms": None}
    assert {code: panlex.default_variety(code) for code in varieties} == varieties


EXPRESSIONS = [(1, 7, "su"), (2, 187, "water"), (3, 187, "juice"), (4, 8, "су"), (5, 7, "ev")]
DENOTATIONS = [(10, 1), (10, 2), (10, 3), (10, 4), (11, 1), (11, 2), (12, 5)]


def snapshot(space):
    tables = {
        "langvar": [("id", "lang_code", "var_code"), (7, "azj", 0), (8, "azj", 1), (187, "eng", 0)],
        "expr": [("id", "langvar", "txt"), *EXPRESSIONS],
        "denotation": [("id", "meaning", "expr"), *((n, *row) for n, row in enumerate(DENOTATIONS))],
    }
    for name, rows in tables.items():
        text = "".join(",".join(map(str, row)) + "\n" for row in rows)
        folder = space.file(f"panlex-20240301-csv/{name}.csv", text).parent
    return folder


def zipped_snapshot(space):
    return shutil.make_archive(space.folder / "snapshot", "zip", space.folder, snapshot(space).name)


def lite(space):
    folder = space.folder / "panlex lite?"
    folder.mkdir()
    with closing(sqlite3.connect(folder / "db.sqlite")) as database, database:
        database.executescript(
            "CREATE TABLE lv(lv, uid); CREATE TABLE ex(ex, lv, tt); CREATE TABLE dnx(mn, ex, ap, ui, uq);"
            "INSERT INTO lv VALUES (7, 'azj-000'), (8, 'azj-001'), (187, 'eng-000');"
        )
        database.executemany("INSERT INTO ex VALUES (?, ?, ?)", EXPRESSIONS)
        database.executemany("INSERT INTO dnx VALUES (?, ?, ?, ?, 5)", [(m, e, m, m) for m, e in DENOTATIONS])
    return folder


@pytest.mark.parametrize("make", [snapshot, zipped_snapshot, lite])
def test_a_local_panlex_gives_the_best_supported_pairs_first(space, make):
    arguments = [*space.own_corpora(), "--panlex", make(space)]
    assert space.pairs(space.fetch("az", *arguments)["train"][0]) == [("su", "water"), ("su", "juice")]
    reverse = space.fetch("en", "--target", "az", *arguments)["train"][0]
    assert space.pairs(reverse) == [("water", "su"), ("juice", "su")]
    with pytest.raises(KorpuError, match="no word pairs for panlex_yor-000_eng-000"):
        space.fetch("yo", *arguments)


def test_a_file_that_is_not_panlex_is_named(space):
    with pytest.raises(KorpuError, match=r"words.txt is not a PanLex database"):
        space.fetch("az", *space.own_corpora(), "--panlex", space.file("words.txt", "some words\n" * 20))
    folder = snapshot(space)
    space.file(folder / "expr.csv", "vocab;639-3\n")
    with pytest.raises(KorpuError, match=r"expr.csv is not a PanLex table"):
        space.fetch("az", *space.own_corpora(), "--panlex", folder)
