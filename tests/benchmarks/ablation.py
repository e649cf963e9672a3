"""A finished run's ranker, retrained without each kind of evidence on the same candidates. Scores are P@1 on
the development split: no test word is used.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from harness import Bench, Missing, Row

from korpu.evaluation.development import development_scores
from korpu.lexicon.lexicon import Lexicon
from korpu.lexicon.side import Side
from korpu.methods import DEFAULT_METHOD, METHODS
from korpu.pipeline.run import SIDES, Run
from korpu.ranking.fitting import study
from korpu.ranking.ranker import fit_ranker
from korpu.translation.builder import FORWARD_EFFORT, Builder
from korpu.translation.description import Description, find_model


def table(bench: Bench) -> Iterator[Row]:
    if not (folder := bench.options.run):
        raise Missing("no --run was given")
    languages = Description.load(find_model(folder, DEFAULT_METHOD)).languages
    run = Run(folder.parent, folder.name, *(languages[side]["code"] for side in SIDES))
    dictionaries, vectors = run.read("dictionaries"), run.read("train")["methods"][DEFAULT_METHOD]["scored"]
    sides = [Side.load(run, side, dictionaries["min_count"]) for side in SIDES]
    pairs = Lexicon.load(run.artifact(dictionaries["lexicon"]).path).train
    builder = Builder(
        DEFAULT_METHOD, METHODS[DEFAULT_METHOD], sides, [run.work / vectors[s] for s in SIDES], 0
    )
    studied = study("ablation", pairs, builder.direction(reverse=False), FORWARD_EFFORT, 0)
    kinds = np.array([name.partition(".")[0] for name in studied.feature_names])
    choices = {"all": np.ones(len(kinds), bool), "vectors alone": kinds == "vectors"}
    choices |= {f"without {kind}": kinds != kind for kind in dict.fromkeys(kinds)}
    choices["without stems and reverse"] = ~np.isin(kinds, ["stems", "reverse"])
    for name, kept in choices.items():
        lists = replace(studied.lists, features=studied.lists.features.compress(kept, axis=2))
        trial = fit_ranker(lists, np.random.default_rng(0))[1]
        scores = development_scores(studied.words, trial, pairs, sides[0].vocabulary)
        yield {"Run": run.name, "Evidence": name} | {subset: row["p_at_1"] for subset, row in scores.items()}
