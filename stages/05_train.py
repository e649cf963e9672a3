"""Train each method's word vectors: one language at a time, or both jointly with the dictionary."""

import argparse
from pathlib import Path

from korpu.errors import KorpuError
from korpu.lexicon.lexicon import Lexicon, Pair
from korpu.methods import DEFAULT_METHOD, METHODS, overridden
from korpu.pipeline.artifacts import MANIFEST
from korpu.pipeline.options import add_min_count_option, integer, real
from korpu.pipeline.resources import require_disk, require_memory
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage
from korpu.training.jobs import Job, Planner
from korpu.training.settings import Training


def add_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--method", action="append", choices=METHODS, help=f"repeatable (default: {DEFAULT_METHOD})")
    add("--dim", type=integer(2, 4096), metavar="N", help="dimensions; this and the next default by method")
    add("--window", type=integer(1, 127), metavar="N", help="largest distance to a context word")
    add("--epochs", type=integer(1, 10_000), metavar="N", help="passes over the text")
    add_min_count_option(group)
    add("--negatives", type=integer(1, 200), metavar="N", help="negative words for each prediction")
    add("--fresh-negatives", type=integer(1), metavar="N", help="how many of them are new at each word")
    add("--lr", type=real(1e-6), metavar="RATE", help="initial learning rate")
    add("--sample", type=real(0, 1), metavar="T", help="subsampling threshold; 0 keeps every token")
    add("--minn", type=integer(0, 20), metavar="N", help="shortest character n-gram")
    add("--maxn", type=integer(0, 20), metavar="N", help="longest character n-gram; 0 for none")
    add("--regulariser", type=real(0, 0.5), metavar="DELTA", help="joint methods' pull between U and V")
    add("--seed", type=integer(0), default=0, metavar="N", help="for training and alignment (default: 0)")
    add("--score-only", action="store_true", help="skip refitting on all pairs, and the reverse direction")
    add(
        "--checkpoint-seconds",
        type=real(0),
        default=120.0,
        metavar="S",
        help="time between checkpoints (default: 120)",
    )


def methods(options: argparse.Namespace) -> list[str]:
    return list(dict.fromkeys(options.method or [DEFAULT_METHOD]))


def settings_for(name: str, options: argparse.Namespace, tokens: int) -> Training:
    return overridden(METHODS[name].training_for(tokens), vars(options))


def check(run: Run, options: argparse.Namespace) -> None:
    for name in methods(options):
        if METHODS[name].training and 0 < (settings := settings_for(name, options, 1)).maxn < settings.minn:
            raise KorpuError(f"--minn {settings.minn} is above --maxn {settings.maxn}; set both")
    refuse_joint_on_vectors(
        options, any(getattr(options, name, None) for name in ("vectors", "target_vectors"))
    )


def refuse_joint_on_vectors(options: argparse.Namespace, pretrained: bool) -> None:
    for name in methods(options):
        if pretrained and METHODS[name].is_joint:
            raise KorpuError(
                f"{name} trains its own vectors; leave out --vectors, or choose another --method"
            )


def steps(run: Run, options: argparse.Namespace) -> Record:
    tokenized, dictionaries = run.read("tokenize"), run.read("dictionaries")
    if options.min_count not in (None, dictionaries["min_count"]):
        raise KorpuError(
            f"the test words were chosen at --min-count {dictionaries['min_count']}; "
            f"run stages/04_dictionaries.py with --min-count {options.min_count} first"
        )
    refuse_joint_on_vectors(options, any(tokenized[side]["vectors"] for side in SIDES))
    lexicon = Lexicon.load(run.artifact(dictionaries["lexicon"]).path)
    planner = Planner(run, tokenized, dictionaries["min_count"], options.checkpoint_seconds)
    pending: dict[Path, Job] = {}

    def plan(job: Job) -> str:
        artifact = run.planned("vectors", job.label, job.recipe)
        if not (artifact.path / MANIFEST).exists():
            pending[artifact.path] = job
        return run.reference(artifact)

    def vectors(name: str, side: str, pairs: list[Pair]) -> str:
        if not METHODS[name].training:
            return plan(planner.words_only(side))
        if tokenized[side]["vectors"]:
            return tokenized[side]["vectors"]
        settings = settings_for(name, options, planner.tokens(side).facts["tokens"])
        if METHODS[name].is_joint:
            return f"{plan(planner.joint(name, pairs, settings))}/{side}"
        return plan(planner.monolingual(side, settings))

    uses = {"scored": lexicon.train} | ({} if options.score_only else {"served": lexicon.final})
    folders = {
        name: {use: {side: vectors(name, side, pairs) for side in SIDES} for use, pairs in uses.items()}
        for name in methods(options)
    }
    if pending:
        require_memory("training", max(job.memory for job in pending.values()))
        require_disk("training", sum(job.disk for job in pending.values()), run.work)
    for job in pending.values():
        run.build("vectors", job.label, job.recipe, job.make)
    return {"seed": options.seed, "methods": folders}


STAGE = Stage("train", __doc__, add_options, steps, check)

if __name__ == "__main__":
    STAGE.main()
