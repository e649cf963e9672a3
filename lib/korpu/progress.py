"""Messages and progress on standard error: a bar on a terminal, sparse lines in a log."""

import os
import sys
import time
from types import TracebackType
from typing import Self, TextIO

from tqdm import tqdm

LOG_INTERVAL_SECONDS = 20.0


def silence(stream: TextIO) -> None:
    """Drop all further output, and what Python would flush as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(message: str) -> None:
    try:
        if sys.stderr.isatty():
            tqdm.write(message, file=sys.stderr)
        else:
            print(message, file=sys.stderr, flush=True)
    except OSError:
        # Hours of work must not end because the log's reader has gone.
        silence(sys.stderr)


class Progress:
    """Progress of one long step. `total` may be unknown; `done` is where a resumed step starts."""

    def __init__(self, label: str, total: float | None, unit: str, done: float = 0) -> None:
        self._label, self._total, self._unit = label, total, unit
        self._initial = self._done = done
        self._started = self._logged = time.monotonic()
        self._bar = None
        if sys.stderr.isatty():
            self._bar = tqdm(
                desc=label, total=total, initial=done, unit=unit, unit_scale=True, leave=False, delay=0.5
            )

    def advance(self, amount: float = 1, note: str = "") -> None:
        self._done += amount
        if self._bar is not None:
            self._bar.set_postfix_str(note, refresh=False)
            self._bar.update(amount)
        elif (now := time.monotonic()) - self._logged >= LOG_INTERVAL_SECONDS:
            self._logged = now
            line = tqdm.format_meter(
                self._done,
                self._total,
                now - self._started,
                ncols=0,
                prefix=self._label,
                unit=self._unit,
                unit_scale=True,
                postfix=note,
                initial=self._initial,
            )
            say(f"  {line}")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._bar is not None:
            self._bar.close()
