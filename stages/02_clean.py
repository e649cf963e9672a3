"""Turn Wikipedia dumps and other corpus files into plain text, a paragraph on each line."""

import argparse
from pathlib import Path

from korpu.pipeline.artifacts import Facts, Recipe
from korpu.pipeline.resources import require_disk
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage
from korpu.progress import say
from korpu.text.cleaner import clean
from korpu.text.corpus_files import CorpusFile
from korpu.text.languages import language

FORMAT = 1
KEPT = ("articles", "documents")


def add_options(group: argparse._ArgumentGroup) -> None:
    """Each file's content tells how to clean it, so there is nothing to choose."""


def summary(counts: Facts) -> str:
    """Such as "4.2 MB of text from 310 articles; dropped 12 redirects, 950 templates"."""
    named = {name: f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items() if count}
    kept = " and ".join(named[name] for name in KEPT if name in named)
    dropped = ", ".join(text for name, text in named.items() if name not in (*KEPT, "bytes"))
    size = f"{counts['bytes'] / 1e6:,.1f} MB of text"
    return size + (kept and f" from {kept}") + (dropped and f"; dropped {dropped}")


def least_room(file: CorpusFile) -> float:
    """A low estimate of the bytes that its text and tokens take. An unpacked dump is mostly markup."""
    return file.path.stat().st_size * (0.25 if file.path.suffix == ".xml" else 1)


def clean_corpus(run: Run, code: str, corpus: Record) -> Record:
    files = [CorpusFile(run.work / entry["path"], entry.get("partial", False)) for entry in corpus["files"]]

    def make(folder: Path) -> Facts:
        require_disk(f"the {code} corpus", sum(map(least_room, files)), folder, "give less text")
        counts = clean(files, language(code), folder / "text.txt")
        say(f"  {code}: {summary(counts)}")
        return counts

    inputs = {"files": [[entry["sha256"], entry.get("partial", False)] for entry in corpus["files"]]}
    text = run.build("text", code, Recipe(FORMAT, {"language": code}, inputs), make)
    return {"text": run.reference(text), "sentences": corpus["sentences"]}


def steps(run: Run, options: argparse.Namespace) -> Record:
    corpora = run.read("fetch")["corpora"]
    return {side: corpora[side] and clean_corpus(run, run.language(side), corpora[side]) for side in SIDES}


STAGE = Stage("clean", __doc__, add_options, steps)

if __name__ == "__main__":
    STAGE.main()
