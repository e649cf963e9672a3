"""Tables 1 to 3 of Hakimi Parizi and Cook (2021), ours beside theirs."""

from collections.abc import Sequence
from statistics import fmean

from korpu.evaluation.metrics import CUTOFFS
from korpu.evaluation.results import Row
from korpu.experiments import published
from korpu.experiments.paper import BASELINES, Outcome
from korpu.experiments.published import Line, Scores
from korpu.experiments.tables import Cell, Table
from korpu.text.languages import language

VARIANTS = ("seed-full-english", "seed", "large")
_BASELINE_LINES = [Line(method, variant) for method in BASELINES for variant in VARIANTS]
LINES = {
    "iv": [*_BASELINE_LINES, Line("duong", "large"), Line("hakimi", "large")],
    "oov": [
        *_BASELINE_LINES,
        Line("copy", "large", True),
        Line("hakimi", "large"),
        Line("hakimi", "large", True),
    ],
}
SCORE_HEADER = ["n", *(f"P@{k}" for k in CUTOFFS), "MRR", *(f"Paper P@{k}" for k in CUTOFFS)]


def score_cells(rows: Sequence[Row], theirs: Scores) -> list[Cell]:
    """The cells under SCORE_HEADER. Languages weigh alike in a mean. COPY alone gives one answer."""
    names = [*(f"p_at_{cutoff}" for cutoff in CUTOFFS), "mrr"]
    ours = [
        fmean(row[name] for row in rows) for name in (names[:1] if rows[0]["method"] == "copy" else names)
    ]

    def padded(values: Sequence[float], length: int) -> list[Cell]:
        return [*values, *[None] * (length - len(values))]

    return [sum(row["n"] for row in rows), *padded(ours, len(names)), *padded(theirs, len(CUTOFFS))]


def _published(subset: str, line: Line, codes: Sequence[str], average: bool) -> Scores:
    if subset == "iv":
        return published.IV_AVERAGE.get(line, ()) if average else ()
    known = [published.OOV.get(code, {}).get(line, ()) for code in codes]
    return tuple(map(fmean, zip(*known, strict=False)))


def _scores(caption: str, outcomes: Sequence[Outcome], subset: str) -> Table:
    measured = [row for outcome in outcomes for row in outcome.rows if row["subset"] == subset]
    groups = [
        (language(o.code).name, [row for row in measured if row["language"] == o.code]) for o in outcomes
    ]
    cells: list[list[Cell]] = []
    for name, group in [*groups, ("Average", measured)]:
        for line in LINES[subset]:
            if rows := [row for row in group if Line(row["method"], row["variant"], row["copy"]) == line]:
                method = f"{line.method}+copy" if line.copy and line.method != "copy" else line.method
                theirs = _published(subset, line, [row["language"] for row in rows], group is measured)
                cells.append([name, method, line.variant, *score_cells(rows, theirs)])
    return Table(caption, ["Language", "Method", "Variant", *SCORE_HEADER], cells)


def paper_tables(outcomes: Sequence[Outcome]) -> dict[str, Table]:
    data: list[list[Cell]] = []
    for outcome in outcomes:
        family, tokens, pairs = published.DATA.get(outcome.code, (None, None, None))
        data.append([language(outcome.code).name, family, outcome.tokens, outcome.pairs, tokens, pairs])
    return {
        "table1": Table(
            "Table 1: each language's corpus and large dictionary.",
            ["Language", "Family", "Tokens", "Pairs", "Paper tokens", "Paper pairs"],
            data,
        ),
        "table2": _scores(
            "Table 2: in-vocabulary words, by cosine. The paper's average is over its twelve languages.",
            outcomes,
            "iv",
        ),
        "table3": _scores(
            "Table 3: out-of-vocabulary words, by cosine. Both averages are over the languages above.",
            outcomes,
            "oov",
        ),
    }
