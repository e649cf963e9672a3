"""A server on 127.0.0.1 that imitates the services korpu downloads from, and their failures.

    with Services() as services:
        services.add_export("az", ["Bakı böyük şəhərdir."])
        services.add_dictionaries("az", train=[("su", "water")], test=[("ev", "house")])
        subprocess.run(command, env=os.environ | services.environment)

Addresses are spelled out here and not imported, so that a wrong one in the library fails a test.
"""

import bz2
import csv
import hashlib
import io
import json
import re
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

DUMPS = "dumps.wikimedia.org"
META = "dl.fbaipublicfiles.com"
RAW = "raw.githubusercontent.com"
EXTRACTS = f"{RAW}/Cons13411/XLing_Subword/c579800973ac55d7adfea16e18eb188854bcd0c9/data/dicts"
BRIDGED = f"{RAW}/antonisa/embeddings/de805b85bb64d185ffe0809b625c7b817acfddcb/bridged_dictionaries"
WIKTIONARY = f"{RAW}/mikeizbicki/wiktionary_bli/a75387f3acb839fa8a26b983b8e382925420c9bc/final"
WORDSIM = (
    f"{RAW}/ajesujoba/YorubaTwi-Embedding/6b75dc42615167e3ff0fa1a8e26a32612b6c7c39/Yoruba/wordSim353_yo.csv"
)
MEANINGS = "huggingface.co/datasets/cointegrated/panlex-meanings/resolve/main/data"
# fmt: off
VARIETIES = {
    "af": "afr-000", "sq": "als-000", "az": "azj-000", "bn": "ben-000", "bs": "bos-000", "hr": "hrv-000",
    "et": "ekk-000", "el": "ell-000", "he": "heb-000", "hi": "hin-000", "hu": "hun-000", "tr": "tur-000",
    "yo": "yor-000", "en": "eng-000",
}
EXTRACT_CODES = {
    "af": "afr", "sq": "sqi", "az": "aze", "bn": "ben", "bs": "bos", "hr": "hrv", "et": "est", "el": "el",
    "he": "heb", "hi": "hin", "hu": "hun", "tr": "tr",
}
# fmt: on
MUSE_CODES = set(EXTRACT_CODES) - {"az"}
HTML_PAGE = b"<!DOCTYPE html>\n<html><body>Something went wrong</body></html>"
ACCESS_DENIED = b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>'


def month(back=0):
    day = datetime.now(UTC).date().replace(day=1)
    for _ in range(back):
        day = (day - timedelta(days=1)).replace(day=1)
    return day


def dump(code, articles, first_id=1):
    """A compressed MediaWiki export with one page for each wikitext in `articles`."""
    pages = "".join(
        f"  <page>\n    <title>Page {number}</title>\n    <ns>0</ns>\n    <id>{number}</id>\n"
        f"    <revision>\n      <id>{number}</id>\n      <model>wikitext</model>\n"
        f'      <format>text/x-wiki</format>\n      <text xml:space="preserve">{escape(text)}</text>\n'
        "    </revision>\n  </page>\n"
        for number, text in enumerate(articles, first_id)
    )
    document = (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="{code}">\n'
        f"  <siteinfo>\n    <dbname>{wiki(code)}</dbname>\n    <namespaces>\n"
        '      <namespace key="0" case="first-letter" />\n'
        '      <namespace key="6" case="first-letter">File</namespace>\n'
        '      <namespace key="14" case="first-letter">Category</namespace>\n'
        f"    </namespaces>\n  </siteinfo>\n{pages}</mediawiki>\n"
    )
    # The smallest blocks, so that a short leading slice holds whole ones.
    return bz2.compress(document.encode(), 1)


def wiki(code):
    return f"{code.replace('-', '_')}wiki"


def shards_of(code, articles, count):
    """(first page id, last page id, compressed dump) for each of `count` equal parts."""
    step = -(-len(articles) // count)
    for start in range(0, len(articles), step):
        part = articles[start : start + step]
        yield start + 1, start + len(part), dump(code, part, start + 1)


def tab_separated(pairs):
    return "".join(f"{first}\t{second}\n" for first, second in pairs).encode()


def redirection(url):
    """The environment that sends every request of korpu's to `url`, and none through a proxy."""
    return {"KORPU_SERVICES_URL": url, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}


def no_network():
    """The environment of a machine without a network: a loopback port on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return redirection(f"http://127.0.0.1:{unused.getsockname()[1]}")


@dataclass
class Fault:
    """What the next `times` requests for an address that holds `part` get in place of the file."""

    part: str
    times: float = 1
    methods: tuple = ("GET",)
    status: int | None = None
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    cut_after: int | None = None
    """Drop the connection after this many bytes of the body."""
    stall: bool = False
    """Before dropping it, hang until `Services.release` is set."""
    ignore_range: bool = False


@dataclass
class Request:
    method: str
    address: str
    headers: dict


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        services, address = self.server.services, self.path.lstrip("/")
        services.requests.append(Request(self.command, address, dict(self.headers)))
        fault = services.next_fault(self.command, address)
        status, headers, body = self.answer(address, fault)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):
                self.wfile.write(body[: fault.cut_after])
            if fault.stall:
                services.release.wait(30)

    do_HEAD = do_GET

    def answer(self, address, fault):
        files = self.server.services.files
        if fault.status:
            return fault.status, fault.headers, HTML_PAGE if fault.body is None else fault.body
        if address.startswith(DUMPS) and self.headers.get("User-Agent", "python-").startswith("python-"):
            return 403, {}, HTML_PAGE
        if address.startswith(MEANINGS):
            return 302, {"Location": f"/cdn/{address}"}, b""
        address = address.removeprefix("cdn/")
        if address.endswith("/") and (inside := [name for name in files if name.startswith(address)]):
            folders = sorted({name.removeprefix(address).partition("/")[0] for name in inside} | {"latest"})
            links = "".join(f'<a href="{folder}/">{folder}/</a>\n' for folder in folders)
            return 200, {"Content-Type": "text/html"}, f"<html><pre>{links}</pre></html>".encode()
        if address not in files:
            return (403, {}, ACCESS_DENIED) if address.startswith(META) else (404, {}, HTML_PAGE)
        body = files[address] if fault.body is None else fault.body
        headers = {"ETag": f'"{hashlib.sha1(body).hexdigest()}"', "Content-Type": "application/octet-stream"}
        asked = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        if not asked or fault.ignore_range or self.headers.get("If-Range") not in (None, headers["ETag"]):
            return 200, headers, body
        start, last = int(asked[1]), min(int(asked[2] or len(body)), len(body) - 1)
        if start > last:
            return 416, {}, b""
        return 206, headers | {"Content-Range": f"bytes {start}-{last}/{len(body)}"}, body[start : last + 1]

    def log_message(self, *arguments):
        pass


class Services:
    """`files` maps HOST/PATH to content; `requests` logs what was asked for."""

    def __init__(self):
        self.files, self.requests, self.faults = {}, [], []
        self.release = threading.Event()
        self._lock = threading.Lock()
        self._panlex_rows, self._meanings = {}, {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.services = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = redirection(self.url)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure):
        self.release.set()
        self._server.shutdown()
        self._server.server_close()

    def fail(self, part, **how):
        self.faults.append(Fault(part, **how))

    def kill(self, part, status=503):
        """Every request for an address that holds `part` fails from now on."""
        self.fail(
            part, times=float("inf"), methods=("GET", "HEAD"), status=status, headers={"Retry-After": 0}
        )

    def next_fault(self, method, address):
        with self._lock:
            for fault in self.faults:
                if fault.times and fault.part in address and method in fault.methods:
                    fault.times -= 1
                    return fault
        return Fault("")

    def gets(self, part=""):
        return [request for request in self.requests if request.method == "GET" and part in request.address]

    def add_export(self, code, articles, day=None, shards=1):
        """Publish a content export, and return its shards' addresses."""
        day = day or month()
        folder = f"{DUMPS}/other/mediawiki_content_current/{wiki(code)}/{day}/xml/bzip2"
        named = {
            f"{wiki(code)}-{day}-p{first}p{last}.xml.bz2": content
            for first, last, content in shards_of(code, articles, shards)
        }
        sums = "".join(f"{hashlib.sha256(named[name]).hexdigest()}  {name}\n" for name in sorted(named))
        self.files[f"{folder}/SHA256SUMS"] = sums.encode()
        self.files.update({f"{folder}/{name}": content for name, content in named.items()})
        return [f"{folder}/{name}" for name in named]

    def add_xml_dump(self, code, articles, day=None, shards=1, status="done"):
        """Publish an XML dump, and return its parts' addresses."""
        run = f"{day or month():%Y%m%d}"
        folder, stem = f"{DUMPS}/{wiki(code)}/{run}", f"{wiki(code)}-{run}-pages-articles"
        named = {
            f"{stem}{part}.xml-p{first}p{last}.bz2" if shards > 1 else f"{stem}.xml.bz2": content
            for part, (first, last, content) in enumerate(shards_of(code, articles, shards), 1)
        }
        listed = {
            name: {
                "size": len(data),
                "url": f"/{wiki(code)}/{run}/{name}",
                "sha1": hashlib.sha1(data).hexdigest(),
            }
            for name, data in sorted(named.items())
        }
        jobs = {
            "articlesdump": {"status": status, "files": listed},
            "metahistory7zdump": {"status": "waiting"},
        }
        self.files[f"{folder}/dumpstatus.json"] = json.dumps({"version": "0.8", "jobs": jobs}).encode()
        self.files.update({f"{folder}/{name}": content for name, content in named.items()})
        return [f"{folder}/{name}" for name in named]

    def add_mirror(self, root):
        """Copy what Wikimedia has so far to `root`, given as HOST/PATH."""
        for address, content in list(self.files.items()):
            if (path := address.removeprefix(DUMPS)) != address:
                self.files[f"{root}{'' if path.startswith('/other/') else '/dumps'}{path}"] = content

    def add_dictionaries(self, code, train, test):
        """Publish (word, English) pairs at every source that really has the language."""
        everything = [*train, *test]
        for part, pairs in (("all", everything), ("train", train), ("test", test)):
            self.files[f"{WIKTIONARY}/{code}-en.{part}"] = tab_separated(pairs)
        if code in MUSE_CODES:
            self.add_muse(code, train, test)
        if code in EXTRACT_CODES:
            prefixed = [
                (f"en_{en}".replace(" ", "_"), f"{code}_{word}".replace(" ", "_")) for word, en in train
            ]
            name = f"en.{EXTRACT_CODES[code]}.panlex.all.processed.removetestpairs"
            self.files[f"{EXTRACTS}/{name}"] = tab_separated(prefixed)
        if code == "az":
            self.files[f"{BRIDGED}/aze-eng.0-5000.txt"] = tab_separated(train)
            self.files[f"{BRIDGED}/eng-aze.0-5000.txt"] = tab_separated(pair[::-1] for pair in train)
        if code in VARIETIES:
            self.add_panlex(VARIETIES[code], everything)

    def add_muse(self, code, train, test):
        for part, pairs in (("", [*train, *test]), (".0-5000", train), (".5000-6500", test)):
            folder = f"{META}/arrival/dictionaries"
            self.files[f"{folder}/{code}-en{part}.txt"] = tab_separated(pairs)
            self.files[f"{folder}/en-{code}{part}.txt"] = tab_separated(pair[::-1] for pair in pairs)

    def add_panlex(self, variety, pairs):
        """Publish (word, English) pairs. Each English word is a meaning, which other languages share."""
        tables = {uid: self._panlex_rows.setdefault(uid[:3], {}) for uid in (variety, "eng-000")}
        for word, english in pairs:
            meaning = self._meanings.setdefault(english, len(self._meanings) + 1)
            tables[variety][word, meaning, variety] = tables["eng-000"][english, meaning, "eng-000"] = None
        for uid, rows in tables.items():
            text = io.StringIO()
            writer = csv.writer(text, delimiter="\t", lineterminator="\n")
            writer.writerow(["id", "langvar", "txt", "txt_degr", "meaning", "langvar_uid"])
            writer.writerows([n, 1, word, word.lower(), *rest] for n, (word, *rest) in enumerate(rows))
            self.files[f"{MEANINGS}/{uid[:3]}.tsv"] = text.getvalue().encode()
