# ruff: noqa: F401, F811
import gzip
import subprocess
import sys
import time

import pytest

from fetching import random_articles, services, space
from korpu.errors import KorpuError
from korpu.sources import client
from loopback import ACCESS_DENIED, HTML_PAGE, META

VECTORS = f"{META}/fasttext/vectors-wiki/wiki.az.vec"
CONTENT = "\n".join(random_articles(600)).encode()
CUT = 2 << 16


@pytest.fixture
def arguments(space, services):
    services.files[VECTORS] = CONTENT
    own = [
        "--target-corpus",
        space.file("t.txt"),
        "--dict",
        space.file("d.tsv"),
        "--test",
        space.file("t.tsv"),
    ]
    return ["az", "--vectors", "fasttext-wiki", *own]


def fetched(space, arguments):
    return space.content(space.fetch(*arguments)["vectors"]["source"])


def start(space, arguments):
    command = [sys.executable, "-m", "korpu.stages.01_fetch", *map(str, arguments), "--work", space.work]
    return subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")


def wait_for_partial_file(space):
    partial = space.work / "downloads/fasttext/.wiki.az.vec.partial"
    for _ in range(3000):
        if partial.exists() and partial.stat().st_size == CUT:
            return
        time.sleep(0.01)
    pytest.fail("the download did not start")


def test_busy_servers_get_the_pause_they_ask_for_or_a_growing_one(space, services, arguments):
    services.fail(VECTORS, status=429, headers={"Retry-After": 7})
    services.fail(VECTORS, status=503, times=2)
    assert fetched(space, arguments) == CONTENT
    assert space.pauses == [7, 2, 4]


def test_a_very_long_pause_is_reported_and_not_sat_out(space, services, arguments):
    services.fail(VECTORS, status=429, headers={"Retry-After": 86400})
    with pytest.raises(KorpuError, match="pause of 86400 s"):
        space.fetch(*arguments)


def test_a_dropped_connection_resumes_as_often_as_it_makes_progress(space, services, arguments):
    services.fail(VECTORS, cut_after=1 << 15, times=10)
    assert fetched(space, arguments) == CONTENT
    assert services.gets(VECTORS)[-1].headers["Range"] == f"bytes={10 << 15}-"


def test_a_silent_server_times_out_and_the_download_resumes(space, services, arguments, monkeypatch):
    monkeypatch.setattr(client, "READ_SECONDS", 0.5)
    services.fail(VECTORS, cut_after=CUT, stall=True)
    assert fetched(space, arguments) == CONTENT
    assert services.gets(VECTORS)[-1].headers["Range"] == f"bytes={CUT}-"


@pytest.mark.parametrize(
    "answer",
    [
        {"ignore_range": True},
        {"status": 416},
        {"status": 206, "headers": {"Content-Range": "bytes 5-9/10"}, "body": b"wrong"},
    ],
)
def test_only_the_right_range_is_appended(space, services, arguments, answer):
    services.fail(VECTORS, cut_after=CUT)
    services.fail(VECTORS, **answer)
    assert fetched(space, arguments) == CONTENT


def test_two_versions_of_a_file_are_never_spliced(space, services, arguments):
    services.fail(VECTORS, cut_after=CUT, body=CONTENT.upper())
    assert fetched(space, arguments) == CONTENT


@pytest.mark.parametrize("page", [HTML_PAGE, ACCESS_DENIED, b"\xef\xbb\xbf\n <HTML>", b""])
def test_an_error_page_with_status_200_is_not_saved(space, services, arguments, page):
    services.fail(VECTORS, status=200, body=page)
    with pytest.raises(KorpuError, match="error page"):
        space.fetch(*arguments)
    assert list(space.work.rglob("wiki.az.vec")) == []
    assert fetched(space, arguments) == CONTENT


def test_a_compressed_file_must_start_like_one(space, services, arguments):
    address = f"{META}/fasttext/vectors-crawl/cc.az.300.vec.gz"
    services.files[address] = gzip.compress(b"1 1\nsu 1\n")
    services.fail(address, status=200, body=b"Too many requests")
    arguments[2] = "fasttext-crawl"
    with pytest.raises(KorpuError, match="error page"):
        space.fetch(*arguments)
    assert fetched(space, arguments) == services.files[address]


@pytest.mark.parametrize("publish", ["add_export", "add_xml_dump"])
def test_a_wrong_checksum_gets_one_more_try(space, services, arguments, publish):
    (shard,) = getattr(services, publish)("az", random_articles(3))
    arguments[1:3] = []
    services.fail(shard, times=3, body=services.files[shard][:-1] + b"?")
    with pytest.raises(KorpuError, match="checksum"):
        space.fetch(*arguments)
    assert space.content(space.fetch(*arguments)["corpora"]["source"]["files"][0]) == services.files[shard]


def test_a_download_that_was_truncated_later_is_fetched_again(space, arguments):
    (space.work / space.fetch(*arguments)["vectors"]["source"]["path"]).write_bytes(b"short")
    assert fetched(space, arguments) == CONTENT
    assert space.worked


def test_a_killed_download_resumes(space, services, arguments):
    services.fail(VECTORS, cut_after=CUT, stall=True)
    with start(space, arguments) as process:
        wait_for_partial_file(space)
        process.kill()
    assert fetched(space, arguments) == CONTENT
    assert [request.headers.get("Range") for request in services.gets(VECTORS)] == [None, f"bytes={CUT}-"]


def test_two_jobs_share_one_download(space, services, arguments):
    services.fail(VECTORS, cut_after=CUT, stall=True)
    with start(space, [*arguments, "--name", "one"]) as first:
        wait_for_partial_file(space)
        with start(space, [*arguments, "--name", "two"]) as second:
            assert any("waiting for another job" in line for line in second.stderr)
            services.release.set()
            assert (first.wait(), second.wait()) == (0, 0)
    assert [request.headers.get("Range") for request in services.gets(VECTORS)] == [None, f"bytes={CUT}-"]


def test_without_a_network_one_line_names_the_options_for_local_files(space):
    with start(space, ["az"]) as process:
        (line,) = process.stderr.read().splitlines()
    assert process.returncode == 1
    assert "cannot reach http://127.0.0.1:" in line
    assert all(option in line for option in ("--corpus", "--target-corpus", "--dict"))


def test_the_user_agent_carries_the_users_contact(space, services, arguments, monkeypatch):
    monkeypatch.setenv("KORPU_CONTACT", "me@example.org")
    space.fetch(*arguments)
    assert " (me@example.org) requests/" in services.requests[0].headers["User-Agent"]
