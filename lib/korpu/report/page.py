"""report.html: one file, with its styles, script and charts inside."""

from importlib.resources import files
from pathlib import Path

from korpu.evaluation.predictions import Prediction
from korpu.evaluation.results import Row
from korpu.lexicon.summary import summary
from korpu.pipeline.run import SIDES, Run
from korpu.report.diagnosis import limitations, verdict
from korpu.report.figures import coverage_figure, frequency_figure, pairs_figure
from korpu.report.markup import Markup, table, table_row, tag
from korpu.report.outcome import SUBSETS, Outcome, Scores
from korpu.storage import write_text
from korpu.text.languages import language

SHOWN_GUESSES = 5
MEASURES = {"p_at_1": "P@1", "p_at_5": "P@5", "p_at_10": "P@10", "mrr": "MRR"}
OFFLINE = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def write_report(run: Run, scores_folder: Path, path: Path) -> None:
    outcome = Outcome(run, Scores(scores_folder))
    title = f"{language(run.source).name} to {language(run.target).name}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=OFFLINE),
        tag("title", f"{title} · korpu"),
        tag("style", _asset("page.css")),
    )
    body = tag(
        "body",
        tag("h1", title),
        tag("p", f"korpu report · run {run.name} · method {outcome.method}", class_="quiet"),
        *_overview(outcome),
        tag("div", *frequency_figure(outcome), *coverage_figure(outcome), class_="columns"),
        *_methods(outcome),
        *_data(outcome),
        *pairs_figure(outcome),
        *_test_words(outcome),
    )
    write_text(path, f"<!doctype html>\n{tag('html', head, body, lang='en')}\n")


def _asset(name: str) -> Markup:
    return Markup(files("korpu.report").joinpath(name).read_text(encoding="utf-8"))


def _overview(outcome: Outcome) -> list[Markup]:
    cards = [
        tag(
            "div",
            tag("strong", f"{row['p_at_1']:.1f}%"),
            f"right first time, of {row['n']:,} test {SUBSETS[subset]}",
            tag("div", f"{row['p_at_10']:.1f}% have a right translation in the first ten", class_="quiet"),
            class_="card",
        )
        for subset, row in outcome.headline.items()
        if subset in ("iv", "oov")
    ]
    reasons = tag("ul", *(tag("li", reason) for reason in limitations(outcome)))
    return [
        tag("div", *cards, class_="columns"),
        tag("div", tag("b", verdict(outcome)), reasons, id="verdict"),
    ]


def _methods(outcome: Outcome) -> list[Markup]:
    if not (rows := outcome.scores.rows):
        return []

    def by_subset(chosen: list[Row]) -> Markup:
        lines = []
        for subset, name in SUBSETS.items():
            if group := [row for row in chosen if row["subset"] == subset]:
                heading = f"{name.capitalize()} (n = {group[0]['n']:,})"
                lines.append(tag("tr", tag("th", heading, colspan=2 + len(MEASURES))))
                lines += map(_score_row, sorted(group, key=lambda row: -row["p_at_1"]))
        return table(["Method", "Retrieval", *MEASURES.values()], lines, class_="numbers")

    served = [row for row in rows if row["served"]]
    plain = [row for row in served if row["subset"] in ("iv", "oov")]
    settings = dict.fromkeys(row["signature"] for row in served)
    return [
        tag("h2", "Methods"),
        tag(
            "p",
            "P@N is the percentage of test words with a right translation in the first N; MRR is the mean of "
            "1/rank. Small figures are 95% bootstrap intervals. Test words were kept out of training.",
            class_="quiet",
        ),
        by_subset(plain),
        tag("details", tag("summary", "Every retrieval, and without identical spellings"), by_subset(rows)),
        tag("details", tag("summary", "Settings"), *(tag("p", tag("code", line)) for line in settings)),
    ]


def _score_row(row: Row) -> Markup:
    cells = [
        tag("span", f"{row[name]:.1f}", tag("small", "{:.1f}–{:.1f}".format(*row[f"{name}_interval"])))
        for name in MEASURES
    ]
    return table_row(row["method"], row["retrieval"] + (" + copy" if row["copy"] else ""), *cells)


def _data(outcome: Outcome) -> list[Markup]:
    run, lines = outcome.run, []
    for side in SIDES:
        corpus = outcome.corpora[side]
        counts = (f"{corpus[name]:,}" if name in corpus else "–" for name in ("sentences", "tokens", "words"))
        vectors = "pretrained" if corpus["pretrained"] else "trained on the corpus"
        lines.append(table_row(language(run.language(side)).name, vectors, *counts))
    return [
        tag("h2", "Corpora and dictionaries"),
        table(
            ["Language", "Vectors", "Sentences", "Running words", "Distinct words"], lines, class_="numbers"
        ),
        tag("ul", *(tag("li", line) for line in summary(outcome.lexicon.facts, run.source, run.target))),
    ]


def _test_words(outcome: Outcome) -> list[Markup]:
    if not (predictions := sorted(outcome.predictions, key=lambda item: -item.count)):
        return []
    choices = {"": "all words", "right": "right first time", "missed": "missed", "oov": SUBSETS["oov"]}
    calibrated = predictions[0].retrieval == "rerank"
    header = ["Word", "Count", "Guesses", "Confidence" if calibrated else "Score", "Test dictionary", "Rank"]
    return [
        tag("h2", "Test words"),
        tag(
            "p",
            tag("input", type="search", id="search", placeholder="Search", aria_label="Search", dir="auto"),
            tag(
                "select",
                *(tag("option", n, value=v) for v, n in choices.items()),
                id="kind",
                aria_label="Show",
            ),
            tag("span", id="shown", class_="quiet", role="status"),
        ),
        table(header, (_word_row(item, outcome) for item in predictions), id="words"),
        tag("script", _asset("page.js")),
    ]


def _word_row(item: Prediction, outcome: Outcome) -> Markup:
    run, counted = outcome.run, item.count and not outcome.corpora["source"]["pretrained"]
    # <bdi> keeps a right-to-left word from reordering its neighbours.
    guesses = [
        tag("bdi", tag("mark", word) if word in item.gold else word)
        for word in item.translations[:SHOWN_GUESSES]
    ]
    return table_row(
        tag("bdi", item.word, lang=run.source),
        f"{item.count:,}" if counted else "–",
        tag("span", *guesses, lang=run.target) if guesses else "no translation",
        f"{item.scores[0]:.2f}" if item.scores else "",
        tag("span", *(tag("bdi", word) for word in item.gold), lang=run.target),
        item.rank or "–",
        class_=f"{item.subset} {'right' if item.rank == 1 else 'missed'}",
    )
