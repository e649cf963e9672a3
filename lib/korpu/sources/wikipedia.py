"""Which Wikipedia dump to use, and how much of it."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import partial

from korpu.progress import say
from korpu.sources.client import CONTACT_VARIABLE, Absent, Forbidden, Unavailable, Unreachable
from korpu.sources.downloads import Downloads
from korpu.sources.transfer import Remote

DUMPS = "https://dumps.wikimedia.org"
ARCHIVE = "https://archive.org/download"
LICENCE = "CC BY-SA 4.0 and GFDL"
MONTHS_SEARCHED = 4
ARTICLE_JOBS = ("articlesdump", "articlesmultistreamdump")
# Compressed bytes to download for each sentence wanted. Exports also hold talk and user pages.
XML_BYTES_PER_SENTENCE = 160
EXPORT_BYTES_PER_SENTENCE = 320
# Several bzip2 blocks, since the block at the cut is lost.
MIN_SLICE_BYTES = 4 << 20


@dataclass(frozen=True)
class Shard:
    url: str
    day: str
    size: int | None = None
    checksum: str | None = None
    partial: bool = False


def file_url(folder: str, name: str, form: str) -> str:
    """Listed names become local paths, so a listing with any but the documented form is not used."""
    if not re.fullmatch(form, name):
        raise Unavailable(f"{folder} lists a file with the unexpected name {name[:80]!r}")
    return f"{folder}/{name}"


def first_page(shard: Shard) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", shard.url.rpartition("/")[2])]


def leading_slices(shards: list[Shard], wanted: int) -> list[Shard]:
    """About `wanted` bytes, as the same leading share of shards that are spread over the dump."""
    if sum(shard.size or wanted + 1 for shard in shards) <= wanted:
        return shards
    large = [shard for shard in shards if not shard.size or shard.size > MIN_SLICE_BYTES] or shards
    count = min(len(large), max(1, wanted // MIN_SLICE_BYTES))
    chosen = [large[position * len(large) // count] for position in range(count)]
    if not all(shard.size for shard in chosen):
        raise Unavailable(f"the server does not tell the size of {chosen[0].url}")
    total = sum(shard.size or 0 for shard in chosen)
    slices = []
    for shard in chosen:
        whole = shard.size or 0
        size = max(MIN_SLICE_BYTES, whole * wanted // total)
        slices.append(shard if size >= whole else replace(shard, size=size, checksum=None, partial=True))
    return slices


class Wikipedia:
    def __init__(self, downloads: Downloads, code: str, mirror: str | None) -> None:
        self._downloads, self._mirror = downloads, mirror
        self._wiki = f"{'be_x_old' if code == 'be-tarask' else code.replace('-', '_')}wiki"
        # A service that fails must not pass for a Wikipedia that does not exist.
        self._failure: Unavailable | None = None

    def plan(self, day: date | None, sentences: int | None) -> list[Remote]:
        """The files to fetch, from the dump of `day` or else the newest when first asked."""
        shards = self._downloads.remembered(
            f"wikipedia/{self._wiki}/{day or 'newest'}-{sentences or 'all'}.json",
            lambda: [asdict(shard) for shard in self._choose(day, sentences)],
            lambda stored: self._still_published([Shard(**shard) for shard in stored]),
        )
        return [self._remote(Shard(**shard)) for shard in shards]

    def _still_published(self, shards: list[Shard]) -> bool:
        try:
            for shard in shards:
                self._downloads.measured(self._remote(shard))
        except Absent:
            say(f"  the unfinished {self._wiki} dump of {shards[0].day} is no longer published")
            return False
        return True

    def _choose(self, day: date | None, sentences: int | None) -> list[Shard]:
        for list_shards, bytes_per_sentence in self._candidates(day):
            try:
                shards = [
                    replace(shard, size=self._downloads.measured(self._remote(shard)).size)
                    for shard in sorted(list_shards(), key=first_page)
                ]
            except Unreachable:
                raise
            except Unavailable as error:
                if isinstance(error, Forbidden):
                    self._failure = Unavailable(
                        f"{error}, as it may until {CONTACT_VARIABLE} holds your e-mail"
                    )
                elif not isinstance(error, Absent):
                    self._failure = error
                continue
            if shards:
                say(f"  {self._wiki}: using the dump of {shards[0].day}")
                return leading_slices(shards, sentences * bytes_per_sentence) if sentences else shards
        dated = f" dated {day}" if day else ""
        raise self._failure or Absent(f"no Wikipedia dump of {self._wiki}{dated} was found")

    def _candidates(self, day: date | None) -> Iterator[tuple[Callable[[], list[Shard]], int]]:
        yield partial(self._export, day), EXPORT_BYTES_PER_SENTENCE
        yield partial(self._xml_dump, day), XML_BYTES_PER_SENTENCE
        if day:
            run = f"{self._wiki}-{day:%Y%m%d}"
            for form in ("pages-articles", "pages-articles-multistream"):
                shard = Shard(f"{ARCHIVE}/{run}/{run}-{form}.xml.bz2", str(day))
                yield partial(list, [shard]), XML_BYTES_PER_SENTENCE

    def _export(self, pinned: date | None) -> list[Shard]:
        day = pinned or datetime.now(UTC).date().replace(day=1)
        for _ in range(1 if pinned else MONTHS_SEARCHED):
            folder = f"{DUMPS}/other/mediawiki_content_current/{self._wiki}/{day}/xml/bzip2"
            found = re.findall(r"(?m)^([0-9a-f]{64})  (.*\.bz2)\r?$", self._listing(f"{folder}/SHA256SUMS"))
            if found:
                form = rf"{self._wiki}-{day}-p[0-9pr]{{1,60}}\.xml\.bz2"
                return [
                    Shard(file_url(folder, name, form), str(day), None, f"sha256:{digest}")
                    for digest, name in found
                ]
            day = (day - timedelta(days=1)).replace(day=1)
        return []

    def _xml_dump(self, pinned: date | None) -> list[Shard]:
        folder = f"{DUMPS}/{self._wiki}"
        if pinned:
            runs = [f"{pinned:%Y%m%d}"]
        else:
            runs = sorted(set(re.findall(r'href="([0-9]{8})/"', self._listing(f"{folder}/"))), reverse=True)
        for run in runs:
            form = (
                rf"{self._wiki}-{run}-pages-articles(-multistream)?[0-9]{{0,4}}\.xml(-p[0-9p]{{1,40}})?\.bz2"
            )
            try:
                jobs = json.loads(self._listing(f"{folder}/{run}/dumpstatus.json"))["jobs"]
                done = [jobs[job] for job in ARTICLE_JOBS if jobs.get(job, {}).get("status") == "done"]
                shards = [
                    Shard(
                        file_url(f"{folder}/{run}", name, form),
                        f"{run[:4]}-{run[4:6]}-{run[6:]}",
                        int(file["size"]),
                        f"sha1:{file['sha1']}" if "sha1" in file else None,
                    )
                    for job in done[:1]
                    for name, file in job["files"].items()
                    if "-index" not in name
                ]
            except (ValueError, LookupError, TypeError, AttributeError):
                continue  # No status file, or an error page in its place.
            if shards:
                return shards
        return []

    def _listing(self, url: str) -> str:
        """Empty if there is none. Mirrors have gaps, so they are asked only when the origin fails."""
        try:
            return self._downloads.client.listing(url)
        except Unavailable as error:
            if type(error) is Absent:
                return ""
            for mirrored in self._mirrored(url):
                try:
                    return self._downloads.client.listing(mirrored)
                except Absent:
                    self._failure = error
                    return ""
            raise

    def _mirrored(self, url: str) -> list[str]:
        if not (self._mirror and url.startswith(DUMPS)):
            return []
        path = url.removeprefix(DUMPS)
        return [f"{self._mirror}{path}" if path.startswith("/other/") else f"{self._mirror}/dumps{path}"]

    def _remote(self, shard: Shard) -> Remote:
        name = shard.url.rpartition("/")[2]
        return Remote(
            f"wikipedia/{self._wiki}/{f'first-{shard.size}-' if shard.partial else ''}{name}",
            (*self._mirrored(shard.url), shard.url),
            LICENCE,
            shard.size,
            shard.checksum,
            shard.partial,
        )
