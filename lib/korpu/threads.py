"""The process's thread budget, and ordered parallel maps over kernels that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from threading import Event
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    """The cores that this process may use, which a scheduler can set below the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_budget = usable_cores()
_interrupted = Event()


def thread_count() -> int:
    return _budget


def set_thread_count(count: int) -> None:
    """Bound korpu's own threads and those of the BLAS library."""
    import numpy  # noqa: F401  (threadpoolctl only sees libraries that are already loaded)
    from threadpoolctl import threadpool_limits

    global _budget
    _budget = count
    threadpool_limits(count)


def serial_blas() -> AbstractContextManager[object]:
    """For work that is spread over korpu's threads already, where BLAS's own would only compete."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def stop_if_interrupted() -> None:
    """Ctrl-C reaches only the main thread, so a long item of a parallel map calls this now and then."""
    if _interrupted.is_set():
        raise CancelledError


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """Yield `work(item)` in order. Few items are in flight, so memory stays flat and Ctrl-C is prompt."""
    pool = ThreadPoolExecutor(_budget)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            stop_if_interrupted()
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * _budget:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except KeyboardInterrupt:
        _interrupted.set()
        try:
            pool.shutdown(cancel_futures=True)
        finally:
            _interrupted.clear()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def for_each_slice(work: Callable[[slice], object], length: int, largest: int) -> None:
    """Run `work` over slices of `range(length)`, none longer than `largest`, on all threads."""
    step = max(1, min(largest, -(-length // _budget)))
    for _ in parallel_map(work, (slice(at, min(at + step, length)) for at in range(0, length, step))):
        pass
