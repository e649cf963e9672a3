# ruff: noqa: F401, F811
import hashlib
import json
import shutil
from types import SimpleNamespace

import pytest

from fetching import TEST, TRAIN, random_articles, services, space
from korpu.errors import KorpuError
from korpu.sources import wikipedia
from loopback import DUMPS, dump, month, no_network

ARTICLES = random_articles(12)
MIRROR = "mirror.example/wikimedia"


def fetch_wiki(space, *arguments, code="az"):
    own = [
        "--target-corpus",
        space.file("t.txt"),
        "--dict",
        space.file("d.tsv"),
        "--test",
        space.file("t.tsv"),
    ]
    return space.fetch(code, *own, *arguments)["corpora"]["source"]["files"]


def addresses(services, entries):
    return [entry["url"].removeprefix(f"{services.url}/") for entry in entries]


def test_the_newest_finished_export_is_fetched_in_page_order_and_recorded(space, services, capsys):
    services.add_export("az", ARTICLES, month(2))
    shards = services.add_export("az", ARTICLES, month(1), shards=12)
    unfinished = services.add_export("az", ARTICLES, month(0))
    del services.files[unfinished[0].rpartition("/")[0] + "/SHA256SUMS"]
    entries = fetch_wiki(space)
    assert addresses(services, entries) == shards
    for entry, shard in zip(entries, shards, strict=True):
        assert space.content(entry) == services.files[shard]
        assert entry["sha256"] == hashlib.sha256(services.files[shard]).hexdigest()
        assert "CC BY-SA" in entry["licence"]
    assert "to download in 12 file(s)" in capsys.readouterr().err
    assert all(request.headers["User-Agent"].startswith("korpu/") for request in services.requests)


@pytest.mark.parametrize("export", ["absent", "failing", "error page", "shard missing"])
def test_the_newest_done_xml_dump_stands_in_for_the_export(space, services, export):
    parts = services.add_xml_dump("az", ARTICLES, month(1), shards=12)
    services.add_xml_dump("az", ARTICLES, month(0), status="in-progress")
    if export == "failing":
        services.kill("SHA256SUMS")
    elif export == "error page":
        services.kill("SHA256SUMS", status=200)
    elif export == "shard missing":
        del services.files[services.add_export("az", ARTICLES, shards=2)[1]]
    assert addresses(services, fetch_wiki(space)) == parts


def test_a_rerun_makes_no_request_and_keeps_its_dump(space, services):
    services.add_export("az", ARTICLES, month(1))
    services.add_export("en", ARTICLES, month(1))
    services.add_dictionaries("az", TRAIN, TEST)
    first = space.fetch("az")
    assert space.worked
    assert [first["corpora"][side]["sentences"] for side in ("source", "target")] == [None, 5_000_000]
    services.add_export("az", ARTICLES[:3])
    services.requests.clear()
    assert space.fetch("az") == first
    assert not space.worked
    assert services.requests == []

    space.connect(no_network())
    space.work = space.work.rename(space.folder / "moved")
    assert space.fetch("az") == first
    assert not space.worked


def test_a_pinned_date_is_found_in_any_of_three_places(space, services):
    services.add_export("az", ARTICLES)
    export = services.add_export("az", ARTICLES, month(1))
    xml = services.add_xml_dump("az", ARTICLES, month(2))
    archived = "archive.org/download/azwiki-20200701/azwiki-20200701-pages-articles-multistream.xml.bz2"
    services.files[archived] = dump("az", ARTICLES)
    assert addresses(services, fetch_wiki(space, "--dump-date", month(1))) == export
    assert addresses(services, fetch_wiki(space, "--dump-date", f"{month(2):%Y%m%d}")) == xml
    assert addresses(services, fetch_wiki(space, "--dump-date", "2020-07-01")) == [archived]
    with pytest.raises(KorpuError, match=r"dated 2019-01-01 .*--dump-date"):
        fetch_wiki(space, "--dump-date", "2019-01-01")


@pytest.mark.parametrize("publish", ["add_export", "add_xml_dump"])
def test_the_origin_fills_a_mirrors_gaps_and_faults(space, services, publish):
    shards = getattr(services, publish)("az", ARTICLES, shards=3)
    services.add_mirror(MIRROR)
    copies = [name for name in services.files if name.startswith(MIRROR) and name.endswith(".bz2")]
    del services.files[copies[1]]
    services.files[copies[2]] = services.files[copies[2]][:-1] + b"?"
    assert addresses(services, fetch_wiki(space, "--mirror", f"https://{MIRROR}/")) == [
        copies[0],
        *shards[1:],
    ]


def test_a_mirror_serves_alone_when_the_origin_is_down(space, services):
    services.add_export("az", ARTICLES, month(1))
    services.add_mirror(MIRROR)
    services.kill(DUMPS)
    assert addresses(services, fetch_wiki(space, "--mirror", f"https://{MIRROR}"))[0].startswith(MIRROR)


def test_an_unfinished_dump_that_was_withdrawn_is_replaced(space, services, capsys):
    (old,) = services.add_export("az", ARTICLES, month(1))
    services.fail(old, status=503, times=99)
    with pytest.raises(KorpuError, match="keeps failing"):
        fetch_wiki(space)
    del services.files[old]
    new = services.add_export("az", ARTICLES)
    assert addresses(services, fetch_wiki(space)) == new
    assert "no longer published" in capsys.readouterr().err


@pytest.mark.parametrize("ignore_range", [False, True])
def test_english_is_taken_in_leading_slices_across_the_dump(space, services, monkeypatch, ignore_range):
    monkeypatch.setattr(wikipedia, "MIN_SLICE_BYTES", 2000)
    shards = services.add_export("en", random_articles(160), shards=8)
    services.fail(".bz2", times=99, ignore_range=ignore_range)
    entries = fetch_wiki(space, "--target", "yo", "--sentences", 25, code="en")
    assert addresses(services, entries) == shards[::2]
    assert sum(entry["bytes"] for entry in entries) == pytest.approx(25 * 320, rel=0.02)
    for entry, shard in zip(entries, shards[::2], strict=True):
        assert entry["partial"]
        assert space.content(entry) == services.files[shard][: entry["bytes"]]

    whole = fetch_wiki(space, "--target", "yo", "--sentences", "all", code="en")
    assert addresses(services, whole) == shards
    assert not any("partial" in entry for entry in whole)


def test_the_default_budget_takes_a_small_share_of_a_full_size_dump():
    shards = [wikipedia.Shard(f"part{n}", "2026-09-01", (100 + 8 * n) << 20) for n in range(71)]
    wanted = 5_000_000 * wikipedia.XML_BYTES_PER_SENTENCE
    slices = wikipedia.leading_slices(shards, wanted)
    assert len(slices) == 71
    assert sum(part.size for part in slices) == pytest.approx(wanted, rel=0.02)


def test_any_wikipedia_code_works(space, services):
    shards = services.add_export("zh-min-nan", ARTICLES)
    assert addresses(services, fetch_wiki(space, code="zh-min-nan")) == shards


def test_a_code_without_a_wikipedia_stops_before_any_download(space, services):
    services.add_export("az", ARTICLES)
    with pytest.raises(KorpuError, match=r"no Wikipedia dump of qqwiki .*--target-corpus"):
        space.fetch("az", "--target", "qq")
    assert services.gets(".bz2") == []


@pytest.mark.parametrize(("status", "message"), [(503, "keeps failing"), (403, "KORPU_CONTACT")])
def test_a_failing_service_is_not_taken_for_a_missing_wikipedia(space, services, status, message):
    services.kill(DUMPS, status)
    with pytest.raises(KorpuError, match=message):
        fetch_wiki(space)


def test_a_download_that_cannot_fit_is_refused_before_it_starts(space, services, monkeypatch):
    services.add_export("az", ARTICLES)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(KorpuError, match=r"needs .* has 1.00kB free; make room"):
        fetch_wiki(space)
    assert services.gets(".bz2") == []


@pytest.mark.parametrize("name", ["../../../../escaped.xml.bz2", "{folder}/escaped.xml.bz2"])
def test_listed_names_cannot_leave_the_work_folder(space, services, name):
    name, content = name.format(folder=space.folder), dump("az", ARTICLES)
    export = services.add_export("az", ARTICLES)[0].rpartition("/")[0]
    services.files[f"{export}/SHA256SUMS"] = f"{hashlib.sha256(content).hexdigest()}  {name}\n".encode()
    xml = services.add_xml_dump("az", ARTICLES)[0].rpartition("/")[0]
    jobs = {"articlesdump": {"status": "done", "files": {name: {"size": len(content)}}}}
    services.files[f"{xml}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()
    with pytest.raises(KorpuError, match="unexpected name"):
        fetch_wiki(space)
    assert not any("escaped" in request.address for request in services.requests)
    assert list(space.folder.rglob("*escaped*")) == []
