"""Look-ups and lists kept as plain arrays, so that they load by memory-mapping and answer in batches."""

from dataclasses import dataclass

import numpy as np

from korpu.kernels.lookup import find_places

NONE = -1
"""Pads a list of ids. As an index it is harmless, and what it fetches gets masked."""


@dataclass(frozen=True, eq=False)
class Table:
    """A number for each 64-bit key."""

    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def counting(cls, keys: np.ndarray, weights: np.ndarray | None = None, least: float = 0) -> "Table":
        distinct, places = np.unique(keys.ravel(), return_inverse=True)
        counts = np.bincount(places, None if weights is None else weights.ravel()).astype(np.float32)
        return cls(distinct[counts >= least], counts[counts >= least])

    @classmethod
    def numbering(cls, keys: np.ndarray) -> "Table":
        """Gives the position at which a key first occurs."""
        return cls(*np.unique(keys, return_index=True))

    def get(self, keys: np.ndarray, default: float | np.ndarray = 0) -> np.ndarray:
        if not len(self.keys):
            return np.full(keys.shape, default, self.values.dtype)
        places = np.zeros(keys.shape, np.int64)
        listed, wanted = (np.ascontiguousarray(side, np.uint64).ravel() for side in (self.keys, keys))
        find_places(listed, wanted, places.reshape(-1).view(np.uint64))
        return np.where(self.keys[places] == keys, self.values[places], default)


def joint_key(first: np.ndarray, second: np.ndarray | int) -> np.ndarray:
    return (first ^ first >> np.uint64(31)) * np.uint64(0xD6E8FEB86659FD93) + np.asarray(second).astype(
        np.uint64
    )


def padded_lists(
    owners: np.ndarray, items: np.ndarray, count: int, width: int, pad: float = NONE
) -> np.ndarray:
    """Row r holds the first `width` of the items whose owner is r."""
    order = np.argsort(owners, kind="stable")
    owners, items = owners[order], items[order]
    places = np.arange(len(owners)) - np.searchsorted(owners, owners)
    lists = np.full((count, width), pad, items.dtype)
    lists[owners[places < width], places[places < width]] = items[places < width]
    return lists


def heaviest(ids: np.ndarray, weights: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row its `width` distinct ids of greatest summed weight, and those sums."""
    count = len(ids)
    rows = np.broadcast_to(np.arange(count).reshape(-1, *[1] * (ids.ndim - 1)), ids.shape)
    present = ids != NONE
    cells, places = np.unique(rows[present] << 32 | ids[present], return_inverse=True)
    sums = np.bincount(places, np.broadcast_to(weights, ids.shape)[present]).astype(np.float32)
    order = np.argsort(-sums, kind="stable")
    owners, items = cells[order] >> 32, cells[order] & 0xFFFFFFFF
    return padded_lists(owners, items, count, width), padded_lists(owners, sums[order], count, width, 0)


def distinct(lists: list[np.ndarray], width: int) -> np.ndarray:
    """Merge ranked lists of ids, row by row, keeping those nearest the head of any list."""
    ids = np.concatenate(lists, axis=1)
    closeness = np.concatenate([1 - np.arange(part.shape[1]) / part.shape[1] for part in lists])
    return heaviest(ids, closeness, width)[0]
