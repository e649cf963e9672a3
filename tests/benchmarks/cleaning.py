"""Whole processes, on one bz2 stream that repeats the pages of a real English excerpt. wikiextractor has as
many processes as korpu has threads, and expands no templates, as korpu does not. Its peak memory is that of
its largest process.
"""

import bz2
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Cost, Row, comparison, megabytes
from inputs import SAMPLE

from korpu.pipeline.artifacts import Artifact, Facts

EXCERPT = "formats/mediawiki/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
DUMP = "dump.xml.bz2"


def repeated_dump(bench: Bench, size: int) -> Artifact:
    excerpt = bench.data(EXCERPT)

    def make(folder: Path) -> Facts:
        xml = bz2.decompress(excerpt.read_bytes())
        start, stop = xml.index(b"  <page>"), xml.rindex(b"</page>\n") + len(b"</page>\n")
        with bz2.open(folder / DUMP, "wb") as file:
            file.write(xml[:start])
            while file.tell() < size:
                file.write(xml[start:stop])
            file.write(b"</mediawiki>\n")
            return {"bytes": file.tell()}

    return bench.prepared("dump", make, excerpt, size)


def our_clean(bench: Bench, dump: Path) -> Cost:
    with bench.scratch() as work:
        # A run has two languages, so the other gets a few words.
        (other := work / "other.txt").write_text("bir iki\n", encoding="utf-8")
        corpora = "--corpus", other, "--target-corpus", dump
        return bench.korpu("run", "tr", *corpora, "--until", "clean", "--work", work)


def dump_to_text(bench: Bench) -> Iterator[Row]:
    version = bench.package("wikiextractor")
    made = repeated_dump(bench, bench.pick(1_000_000, 100_000_000, 250_000_000))

    def extract(folder: Path) -> Cost:
        program = bench.options.peer_python, "-m", "wikiextractor.WikiExtractor"
        flags = "--no-templates", "--quiet", "--bytes", "1G", "--processes", bench.threads
        return bench.execute(*program, *flags, "--output", folder / "text", made.path / DUMP).cost

    theirs = bench.peer_cost("wikiextractor", extract, version, made.path)
    our_clean(bench, SAMPLE / "en.xml.bz2")
    size = f"{megabytes(made.facts['bytes'])} MB of XML"
    yield comparison("dump to clean text", size, version, our_clean(bench, made.path / DUMP), theirs, 3)
