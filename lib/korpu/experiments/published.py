"""The figures that the two papers print. Scores are P@1, P@5 and P@10 in percent."""

from typing import NamedTuple

Scores = tuple[float, ...]


class Data(NamedTuple):
    family: str
    tokens: int
    pairs: int


class Line(NamedTuple):
    """What one line of a table shows."""

    method: str
    variant: str
    copy: bool = False


# Hakimi Parizi and Cook (2021), Tables 1 to 3.
DATA = {
    "af": Data("Germanic", 25_000_000, 70_000),
    "sq": Data("Albanian", 21_000_000, 17_000),
    "az": Data("Turkic", 36_000_000, 25_000),
    "bn": Data("Indic", 26_000_000, 114_000),
    "bs": Data("Slavic", 18_000_000, 23_000),
    "hr": Data("Slavic", 54_000_000, 388_000),
    "et": Data("Uralic", 38_000_000, 201_000),
    "el": Data("Greek", 78_000_000, 253_000),
    "he": Data("Semitic", 143_000_000, 79_000),
    "hi": Data("Indic", 34_000_000, 296_000),
    "hu": Data("Uralic", 133_000_000, 460_000),
    "tr": Data("Turkic", 79_000_000, 319_000),
}
IV_AVERAGE: dict[Line, Scores] = {
    Line("meemi", "seed"): (38.64, 55.42, 60.45),
    Line("duong", "large"): (22.12, 45.71, 52.08),
    Line("hakimi", "large"): (30.91, 56.00, 62.24),
}
_OOV_LINES = (
    Line("vecmap", "large"),
    Line("copy", "large", True),
    Line("hakimi", "large"),
    Line("hakimi", "large", True),
)
_OOV = {
    "af": ((5.65, 11.84, 14.89), (10.68,), (9.42, 21.80, 27.41), (19.16, 30.15, 35.17)),
    "sq": ((6.28, 12.00, 15.75), (5.62,), (7.93, 15.20, 18.61), (13.11, 19.49, 22.58)),
    "az": ((3.60, 8.93, 11.41), (5.96,), (10.17, 16.00, 17.25), (10.92, 19.35, 21.96)),
    "bn": ((1.60, 4.50, 6.00), (0.27,), (5.31, 10.95, 13.85), (5.28, 10.86, 13.76)),
    "bs": ((3.82, 8.28, 10.83), (21.23,), (8.17, 15.71, 18.58), (29.19, 35.88, 38.11)),
    "hr": ((6.41, 13.29, 17.03), (4.35,), (11.86, 24.70, 30.13), (15.65, 28.02, 33.21)),
    "et": ((5.29, 10.61, 13.79), (7.56,), (8.15, 18.79, 23.66), (14.93, 24.65, 29.15)),
    "el": ((6.66, 14.30, 17.91), (1.90,), (11.65, 23.55, 28.05), (13.50, 25.15, 29.58)),
    "he": ((3.07, 8.38, 10.53), (11.15,), (8.18, 17.08, 20.55), (19.02, 26.89, 29.75)),
    "hi": ((2.09, 5.16, 6.98), (0.06,), (4.57, 11.64, 15.39), (4.60, 11.66, 15.41)),
    "hu": ((4.30, 9.49, 12.50), (4.60,), (7.82, 17.42, 21.66), (11.62, 20.56, 24.53)),
    "tr": ((3.39, 7.23, 9.62), (8.15,), (7.13, 15.43, 19.38), (14.27, 21.31, 24.77)),
}
OOV: dict[str, dict[Line, Scores]] = {
    code: dict(zip(_OOV_LINES, scores, strict=True)) for code, scores in _OOV.items()
}

# Abioye and Ge, Table 1.
EDEFLIP: dict[str, Scores] = {
    "wiki-unnormalised": (10.56, 18.01, 21.74),
    "wiki-normalised": (12.42, 19.25, 25.47),
    "curated-unnormalised": (6.88, 11.88, 14.38),
    "curated-normalised": (19.38, 23.75, 29.38),
}
