import bz2
import random
import re
from collections import Counter
from xml.etree import ElementTree

import mwparserfromhell
import pytest

from korpu.text.cleaner import clean
from korpu.text.corpus_files import CorpusFile
from korpu.text.languages import language
from korpu.text.normaliser import Normaliser
from korpu.text.wikitext import MAX_NESTING, strip_markup, wiki_names

NAMES = wiki_names(["Şəkil"], ["Kateqoriya"])


def prose(page):
    return strip_markup([page], NAMES)[0].decode().removesuffix("\n")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("a {{x|{{y|z}} leak {{{1|}}}}} b", "a b"),
        ("a {{x|<math>}}</math><!-- }} -->leak}} b", "a b"),
        ("a {{never closed\n|key = value\nb", "a never closed\nb"),
        ('a<ref name="n" /> b<REF name=m>{{cite}} leak</ref > c<ref>', "a b c"),
        ("a <gallery>\nx.jpg|leak\n</gallery> b <!-- leak", "a b"),
        ("a\n:{| class=x\n|leak\n{|\n|leak\n|}\nleak\n|}\nb", "a\nb"),
        ("a <table><tr><td>leak</td></tr></table> b", "a b"),
        ("{{table start}}\n|-\n! leak\n| leak\n|}\nb", "b"),
        (
            "[[river]]s and [[Baku (city)|the capital]], [[Alien: Covenant]]",
            "rivers and the capital, Alien: Covenant",
        ),
        ("a [[şəkil:x|thumb|leak [[y|leak]] [http://z leak]]] b", "a b"),
        ("a [[ IMAGE :x|leak]][[Alias:x.JPG|leak]][[Kateqoriya:leak|key]][[de:Leck]][[:Category:leak]]", "a"),
        (
            "[[wikt:word|word]] [https://x.example/a?b=c label] [//x.example] https://x.example/y z",
            "word label z",
        ),
        ("'''Ankara''''nın ''Iliad'''s '''''both''''' it's", "Ankara'nın Iliad's both it's"),
        ("== Head ==\none\ntwo\n\nthree\n* item\n#: sub\n----\n__NOTOC__", "Head\none two\nthree\nitem\nsub"),
        ("Baku ({{lang|az|x}}; {{IPA}}) is<br/>big <small>H<sub>2</sub>O</small>", "Baku is big H2O"),
        ("a&nbsp;b &lt;c&gt; &#601; x&nothing; 1<2 and y>z", "a b <c> ə x&nothing; 1<2 and y>z"),
        ("-{Beograd}- je grad", "Beograd je grad"),
        ("a<table>://<b>ş</table>", "a"),
    ],
)
def test_markup_goes_and_prose_stays(page, expected):
    assert prose(page) == expected


def test_what_is_dropped_is_counted():
    page = "a{{b{{c}}}}<ref>d</ref><!--e--><math>f</math>[[File:g]][[Category:h]]\n{|\n|}"
    expected = dict.fromkeys(
        ["references", "comments", "formulas", "file_links", "category_links", "tables"], 1
    )
    assert +strip_markup([page], NAMES)[1] == {**expected, "templates": 2}


def generated(chance, depth):
    """Well-formed markup and the words that a reader sees in it."""
    if depth == 0:
        word = chance.choice(["su", "şəhər", "ভাষা"])
        return word, [word]
    parts = [generated(chance, chance.randrange(depth)) for _ in range(chance.randint(1, 3))]
    inside, seen = " ".join(part[0] for part in parts), [word for part in parts for word in part[1]]
    if chance.random() < 0.6:
        return chance.choice(["%s", "<span a='b'>%s</span>", "[[x|%s]]", "[http://x.y %s ]"]) % inside, seen
    return chance.choice(
        ["{{x|y=%s }}", "[[Şəkil:x|%s]]", "<table>%s</table>", "\n{|\n|%s\n|}\n"]
    ) % inside, []


def test_generated_pages_give_exactly_their_visible_words():
    chance = random.Random(0)
    for _ in range(1500):
        page, seen = generated(chance, 4)
        # A link cannot span lines, so a table inside one is not well-formed.
        if "\n" not in page or "[" not in page:
            assert prose(page).split() == seen, page


def test_any_soup_of_markup_gives_valid_lines_and_leaves_other_pages_alone():
    pieces = [
        *"{}[]|<>:/=*'()_-&;# \naşভ",
        "{{",
        "}}",
        "[[",
        "]]",
        "\n{|",
        "\n|}",
        "<ref>",
        "</ref>",
        "<table>",
    ]
    pieces += ["</table>", "<b>", "<br>", "<!--", "-->", "File:", "://", "[http://", "''", "__", "&#55296;"]
    chance = random.Random(0)
    for _ in range(200):
        pages = ["".join(chance.choices(pieces, k=chance.randrange(25))) for _ in range(25)]
        text = strip_markup(pages, NAMES)[0]
        assert text == b"".join(strip_markup([page], NAMES)[0] for page in pages)
        assert "\n\n" not in text.decode()


@pytest.mark.parametrize(
    ("opening", "closing"), [("{{x|", "}}"), ("[[File:x|", "]]"), ("<table>", "</table>")]
)
def test_a_page_nested_past_the_limit_is_dropped_and_counted(opening, closing):
    pages = [f"a {opening * depth}{closing * depth}" for depth in (MAX_NESTING, MAX_NESTING + 1)]
    text, dropped = strip_markup(pages, NAMES)
    assert (text, dropped["pages_nested_too_deeply"]) == (b"a\n", 1)


@pytest.mark.parametrize("piece", ["<ref>", "<ref ", "</", "[", "[[a\n", "{", "__", "'", "( ", ": ", "\n|}"])
def test_markup_that_never_closes_swallows_nothing(piece):
    assert prose(f"first\n\n{piece * 300_000}\n\nlast").split("\n")[-1] == "last"


def oracle_prose(page, hidden_prefixes):
    code = mwparserfromhell.parse(page, skip_style_tags=True)

    def visible(node):
        if isinstance(node, mwparserfromhell.nodes.Wikilink):
            return str(node.title).partition(":")[0].strip().lower() not in hidden_prefixes
        if isinstance(node, mwparserfromhell.nodes.Tag):
            return str(node.tag).lower() not in ("ref", "references", "table")
        return not isinstance(node, mwparserfromhell.nodes.ExternalLink) or node.brackets

    return mwparserfromhell.wikicode.Wikicode(list(filter(visible, code.nodes))).strip_code()


@pytest.mark.parametrize("name", ["bgwiki-*", "bnwiki-excerpt*", "enwiki-latest*", "enwiki-table*"])
def test_real_dumps_against_mwparserfromhell(real_data, tmp_path, name):
    (path,) = (real_data / "formats" / "mediawiki").glob(name)
    clean([CorpusFile(path)], language(name[:2]), tmp_path / "text.txt")
    text = (tmp_path / "text.txt").read_text(encoding="utf-8")
    leftover = re.compile(r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|\|\||</?[a-z]+[ />]|''|==|&[a-z]+;|://|\|\w+ ?=")
    lines = text.split("\n")
    assert sum(bool(leftover.search(line)) for line in lines) < 0.001 * len(lines)

    root = ElementTree.fromstring(bz2.decompress(path.read_bytes()))
    local = [entry.text for entry in root.iterfind(".//{*}namespace") if entry.get("key") in ("6", "14")]
    hidden = {prefix.lower() for prefix in ("File", "Image", "Category", *local)}
    words, expected = Normaliser(language(name[:2]).orthography).words, Counter()
    for page in root.iterfind("{*}page"):
        if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None:
            expected.update(words(oracle_prose(page.findtext(".//{*}text"), hidden)))
    assert (expected & Counter(words(text))).total() >= 0.98 * expected.total()
