"""How every korpu program starts and ends: UTF-8 streams, signals, and errors without tracebacks."""

import io
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from korpu.errors import KorpuError

EXPECTED_FAILURES = (KorpuError, OSError, MemoryError)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; lower --dim or raise --min-count"
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}; put that right and run the same command again"
    return str(error)


def run_program(program: Callable[[], int | None]) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A scheduler's SIGTERM gets the same orderly stop as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = program()
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        print("korpu: interrupted; the same command carries on from here", file=sys.stderr)
        status = 128 + signal.SIGINT
    except EXPECTED_FAILURES as error:
        print(f"korpu: error: {describe(error)}", file=sys.stderr)
        status = 1
    sys.exit(status or 0)
