"""The Hogwild loop: threads take batches in turn, with progress, checkpoints and a guard on the loss."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from itertools import takewhile

import numpy as np

from korpu.errors import KorpuError
from korpu.kernels.objective import Batch, Model, Scratch
from korpu.progress import Progress, say
from korpu.threads import parallel_map
from korpu.training.batches import Batches, Job
from korpu.training.checkpoint import Checkpoints, restore_checkpoint, save_checkpoint
from korpu.training.memory import new_scratch
from korpu.training.settings import Training

QUICK_SAVE_BYTES = 400_000_000
"""Matrices up to this size can be saved in the two seconds that Ctrl-C may take."""
DIVERGED_LOSS = 5 * math.log(2)
"""Five times an untrained model's loss. Rows and steps saturate, so a runaway loss stays finite."""
LOSS_MEMORY = 0.9


def run_batches(
    label: str,
    learn: Callable[[Batch, Scratch], None],
    model: Model,
    batches: Batches,
    settings: Training,
    checkpoints: Checkpoints | None,
) -> float:
    """Train `model` in place and return the final loss per term."""
    first = restore_checkpoint(checkpoints.path, model) if checkpoints else 0
    if first:
        say(f"  {label}: resuming at {first / batches.count:.0%}")
    finished: list[int] = []

    def work(job: Job) -> tuple[int, np.ndarray]:
        random = np.random.default_rng([settings.seed, 3, job.number])
        scratch = new_scratch(model.inputs.values.shape[1], model.ring, random)
        if (batch := batches.draw(job)).tokens.size:
            learn(batch, scratch)
        finished.append(job.number)
        return job.tokens, scratch.loss

    recent, loss = np.zeros(2), 0.0
    total = batches.epoch_tokens * settings.epochs
    with Progress(label, total, " tokens", done=total * first // batches.count) as progress:
        while (done := first + len(finished)) < batches.count:
            if finished and checkpoints:
                save_checkpoint(checkpoints.path, model, done)
            due = time.monotonic() + (checkpoints.seconds if checkpoints else math.inf)
            jobs = takewhile(
                lambda job, done=done, due=due: job.number == done or time.monotonic() < due,  # type: ignore[misc]
                batches.jobs(done),
            )
            try:
                with closing(parallel_map(work, jobs)) as results:
                    for tokens, batch_loss in results:
                        recent = recent * LOSS_MEMORY + batch_loss
                        loss = float(recent[0] / max(recent[1], 1))
                        if not loss < DIVERGED_LOSS:
                            if checkpoints:
                                checkpoints.path.unlink(missing_ok=True)
                            raise KorpuError(
                                f"{label} diverged (loss {loss:.3g}); lower --lr from {settings.lr}"
                            )
                        progress.advance(tokens, f"loss {loss:.4f}")
            except KeyboardInterrupt:
                # Batches start in order and every started one has finished, so the state is whole.
                if (
                    checkpoints
                    and model.inputs.values.nbytes + model.outputs.values.nbytes < QUICK_SAVE_BYTES
                ):
                    save_checkpoint(checkpoints.path, model, first + len(finished))
                raise
    return loss
