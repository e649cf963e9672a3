"""How good a result is and what holds it back, in plain words. The limits are rules of thumb."""

from collections.abc import Iterator

from korpu.evaluation.results import Row
from korpu.pipeline.run import SIDES
from korpu.report.outcome import Outcome
from korpu.text.languages import language

WEAK_PRECISION = 20
FAIR_PRECISION = 45
SMALL_CORPUS_TOKENS = 2_000_000
FEW_PAIRS = 1_000
LOW_COVERAGE = 60
FEW_TEST_WORDS = 100
TOO_FEW_TEST_WORDS = 20
LARGE_GAIN_FROM_COPIES = 10


def _judged(outcome: Outcome) -> Row | None:
    """In-vocabulary words where there are any, since every method can answer those."""
    return outcome.headline.get("iv") or outcome.headline.get("oov")


def verdict(outcome: Outcome) -> str:
    if not (row := _judged(outcome)):
        return (
            "Accuracy was not measured, because no test word could be scored. "
            "Name a test dictionary with --test, or give more word pairs so that some can be held out."
        )
    if row["n"] < TOO_FEW_TEST_WORDS:
        return "There are too few test words to judge this result. Name a larger test dictionary with --test."
    if row["p_at_1"] < WEAK_PRECISION:
        return "This result is weak: most first guesses are wrong. Treat the model's answers as hints."
    if row["p_at_1"] < FAIR_PRECISION:
        return "This result is fair: good enough to draft from, if someone checks every row."
    return "This result is good. A drafted dictionary still needs review."


def limitations(outcome: Outcome) -> list[str]:
    found = [*_of_corpora(outcome), *_of_dictionary(outcome)]
    if not found and outcome.headline.get("iv", {}).get("p_at_1", 100) < WEAK_PRECISION:
        found.append(
            "The amount of data does not explain it. Check that the two corpora cover similar topics, "
            "that the dictionary spells words as they do, and any options that shorten training."
        )
    return [*found, *_of_test(outcome)]


def _of_corpora(outcome: Outcome) -> Iterator[str]:
    for side in SIDES:
        corpus = outcome.corpora[side]
        if not corpus["pretrained"] and corpus["tokens"] < SMALL_CORPUS_TOKENS:
            yield (
                f"The {language(outcome.run.language(side)).name} corpus is small: {corpus['tokens']:,} "
                "words of running text. Vectors need some millions; more text of any kind will help."
            )


def _of_dictionary(outcome: Outcome) -> Iterator[str]:
    facts = outcome.lexicon.facts
    pairs = facts["pairs"]
    if facts["identical_seed"]:
        yield (
            "There was no training dictionary, so the languages were linked by identical spellings alone. "
            "Even a few hundred word pairs (--dict) will help."
        )
    elif pairs["kept"] < FEW_PAIRS:
        yield (
            f"Few word pairs could be learned from: {pairs['kept']:,}. "
            "Add a dictionary with --dict, or review a draft from korpu export and pass it back."
        )
    if pairs["not_in_corpus"] > pairs["kept"]:
        yield (
            f"{pairs['not_in_corpus']:,} of the {pairs['read']:,} dictionary pairs have a word that is rare "
            "or absent in the corpora. Add text, or check that both use the same script and spelling."
        )


def _of_test(outcome: Outcome) -> Iterator[str]:
    if not (known := _judged(outcome)):
        return
    if known["coverage"] < LOW_COVERAGE:
        yield (
            f"Coverage is low: only {known['coverage']:.0f}% of the test dictionary's words are in the "
            "vocabulary with a translation that is too. The in-vocabulary score speaks for those alone."
        )
    if known["n"] < FEW_TEST_WORDS:
        low, high = known["p_at_1_interval"]
        yield (
            f"The headline score rests on few test words ({known['n']:,}), "
            f"so it is rough: its 95% interval runs from {low:.0f}% to {high:.0f}%."
        )
    changed = outcome.headline.get(f"{known['subset']}-nonidentical")
    if changed and known["p_at_1"] - changed["p_at_1"] >= LARGE_GAIN_FROM_COPIES:
        yield (
            "Words that are spelled the same in both languages flatter the score. "
            f"Without them it is {changed['p_at_1']:.0f}%, not {known['p_at_1']:.0f}%."
        )
