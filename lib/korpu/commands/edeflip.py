"""Rebuild the study of Abioye and Ge: English to Yoruba, with two sets of vectors, normalised or not.

The --target-corpus or --target-vectors are the "wiki" set. One Yoruba corpus alone makes both sets:
without its tone marks, and with them.
"""

import argparse

from korpu.evaluation.results import RESULTS
from korpu.experiments.runs import Experiment, add_shared_options, lexicon_of
from korpu.experiments.tables import write_tables
from korpu.pipeline.options import user_path
from korpu.progress import say
from korpu.sources.local import checked_file, corpus_files
from korpu.storage import write_json

PLOTTED_WORDS = 50


def add_options(parser: argparse.ArgumentParser) -> None:
    curated = parser.add_mutually_exclusive_group()
    curated.add_argument("--curated-vectors", type=user_path, metavar="FILE", help="the curated Yoruba set")
    curated.add_argument("--curated-corpus", type=user_path, metavar="PATH", help="text to train that set on")
    add_shared_options(parser, "edeflip")


def main(options: argparse.Namespace) -> None:
    from korpu.experiments import edeflip
    from korpu.experiments.plots import plot_pairs

    # The curated set is used last, so its path is checked first.
    if options.curated_vectors:
        checked_file(options.curated_vectors, "--curated-vectors")
    if options.curated_corpus:
        corpus_files(options.curated_corpus, "--curated-corpus")
    experiment = Experiment(options)
    runs = edeflip.run_conditions(experiment)
    gold = edeflip.common_test_list(runs)
    rows = edeflip.score_conditions(runs, gold)
    models = {condition: edeflip.scored_model(run) for condition, run in runs.items()}
    for condition, run in runs.items():
        spellings = lexicon_of(run).tests["iv"]
        pairs = [(word, spellings[word][0]) for word in list(gold)[:PLOTTED_WORDS]]
        path = experiment.folder / f"tsne-{condition}.png"
        plot_pairs(path, condition, pairs, models[condition].spaces, ("English", "Yoruba"))
    departures = [*edeflip.departures(runs, gold), *experiment.changed_settings()]
    write_json(experiment.folder / RESULTS, rows)
    print(write_tables(experiment.folder, "Edeflip", edeflip.edeflip_tables(rows, models), departures))
    say(f"The tables and plots are in {experiment.folder}.")
