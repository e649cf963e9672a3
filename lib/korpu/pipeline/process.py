"""How every korpu program starts and ends: UTF-8 streams, signals, and errors without tracebacks."""

import errno
import io
import signal
import sys
import time
from collections.abc import Callable
from typing import NoReturn

from korpu.errors import KorpuError
from korpu.progress import say, silence

EXPECTED_FAILURES = (KorpuError, OSError, MemoryError)
ERROR_PREFIX = "korpu: error: "
STOPPING_SECONDS = 2.0


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; lower --dim or raise --min-count"
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        remedy = "free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "put that right"
        return f"{place}{error.strerror or error}; {remedy} and run the same command again"
    return str(error)


def interrupt_on_signals() -> None:
    """A scheduler's SIGTERM and a closed terminal get the same orderly stop as Ctrl-C."""
    stopping_until = 0.0

    def interrupt(number: int, frame: object) -> None:
        nonlocal stopping_until
        # A signal often comes twice, to the process and to its group; the second would spoil the checkpoint.
        if time.monotonic() >= stopping_until:
            stopping_until = time.monotonic() + STOPPING_SECONDS
            raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)


def run_program(program: Callable[[], int | None]) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    interrupt_on_signals()
    try:
        try:
            status = program()
        finally:
            # Also after --help, which leaves by SystemExit.
            sys.stdout.flush()
    except BrokenPipeError:
        silence(sys.stdout)
        status = 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        say("korpu: interrupted; the same command carries on from here")
        status = 128 + signal.SIGINT
    except EXPECTED_FAILURES as error:
        say(ERROR_PREFIX + describe(error))
        status = 1
    sys.exit(status or 0)
