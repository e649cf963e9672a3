"""Rebuild Tables 1 to 3 of Hakimi Parizi and Cook (2021). In a path, {lang} stands for each language."""

import argparse
from pathlib import Path

from korpu.errors import KorpuError
from korpu.evaluation.results import RESULTS
from korpu.experiments import published
from korpu.experiments.paper import COMMON_DEPARTURES, SEED_WORDS, run_language
from korpu.experiments.paper_tables import paper_tables
from korpu.experiments.runs import Experiment, add_shared_options, like_option
from korpu.experiments.tables import write_tables
from korpu.pipeline.options import PLACEHOLDER, language_code
from korpu.pipeline.process import EXPECTED_FAILURES, describe
from korpu.progress import say
from korpu.storage import write_json


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("languages", nargs="*", type=language_code, metavar="LANG", help="default: the paper's twelve")
    add(
        "--seed-dict",
        type=like_option("dict"),
        action="append",
        metavar="FILE",
        help=f"the baselines' small dictionary (default: MUSE's, or {SEED_WORDS:,} words of your --dict)",
    )
    add("--full-english", action="store_true", help="also train the baselines on all of the English text")
    # The joint methods train their own vectors, and all methods share one vocabulary.
    add_shared_options(parser, "paper", without=("vectors", "target_vectors", "max_vectors"))


def refuse_shared_files(options: argparse.Namespace) -> None:
    for path in (options.corpus, options.test, *(options.dict or []), *(options.seed_dict or [])):
        if isinstance(path, Path) and PLACEHOLDER not in str(path):
            raise KorpuError(
                f"{path} cannot serve several languages; name one LANG, or put {PLACEHOLDER} in the path"
            )


def main(options: argparse.Namespace) -> int:
    experiment, codes = Experiment(options), list(dict.fromkeys(options.languages or published.DATA))
    if len(codes) > 1:
        refuse_shared_files(options)
    outcomes, failed = [], []
    for code in codes:
        try:
            outcomes.append(run_language(experiment, code))
        except EXPECTED_FAILURES as error:
            if len(codes) == 1:
                raise
            say(f"{code} failed: {describe(error)}")
            failed.append(code)
    if not outcomes:
        raise KorpuError("every language failed; put right the causes above and run the same command again")

    departures = [*COMMON_DEPARTURES, *experiment.changed_settings()]
    if not options.full_english:
        departures.append("The baselines on the full English corpus were not run; --full-english adds them.")
    departures += [text for outcome in outcomes for text in outcome.departures]
    departures += [f"{code}: failed, and is in no table." for code in failed]
    write_json(experiment.folder / RESULTS, [row for outcome in outcomes for row in outcome.rows])
    print(
        write_tables(experiment.folder, "Hakimi Parizi and Cook (2021)", paper_tables(outcomes), departures)
    )
    say(f"The tables are in {experiment.folder}" + (f", without {', '.join(failed)}." if failed else "."))
    return 1 if failed else 0
