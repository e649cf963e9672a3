"""t-SNE plots of test words and their translations after mapping."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from korpu.alignment.space import Space
from korpu.lexicon.lexicon import Pair
from korpu.report.tsne import layout
from korpu.storage import replacing

COLOURS = ("#0072b2", "#d55e00")


def plot_pairs(
    path: Path, title: str, pairs: Sequence[Pair], spaces: Sequence[Space], names: Sequence[str]
) -> None:
    from matplotlib.figure import Figure

    sides = [list(dict.fromkeys(words)) for words in zip(*pairs, strict=True)]
    vectors = np.concatenate([space.lookup(words) for space, words in zip(spaces, sides, strict=True)])
    points = np.split(layout(vectors), [len(sides[0])])
    figure = Figure(figsize=(9, 7))
    axes = figure.add_axes((0.02, 0.02, 0.93, 0.92), title=title, xticks=[], yticks=[])
    for words, places, name, colour in zip(sides, points, names, COLOURS, strict=True):
        axes.scatter(places[:, 0], places[:, 1], s=14, color=colour, label=name)
        for word, place in zip(words, places, strict=True):
            axes.annotate(
                word, place, (3, 3), textcoords="offset points", color=colour, size=8, parse_math=False
            )
    figure.legend(loc="upper right", ncols=2, frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png", dpi=130)
