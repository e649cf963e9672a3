import bz2
import gzip
import io
import json
import lzma
import random
from xml.sax.saxutils import escape

import pytest

from korpu.errors import KorpuError
from korpu.text import bzip2, corpus_files, dump, extracts
from korpu.text.bzip2 import unpack_bzip2
from korpu.text.cleaner import clean
from korpu.text.corpus_files import CorpusFile
from korpu.text.languages import language

TEXT = "Şəhər böyükdür.\nSu axır.\n"
NOISE = bytes(random.Random(0).choices(b"abcdefgh \n", k=450_000))


def page(text, namespace=0, extra=""):
    revision = f"<revision><id>2</id><text>{escape(text)}</text></revision>"
    return f"<page><title>T</title><ns>{namespace}</ns><id>1</id>{extra}{revision}</page>\n"


def dump_of(*pages, version="0.11"):
    names = '<namespace key="0" /><namespace key="6">Dosiero</namespace><namespace key="14">Kat</namespace>'
    root = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/">'
    return (
        f"{root}<siteinfo><namespaces>{names}</namespaces></siteinfo>{''.join(pages)}</mediawiki>\n".encode()
    )


def cleaned(tmp_path, *contents, partial=False):
    files = [CorpusFile(tmp_path / f"corpus {number}", partial) for number in range(len(contents))]
    for file, content in zip(files, contents, strict=True):
        file.path.write_bytes(content)
    counts = clean(files, language("az"), tmp_path / "text.txt")
    return list(filter(None, (tmp_path / "text.txt").read_bytes().decode().split("\n"))), counts


FORMS = {
    "plain": TEXT.encode(),
    "windows": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "carriage returns": TEXT.replace("\n", "\r").encode(),
    "utf-16": TEXT.encode("utf-16"),
    "dump": dump_of(page(TEXT.replace("\n", "\n\n"))),
    "old dump": b'<?xml version="1.0"?>\n' + dump_of(page(TEXT.replace("\n", "\n\n")), version="0.10"),
    "utf-16 dump": dump_of(page(TEXT.replace("\n", "\n\n"))).decode().encode("utf-16"),
    "doc": f'<doc id="1" url="u" title="A &amp; B">\nA & B\n\n{TEXT}formula_1\n</doc>\n'.encode(),
    "json": f'{{"index": {{}}}}\n{json.dumps({"id": "1", "title": "T", "text": TEXT})}\n'.encode(),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_corpus_gives_the_same_text(tmp_path, monkeypatch, form, pack):
    monkeypatch.setattr(corpus_files, "_CHUNK_BYTES", 3)
    assert cleaned(tmp_path, pack(FORMS[form]))[0] == TEXT.splitlines()


def test_files_never_run_into_each_other(tmp_path):
    assert cleaned(tmp_path, b"one", b"", dump_of(), dump_of(page("two")), b"three")[0] == [
        "one",
        "two",
        "three",
    ]


def test_only_articles_are_kept_and_local_namespaces_are_known(tmp_path):
    article = page("su [[Dosiero:x|leak]] [[Şəkil:y|leak]] [[kat:z|leak]]")
    content = dump_of(page("talk", 1), page("#YÖNLƏNDİR", extra='<redirect title="x" />'), article)
    lines, counts = cleaned(tmp_path, content)
    assert lines == ["su"]
    names = ("articles", "redirects", "other_pages", "file_links", "category_links")
    assert [counts[name] for name in names] == [1, 1, 1, 2, 1]


def test_a_deliberate_slice_gives_its_whole_pages(tmp_path):
    texts = [word.decode() for word in NOISE.split() if len(word) > 6]
    packed = bz2.compress(dump_of(*map(page, texts)), 1)
    lines, _ = cleaned(tmp_path, packed[: len(packed) // 2], partial=True)
    assert len(texts) // 3 < len(lines) < len(texts)
    assert lines == texts[: len(lines)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (dump_of(page("a"), page("b"))[:-30], "truncated"),
        (bz2.compress(FORMS["dump"])[:-20], "truncated"),
        (gzip.compress(FORMS["plain"])[:-5], "truncated"),
        (lzma.compress(FORMS["plain"])[:-5], "truncated"),
        (b"\x1f\x8b" + b"x" * 30, "damaged"),
        (dump_of(page("talk", 1)), "no articles"),
        (dump_of("<page></oops>"), "not valid XML"),
        ("su\nçay".encode("cp1254"), "not UTF-8 text at line 2"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (b"<!DOCTYPE html><html>Not found</html>", "no Wikipedia dump"),
        (b'{"text": "a"}\n{"text": "b', "line 2"),
        (b'# exported\n{"id": 1, "text": "a"}\n', "line 1"),
        (b'{"body": "a"}\n', '"text" field'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_with_its_cause(tmp_path, content, cause):
    with pytest.raises(KorpuError, match=f"corpus 0.*{cause}"):
        cleaned(tmp_path, content)


@pytest.mark.parametrize(
    "content", [dump_of(page("a" * 50_000)), b'{"text": "%s"}' % (b"a" * 50_000)], ids=len
)
def test_a_document_past_the_limit_is_refused(tmp_path, monkeypatch, content):
    monkeypatch.setattr(corpus_files, "_CHUNK_BYTES", 1000)
    for module in (dump, extracts):
        monkeypatch.setattr(module, "MAX_DOCUMENT_BYTES", 10_000)
    with pytest.raises(KorpuError, match="of over"):
        cleaned(tmp_path, content)


def unpacked(packed):
    return b"".join(unpack_bzip2(io.BytesIO(packed)))


@pytest.mark.parametrize("read_bytes", [997, 1 << 20])
def test_bzip2_blocks_and_streams_unpack_as_in_the_standard_library(monkeypatch, read_bytes):
    monkeypatch.setattr(bzip2, "_READ_BYTES", read_bytes)
    parts = [NOISE, b"", b"a" * 300_000, *(NOISE[:size] for size in range(1, 40))]
    assert unpacked(b"".join(bz2.compress(part, 1) for part in parts)) == b"".join(parts)


def test_a_magic_number_inside_a_block_does_no_harm(monkeypatch):
    packed, real_places = bz2.compress(NOISE, 1), bzip2._magic_places
    monkeypatch.setattr(bzip2, "_magic_places", lambda data: sorted([*real_places(data), 12_345]))
    assert unpacked(packed) == NOISE


def test_no_cut_or_flipped_bit_in_bzip2_goes_unnoticed():
    streams = bz2.compress(b"first stream " * 9), bz2.compress(b"second")
    packed = b"".join(streams)
    for size in set(range(10, len(packed))) - {len(streams[0])}:
        with pytest.raises(EOFError):
            unpacked(packed[:size])
    for at in range(4, len(packed)):
        try:
            text = unpacked(packed[:at] + bytes([packed[at] ^ 16]) + packed[at + 1 :])
        except (OSError, EOFError):
            continue
        assert text == bz2.decompress(packed)
