"""Published word lists and vectors by name: where each is, and which languages it can have."""

from dataclasses import dataclass

from korpu.sources.transfer import Remote
from korpu.text.languages import LANGUAGES, language

META = "https://dl.fbaipublicfiles.com"
GITHUB = "https://raw.githubusercontent.com"
EXTRACTS = f"{GITHUB}/Cons13411/XLing_Subword/c579800973ac55d7adfea16e18eb188854bcd0c9/data/dicts"
BRIDGED = f"{GITHUB}/antonisa/embeddings/de805b85bb64d185ffe0809b625c7b817acfddcb/bridged_dictionaries"
WIKTIONARY = f"{GITHUB}/mikeizbicki/wiktionary_bli/a75387f3acb839fa8a26b983b8e382925420c9bc/final"
ALABI = f"{GITHUB}/ajesujoba/YorubaTwi-Embedding/6b75dc42615167e3ff0fa1a8e26a32612b6c7c39/Yoruba"
MEANINGS = "https://huggingface.co/datasets/cointegrated/panlex-meanings/resolve/main/data"
WORDSIM_SHA256 = "e0b14d7c8cfa8b08808862f008124bd0314a33e401951007faf3563ed8ff13f5"
PANLEX_LICENCE = "PanLex: CC BY-NC-SA 4.0; older copies are labelled CC0"
NO_LICENCE = "none stated"

TRAIN_NAMES = (
    "muse", "muse-full", "panlex", "panlex-extract", "wiktionary", "wiktionary-full", "anastasopoulos"
)  # fmt: skip
TEST_NAMES = ("muse", "wiktionary", "wordsim")
MUSE_EUROPEAN = {"de", "en", "es", "fr", "it", "pt"}
OTHER_EXTRACTS = ("es", "it", "nl")
VECTORS = {
    "fasttext-wiki": "vectors-wiki/wiki.{}.vec",
    "fasttext-wiki-bin": "vectors-wiki/wiki.{}.zip",
    "fasttext-crawl": "vectors-crawl/cc.{}.300.vec.gz",
    "fasttext-crawl-bin": "vectors-crawl/cc.{}.300.bin.gz",
    "fasttext-news": "vectors-english/wiki-news-300d-1M.vec.zip",
    "fasttext-news-subword": "vectors-english/wiki-news-300d-1M-subword.vec.zip",
}


@dataclass(frozen=True)
class WordList:
    remote: Remote
    first_column: str
    """The code of the language that comes first."""


def _remote(folder: str, url: str, licence: str, checksum: str | None = None) -> Remote:
    return Remote(f"{folder}/{url.rpartition('/')[2]}", (url,), licence, checksum=checksum)


def word_list(name: str, source: str, target: str, test: bool = False) -> WordList | None:
    """None if the source is known to lack the pair. Beyond the language table only its server can tell."""
    pair = {source, target}
    other = language(target if source == "en" else source) if "en" in pair else None
    if name in ("muse", "muse-full"):
        if pair <= MUSE_EUROPEAN or (other and (other.muse or other.code not in LANGUAGES)):
            part = ".5000-6500" if test else ".0-5000" if name == "muse" else ""
            url = f"{META}/arrival/dictionaries/{source}-{target}{part}.txt"
            return WordList(_remote("muse", url, "CC BY-NC 4.0"), source)
        return None
    if not other:
        return None
    if name in ("wiktionary", "wiktionary-full"):
        part = "test" if test else "train" if name == "wiktionary" else "all"
        url = f"{WIKTIONARY}/{other.code}-en.{part}"
        return WordList(_remote("wiktionary", url, f"{NO_LICENCE}; from Wiktionary, CC BY-SA"), other.code)
    if name == "panlex-extract" and (other.extract or other.code in OTHER_EXTRACTS):
        url = f"{EXTRACTS}/en.{other.extract or other.code}.panlex.all.processed.removetestpairs"
        return WordList(_remote("panlex-extract", url, f"{NO_LICENCE}; from {PANLEX_LICENCE}"), "en")
    if name == "anastasopoulos" and other.code == "az":
        url = f"{BRIDGED}/{'aze-eng' if source == 'az' else 'eng-aze'}.0-5000.txt"
        return WordList(_remote("anastasopoulos", url, "unknown"), source)
    if name == "wordsim" and other.code == "yo":
        url = f"{ALABI}/wordSim353_yo.csv"
        return WordList(_remote("wordsim", url, NO_LICENCE, f"sha256:{WORDSIM_SHA256}"), "en")
    return None


def panlex_table(variety: str) -> Remote:
    return _remote("panlex", f"{MEANINGS}/{variety[:3]}.tsv", PANLEX_LICENCE)


def vectors(name: str, code: str) -> Remote | None:
    if name.startswith("fasttext-news") and code != "en":
        return None
    # fastText names its files as Wikipedia names its databases.
    url = f"{META}/fasttext/{VECTORS[name].format(code.replace('-', '_'))}"
    return _remote("fasttext", url, "CC BY-SA 3.0")
