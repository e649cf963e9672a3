"""Corpus files of any kind to one text with a paragraph on each line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from korpu.errors import KorpuError
from korpu.progress import Progress
from korpu.text.corpus_files import CorpusFile, peek
from korpu.text.extracts import doc_text, json_text
from korpu.text.languages import Language

_HEAD_BYTES = 4096
_DUMP = re.compile(rb"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<mediawiki[\s>]")
_DOCS = re.compile(rb"\s*<doc ")
# JSON under a stray first line is reported. Read as plain text, its keys would become words.
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|.*\n\s*\{.*"text"\s*:')
_OTHER_MARKUP = re.compile(rb"\s*(<\?xml|<!doctype|<html|\{\\rtf|%PDF-)", re.IGNORECASE)


def _file_text(
    file: CorpusFile, language: Language, progress: Progress, counts: Counter[str]
) -> Iterator[bytes]:
    head, chunks = peek(file.read(progress), _HEAD_BYTES)
    if _DUMP.match(head):
        from korpu.text.dump import dump_text  # Only dumps need Numba.

        yield from dump_text(chunks, file, language, counts)
    elif _DOCS.match(head):
        yield from doc_text(chunks, file, counts)
    elif _JSON.match(head):
        yield from json_text(chunks, file, counts)
    elif _OTHER_MARKUP.match(head):
        raise KorpuError(
            f"{file.path} is marked-up text but no Wikipedia dump; save it as plain text in UTF-8"
        )
    else:
        yield from map(str.encode, file.decode(chunks))
        yield b"\n"


def clean(files: Sequence[CorpusFile], language: Language, output: Path) -> dict[str, int]:
    """Write the files' text to `output`, and return counts of what was kept and dropped."""
    counts: Counter[str] = Counter()
    size = sum(file.path.stat().st_size for file in files)
    with output.open("wb") as text, Progress(f"cleaning {language.code}", size, "B") as progress:
        for file in files:
            text.writelines(_file_text(file, language, progress, counts))
        counts["bytes"] = text.tell()
    if "articles" in counts and not counts["articles"]:
        place = files[0].path if len(files) == 1 else f"the {language.code} dump"
        raise KorpuError(f"{place} holds no articles; use a pages-articles dump or a content export")
    return dict(counts)
