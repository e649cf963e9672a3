"""Wiktextract's JSON lines for the English Wiktionary, as kaikki.org publishes them."""

import json
from collections.abc import Iterator
from typing import Any

from korpu.errors import KorpuError
from korpu.formats.delimited import Row
from korpu.formats.glosses import headwords, without_asides
from korpu.formats.stream import Stream
from korpu.text.corpus_files import MAX_DOCUMENT_BYTES

LONGEST_GLOSS_WORDS = 3
_NO_WORDS = ("character", "symbol", "punct", "romanization")


def read_wiktextract(stream: Stream, codes: tuple[str, str]) -> list[Row]:
    """Rows in the order of `codes`, from glosses and from translation tables."""
    # The file for all languages has millions of lines, and few of them need parsing.
    needed = [f'"{code}"'.encode() for code in codes if code != "en"]
    lines = (line for block in stream.line_blocks(MAX_DOCUMENT_BYTES) for line in block[:-1].split(b"\n"))
    rows = []
    for number, line in enumerate(lines, 1):
        whole = line.lstrip().startswith(b"{") and line.rstrip().endswith(b"}")
        if not line.strip() or (whole and not all(code in line for code in needed)):
            continue
        try:
            rows += [Row(number, cells) for cells in _pairs(json.loads(line), codes)]
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError) as error:
            raise KorpuError(
                f"{stream.path}, line {number}: this is not a Wiktextract record; "
                "download the file again, or save the pairs as two columns of text"
            ) from error
    return rows


def _pairs(record: dict[str, Any], codes: tuple[str, str]) -> Iterator[list[str]]:
    code = record.get("lang_code")
    if code not in codes or not record.get("word") or record.get("pos") in _NO_WORDS:
        return
    other = codes[code == codes[0]]
    senses = record.get("senses") or []
    found = [
        item["word"]
        for holder in (record, *senses)
        for item in holder.get("translations") or []
        if other in (item.get("lang_code"), item.get("code")) and item.get("word")
    ]
    if other == "en":
        found += (gloss for sense in senses for gloss in _short_glosses(sense))
    for translation in dict.fromkeys(found):
        pair = [record["word"].strip(), translation.strip()]
        yield pair if code == codes[0] else pair[::-1]


def _short_glosses(sense: dict[str, Any]) -> Iterator[str]:
    """Commas within a definition do not part translations, and "plural of X" gives none."""
    if sense.get("form_of") or sense.get("alt_of") or {"form-of", "alt-of"} & set(sense.get("tags") or []):
        return
    # Earlier glosses repeat those of the parent sense.
    for gloss in (sense.get("glosses") or [])[-1:]:
        for part in without_asides(gloss).split(";"):
            texts = headwords(part, english=True)
            if all(len(text.split()) <= LONGEST_GLOSS_WORDS for text in texts):
                yield from texts
