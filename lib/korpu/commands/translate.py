"""Translate words from the command line, a file or standard input."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Iterator

from korpu.commands.listing import FORMATS, Listing
from korpu.commands.lookup import add_model_options, open_translator
from korpu.formats.plain import read_queries
from korpu.pipeline.options import integer, real, user_path
from korpu.progress import Progress, say
from korpu.translation.translator import MOST_ANSWERS

WORDS_AT_ONCE = 4096
OBJECTS_BETWEEN_COLLECTIONS = 500_000


def add_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    add = parser.add_argument
    add("words", nargs="*", metavar="WORD", help="put -- before words that begin with a dash")
    add("--file", type=user_path, help="a word a line; - or no words at all means standard input")
    add("-k", type=integer(1, MOST_ANSWERS), default=5, help="translations for each word (default: 5)")
    add("--min-confidence", type=real(0, 1), default=0.0, metavar="P", help="leave out less likely ones")
    add("--format", choices=FORMATS, help="default: table on a terminal, otherwise tsv")
    add("--status", action="store_true", help="in TSV too, say dictionary, corpus or unseen")
    add("--explain", action="store_true", help="show the evidence: stem, spelling and neighbours")


def _typed_lines() -> Iterator[list[str]]:
    say("Type a word on each line; Ctrl-D ends.")
    return (read_queries(io.BytesIO(line)) for line in sys.stdin.buffer)


def _batches(words: list[str]) -> Iterator[list[str]]:
    """At least one, so that an empty list gets its header."""
    with Progress("translating", len(words), "word") as progress:
        for start in range(0, len(words) or 1, WORDS_AT_ONCE):
            yield (batch := words[start : start + WORDS_AT_ONCE])
            # A bar would break into the answers on the same screen.
            if not sys.stdout.isatty():
                progress.advance(len(batch))


def _queries(options: argparse.Namespace) -> Iterator[list[str]]:
    if options.file and str(options.file) != "-":
        return _batches(options.words + read_queries(options.file))
    if options.words and not options.file:
        return _batches(options.words)
    if sys.stdin.isatty() and not options.words:
        return _typed_lines()
    return _batches(options.words + read_queries(sys.stdin.buffer))


def main(options: argparse.Namespace) -> None:
    # Searching Numba's many objects for garbage, as it loads and at exit, is much of one word's time.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    translator = open_translator(options)
    listing = Listing(
        options.format or ("table" if sys.stdout.isatty() else "tsv"), options.status, options.explain
    )
    for words in _queries(options):
        listing.print(translator.translate(words, options.k, options.min_confidence, options.explain))
