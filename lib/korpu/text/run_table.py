"""Numbers for distinct byte strings: a growing hash table that works outside the interpreter lock."""

import numpy as np

from korpu.kernels.words import LINE_FEED, Table, number_runs


class RunTable:
    def __init__(self, expected: int = 1) -> None:
        slots = np.zeros(2 << expected.bit_length(), np.int64)
        self._table = Table(slots, np.empty(0, np.uint8), np.zeros(2, np.int64))

    @property
    def listing(self) -> np.ndarray:
        """The distinct runs in the order of their numbers, one on each line."""
        return self._table.listing[: self._table.used[1]]

    def number(self, text: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """The numbers of the runs `text[starts[i]:stops[i]]`, none of which touches the end of `text`."""
        if (needed := len(self.listing) + len(text)) > len(self._table.listing):
            larger = np.empty(needed + len(self.listing), np.uint8)
            larger[: len(self.listing)] = self.listing
            self._table = self._table._replace(listing=larger)
        ids, done = np.empty(len(starts), np.int32), 0
        while (done := done + number_runs(text, starts[done:], stops[done:], self._table, ids[done:])) < len(
            ids
        ):
            self._grow()
        return ids

    def number_lines(self, lines: np.ndarray) -> np.ndarray:
        stops = np.flatnonzero(lines == LINE_FEED)
        return self.number(lines, np.append(0, stops + 1)[:-1], stops)

    def _grow(self) -> None:
        lines, (slots, listing, used) = self.listing, self._table
        self._table = Table(np.zeros(2 * len(slots), np.int64), np.empty_like(listing), np.zeros_like(used))
        self.number_lines(lines)
