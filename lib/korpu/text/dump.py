"""The articles of a MediaWiki XML dump, streamed in constant memory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from korpu.errors import KorpuError
from korpu.kernels.markup import Names
from korpu.text.corpus_files import MAX_DOCUMENT_BYTES, CorpusFile
from korpu.text.languages import Language
from korpu.text.wikitext import strip_markup, wiki_names
from korpu.threads import parallel_map

_FILE_KEY, _CATEGORY_KEY = "6", "14"


def _top_elements(chunks: Iterable[bytes], file: CorpusFile) -> Iterator[list[Element]]:
    """The root's children, in batches as they are completed."""
    builder = TreeBuilder()
    # An element opened beforehand gives a view of the growing tree, with no Python call for each tag.
    document = builder.start("document", {})
    parser = XMLParser(target=builder, encoding="utf-8")
    pending = 0
    for chunk in chunks:
        try:
            parser.feed(chunk)
        except ParseError as error:
            raise KorpuError(f"{file.path} is not valid XML ({error}); download or copy it again") from error
        pending += len(chunk)
        if len(document) and (finished := document[0][:-1]):
            del document[0][:-1]
            pending = 0
            yield finished
        elif pending > MAX_DOCUMENT_BYTES:
            raise KorpuError(
                f"{file.path} has a page of over {MAX_DOCUMENT_BYTES >> 20} MB; use a dump without history"
            )
    try:
        parser.close()
    except ParseError:
        file.stop_early()
    else:
        yield list(document[0])


def _local_names(siteinfo: Element, language: Language) -> Names:
    listed = {entry.get("key"): [entry.text or ""] for entry in siteinfo.iterfind(".//{*}namespace")}
    files, categories = listed.get(_FILE_KEY, []), listed.get(_CATEGORY_KEY, [])
    return wiki_names([*files, *language.file_names], [*categories, *language.category_names])


def _articles(
    chunks: Iterable[bytes], file: CorpusFile, language: Language, counts: Counter[str]
) -> Iterator[tuple[list[str], Names]]:
    names = wiki_names(language.file_names, language.category_names)
    for elements in _top_elements(chunks, file):
        articles = []
        for element in elements:
            # The XML namespace changes with the schema's version.
            schema, tag = element.tag[: element.tag.find("}") + 1], element.tag.rpartition("}")[2]
            if tag == "siteinfo":
                names = _local_names(element, language)
            elif tag != "page":
                continue
            elif element.findtext(schema + "ns", "").strip() != "0":
                counts["other_pages"] += 1
            elif element.find(schema + "redirect") is not None:
                counts["redirects"] += 1
            elif revisions := element.findall(schema + "revision"):
                articles.append(revisions[-1].findtext(schema + "text", ""))
        counts["articles"] += len(articles)
        yield articles, names


def dump_text(
    chunks: Iterable[bytes], file: CorpusFile, language: Language, counts: Counter[str]
) -> Iterator[bytes]:
    """The articles' paragraphs. `counts` gains the pages read and the markup dropped."""
    counts["articles"] += 0
    batches = _articles(chunks, file, language, counts)
    for text, dropped in parallel_map(lambda batch: strip_markup(*batch), batches):
        counts.update(dropped)
        yield text
