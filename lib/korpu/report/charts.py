"""The report's charts, as inline SVG. The browser sets their text, so every script is shaped correctly."""

from collections.abc import Mapping, Sequence

import numpy as np

from korpu.lexicon.lexicon import Pair
from korpu.report.markup import Markup, tag

WIDTH, HEIGHT = 480, 290
LEFT, RIGHT, TOP, BOTTOM = 46, 460, 22, 236
MAP_WIDTH, MAP_HEIGHT, MAP_MARGIN = 980, 600, 50
LETTER_WIDTH, LINE_HEIGHT = 7.5, 15


def _height_of(percent: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * percent / 100


def _width_of(percent: float) -> float:
    return LEFT + (RIGHT - LEFT) * percent / 100


def _percent_chart(description: str, x_label: str, marks: Sequence[Markup]) -> Markup:
    grid = []
    for level in range(0, 101, 25):
        y = _height_of(level)
        grid.append(tag("line", x1=LEFT, x2=RIGHT, y1=y, y2=y, class_="grid"))
        grid.append(tag("text", f"{level}%", x=LEFT - 22, y=y + 4, class_="quiet"))
    label = tag("text", x_label, x=_width_of(50), y=HEIGHT - 4, class_="quiet")
    return tag(
        "svg", *grid, *marks, label, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=description
    )


def bar_chart(bars: Sequence[tuple[str, float, int]], x_label: str) -> Markup:
    """Each bar is a name, a percentage and the number of words behind it."""
    marks, slot = [], (RIGHT - LEFT) / len(bars)
    width = min(0.7 * slot, 60.0)
    for at, (name, percent, words) in enumerate(bars):
        x, y = LEFT + slot * (at + 0.5), _height_of(percent)
        marks += [
            tag("rect", x=x - width / 2, y=y, width=width, height=BOTTOM - y, class_="source"),
            tag("text", f"{percent:.0f}%", x=x, y=y - 5),
            tag("text", name, x=x, y=BOTTOM + 16),
            tag("text", f"n = {words:,}", x=x, y=BOTTOM + 31, class_="quiet"),
        ]
    return _percent_chart("Accuracy by word frequency", x_label, marks)


def coverage_chart(curves: Mapping[str, Sequence[Mapping[str, float]]]) -> Markup:
    """The keys of `curves` are the style classes of their lines."""
    marks = [tag("text", f"{share}%", x=_width_of(share), y=BOTTOM + 16) for share in range(0, 101, 25)]
    for colour, points in curves.items():
        places = [(_width_of(point["coverage"]), _height_of(point["precision"])) for point in points]
        marks.append(tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in places), class_=colour))
        for point, (x, y) in zip(points, places, strict=True):
            tip = "confidence from {threshold:.2f}: {coverage:.0f}% answered, {precision:.0f}% right"
            marks.append(tag("circle", tag("title", tip.format_map(point)), cx=x, cy=y, r=3.5, class_=colour))
    return _percent_chart("Precision against coverage", "share of test words answered", marks)


def pair_map(pairs: Sequence[Pair], points: np.ndarray) -> Markup:
    """`points` is (pairs, 2, 2), from 0 to 1. A pair is labelled if both its words find room."""
    size = np.array([MAP_WIDTH, MAP_HEIGHT])
    places = (MAP_MARGIN + points * (size - 2 * MAP_MARGIN)).tolist()
    taken: list[tuple[float, float, float]] = []
    groups = []
    for pair, ((x1, y1), (x2, y2)) in zip(pairs, places, strict=True):
        above, below = -7, LINE_HEIGHT + 1
        shifts = (above, below) if y1 <= y2 else (below, above)
        labels = [(x1, y1 + shifts[0], len(pair[0])), (x2, y2 + shifts[1], len(pair[1]))]
        fits = not any(
            abs(y - other_y) < LINE_HEIGHT
            and abs(x - other_x) < LETTER_WIDTH * (length + other_length + 1) / 2
            for x, y, length in labels
            for other_x, other_y, other_length in taken
        )
        taken += labels if fits else []
        groups.append(
            tag(
                "g",
                tag("line", x1=x1, y1=y1, x2=x2, y2=y2),
                tag("circle", cx=x1, cy=y1, r=3.5, class_="source"),
                tag("circle", cx=x2, cy=y2, r=3.5, class_="target"),
                *(
                    tag("text", word, x=x, y=y, class_=colour)
                    for word, (x, y, _), colour in zip(pair, labels, ("source", "target"), strict=True)
                ),
                class_="pair labelled" if fits else "pair",
            )
        )
    # Labelled pairs come last, so that no dot covers a label.
    groups.sort(key=lambda group: group.startswith('<g class="pair labelled"'))
    return tag(
        "svg",
        *groups,
        viewBox=f"0 0 {MAP_WIDTH} {MAP_HEIGHT}",
        role="img",
        aria_label="t-SNE map of word pairs",
    )
