"""Skip-gram with subwords on the input side (Bojanowski et al. 2017)."""

from korpu.kernels.borrowing import borrow, hand_back, pull_of, turn_ring
from korpu.kernels.compiler import kernel
from korpu.kernels.objective import (
    ERROR,
    HIDDEN,
    Batch,
    Model,
    Scratch,
    descend,
    fine_bits,
    sample_loss,
    set_term,
)
from korpu.kernels.rows import compose, prefetch_layouts, prefetch_word, scatter


@kernel
def train_skipgram(model: Model, batch: Batch, scratch: Scratch, negatives_per_pair: float) -> None:
    """Each word predicts its window. The ring, weighted, stands for every pair's own negatives."""
    inputs, tokens, ring, drawn = model.inputs, batch.tokens, model.ring, 0
    heaviest = 1.0
    for radius in batch.radii:
        heaviest = max(heaviest, negatives_per_pair * 2 * radius / ring)
    bits, no_pull = fine_bits(batch.rate * heaviest), pull_of(0.0)
    for piece in range(len(batch.bounds) - 1):
        start, end = batch.bounds[piece], batch.bounds[piece + 1]
        prefetch_layouts(inputs, tokens[start + 1 : end + 1])
        for at in range(start, end):
            borrow(model, scratch, tokens[at], ring + at - start)
        for at in range(start, end):
            following = tokens[min(at + 1, len(tokens) - 1)]
            upcoming = inputs.rows[inputs.offsets[following] : inputs.offsets[following + 1]]
            if at + end - start < len(tokens):
                prefetch_word(model.outputs, tokens[at + end - start])
            turn_ring(model, batch, scratch, drawn, ring + at * model.fresh, no_pull)
            drawn = ring + at * model.fresh
            count = ring
            for context in range(max(start, at - batch.radii[at]), min(end, at + batch.radii[at] + 1)):
                if context != at:
                    set_term(scratch, count, ring + context - start, 1.0, 1.0)
                    count += 1
            weight = negatives_per_pair * (count - ring) / ring
            for slot in range(ring):
                set_term(scratch, slot, slot, 0.0, weight)
            compose(inputs, tokens[at], scratch.vectors, HIDDEN)
            descend(scratch, count, batch.rate, bits, inputs, upcoming)
            sample_loss(scratch, count, at)
            scatter(inputs, tokens[at], scratch.vectors, ERROR, scratch.rounder)
        for at in range(start, end):
            hand_back(model, scratch, ring + at - start, no_pull)
    turn_ring(model, batch, scratch, drawn, drawn + ring, no_pull)
