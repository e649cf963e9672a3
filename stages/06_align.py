"""Bring each method's vectors into one space, and build its models: one to score, one to use."""

import argparse
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from korpu.alignment.settings import MAPPINGS, NORMALISATIONS
from korpu.lexicon.lexicon import Lexicon
from korpu.lexicon.side import Side
from korpu.methods import METHODS, RETRIEVALS, Method, overridden
from korpu.pipeline.artifacts import Artifact, Facts, Recipe
from korpu.pipeline.options import integer
from korpu.pipeline.run import SIDES, Record, Run
from korpu.pipeline.stage import Stage
from korpu.translation.description import MODEL_FORMAT, publish_models

if TYPE_CHECKING:
    from korpu.translation.builder import Builder


def add_options(group: argparse._ArgumentGroup) -> None:
    add, switch = group.add_argument, argparse.BooleanOptionalAction
    add("--mapping", choices=MAPPINGS, help="this and the next default by method")
    add("--normalise", choices=NORMALISATIONS, help="steps taken before mapping")
    add("--self-learning", action=switch, help="grow a small dictionary, as VecMap does")
    add("--refinements", type=integer(0, 100), metavar="N", help="rounds of MUSE's refinement")
    add("--meemi", action=switch, help="after mapping, move both languages to the middle")
    add("--retrieval", choices=RETRIEVALS, help="how the model ranks translations")
    add("--copy", action=switch, help="rank a word first as its own translation, if the target has it")


def method_for(name: str, options: argparse.Namespace, identical_seed: bool) -> Method:
    method = METHODS[name]
    if not method.training:
        return method
    if identical_seed and method.retrieval == "rerank":
        # A ranker trained on identical spellings could only learn to copy.
        alignment = replace(method.alignment, mapping="vecmap", self_learning=True)
        method = replace(method, alignment=alignment, retrieval="csls", copy=True)
    return replace(overridden(method, vars(options)), alignment=overridden(method.alignment, vars(options)))


def build_models(run: Run, name: str, options: argparse.Namespace) -> dict[str, Artifact]:
    dictionaries, trained = run.read("dictionaries"), run.read("train")
    vectors, pairs = trained["methods"][name], run.artifact(dictionaries["lexicon"])
    method = method_for(name, options, pairs.facts["identical_seed"])

    @cache
    def builder(*folders: str) -> "Builder":
        from korpu.translation.builder import Builder

        sides = [Side.load(run, side, dictionaries["min_count"]) for side in SIDES]
        return Builder(
            name, method, sides, [run.artifact(folder).path for folder in folders], trained["seed"]
        )

    def make_scored(folder: Path) -> Facts:
        train = Lexicon.load(pairs.path).train
        return builder(*vectors["scored"].values()).build_scored(folder, train, train)

    def make_served(folder: Path) -> Facts:
        lexicon, scored = Lexicon.load(pairs.path), models["scored"].path
        return builder(*vectors["served"].values()).build_served(
            folder, lexicon.final, lexicon.entries, scored
        )

    settings = {
        **asdict(method.alignment),
        "retrieval": method.retrieval,
        "copy": method.copy,
        "seed": trained["seed"],
    }
    models: dict[str, Artifact] = {}
    for use, kind, make in (("scored", "scored", make_scored), ("served", "models", make_served)):
        if use in vectors:
            recipe = Recipe(MODEL_FORMAT, settings, {"vectors": vectors[use], "lexicon": pairs.fingerprint})
            models[use] = run.build_own(kind, name, recipe, make)
    return models


def steps(run: Run, options: argparse.Namespace) -> Record:
    built = {name: build_models(run, name, options) for name in run.read("train")["methods"]}
    usable = {name: models.get("served", models["scored"]).path for name, models in built.items()}
    kept = publish_models(run.folder, usable) + [models["scored"].path for models in built.values()]
    for kind in ("scored", "models"):
        run.prune(kind, kept)
    return {
        name: {use: run.reference(model) for use, model in models.items()} for name, models in built.items()
    }


STAGE = Stage("align", __doc__, add_options, steps)

if __name__ == "__main__":
    STAGE.main()
