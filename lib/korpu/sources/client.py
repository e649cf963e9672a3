"""Requests to outside services: who we say we are, time-outs, back-off, and what each failure means."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from importlib.metadata import version
from time import sleep
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from korpu.errors import KorpuError
from korpu.progress import say

if TYPE_CHECKING:
    from requests import Response, Session

SERVICES_VARIABLE = "KORPU_SERVICES_URL"
CONTACT_VARIABLE = "KORPU_CONTACT"
CONNECT_SECONDS = 5.0
READ_SECONDS = 60.0
PAUSES_SECONDS = (1, 2, 4, 8, 16, 32)
LONGEST_PAUSE_SECONDS = 300
MAX_LISTING_BYTES = 16 << 20
BUSY = (408, 429, 500, 502, 503, 504)
Result = TypeVar("Result")


class Unavailable(KorpuError):
    """A service did not deliver. The message is the cause; the caller knows the remedy."""


class Absent(Unavailable):
    """The service answers, but not with this file. Asking again will not help."""


class Forbidden(Absent):
    """403, which is how Meta's file host says that a file does not exist."""


class Unreachable(Unavailable):
    """No connection could be made."""


class Interrupted(Exception):
    """A failure that another attempt may get past."""

    def __init__(self, cause: str, pause: int | None = None) -> None:
        super().__init__(cause)
        self.pause = pause


def located(url: str) -> str:
    """Where `url` is really requested: https://HOST/PATH becomes $KORPU_SERVICES_URL/HOST/PATH."""
    base = os.environ.get(SERVICES_VARIABLE)
    return f"{base.rstrip('/')}/{url.partition('://')[2]}" if base else url


class Client:
    """Makes one request at a time, which keeps it within Wikimedia's cap on connections."""

    def __init__(self) -> None:
        self._answered: set[str] = set()
        self._unreachable: dict[str, Unreachable] = {}

    @cached_property
    def _session(self) -> "Session":
        import requests

        contact = os.environ.get(CONTACT_VARIABLE) or "word translation for languages with little data"
        session = requests.Session()
        session.headers["User-Agent"] = (
            f"korpu/{version('korpu')} ({contact}) requests/{requests.__version__}".encode()
        )
        # Sizes and ranges must count the file's own bytes.
        session.headers["Accept-Encoding"] = "identity"
        return session

    def open(self, url: str, headers: Mapping[str, str] | None = None, method: str = "GET") -> "Response":
        """One attempt, for use inside `persist`. The body is left unread."""
        response = self._session.request(
            method, located(url), headers=headers, stream=True, timeout=(CONNECT_SECONDS, READ_SECONDS)
        )
        self._answered.add(urlsplit(url).netloc)
        status = response.status_code
        if status in (200, 206, 416):
            return response
        response.close()
        if status in BUSY:
            pause = response.headers.get("Retry-After", "")
            raise Interrupted(f"HTTP {status}", int(pause) if pause.isdecimal() else None)
        raise (Forbidden if status == 403 else Absent)(f"{located(url)} answered HTTP {status}")

    def persist(
        self, url: str, attempt: Callable[[], Result], position: Callable[[], int] = lambda: 0
    ) -> Result:
        """Repeat `attempt` with growing pauses, which start afresh whenever `position` gets further."""
        import requests

        host = urlsplit(url).netloc
        if host in self._unreachable:
            raise self._unreachable[host]
        failures, furthest = 0, position()
        while True:
            try:
                return attempt()
            except Interrupted as error:
                cause, pause = str(error), error.pause
            except requests.RequestException as error:
                cause, pause = type(error).__name__, None
                # With no network, say so at once. A host that has answered deserves patience.
                if host not in self._answered and not isinstance(error, requests.ReadTimeout):
                    self._unreachable[host] = Unreachable(f"cannot reach {located(url)} ({cause})")
                    raise self._unreachable[host] from error
            if position() > furthest:
                failures, furthest = 0, position()
            if failures == len(PAUSES_SECONDS):
                raise Unavailable(f"{located(url)} keeps failing ({cause})")
            pause = PAUSES_SECONDS[failures] if pause is None else pause
            if pause > LONGEST_PAUSE_SECONDS:
                raise Unavailable(f"{located(url)} asks for a pause of {pause} s ({cause})")
            failures += 1
            say(f"  {host}: {cause}; trying again in {pause} s")
            sleep(pause)

    def size(self, url: str) -> int | None:
        """The file's length, if the server tells it."""

        def attempt() -> int | None:
            with self.open(url, method="HEAD") as response:
                if response.headers.get("Content-Type", "").startswith("text/html"):
                    raise Unavailable(f"{located(url)} is a web page, not data")
                length = response.headers.get("Content-Length", "")
                return int(length) if length.isdecimal() else None

        return self.persist(url, attempt)

    def listing(self, url: str) -> str:
        """A small text, such as an index or a list of checksums."""

        def attempt() -> str:
            body = bytearray()
            with self.open(url) as response:
                for chunk in response.iter_content(1 << 16):
                    body += chunk
                    if len(body) > MAX_LISTING_BYTES:
                        raise Absent(f"{located(url)} is too large to be a listing")
            return body.decode(errors="replace")

        return self.persist(url, attempt)
