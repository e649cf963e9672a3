"""Stage 1: gather each language's text or vectors, and the dictionaries, from files or by download."""

import argparse
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from korpu.errors import KorpuError
from korpu.pipeline.options import integer, user_path
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage
from korpu.sources import catalogue, panlex
from korpu.sources.client import Absent, Unavailable
from korpu.sources.downloads import Downloads
from korpu.sources.local import Entry, checked_file, corpus_files, local_entry
from korpu.sources.transfer import Remote
from korpu.sources.wikipedia import Wikipedia
from korpu.sources.word_lists import WordLists

ENGLISH_SENTENCES = 5_000_000
PREFIX = {"source": "--", "target": "--target-"}
Source = Path | str
"""A user's file, or the name of a download."""


def path_or(names: Collection[str], wins: Callable[[Path], bool] = Path.is_file) -> Callable[[str], Source]:
    def source(text: str) -> Source:
        if not text:
            raise argparse.ArgumentTypeError("the path is empty")
        return text if text in names and not wins(Path(text)) else user_path(text)

    return source


def sentence_count(text: str) -> int | str:
    return text if text == "all" else integer(1)(text)


def dump_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2026-10-01") from None


def mirror_url(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.:-]+(/[^\s?#]*)?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not an http or https address")
    return text.rstrip("/")


def variety(text: str) -> str:
    if not re.fullmatch(r"[a-z]{3}(-[0-9]{3})?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a PanLex variety such as yor-000")
    return text if "-" in text else f"{text}-000"


def add_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    corpus, vectors = path_or(["wikipedia"], Path.exists), path_or(catalogue.VECTORS)
    add("--corpus", type=corpus, metavar="PATH", help="a text file, a dump or a folder (default: wikipedia)")
    add("--target-corpus", type=corpus, metavar="PATH", help="the same for the target language")
    add("--vectors", type=vectors, metavar="FILE", help=f"pretrained, or: {', '.join(catalogue.VECTORS)}")
    add("--target-vectors", type=vectors, metavar="FILE", help="the same for the target language")
    add(
        "--dict",
        type=path_or(catalogue.TRAIN_NAMES),
        action="append",
        metavar="FILE",
        help=f"training dictionary (repeatable), or: {', '.join(catalogue.TRAIN_NAMES)}",
    )
    add(
        "--test",
        type=path_or(catalogue.TEST_NAMES),
        metavar="FILE",
        help=f"test dictionary, or: {', '.join(catalogue.TEST_NAMES)}",
    )
    add(
        "--sentences",
        type=sentence_count,
        metavar="N",
        help=f"English sentences, or `all` (default: {ENGLISH_SENTENCES} of Wikipedia, all of your own text)",
    )
    add("--dump-date", type=dump_date, metavar="DATE", help="Wikipedia dump to use (default: the newest)")
    add("--mirror", type=mirror_url, metavar="URL", help="a mirror of Wikimedia's dumps")
    add("--panlex", type=user_path, metavar="PATH", help="train on a PanLex CSV snapshot or panlex_lite")
    add("--panlex-variety", type=variety, metavar="UID", help="such as azj-001 (default: from LANG)")
    add("--target-panlex-variety", type=variety, metavar="UID", help="the same for the target language")


def materials(options: argparse.Namespace) -> tuple[dict[str, Source], dict[str, Source]]:
    """Corpora and vectors by side. A side that is given neither reads Wikipedia."""
    corpora = dict(zip(SIDES, (options.corpus, options.target_corpus), strict=True))
    given = zip(SIDES, (options.vectors, options.target_vectors), strict=True)
    vectors = {side: source for side, source in given if source}
    return {
        side: path or "wikipedia" for side, path in corpora.items() if path or side not in vectors
    }, vectors


def training_sources(options: argparse.Namespace) -> list[Source]:
    return list(dict.fromkeys([*(options.dict or []), *(["panlex"] if options.panlex else [])]))


def word_lists(downloads: Downloads, options: argparse.Namespace) -> WordLists:
    return WordLists(downloads, (options.panlex_variety, options.target_panlex_variety), options.panlex)


def published_vectors(run: Run, side: str, name: str) -> Remote:
    if remote := catalogue.vectors(name, run.language(side)):
        return remote
    raise KorpuError(f"{name} is English only; give {PREFIX[side]}vectors fasttext-crawl or fasttext-wiki")


def sentence_budget(code: str, corpus: Source, asked: int | str | None) -> int | None:
    if code != "en" or asked == "all":
        return None
    return int(asked) if asked else ENGLISH_SENTENCES if corpus == "wikipedia" else None


@contextmanager
def otherwise(remedy: str) -> Iterator[None]:
    try:
        yield
    except Absent as error:
        raise KorpuError(f"{error}; {remedy}") from error
    except Unavailable as error:
        raise KorpuError(
            f"{error}; run the same command later, or use local files with "
            "--corpus, --target-corpus, --vectors, --dict and --test"
        ) from error


def check(run: Run, options: argparse.Namespace) -> None:
    corpora, vectors = materials(options)
    for side, source in corpora.items():
        if isinstance(source, Path):
            corpus_files(source, f"{PREFIX[side]}corpus")
    for side, source in vectors.items():
        if isinstance(source, Path):
            from korpu.formats.vectors import check_vectors

            check_vectors(checked_file(source, f"{PREFIX[side]}vectors"))
        else:
            published_vectors(run, side, source)
    lists = word_lists(Downloads(run), options)
    for option, source in [*(("--dict", s) for s in training_sources(options)), ("--test", options.test)]:
        if isinstance(source, Path):
            checked_file(source, option)
        elif source:
            lists.check(source, test=option == "--test")
    if options.panlex:
        panlex.local_files(options.panlex)
    if isinstance(options.sentences, int) and "en" not in (run.source, run.target):
        raise KorpuError(f"--sentences limits English, which {run.source}-{run.target} lacks; leave it out")


def steps(run: Run, options: argparse.Namespace) -> Record:
    corpora, vectors = materials(options)
    budgets = {
        side: sentence_budget(run.language(side), corpora[side], options.sentences) for side in corpora
    }
    downloads = Downloads(run)

    # Find the large files first, so that a wrong code or a full disk stops the run before any download.
    dumps: dict[str, list[Remote]] = {}
    pretrained: dict[str, Remote] = {}
    for side in SIDES:
        if corpora.get(side) == "wikipedia":
            doubt = "the language code and --dump-date" if options.dump_date else "the language code"
            with otherwise(f"check {doubt}, or give your own text with {PREFIX[side]}corpus"):
                wikipedia = Wikipedia(downloads, run.language(side), options.mirror)
                dumps[side] = wikipedia.plan(options.dump_date, budgets[side])
        if isinstance(name := vectors.get(side), str):
            with otherwise(f"give {PREFIX[side]}vectors a file"):
                pretrained[side] = downloads.measured(published_vectors(run, side, name))
    large = [*(remote for remotes in dumps.values() for remote in remotes), *pretrained.values()]
    downloads.announce("text and vectors" if dumps and pretrained else "text" if dumps else "vectors", large)

    # Default dictionaries are downloads, so a run on the user's own text and vectors goes without.
    lists = word_lists(downloads, options)

    def dictionary(source: Source, test: bool = False) -> Entry:
        return local_entry(source) if isinstance(source, Path) else lists.named(source, test)

    with otherwise("give --dict a file or another source"):
        train = [dictionary(source) for source in training_sources(options)]
        if large and not train:
            train = lists.default_train()
    with otherwise("give --test a file or another source"):
        test = (
            dictionary(options.test, test=True) if options.test else lists.default_test() if large else None
        )

    record: Record = {"corpora": dict.fromkeys(SIDES), "vectors": dict.fromkeys(SIDES)}
    for side, source in corpora.items():
        if isinstance(source, Path):
            origin, files = "local", list(map(local_entry, corpus_files(source, f"{PREFIX[side]}corpus")))
        else:
            with otherwise(f"try another --dump-date, or give your own text with {PREFIX[side]}corpus"):
                origin, files = "wikipedia", list(map(downloads.fetch, dumps[side]))
        record["corpora"][side] = {"origin": origin, "files": files, "sentences": budgets[side]}
    for side, source in vectors.items():
        with otherwise(f"give {PREFIX[side]}vectors a file"):
            entry = local_entry(source) if isinstance(source, Path) else downloads.fetch(pretrained[side])
        record["vectors"][side] = entry
    return record | {"train": train, "test": test, "test_named": options.test is not None}


STAGE = Stage("fetch", __doc__, add_options, steps, check)

if __name__ == "__main__":
    STAGE.main()
