"""What became of the dictionaries' pairs, in words."""

from korpu.pipeline.artifacts import Facts

_FATES = {
    "kept": "kept",
    "multi_word": "multi-word",
    "duplicate": "duplicate",
    "not_in_corpus": "not in the corpus (or under the minimum count)",
    "removed_as_test": "removed as test words",
}
_ORIGINS = {"named": "your test dictionary", "fetched": "the published test dictionary"}


def summary(facts: Facts, source: str, target: str) -> list[str]:
    pairs, test = facts["pairs"], facts["test"]
    fates = [f"{pairs[fate]:,} {words}" for fate, words in _FATES.items()]
    if pairs["not_drawn"]:
        fates.append(f"{pairs['not_drawn']:,} beyond --max-pairs")
    lines = ["no training dictionary: starting from identical spellings"] if facts["identical_seed"] else []
    lines.append(f"{pairs['read']:,} pairs: {', '.join(fates)}")
    for code, marks in ((source, facts["marks"]["source"]), (target, facts["marks"]["target"])):
        if marks["all_variants"]:
            lines.append(
                f"the {code} corpus and the dictionaries disagree about tone or vowel marks "
                f"({marks['disagreement']:.0%} of occurrences): words are linked to all their variants"
            )
    if pairs["matched_by_marks"]:
        lines.append(
            f"{pairs['matched_by_marks']:,} kept pairs match a spelling with other tone or vowel marks"
        )
    if test["words"]:
        origin = _ORIGINS.get(test["origin"], "held out from the dictionaries")
        lines.append(
            f"{test['words']:,} test words ({origin}, and rare words): {test['iv']:,} in-vocabulary, "
            f"{test['oov']:,} out-of-vocabulary, {test['left_out']:,} left out"
        )
    if not test["iv"] + test["oov"]:
        lines.append("no test word can be scored; name a test dictionary with --test to measure accuracy")
    return lines
