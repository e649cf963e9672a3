"""A small feed-forward network that gives each item of a list a score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from korpu.threads import stop_if_interrupted

MASKED = -1e4
Loss = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From scores and labels to the loss's gradient."""


@dataclass(frozen=True, eq=False)
class Lists:
    """Lists of items, padded to one length."""

    features: np.ndarray
    """(lists, items, features)"""
    present: np.ndarray
    labels: np.ndarray

    def take(self, rows: np.ndarray) -> "Lists":
        return Lists(self.features[rows], self.present[rows], self.labels[rows])


def sigmoid(scores: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(scores / 2)


def shares(scores: np.ndarray) -> np.ndarray:
    """Softmax over each list and one more choice, of score 0, that stands for "none of these"."""
    top = np.maximum(scores.max(axis=-1, keepdims=True), 0)
    odds = np.exp(np.maximum(scores - top, -60))
    return odds / (odds.sum(axis=-1, keepdims=True) + np.exp(-top))


def each_item_loss(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return sigmoid(scores) - labels


def any_right_loss(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Of the negative log of the share that goes to right items, or to "none" if there are none."""
    predicted = shares(scores)
    right = predicted * labels
    return predicted - right / np.maximum(right.sum(axis=-1, keepdims=True), 1e-30)


@dataclass(frozen=True, eq=False)
class Network:
    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def activations(self, rows: np.ndarray) -> list[np.ndarray]:
        layers = [rows]
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            layer = layers[-1] @ weight
            layer += bias
            layers.append(np.maximum(layer, 0, out=layer) if depth < len(self.weights) else layer)
        return layers

    def scores(self, features: np.ndarray, present: np.ndarray) -> np.ndarray:
        flat = self.activations(features.reshape(-1, features.shape[-1]))[-1]
        return np.where(present, flat.reshape(present.shape), MASKED)

    def gradients(self, lists: Lists, loss: Loss) -> list[np.ndarray]:
        """For the weights, then the biases, of the mean loss per list."""
        layers = self.activations(lists.features.reshape(-1, lists.features.shape[-1]))
        scores = np.where(lists.present, layers[-1].reshape(lists.present.shape), MASKED)
        error = (loss(scores, lists.labels) * lists.present / len(scores)).astype(np.float32).reshape(-1, 1)
        error[np.abs(error) < 1e-9] = 0  # products of tiny numbers are denormal, and very slow
        weights: list[np.ndarray] = []
        biases: list[np.ndarray] = []
        for depth in reversed(range(len(self.weights))):
            weights.insert(0, layers[depth].T @ error)
            biases.insert(0, np.ones(len(error), np.float32) @ error)
            if depth:
                error = np.dot(error, self.weights[depth].T)
                error *= layers[depth] > 0
        return weights + biases


@dataclass(frozen=True)
class Schedule:
    hidden: Sequence[int]
    epochs: int
    fewest_steps: int = 200
    lists_per_step: int = 64
    rate: float = 0.004
    decay: float = 0.1


def fit_network(
    lists: Lists, rows: np.ndarray, loss: Loss, schedule: Schedule, random: np.random.Generator
) -> Network:
    """AdamW on the lists numbered in `rows`. The result takes raw features: their scaling is folded in."""
    sample = lists.take(rows[:2000])
    items = sample.features[sample.present]
    mean = items.mean(axis=0) if len(items) else np.zeros(items.shape[1], np.float32)
    spread = items.std(axis=0) + np.float32(0.05) if len(items) else mean + 1
    sizes = [len(mean), *schedule.hidden, 1]
    network = Network(
        [random.standard_normal((m, n), np.float32) * m**-0.5 for m, n in pairwise(sizes)],
        [np.zeros(n, np.float32) for n in sizes[1:]],
    )
    parameters = network.weights + network.biases
    momenta, energies = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    steps = max(schedule.fewest_steps, schedule.epochs * len(rows) // schedule.lists_per_step)
    epochs = -(-steps * schedule.lists_per_step // len(rows))
    order = np.concatenate([random.permutation(rows) for _ in range(epochs)])
    for step, chosen in enumerate(order[: steps * schedule.lists_per_step].reshape(steps, -1), 1):
        stop_if_interrupted()
        batch = lists.take(chosen)
        np.multiply(np.subtract(batch.features, mean, out=batch.features), 1 / spread, out=batch.features)
        rate = schedule.rate * min(1, step / 20) * (1 - step / (steps + 1))
        for parameter, gradient, momentum, energy in zip(
            parameters, network.gradients(batch, loss), momenta, energies, strict=True
        ):
            momentum += 0.1 * (gradient - momentum)
            energy += 0.01 * (gradient * gradient - energy)
            parameter *= 1 - rate * schedule.decay * (parameter.ndim - 1)
            parameter -= rate * momentum / (np.sqrt(energy / (1 - 0.99**step)) + 1e-6)
    network.weights[0] /= spread[:, None]
    network.biases[0] -= mean @ network.weights[0]
    return network
