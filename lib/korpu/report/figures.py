"""Which of a run's numbers and words go into each chart, and the captions."""

import numpy as np

from korpu.evaluation.results import FREQUENCY_BANDS
from korpu.lexicon.lexicon import Lexicon, pair_ids
from korpu.report.charts import bar_chart, coverage_chart, pair_map
from korpu.report.markup import Markup, tag
from korpu.report.outcome import SUBSETS, Outcome
from korpu.report.tsne import layout
from korpu.text.languages import language
from korpu.translation.model import Model

MAPPED_PAIRS = range(5, 121)
COLOURS = {"iv": "source", "oov": "target"}


def _figure(title: str, chart: Markup, *caption: object) -> list[Markup]:
    return [tag("figure", tag("h2", title), chart, tag("figcaption", *caption))]


def _key(colour: str, name: str) -> Markup:
    return tag("span", f"● {name} ", class_=f"key {colour}")


def _band_name(least: int, min_count: int) -> str:
    following = next((start for start in FREQUENCY_BANDS if start > least), None)
    least = max(least, min_count)
    return f"{least}–{following - 1}" if following else f"{least:,}+"


def frequency_figure(outcome: Outcome) -> list[Markup]:
    """Like the others here, a list that is empty when there is nothing to draw."""
    rows, pretrained = outcome.headline, outcome.corpora["source"]["pretrained"]
    # Pretrained vectors come without the counts of their corpus.
    if "iv" not in rows or pretrained:
        return []
    min_count = outcome.run.read("dictionaries")["min_count"]
    bars = [(f"under {min_count}", rows["oov"]["p_at_1"], rows["oov"]["n"])] if "oov" in rows else []
    bars += [
        (_band_name(band["least_count"], min_count), band["p_at_1"], band["n"])
        for band in rows["iv"]["by_frequency"]
    ]
    return _figure(
        "Accuracy by word frequency",
        bar_chart(bars, "times the word occurs in the corpus"),
        "How often the first guess is right. Words under the minimum count have no vector of their own.",
    )


def coverage_figure(outcome: Outcome) -> list[Markup]:
    curves = {
        subset: points
        for subset in COLOURS
        if (points := outcome.headline.get(subset, {}).get("precision_by_coverage"))
    }
    if not curves:
        return []
    return _figure(
        "Precision against coverage",
        coverage_chart({COLOURS[subset]: points for subset, points in curves.items()}),
        *(_key(COLOURS[subset], SUBSETS[subset]) for subset in curves),
        tag(
            "div",
            "Keeping only confident answers (--min-confidence) moves left. Point at a dot for its threshold.",
        ),
    )


def pairs_figure(outcome: Outcome) -> list[Markup]:
    run, lexicon = outcome.run, Lexicon.load(outcome.lexicon.path)
    if outcome.method == "copy":
        return []
    spaces = Model.load(run.artifact(run.read("align")[outcome.method]["scored"]).path).spaces
    tested = [(word, gold) for word, golds in lexicon.tests["iv"].items() for gold in golds]
    for origin, pairs in (
        ("test pairs, which the model never saw", tested),
        ("training pairs, which lie closer than new ones would", lexicon.train),
    ):
        ids = pair_ids((p for p in pairs if p[0] != p[1]), *(space.embedding.vocabulary for space in spaces))
        # Each word once, with its most frequent partner; the most frequent words first.
        for column in (1, 0):
            ids = ids[np.lexsort((ids[:, 1 - column], ids[:, column]))]
            ids = ids[np.unique(ids[:, column], return_index=True)[1]]
        if len(ids := ids[: MAPPED_PAIRS[-1]]) not in MAPPED_PAIRS:
            continue
        vectors = np.stack(
            [space.vectors[column] for space, column in zip(spaces, ids.T, strict=True)], axis=1
        )
        points = layout(vectors.reshape(2 * len(ids), -1)).reshape(-1, 2, 2)
        return _figure(
            "Translation pairs in the shared space",
            pair_map([(spaces[0].words[s], spaces[1].words[t]) for s, t in ids], points),
            _key("source", language(run.source).name),
            _key("target", language(run.target).name),
            f"A t-SNE map of the {len(ids)} most frequent {origin}. "
            "Short lines mean that the languages are well aligned. Point at a dot for its words.",
        )
    return []
