"""Contrastive refinement of a mapping, after Li et al. (2022)."""

from korpu.alignment.maps import vecmap


def contrast(rows, pairs, random):
    return vecmap(*rows(*pairs.T), ridge=0.3)
