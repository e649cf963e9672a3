"""Write the synthetic sample: `python data/sample/generate.py [FOLDER]`.

Every noun has a few companions, the same in both languages, which is what makes translation learnable.
The two corpora are drawn separately, so no sentence of one translates a sentence of the other.
"""

import bz2
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SEED = 1
ARTICLES_PER_NOUN = 2
SENTENCES_PER_ARTICLE = 28
UNSEEN = "kitablarımızdan"
HIGH_VOWEL = dict(zip("aıəeiouöü", "ııiiiuuüü", strict=True))
PREPOSITIONS = {"locative": "in", "ablative": "from", "dative": "to"}


@dataclass(frozen=True)
class Word:
    az: str
    en: str
    irregular_plural: str = ""


@dataclass(frozen=True)
class Form:
    plural: bool = False
    ours: bool = False
    case: str = "nominative"


@dataclass(frozen=True)
class Company:
    nouns: list[Word]
    adjectives: list[Word]
    verbs: list[Word]


def attach(word: str, suffix: str, buffer: str = "") -> str:
    """In `suffix`, A and I are vowels that follow harmony; `buffer` separates two vowels."""
    vowels = [letter for letter in word if letter in HIGH_VOWEL]
    if suffix[0] in "AI":
        if word[-1] in HIGH_VOWEL:
            suffix = buffer + suffix if buffer else suffix[1:]
        elif len(vowels) > 1:
            word = word[:-1] + {"k": "y", "q": "ğ"}.get(word[-1], word[-1])
    return word + suffix.replace("A", "a" if vowels[-1] in "aıou" else "ə").replace(
        "I", HIGH_VOWEL[vowels[-1]]
    )


def azerbaijani(noun: Word, form: Form) -> str:
    word = attach(noun.az, "lAr") if form.plural else noun.az
    word = attach(word, "ImIz") if form.ours else word
    endings = {"locative": ("dA",), "ablative": ("dAn",), "dative": ("A", "y"), "accusative": ("I", "n")}
    return attach(word, *endings[form.case]) if form.case in endings else word


def english(noun: Word, form: Form) -> str:
    if not form.plural:
        return noun.en
    if noun.irregular_plural:
        return noun.irregular_plural
    if noun.en.endswith("y") and noun.en[-2] not in "aeou":
        return noun.en[:-1] + "ies"
    return noun.en + ("es" if noun.en.endswith(("s", "x", "ch", "sh")) else "s")


def read_topics(part_of_speech: str) -> list[list[Word]]:
    lines = map(str.split, (HERE / "words.txt").read_text(encoding="utf-8").splitlines())
    return [[Word(*item.split(":")) for item in items] for kind, *items in lines if kind == part_of_speech]


def draw_company(rng: random.Random) -> dict[Word, Company]:
    adjectives, verbs = ([w for topic in read_topics(kind) for w in topic] for kind in ("adjective", "verb"))
    return {
        noun: Company(
            rng.sample([other for other in topic if other != noun], 3),
            rng.sample(adjectives, 2),
            rng.sample(verbs, 2),
        )
        for topic in read_topics("noun")
        for noun in topic
    }


def draw_sentence(code: str, subject: Word, company: dict[Word, Company], rng: random.Random) -> str:
    def phrase(noun: Word, case: str) -> str:
        form = Form(rng.random() < 0.35, rng.random() < 0.15, case)
        if azerbaijani(noun, form) == UNSEEN:
            return phrase(noun, case)
        adjective = rng.choice(company[noun].adjectives) if rng.random() < 0.6 else None
        if code == "az":
            words = [adjective and adjective.az, azerbaijani(noun, form)]
        else:
            determiner = "our" if form.ours else "the"
            words = [PREPOSITIONS.get(case), determiner, adjective and adjective.en, english(noun, form)]
        return " ".join(filter(None, words))

    thing, place = rng.sample(company[subject].nouns, 2)
    who, what = phrase(subject, "nominative"), phrase(thing, "accusative")
    where, verb = phrase(place, rng.choice(list(PREPOSITIONS))), rng.choice(company[subject].verbs)
    text = f"{who} {where} {what} {verb.az}." if code == "az" else f"{who} {verb.en} {what} {where}."
    return ("İ" if code == "az" and text[0] == "i" else text[0].upper()) + text[1:]


def dump(code: str, company: dict[Word, Company], rng: random.Random) -> Iterator[str]:
    category = {"az": "Kateqoriya", "en": "Category"}[code]
    yield f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="{code}">'
    yield f'<siteinfo><namespaces><namespace key="14">{category}</namespace></namespaces></siteinfo>'
    subjects = list(company) * ARTICLES_PER_NOUN
    rng.shuffle(subjects)
    for number, subject in enumerate(subjects, 1):
        title = getattr(subject, code)
        about = [subject, *company[subject].nouns]
        first, *others = (
            draw_sentence(code, subject if at % 2 else rng.choice(about), company, rng)
            for at in range(SENTENCES_PER_ARTICLE)
        )
        text = (
            f"{{{{Infobox|name={title}}}}}\n'''{first}'''&lt;ref&gt;{number}&lt;/ref&gt;\n\n"
            f"{' '.join(others).replace(f' {title} ', f' [[{title}]] ', 1)}\n\n[[{category}:{title}]]"
        )
        yield f"<page><title>{title} {number}</title><ns>0</ns><id>{number}</id>"
        yield f'<revision><text xml:space="preserve">{text}</text></revision></page>'
    yield "</mediawiki>"


def noun_pairs(nouns: list[Word], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Like a real word list, it holds some inflected forms, a few too rare for the corpus."""
    cases = [*PREPOSITIONS, "accusative"]
    for noun in nouns:
        inflected = [
            Form(plural, ours, rng.choice(cases)) for plural in (False, True) for ours in (False, True)
        ]
        for form in (Form(), Form(plural=True), *inflected):
            if (word := azerbaijani(noun, form)) != UNSEEN:
                yield word, english(noun, form)


def generate(folder: Path) -> None:
    rng = random.Random(SEED)
    company = draw_company(rng)
    for code in ("az", "en"):
        xml = "\n".join(dump(code, company, rng)) + "\n"
        (folder / f"{code}.xml.bz2").write_bytes(bz2.compress(xml.encode()))
    nouns = list(company)
    tested = nouns[3::5]
    others = [(w.az, w.en) for kind in ("adjective", "verb") for topic in read_topics(kind) for w in topic]
    lists = {
        "train": [*noun_pairs([noun for noun in nouns if noun not in tested], rng), *others],
        "test": list(noun_pairs(tested, rng)),
    }
    for name, pairs in lists.items():
        (folder / f"{name}.tsv").write_bytes("".join(f"{az}\t{en}\n" for az, en in pairs).encode())


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else HERE)
