"""The study of Abioye and Ge: two sets of Yoruba vectors, each mapped with and without normalising."""

import argparse
from collections.abc import Iterator, Mapping
from typing import Any

from korpu.errors import KorpuError
from korpu.evaluation.metrics import DEPTH, percent
from korpu.evaluation.results import Row
from korpu.experiments import published
from korpu.experiments.paper_tables import SCORE_HEADER, score_cells
from korpu.experiments.runs import Experiment, file_names, lexicon_artifact, lexicon_of
from korpu.experiments.scoring import RETRIEVAL, rescore
from korpu.experiments.tables import Cell, Table
from korpu.lexicon.lexicon import Gold
from korpu.pipeline.run import Run
from korpu.text.languages import language
from korpu.text.normaliser import Normaliser
from korpu.translation.model import Model

METHOD = "procrustes"
NORMALISING = {"unnormalised": "none", "normalised": "centre-unit"}
QUERY = "sea"
without_tones = Normaliser(language("yo").orthography).loose


def yoruba_sets(options: argparse.Namespace) -> dict[str, dict[str, Any]]:
    """Each set's options. The curated vectors have no download, so a corpus with its marks stands in."""

    def made_from(vectors: object = None, corpus: object = None) -> dict[str, Any]:
        return {"target_vectors": vectors, "target_corpus": None if vectors else corpus}

    corpus = options.curated_corpus or options.target_corpus
    curated = made_from(options.curated_vectors, corpus)
    wiki = made_from(options.target_vectors, options.target_corpus)
    if not any(wiki.values()) and not curated["target_corpus"]:
        wiki = made_from("fasttext-wiki")
    elif not any(wiki.values()) or wiki == curated:
        wiki = curated | {"strip_marks": True}
    return {"wiki": wiki, "curated": curated}


def run_conditions(experiment: Experiment) -> dict[str, Run]:
    options = experiment.options
    shared = {
        "method": METHOD,
        "vectors": options.vectors or (None if options.corpus else "fasttext-news"),
        "dict": options.dict or (None if options.panlex else "wiktionary-full"),
        "test": options.test or "wordsim",
    }
    return {
        f"{name}-{label}": experiment.run("en", "yo", f"{name}-{label}", normalise=steps, **shared, **yoruba)
        for name, yoruba in yoruba_sets(options).items()
        for label, steps in NORMALISING.items()
    }


def common_test_list(runs: Mapping[str, Run]) -> Gold:
    """The test words that every condition can translate, with their translations less tone marks."""
    lists = [lexicon_of(run).tests["iv"] for run in runs.values()]
    gold = {
        word: sorted({without_tones(right) for known in lists for right in known[word]})
        for word in lists[0]
        if all(word in known for known in lists)
    }
    if not gold:
        raise KorpuError(
            "no test word has a translation in both Yoruba sets; give more text or another --test"
        )
    return gold


def score_conditions(runs: Mapping[str, Run], gold: Gold) -> list[Row]:
    rows = []
    for run in runs.values():
        counts = lexicon_artifact(run).facts["test"]
        coverage = percent(len(gold) / (counts["iv"] + counts["left_out"]))
        rows += [
            row for row in rescore(run, {"iv": gold}, {"iv": coverage}, without_tones) if not row["copy"]
        ]
    return rows


def scored_model(run: Run) -> Model:
    return Model.load(run.artifact(run.read("align")[METHOD]["scored"]).path)


def edeflip_tables(rows: list[Row], models: Mapping[str, Model]) -> dict[str, Table]:
    scores = [[row["variant"], *score_cells([row], published.EDEFLIP[row["variant"]])] for row in rows]
    nearest = [[word for word, _ in model.rank([QUERY], DEPTH, RETRIEVAL)[0]] for model in models.values()]
    neighbours: list[list[Cell]] = [
        [rank, *words] for rank, words in enumerate(zip(*nearest, strict=False), 1)
    ]
    return {
        "table1": Table(
            "Table 1: English to Yoruba, by cosine, with tone marks ignored.",
            ["Condition", *SCORE_HEADER],
            scores,
        ),
        "neighbours": Table(f'The Yoruba words nearest to "{QUERY}".', ["Rank", *models], neighbours),
    }


def departures(runs: Mapping[str, Run], gold: Gold) -> Iterator[str]:
    """Read from what the runs really used."""
    wiki, curated = runs["wiki-normalised"], runs["curated-normalised"]
    for label, run, side, papers_file, papers_set in (
        ("English", wiki, "source", "wiki-news-300d-1M.vec.zip", "fastText's million words"),
        ("wiki", wiki, "target", "wiki.yo.vec", "fastText's Wikipedia vectors, 21,730 words"),
        ("curated", curated, "target", None, "those of Alabi et al. (2020), 113,572 words"),
    ):
        fetched, words = run.read("fetch"), len(scored_model(run).spaces[side == "target"].words)
        if not (file := fetched["vectors"][side]):
            stripped = run.read("tokenize")[side]["orthography"]["strip_marks"]
            origin = f"trained on {file_names(fetched['corpora'][side]['files'])}"
            origin += " without its tone marks" if stripped else ""
        elif file["name"] == papers_file and side == "target":
            continue
        else:
            origin = f"read from {file['name']}"
        yield f"The {label} vectors are {origin} ({words:,} words); the paper has {papers_set}."
    fetched, pairs = curated.read("fetch"), lexicon_artifact(curated).facts["pairs"]
    yield (
        f"The dictionary is {file_names(fetched['train'])} ({pairs['kept']:,} usable pairs); "
        "the paper has 3,693 scraped pairs, which are not published."
    )
    yield (
        f"All conditions are scored on the {len(gold):,} English words of {fetched['test']['name']} "
        "that have a translation in both Yoruba sets; the paper has 161 pairs of WordSim-353."
    )
    yield "Tone marks are ignored when an answer is compared with a translation; the paper states no rule."
    yield "The t-SNE plots are by cosine, as retrieval is, so they do not show the vectors' lengths."
