"""The prose of pages in MediaWiki's markup."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from korpu.kernels import markup
from korpu.kernels.markup import Names, Scratch
from korpu.text.entities import unescape

MAX_NESTING = 256

_TAGS = {
    markup.REFERENCE: "ref references",
    markup.MATHS: "math chem ce",
    markup.GALLERY: "gallery imagemap timeline graph mapframe maplink score hiero",
    markup.CODE: "nowiki pre code source syntaxhighlight includeonly templatedata templatestyles inputbox "
    "categorytree indicator charinsert dynamicpagelist phonos style script",
    markup.TABLE: "table",
    markup.INLINE_TAG: "a abbr b bdi bdo big cite data del dfn em font i ins kbd mark noinclude onlyinclude "
    "q rb rp rt ruby s samp section small span strike strong sub time tt u var wbr",
    markup.BLOCK_TAG: "blockquote br caption center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p poem sup tbody "
    "td th thead tr ul",
}
_MEDIA_EXTENSIONS = "jpg jpeg png gif svg tif tiff webp xcf djvu pdf ogg oga ogv webm wav flac mp3 mid"
_DROPPED = {
    markup.TEMPLATE: "templates",
    markup.TABLE: "tables",
    markup.REFERENCE: "references",
    markup.COMMENT: "comments",
    markup.MATHS: "formulas",
    markup.GALLERY: "galleries",
    markup.CODE: "code_blocks",
    markup.FILE: "file_links",
    markup.CATEGORY: "category_links",
    markup.OTHER_LINK: "other_links",
    markup.TOO_DEEP: "pages_nested_too_deeply",
}


def _spellings(names: Iterable[str]) -> list[str]:
    cased = [change(name) for name in names for change in (str, str.lower, str.upper, str.capitalize)]
    return [unicodedata.normalize(form, name) for name in cased for form in ("NFC", "NFD")]


def wiki_names(files: Iterable[str] = (), categories: Iterable[str] = ()) -> Names:
    """The names that mean something on a wiki with these local namespaces. English ones work everywhere."""
    groups = [
        *(("<", tags.split(), kind) for kind, tags in _TAGS.items()),
        (".", _MEDIA_EXTENSIONS.split(), markup.FILE),
        (":", _spellings(["File", "Image", *files]), markup.FILE),
        (":", _spellings(["Category", *categories]), markup.CATEGORY),
    ]
    kinds = {}
    for sign, names, kind in groups:
        for name in names:
            encoded = np.frombuffer(bytearray(name.encode()), np.uint8)
            kinds[markup.name_key(ord(sign), encoded, 0, len(encoded))] = kind
    return Names(np.array(list(kinds), np.int64), np.array(list(kinds.values()), np.int64))


def strip_markup(pages: Sequence[str], names: Names) -> tuple[bytes, Counter[str]]:
    """The pages' paragraphs as lines of UTF-8, and counts of what was dropped."""
    encoded = [page.encode() for page in pages]
    text = np.frombuffer(bytearray().join(encoded), np.uint8)
    bounds = np.cumsum([0, *map(len, encoded)])
    sizes = (MAX_NESTING, MAX_NESTING, len(names.keys), len(_DROPPED))
    scratch = Scratch(*(np.zeros(size, np.int64) for size in sizes))
    spare, out = np.empty(len(text), np.uint8), np.empty(len(text) + len(pages), np.uint8)
    size = markup.strip_pages(text, bounds, names, scratch, spare, out)
    dropped = Counter({name: int(scratch.dropped[kind]) for kind, name in _DROPPED.items()})
    return unescape(out[:size].tobytes()), dropped
