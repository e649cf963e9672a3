import gzip
import io
import json

import openpyxl
import pytest

from korpu.errors import KorpuError
from korpu.formats.dictionaries import read_dictionary
from korpu.formats.glosses import headwords
from korpu.formats.plain import read_queries
from korpu.lexicon.entries import read_entries
from lexicon_sides import AZ, EN, side

PAIRS = [("söz", "word"), ("su", "water"), ("su", "juice"), ("işıq", "light"), ("yemək", "eat")]
PAIRS += [("doğru", "true"), ("sıfır", "null"), ("ev", "nan")]


def lines(form):
    return "".join(form.format(az=az, en=en, n=n) + "\n" for n, (az, en) in enumerate(PAIRS))


CLEAN = lines("{az}\t{en}")
GLOSSED = "söz{0}a word\nsu{0}water (drinking, fresh){1} juice\nİŞIQ{0}Light.\nyemək{0}to eat\n"
GLOSSED += "doğru{0}TRUE\nsıfır{0}null\nev{0}nan"
FORMS = {
    "tab": CLEAN,
    "space": lines("{az} {en}"),
    "aligned": lines("{az:12}{en}"),
    "comma": lines("{az}, {en}"),
    "semicolon": lines("{az};{en};;"),
    "quoted": lines('"{az}","{en}","one, two\nthree"'),
    "dash": lines("{az} – {en}"),
    "equals": lines("{az}={en}"),
    "reversed": lines("{en}\t{az}"),
    "scores": lines("{az} {en} 0.{n}"),
    "extra columns": lines("{n}\tnoun\t{en}\t{az}\ta longer note"),
    "header": "English,Azerbaijani\n" + lines("{en},{az}"),
    "codes": "az en\n" + lines("{az} {en}"),
    "plain header": "Word;Part of speech;Translation\n" + lines("{az};noun;{en}"),
    "native header": "Söz\tTərcümə\n" + CLEAN,
    "title": "My list of words\n\nsource,target\n" + lines("{az},{en}") + "\n,\n",
    "title over spaces": "My list of words\n" + lines("{az} {en}"),
    "comment": "# words, collected\nsep=;\n" + lines("{az};{en}"),
    "stray quote": '"\tthe\n' + CLEAN + '"\tof\n',
    "panlex": lines("en_{en}\taz_{az}"),
    "glosses, tab": GLOSSED.format("\t", ";"),
    "glosses, semicolon": GLOSSED.format(";", ","),
    "glosses, space": GLOSSED.format(" ", ","),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "bom": CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.fixture
def read(tmp_path):
    def from_content(content, source=AZ, target=EN):
        (path := tmp_path / "my list").write_bytes(content.encode() if isinstance(content, str) else content)
        return [entry[:2] for entry in read_entries(path, source, target) if entry.target]

    return from_content


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_pairs_of_a_clean_file(read, form):
    assert read(FORMS[form]) == PAIRS


def test_workbooks(read):
    rows = [[None, az, True if en == "true" else en] for az, en in PAIRS]
    about = [["Collected by", "the class"], ["Checked", "twice"]]
    assert read(workbook([["Vocabulary"], [], [None, "az", "en"], *rows[:3]], about, rows[3:])) == PAIRS
    assert read(workbook([[f"{az};{en}"] for az, en in PAIRS])) == PAIRS


def test_numbered_columns(read):
    assert read("S/N,English1,English2,Azerbaijani1,Azerbaijani2,Sim\n1,water,house,su,ev,2.5\n") == [
        ("su", "water"),
        ("ev", "house"),
    ]
    assert read("word,translation 1,translation 2\nsöz,word,\nsu,water,juice\n") == PAIRS[:3]


def test_what_is_not_read_is_reported_with_its_line(read, capsys):
    assert read("söz,word\nsu,water,juice\nev\nişıq,light\n") == [PAIRS[0], PAIRS[1], PAIRS[3]]
    messages = capsys.readouterr().err
    assert "line 2: 'juice' is not read" in messages
    assert "first on line 3" in messages


def test_close_languages_need_a_header(read):
    bs, hr = side("bs", "hljeb kafa"), side("hr", "kruh kava")
    with pytest.raises(KorpuError, match="line 1: the corpora do not tell"):
        read("hljeb,kruh\nkava,kafa\n", bs, hr)
    assert read("hr,bs\nvlak,voz\n", bs, hr) == [("voz", "vlak")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no az-en word pairs"),
        ("su\nev\n", "no az-en word pairs"),
        ("az,en\n", "no az-en word pairs"),
        ("az,en,part of speech\nsu,,noun\n", "fewer than two columns"),
        ("su water\nana dili mother tongue\nev house\n", "line 2: spaces do not show"),
        ("su,water\nsöz,word\n".encode("cp1254"), "line 2: this is not UTF-8"),
        ("su\t" + "a" * 100_001, "line 1: more than 100,000 characters"),
        ("su\t" * 201, "line 1: more than 200 columns"),
        ("su," * 60 + "\t" + "water," * 60, "line 1: more than 2,500 pairs"),
        (b"\xd0\xcf\x11\xe0 old Excel", "save it as .xlsx"),
        (workbook([PAIRS[0]])[:500], "not a readable .xlsx"),
        ("<TEI><entry>", "not well-formed XML.*line 1"),
        ('{"word": "su", "lang_code": "az"}\n{"word": "e', "line 2: this is not a Wiktextract record"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_an_unclear_file_is_named_with_the_cause(read, content, cause):
    with pytest.raises(KorpuError, match=f"my list.*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1. house 2. home", ["house", "home"]),
        ("(to) run [fast (very)] / go", ["run", "go"]),
        ("<b>water</b><br>juice (fresh", ["water", "juice"]),
        ("<b>water</b>&nbsp;; caf&eacute;", ["water", "café"]),
        ("pen&notebook", ["pen&notebook"]),
        ("v. to eat", ["eat"]),
        ("to; a lot; to look after", ["to", "a lot", "to look after"]),
        ("-da, 42, ?", ["-da"]),
    ],
)
def test_english_glosses(cell, expected):
    assert headwords(cell, english=True) == expected


def test_other_languages_keep_their_short_words():
    assert headwords("a dúpẹ́", english=False) == ["a dúpẹ́"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_tei_gives_translations_but_no_examples(read, encoding):
    text = f"""<?xml version="1.0" encoding="{encoding}"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><entry>
    <form><orth>su</orth><form type="infl"><orth>sular</orth></form></form>
    <sense><cit type="trans"><quote>water</quote></cit>
    <cit type="example"><quote>ev</quote><cit type="trans"><quote>house</quote></cit></cit></sense>
    <sense><cit type="trans"><quote>juice</quote></cit></sense></entry></TEI>"""
    assert read(text.encode(encoding)) == PAIRS[1:3]


def test_wiktextract_gives_short_glosses_and_translation_tables(read):
    glosses = ["water (drink, rain); any of the clear, wet, or frozen things in a river", "juice"]
    records = [
        {
            "word": "word",
            "lang_code": "en",
            "translations": [{"code": "az", "word": "söz"}, {"code": "tr", "word": "kelime"}],
        },
        {"word": "su", "lang_code": "az", "senses": [{"glosses": [gloss]} for gloss in glosses]},
        {"word": "sular", "lang_code": "az", "senses": [{"glosses": ["plural of su"], "tags": ["form-of"]}]},
        {"word": "ev", "lang_code": "tr", "senses": [{"glosses": ["house"]}]},
    ]
    content = "\n".join(map(json.dumps, records))
    assert read(content) == PAIRS[:3]
    assert read(content, EN, AZ) == [pair[::-1] for pair in PAIRS[:3]]


def test_real_lists_lose_no_line(real_data):
    for name in ("wiktionary/az-en.test", "wiktionary/yo-en.toned.tsv", "muse/bn-en.5000-6500.txt"):
        path = real_data / "dictionaries" / name
        expected = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        assert [row.cells for row in read_dictionary(path, (path.name[:2], "en"))[0].rows] == expected


@pytest.mark.parametrize(
    ("name", "code", "rows"),
    [
        ("formats/freedict/tur-eng.tei", "tr", 1026),
        ("formats/kaikki/sq-en-extract.jsonl", "sq", 11),
        ("dictionaries/wordSim353_yo.csv", "yo", 353),
        ("dictionaries/panlex/en.sqi.panlex.all.processed.removetestpairs", "sq", 16_933),
    ],
)
def test_real_formats(real_data, name, code, rows):
    (table,) = read_dictionary(real_data / name, (code, "en"))
    assert len(table.rows) == rows
    assert not any("_" in cell for row in table.rows for cell in row.cells)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_query_lists(tmp_path, encoding):
    (path := tmp_path / "words").write_bytes(data := " su \r\n\r\nşəhər\rsu\n".encode(encoding))
    assert read_queries(path) == read_queries(io.BytesIO(data)) == ["su", "şəhər", "su"]
