"""The one table of what differs between languages. Any other code gets Unicode's defaults."""

from dataclasses import dataclass, field, replace

TONE_MARKS = "\u0300\u0301\u0302\u0304\u030c"
HEBREW_POINTS = "".join(map(chr, [*range(0x0591, 0x05BE), 0x05BF, 0x05C1, 0x05C2, 0x05C4, 0x05C5, 0x05C7]))
ARABIC_VOWELS = "".join(map(chr, range(0x064B, 0x0653)))


@dataclass(frozen=True)
class Orthography:
    """How a language's words are spelled. Stored with every model."""

    word_characters: str = ""
    """Characters besides letters and marks that belong to words."""
    keep_case: bool = False
    dotless_i: bool = False
    """I lowers to ı and İ to i."""
    replacements: dict[str, str] = field(default_factory=dict)
    """Look-alike characters and the spelling that stands for them."""
    optional_marks: str = TONE_MARKS + HEBREW_POINTS + ARABIC_VOWELS
    """Tone and vowel marks that some writers leave out."""
    strip_marks: bool = False
    inner_characters: str = ""
    """Characters that belong to a word only between two of its letters."""
    sentence_ends: str = ""
    """Characters that end a sentence, besides Unicode's sentence terminals."""
    abbreviations: str = "Dr Prof Mr Mrs Ms St Mt"
    """Space-separated words after which a full stop does not end the sentence."""


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    orthography: Orthography = field(default_factory=Orthography)
    panlex: str = ""
    """The PanLex variety; its first three letters are the ISO 639-3 code."""
    extract: str = ""
    """The code in the name of the first paper's PanLex extract."""
    muse: bool = False
    file_names: tuple[str, ...] = ()
    """The local name and aliases of the File namespace; a dump lists no aliases."""
    category_names: tuple[str, ...] = ()


# Unicode counts the apostrophe U+02BC as a letter, which it is not in these languages.
_APOSTROPHE = {"ʼ": "'"}
_PLAIN = Orthography(optional_marks="", replacements=_APOSTROPHE)
_AFRIKAANS = replace(_PLAIN, replacements={**_APOSTROPHE, "ŉ": "'n"}, abbreviations="Dr Prof Mnr Mev Ds St")
_TURKIC = Orthography(
    dotless_i=True,
    optional_marks="\u0302",
    replacements={**_APOSTROPHE, "\u01dd": "ə", "\u04d9": "ə"},
    abbreviations="Dr Prof Doç Dos Yrd Av Sn Hz",
)
# Here the zero-width joiners only choose a glyph, though khanda ta was once typed with one.
# Keyboards that lack the danda have a bar.
_INDIC = Orthography(
    optional_marks="", replacements={"ত্\u200d": "ৎ", "\u200c": "", "\u200d": ""}, sentence_ends="|"
)
_GREEK = Orthography(
    optional_marks="\u0301",
    replacements={**_APOSTROPHE, "µ": "μ"},
    sentence_ends=";",
    abbreviations="κ Δρ Αγ",
)
_HEBREW = Orthography(
    optional_marks=HEBREW_POINTS,
    replacements={"״": '"', "”": '"', "“": '"', "׳": "'", "’": "'"},
    inner_characters="\"'",
)
_YORUBA = Orthography(optional_marks=TONE_MARKS, replacements={**_APOSTROPHE, "\u0329": "\u0323"})

# fmt: off
_TABLE = (
    Language("af", "Afrikaans", _AFRIKAANS, "afr-000", "afr", True,
             ("Lêer", "Beeld"), ("Kategorie",)),
    Language("sq", "Albanian", _PLAIN, "als-000", "sqi", True,
             ("Skeda", "Figura"), ("Kategoria", "Kategori")),
    Language("az", "Azerbaijani", _TURKIC, "azj-000", "aze", False,
             ("Fayl", "Şəkil"), ("Kateqoriya",)),
    Language("bn", "Bengali", _INDIC, "ben-000", "ben", True,
             ("চিত্র",), ("বিষয়শ্রেণী",)),
    Language("bs", "Bosnian", _PLAIN, "bos-000", "bos", True,
             ("Datoteka", "Slika"), ("Kategorija",)),
    Language("hr", "Croatian", _PLAIN, "hrv-000", "hrv", True,
             ("Datoteka", "Slika", "DT", "F"), ("Kategorija", "CT", "KT")),
    Language("et", "Estonian", _PLAIN, "ekk-000", "est", True,
             ("Fail", "Pilt"), ("Kategooria",)),
    Language("el", "Greek", _GREEK, "ell-000", "el", True,
             ("Αρχείο", "Εικόνα"), ("Κατηγορία",)),
    Language("he", "Hebrew", _HEBREW, "heb-000", "heb", True,
             ("קובץ", "קו", "תמונה"), ("קטגוריה", "קט")),
    Language("hi", "Hindi", _INDIC, "hin-000", "hin", True,
             ("चित्र",), ("श्रेणी", "श्र")),
    Language("hu", "Hungarian", _PLAIN, "hun-000", "hun", True,
             ("Fájl", "Kép"), ("Kategória",)),
    Language("tr", "Turkish", _TURKIC, "tur-000", "tr", True,
             ("Dosya", "Resim"), ("Kategori", "KAT")),
    Language("yo", "Yoruba", _YORUBA, "yor-000", "", False,
             ("Fáìlì", "Àwòrán"), ("Ẹ̀ka",)),
    Language("en", "English", _PLAIN, "eng-000"),
)
# fmt: on
LANGUAGES = {entry.code: entry for entry in _TABLE}


def language(code: str) -> Language:
    return LANGUAGES.get(code) or Language(code, code)
