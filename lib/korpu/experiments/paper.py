"""The protocol of Hakimi Parizi and Cook (2021) for one language."""

from dataclasses import dataclass
from typing import Any

from korpu.errors import KorpuError
from korpu.evaluation.metrics import percent
from korpu.evaluation.results import Row
from korpu.experiments.runs import Experiment, file_names, lexicon_artifact, lexicon_of, token_facts
from korpu.experiments.scoring import rescore, write_test_list
from korpu.pipeline.run import Run

ENGLISH_SENTENCES = 5_000_000
SEED_WORDS = 5_000
BASELINES = ["vecmap", "meemi"]
COMMON_DEPARTURES = (
    "Text is cleaned and tokenized by korpu, not by fastText's scripts, EuroparlExtract and NLTK.",
    "Out-of-vocabulary test words are a quarter of the rare words of the large and the test dictionary, "
    "chosen by hash; the paper takes all of PanLex's. Test words are removed from every training dictionary.",
    "Every baseline variant is shown; the paper shows only the one that scores best on the test words.",
    "The paper's in-vocabulary figures are known only as averages over its twelve languages.",
)


@dataclass(frozen=True)
class Outcome:
    code: str
    tokens: int
    pairs: int
    rows: list[Row]
    departures: list[str]


def dictionaries(experiment: Experiment, code: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options of the large-dictionary run, and of the seed runs. Own dictionaries need no download."""
    options = experiment.options
    seed = {"dict": options.seed_dict, "panlex": None}
    if options.dict or options.panlex:
        return {}, seed if options.seed_dict else {
            "max_pairs": min(SEED_WORDS, options.max_pairs or SEED_WORDS)
        }
    # MUSE lacks Azerbaijani, and the test list that the paper names for it has 17 words.
    seed_name, test_name = ("anastasopoulos", "wiktionary") if code == "az" else ("muse", "muse")
    large = {"dict": "panlex-extract", "test": options.test or test_name}
    return large, seed | {"dict": options.seed_dict or seed_name}


def run_language(experiment: Experiment, code: str) -> Outcome:
    large, seed = dictionaries(experiment, code)
    english = {"sentences": experiment.options.sentences or ENGLISH_SENTENCES}

    # The large dictionary fixes the test list. Every other run gets that list as its test dictionary.
    prepared = experiment.run(code, "en", "large", until="dictionaries", **large, **english)
    tests, facts = lexicon_of(prepared).tests, lexicon_artifact(prepared).facts
    if not tests["iv"]:
        raise KorpuError(f"no {code} test word is in both vocabularies; give more text or another --test")
    write_test_list(test_list := experiment.folder / f"{code}-test.tsv", prepared, tests)
    coverage = {
        "iv": percent(len(tests["iv"]) / (len(tests["iv"]) + facts["test"]["left_out"])),
        "oov": 100.0,
    }

    # The quick runs go first, so that a faulty seed dictionary fails before the joint training.
    baseline = {**seed, "test": test_list, "method": BASELINES}
    runs = [experiment.run(code, "en", "seed", **baseline, **english)]
    runs += [
        experiment.run(
            code, "en", "large", method=[*BASELINES, "copy", "duong", "hakimi"], **large, **english
        )
    ]
    if experiment.options.full_english:
        runs += [experiment.run(code, "en", "seed-full-english", **baseline, sentences="all")]
    return Outcome(
        code,
        token_facts(prepared, "source")["tokens"],
        facts["pairs"]["read"],
        [{"language": code} | row for run in runs for row in rescore(run, tests, coverage)],
        [f"{code}: {text}" for text in _departures(runs[1], runs[0])],
    )


def _departures(large: Run, seed: Run) -> list[str]:
    """Read from what the runs really used."""
    fetched, seed_files = large.read("fetch"), seed.read("fetch")["train"]
    found = []
    for side, corpus in fetched["corpora"].items():
        facts = token_facts(large, side)
        paper = f"{ENGLISH_SENTENCES:,} sentences of " if side == "target" else ""
        found.append(
            f"the {large.language(side)} text is {file_names(corpus['files'])} ({facts['tokens']:,} tokens, "
            f"{facts['sentences']:,} sentences); the paper has {paper}Wikipedia of July 2020."
        )

    def downloaded(files: list[dict[str, Any]], *sources: str) -> bool:
        return all(any(source in file.get("url", "") for source in sources) for file in files)

    if not downloaded(fetched["train"], "XLing_Subword"):
        found.append(
            f"the large dictionary is {file_names(fetched['train'])}; the paper has its PanLex extract."
        )
    papers_lists = "Anastasopoulos and Neubig's" if large.source == "az" else "MUSE's"
    if seed_files == fetched["train"]:
        found.append(
            f"the seed dictionary is drawn from the large one; the paper has {papers_lists} training list."
        )
    elif not downloaded(seed_files, "-en.0-5000", "aze-eng.0-5000"):
        found.append(
            f"the seed dictionary is {file_names(seed_files)}; the paper has {papers_lists} training list."
        )
    if not (test := fetched["test"]) or not downloaded([test], "-en.5000-6500"):
        name = test["name"] if test else "held out of the large dictionary"
        found.append(f"the test dictionary is {name}; the paper has {papers_lists} test list.")
    return found
