"""Read the dictionaries, set the test words aside, and leave the pairs that training may see."""

import argparse
from dataclasses import asdict
from pathlib import Path

from korpu.errors import KorpuError
from korpu.formats.dictionaries import read_dictionary
from korpu.lexicon.entries import Entry, read_entries
from korpu.lexicon.side import Side
from korpu.lexicon.split import SplitSettings, Splitter
from korpu.lexicon.summary import summary
from korpu.pipeline.artifacts import Facts, Recipe
from korpu.pipeline.options import MIN_COUNT, add_min_count_option, integer, user_path
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage
from korpu.progress import say

FORMAT = 1


def add_options(group: argparse._ArgumentGroup) -> None:
    add_min_count_option(group)
    group.add_argument(
        "--split-seed",
        type=integer(0),
        default=0,
        metavar="N",
        help="picks held-out words and those of --max-pairs (default: 0)",
    )
    group.add_argument(
        "--max-pairs",
        type=integer(1),
        metavar="N",
        help="train on the pairs of only N source words (default: all)",
    )


def check(run: Run, options: argparse.Namespace) -> None:
    """Under `korpu run`, a malformed dictionary fails before any work on the corpora."""
    for name in [*(getattr(options, "dict", None) or []), getattr(options, "test", None)]:
        if name and (path := user_path(str(name))).is_file():
            read_dictionary(path, (run.source, run.target))


def steps(run: Run, options: argparse.Namespace) -> Record:
    fetched, min_count = run.read("fetch"), options.min_count or MIN_COUNT
    settings = SplitSettings(options.split_seed, options.max_pairs, fetched["test_named"])

    def make(folder: Path) -> Facts:
        source, target = (load_side(run, side, min_count) for side in SIDES)
        training = [entry for file in fetched["train"] for entry in read(run, file, source, target)]
        test = read(run, fetched["test"], source, target) if fetched["test"] else None
        lexicon, facts = Splitter(training, test, source, target, settings).split()
        for line in summary(facts, run.source, run.target):
            say(f"  {line}")
        if not facts["pairs"]["kept"]:
            raise nothing_to_learn(facts, fetched["train"])
        lexicon.save(folder)
        return facts

    def identity(file: Record | None) -> list[str | None] | None:
        return [file["sha256"], file.get("columns")] if file else None

    recipe = Recipe(
        FORMAT,
        {"pair": [run.source, run.target], "min_count": min_count, **asdict(settings)},
        {
            "tokenize": run.read("tokenize"),
            "train": [identity(file) for file in fetched["train"]],
            "test": identity(fetched["test"]),
        },
    )
    lexicon = run.build("lexicon", f"{run.source}-{run.target}", recipe, make)
    return {"min_count": min_count, "lexicon": run.reference(lexicon)}


def load_side(run: Run, name: str, min_count: int) -> Side:
    side = Side.load(run, name, min_count)
    if not side.vocabulary.words:
        raise KorpuError(
            f"no word occurs {min_count} times in the {side.code} corpus; give more text or lower --min-count"
        )
    return side


def read(run: Run, file: Record, source: Side, target: Side) -> list[Entry]:
    path = run.work / file["path"]
    entries = read_entries(path, source, target, file.get("columns"))
    # One published list that does not fit must not stop a run that the others can serve.
    if not all(entry.reviewed for entry in entries) and "columns" not in file:
        for side, words in ((source, (e.source for e in entries)), (target, (e.target for e in entries))):
            if not any(map(side.frequency, words)):
                raise KorpuError(
                    f"{path} shares no word with the {side.code} corpus; "
                    f"check that it is a {source.code}-{target.code} dictionary in the corpus's script"
                )
    return entries


def nothing_to_learn(facts: Facts, files: list[Record]) -> KorpuError:
    if facts["identical_seed"]:
        return KorpuError(
            "there is no dictionary, and no word is spelled alike in both corpora; add one with --dict"
        )
    names = ", ".join(file["name"] for file in files)
    if facts["pairs"]["removed_as_test"] > facts["pairs"]["not_in_corpus"]:
        return KorpuError(
            f"only test words are left of {names}; add pairs for other words, or name another --test"
        )
    return KorpuError(
        f"no pair of {names} has both words in the corpora; add pairs or text, or lower --min-count"
    )


STAGE = Stage("dictionaries", __doc__, add_options, steps, check)

if __name__ == "__main__":
    STAGE.main()
