"""Text that another tool has extracted: wikiextractor's <doc> files, and JSON lines with a "text" field."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from korpu.errors import KorpuError
from korpu.text.corpus_files import MAX_DOCUMENT_BYTES, CorpusFile

# What wikiextractor writes in place of mathematics and code.
_PLACEHOLDER = re.compile(r"(?:formula|codice)_\d+")


def _lines(chunks: Iterable[bytes], file: CorpusFile) -> Iterator[str]:
    rest = ""
    for text in file.decode(chunks):
        *lines, rest = (rest + text).split("\n")
        if len(rest) > MAX_DOCUMENT_BYTES:
            raise KorpuError(
                f"{file.path} has a line of over {MAX_DOCUMENT_BYTES >> 20} MB; give each document a line"
            )
        yield from lines
    yield rest


def _prose(text: str) -> bytes:
    # JSON can spell half of a surrogate pair, which UTF-8 cannot.
    return (_PLACEHOLDER.sub("", html.unescape(text)) + "\n").encode(errors="replace")


def doc_text(chunks: Iterable[bytes], file: CorpusFile, counts: Counter[str]) -> Iterator[bytes]:
    title = None
    for line in filter(None, map(str.strip, _lines(chunks, file))):
        if line.startswith("<doc "):
            counts["documents"] += 1
            title = html.unescape(line.partition(' title="')[2].removesuffix('">'))
            continue
        if line != "</doc>" and html.unescape(line) != title:
            yield _prose(line)
        title = None


def json_text(chunks: Iterable[bytes], file: CorpusFile, counts: Counter[str]) -> Iterator[bytes]:
    documents = 0
    for number, line in enumerate(_lines(chunks, file), 1):
        try:
            record = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError) as error:
            raise KorpuError(
                f"{file.path}, line {number}: this is not JSON; put one whole object on each line"
            ) from error
        if isinstance(record, dict) and isinstance(text := record.get("text"), str):
            documents += 1
            yield _prose(text)
    if not documents:
        raise KorpuError(
            f'{file.path} has no object with a "text" field; rename the field, or give plain text'
        )
    counts["documents"] += documents
