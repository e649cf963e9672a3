"""PanLex lists words by meaning; two words translate each other when they share one."""

import csv
import io
import sqlite3
import zipfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from operator import itemgetter
from pathlib import Path

from korpu.errors import KorpuError
from korpu.progress import Progress
from korpu.sources.client import Absent
from korpu.sources.local import checked_file
from korpu.text.languages import language

Pair = tuple[str, str]
SNAPSHOT_TABLES = ("langvar.csv", "expr.csv", "denotation.csv")
PROGRESS_ROWS = 100_000
# Wikipedia codes that ISO 639 lacks, gives to another language, or gives to a whole group of languages.
# fmt: off
IRREGULAR_CODES = {
    "als": "gsw", "ar": "arb", "bat-smg": "sgs", "be-tarask": "bel", "bh": "bho", "fa": "pes",
    "fiu-vro": "vro", "ku": "kmr", "lv": "lvs", "mg": "plt", "mn": "khk", "ms": "zsm", "ne": "npi",
    "no": "nob", "nrm": "nrf", "or": "ory", "roa-rup": "rup", "simple": "eng", "sw": "swh", "uz": "uzn",
    "yi": "ydd", "zh": "cmn", "zh-classical": "lzh", "zh-min-nan": "nan", "zh-yue": "yue",
}
# fmt: on
LITE_QUERY = """
SELECT source, target, SUM(quality) AS score FROM (
    SELECT e1.tt AS source, e2.tt AS target, MAX(d1.uq) AS quality
    FROM lv l1 JOIN ex e1 ON e1.lv = l1.lv JOIN dnx d1 ON d1.ex = e1.ex
    JOIN dnx d2 ON d2.mn = d1.mn JOIN ex e2 ON e2.ex = d2.ex JOIN lv l2 ON l2.lv = e2.lv
    WHERE l1.uid = ? AND l2.uid = ? GROUP BY e1.ex, e2.ex, d1.ui
) GROUP BY source, target ORDER BY score DESC, source, target
"""


def default_variety(code: str) -> str | None:
    if known := language(code).panlex:
        return known
    from iso639 import Lang, is_language

    if code in IRREGULAR_CODES:
        return f"{IRREGULAR_CODES[code]}-000"
    return f"{Lang(code).pt3}-000" if is_language(code, ("pt1", "pt3")) else None


def rows(table: Path | zipfile.Path, columns: tuple[str, ...], delimiter: str = ",") -> Iterator[tuple]:
    """The named columns of a table that has a header."""
    try:
        with (
            io.TextIOWrapper(table.open("rb"), encoding="utf-8-sig", newline="") as file,
            Progress(table.name, None, " rows") as progress,
        ):
            reader = csv.reader(file, delimiter=delimiter)
            header = next(reader, [])
            pick = itemgetter(*map(header.index, columns))
            for number, row in enumerate(reader, 1):
                if len(row) == len(header):
                    yield pick(row)
                if number % PROGRESS_ROWS == 0:
                    progress.advance(PROGRESS_ROWS)
    except (ValueError, csv.Error, zipfile.BadZipFile) as error:
        raise Absent(f"{table} is not a PanLex table with the columns {', '.join(columns)}") from error


def mirror_words(table: Path, variety: str) -> Iterator[tuple[str, str]]:
    """(meaning, word) for one variety, from a table of the meanings mirror."""
    for uid, meaning, word in rows(table, ("langvar_uid", "meaning", "txt"), "\t"):
        if uid == variety:
            yield meaning, word


def joined(
    sources: Iterable[tuple[object, str]], targets: Iterable[tuple[object, str]], hold_targets: bool
) -> list[Pair]:
    """Pairs that share a meaning, those that share most first. Only one side is held in memory."""
    held, streamed = (targets, sources) if hold_targets else (sources, targets)
    words = defaultdict(list)
    for meaning, word in held:
        words[meaning].append(word)
    shared = Counter(
        (word, other) if hold_targets else (other, word)
        for meaning, word in streamed
        for other in words.get(meaning, ())
    )
    return sorted(shared, key=lambda pair: (-shared[pair], pair))


def local_files(path: Path) -> list[Path]:
    """The files that make up a local copy: a zip, a snapshot's tables, or panlex_lite's database."""
    if not path.is_dir():
        return [checked_file(path, "--panlex")]
    names = ("db.sqlite",) if (path / "db.sqlite").exists() else SNAPSHOT_TABLES
    return [checked_file(path / name, "--panlex") for name in names]


def local_pairs(files: list[Path], varieties: Pair) -> list[Pair]:
    if len(files) > 1:
        return _snapshot_pairs(files[0].parent, varieties)
    if not zipfile.is_zipfile(files[0]):
        return _lite_pairs(files[0], varieties)
    # Tables are read in place: nothing is unpacked, whatever names the archive holds.
    with zipfile.ZipFile(files[0]) as archive:
        for name in archive.namelist():
            folder = name.removesuffix(SNAPSHOT_TABLES[0])
            if all(folder + table in archive.namelist() for table in SNAPSHOT_TABLES):
                return _snapshot_pairs(zipfile.Path(archive, folder), varieties)
    raise KorpuError(f"{files[0]} holds no PanLex CSV snapshot; for panlex_lite, unzip it and name db.sqlite")


def _snapshot_pairs(folder: Path | zipfile.Path, varieties: Pair) -> list[Pair]:
    langvar, expr, denotation = (folder / table for table in SNAPSHOT_TABLES)
    side_of = {
        number: varieties.index(uid)
        for number, code, variety in rows(langvar, ("id", "lang_code", "var_code"))
        if (uid := f"{code}-{variety:0>3}") in varieties
    }
    words: tuple[dict[int, str], ...] = ({}, {})
    # English alone has many millions of denotations, so they are packed as (meaning, expression).
    denotations = (array("q"), array("q"))
    try:
        for number, variety, word in rows(expr, ("id", "langvar", "txt")):
            if variety in side_of:
                words[side_of[variety]][int(number)] = word
        for meaning, expression in rows(denotation, ("meaning", "expr")):
            number = int(expression)
            for side in (0, 1):
                if number in words[side]:
                    denotations[side].extend((int(meaning), number))
    except (ValueError, OverflowError) as error:
        raise Absent(f"{folder} has a PanLex id that is not a number") from error
    sources, targets = (
        zip(packed[::2], map(spelling.__getitem__, packed[1::2]), strict=True)
        for packed, spelling in zip(denotations, words, strict=True)
    )
    return joined(sources, targets, hold_targets=len(words[1]) < len(words[0]))


def _lite_pairs(database: Path, varieties: Pair) -> list[Pair]:
    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            return [(source, target) for source, target, _ in connection.execute(LITE_QUERY, varieties)]
    except sqlite3.DatabaseError as error:
        raise KorpuError(
            f"{database} is not a PanLex database ({error}); give --panlex a CSV snapshot or db.sqlite"
        ) from error
