"""FreeDict's TEI dictionaries."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from korpu.errors import KorpuError
from korpu.formats.delimited import Row

# The stream has turned UTF-16 into UTF-8 already.
_UTF_16 = re.compile(rb"""(?<=encoding=["'])utf-16(?:[lb]e)?""", re.IGNORECASE)
_GROUPS = ("entry", "hom", "sense", "trans", "form")


def read_tei(chunks: Iterator[bytes], path: Path) -> list[Row]:
    """A row of headwords and translations for each entry, numbered from 1."""
    parser: XMLPullParser = XMLPullParser(["end"])
    rows: list[Row] = []
    try:
        for chunk in chain([_UTF_16.sub(b"utf-8", next(chunks).lstrip(), 1)], chunks):
            parser.feed(chunk)
            for _, element in cast(Iterable[tuple[str, Element]], parser.read_events()):
                if _name(element) == "entry":
                    rows.append(Row(len(rows) + 1, _cells(element)))
                    element.clear()
        parser.close()
    except (ParseError, LookupError, ValueError) as error:
        raise KorpuError(f"{path} is not well-formed XML ({error}); download or save it again") from error
    return rows


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _cells(entry: Element) -> list[str]:
    """Examples, inflected forms and related entries have words of their own, so they are not entered."""
    words, translations = [], []
    pending = [entry]
    while pending:
        element = pending.pop()
        name, kind = _name(element), element.get("type", "")
        if name == "orth":
            words.append(_text(element))
        elif name == "tr":
            translations.append(_text(element))
        elif name == "cit" and kind.startswith("trans"):
            translations += (_text(child) for child in element if _name(child) == "quote")
        elif name in _GROUPS and not kind.startswith("infl"):
            pending += reversed(element)
    return [";".join(words), ";".join(translations)]


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())
