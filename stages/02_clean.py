"""Turn Wikipedia dumps and other corpus files into plain text, a paragraph on each line."""

import argparse
from pathlib import Path

from korpu.pipeline.artifacts import Facts, Recipe
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage

FORMAT = 1


def add_options(group: argparse._ArgumentGroup) -> None:
    """Each file's content tells how to clean it, so there is nothing to choose."""


def clean_corpus(run: Run, code: str, corpus: Record) -> Record:
    files = [(run.work / entry["path"], entry.get("partial", False)) for entry in corpus["files"]]

    def make(folder: Path) -> Facts:
        from korpu.text.cleaner import clean

        return clean(files, code, folder / "text.txt")

    inputs = {"files": [[entry["sha256"], entry.get("partial", False)] for entry in corpus["files"]]}
    text = run.build("text", code, Recipe(FORMAT, {"language": code}, inputs), make)
    return {"text": run.reference(text), "sentences": corpus["sentences"]}


def steps(run: Run, options: argparse.Namespace) -> Record:
    corpora = run.read("fetch")["corpora"]
    return {side: corpora[side] and clean_corpus(run, run.language(side), corpora[side]) for side in SIDES}


STAGE = Stage("clean", __doc__, add_options, steps)

if __name__ == "__main__":
    STAGE.main()
