"""The evidence behind a translation, in words."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from korpu.translation.model import Model

KINDS = ("dictionary", "stem", "spelling", "neighbours")
SHOWN = 4
LEAST_RELATEDNESS = 0.1


def explain_word(model: "Model", word: str) -> dict[str, list[str]]:
    """Related dictionary entries (stem), look-alike words (spelling) and nearby vectors (neighbours)."""
    from korpu.ranking.tables import NONE

    neighbours = [f"{other} ({cosine:.2f})" for other, cosine in model.rank([word], SHOWN, "cosine")[0]]
    if model.retrieval != "rerank":
        return {"neighbours": neighbours}
    evidence, targets = model.evidence([word]), model.spaces[1].words
    knowledge = evidence.knowledge
    stems = [
        f"{knowledge.headwords.forwards.spellings.text[row]} = "
        + ", ".join(targets[target] for target in knowledge.translations[row, :SHOWN] if target != NONE)
        for row, relatedness in zip(evidence.relatives[0, :SHOWN], evidence.relatedness[0], strict=False)
        if relatedness >= LEAST_RELATEDNESS
    ]
    similar = evidence.similar_spellings()
    odds = evidence.spelling_odds(similar)[0, :, 1]
    spellings = [targets[target] for target in similar[0, odds > 0][:SHOWN]]
    return {"stem": stems, "spelling": spellings, "neighbours": neighbours}
