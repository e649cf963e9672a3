"""Moving output vectors between the shared matrix and a thread's local copies.

Composing a word costs far more than scoring it. So a word is borrowed from the shared matrix, takes
ordinary SGD steps while it is local, and hands back its whole change at once. Negatives sit in a ring,
of which each position replaces the oldest few.
"""

from typing import NamedTuple

from korpu.kernels.compiler import step
from korpu.kernels.fixed import LINE, WHOLE, fill_line, load_line, minus, plus, shifted, store_line, times
from korpu.kernels.objective import SPARE, Batch, Model, Scratch, fine_bits, load_dither
from korpu.kernels.rows import compose_units, copy_row, next_dither, prefetch_word, scatter_units

AHEAD = 4
"""How many negatives ahead rows are prefetched."""


class Pull(NamedTuple):
    """A word's two vectors each move this `fraction` of the way to the other, in fixed point."""

    fraction: int
    bits: int


@step
def pull_of(share: float) -> Pull:
    share = min(share, 0.5)  # where the two meet
    bits = fine_bits(share)
    return Pull(min(WHOLE, round(share * 2**15 * (1 << bits))), bits)


@step
def borrow(model: Model, scratch: Scratch, word: int, slot: int) -> None:
    scratch.words[slot] = word
    compose_units(model.outputs, word, scratch.local, slot)
    copy_row(scratch.local, slot, scratch.borrowed, slot)


@step
def hand_back(model: Model, scratch: Scratch, slot: int, pull: Pull) -> None:
    """Apply a slot's change, after pulling the word's two vectors together."""
    local, word, steps = scratch.local, scratch.words[slot], scratch.rounder.steps
    if pull.fraction:
        compose_units(model.inputs, word, scratch.units, SPARE)
        start = next_dither(scratch.rounder)
        for column in range(0, local.shape[1], LINE):
            u = load_line(local, slot, column)
            fine = times(minus(u, load_line(scratch.units, SPARE, column)), fill_line(pull.fraction))
            dither = load_dither(scratch.rounder, start + column, pull.bits)
            towards_u = shifted(plus(fine, dither), pull.bits)
            store_line(steps, 0, column, towards_u)
            store_line(local, slot, column, minus(u, towards_u))
        scatter_units(model.inputs, word, steps)
    for column in range(0, local.shape[1], LINE):
        change = minus(load_line(local, slot, column), load_line(scratch.borrowed, slot, column))
        store_line(steps, 0, column, change)
    scatter_units(model.outputs, word, steps)


@step
def turn_ring(model: Model, batch: Batch, scratch: Scratch, first: int, end: int, pull: Pull) -> None:
    """Bring in `negatives[first:end]`, each in place of the negative drawn one ring earlier.

    Of those that leave, one for each position is pulled.
    """
    drawn = len(batch.negatives)
    slot, turn = first % model.ring, (first - model.ring) % model.fresh
    if pull.fraction and 0 <= end - model.ring < drawn:
        prefetch_word(model.inputs, batch.negatives[end - model.ring])
    for at in range(first, end):
        if at + AHEAD < drawn:
            prefetch_word(model.outputs, batch.negatives[at + AHEAD])
        if at >= model.ring:
            hand_back(model, scratch, slot, pull if turn == 0 else Pull(0, 0))
        turn = turn + 1 if turn + 1 < model.fresh else 0
        if at < drawn:
            borrow(model, scratch, batch.negatives[at], slot)
        slot = slot + 1 if slot + 1 < model.ring else 0
