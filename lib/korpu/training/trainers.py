"""The two trainers: monolingual skip-gram, and joint CBOW over both languages."""

from collections.abc import Sequence

import numpy as np

from korpu.kernels.joint import Bilingual, train_joint
from korpu.kernels.objective import Batch, Model, Scratch
from korpu.kernels.rows import UNITS_PER_ONE, Matrix, compose_words
from korpu.kernels.skipgram import train_skipgram
from korpu.text.corpus import Corpus
from korpu.text.vocabulary import Vocabulary
from korpu.threads import for_each_slice
from korpu.training.batches import Batches
from korpu.training.checkpoint import Checkpoints
from korpu.training.embedding import Embedding, Ngrams
from korpu.training.loop import run_batches
from korpu.training.memory import new_matrix, new_windows
from korpu.training.settings import Training
from korpu.training.subwords import Layout, lay_out


def skipgram_ring(settings: Training) -> int:
    """As many negatives as a mean window's pairs would draw. Fewer, each weighing more, cost accuracy."""
    return settings.negatives * (settings.window + 1)


def skipgram(
    label: str, corpus: Corpus, min_count: int, settings: Training, checkpoints: Checkpoints | None = None
) -> tuple[Embedding, float]:
    """Return the input vectors and the final loss."""
    vocabulary = corpus.vocabulary.at_least(min_count)
    layout = lay_out(vocabulary.words, settings.minn, settings.maxn)
    random = np.random.default_rng([settings.seed, 0])
    ring = skipgram_ring(settings)
    model = Model(
        inputs=new_matrix([layout], settings.dim, 1 / settings.dim, random),
        outputs=new_matrix([lay_out(vocabulary.words, 0, 0)], settings.dim, 0, random),
        ring=ring,
        fresh=min(settings.fresh_negatives, ring),
    )

    def learn(batch: Batch, scratch: Scratch) -> None:
        train_skipgram(model, batch, scratch, float(settings.negatives))

    loss = run_batches(
        label, learn, model, Batches([corpus], [vocabulary], settings, ring), settings, checkpoints
    )
    return embeddings(model.inputs, [vocabulary], [layout], settings)[0], loss


def joint(
    label: str,
    corpora: Sequence[Corpus],
    min_count: int,
    pairs: np.ndarray,
    settings: Training,
    checkpoints: Checkpoints | None = None,
) -> tuple[list[Embedding], float]:
    """Return both languages' output vectors and the final loss. `pairs` is (n, 2) word ids."""
    vocabularies = [corpus.vocabulary.at_least(min_count) for corpus in corpora]
    layouts = [lay_out(vocabulary.words, settings.minn, settings.maxn) for vocabulary in vocabularies]
    random = np.random.default_rng([settings.seed, 0])
    inputs, outputs = (new_matrix(layouts, settings.dim, 0.5 / settings.dim, random) for _ in range(2))
    model = Model(inputs, outputs, settings.negatives, min(settings.fresh_negatives, settings.negatives))
    bilingual = both_directions(pairs, len(vocabularies[0]), len(vocabularies[1]), settings.regulariser)

    def learn(batch: Batch, scratch: Scratch) -> None:
        train_joint(model, batch, scratch, bilingual, new_windows(inputs.values.shape[1]))

    loss = run_batches(
        label, learn, model, Batches(corpora, vocabularies, settings, model.ring), settings, checkpoints
    )
    return embeddings(outputs, vocabularies, layouts, settings), loss


def both_directions(pairs: np.ndarray, source_size: int, target_size: int, delta: float) -> Bilingual:
    numbered = pairs.astype(np.int64) + np.array([0, source_size])
    entries = np.unique(np.concatenate([numbered, numbered[:, ::-1]]), axis=0)
    offsets = np.searchsorted(entries[:, 0], np.arange(source_size + target_size + 1))
    return Bilingual(offsets, entries[:, 1].copy(), float(delta))


def embeddings(
    matrix: Matrix, vocabularies: Sequence[Vocabulary], layouts: Sequence[Layout], settings: Training
) -> list[Embedding]:
    """Split a trained matrix by language."""
    result, first_word, first_row = [], 0, 0
    for vocabulary, layout in zip(vocabularies, layouts, strict=True):
        ngrams = None
        if layout.ngram_keys.size:
            rows = matrix.values[first_row : first_row + layout.row_count, : settings.dim]
            ngrams = Ngrams(
                layout.ngram_keys, layout.ngram_rows, rows, settings.minn, settings.maxn, 1 / UNITS_PER_ONE
            )
        result.append(
            Embedding(vocabulary, word_vectors(matrix, first_word, len(vocabulary), settings.dim), ngrams)
        )
        first_word, first_row = first_word + len(vocabulary), first_row + layout.row_count
    return result


def word_vectors(matrix: Matrix, first_word: int, count: int, dim: int) -> np.ndarray:
    vectors = np.empty((count, dim), np.float32)

    def compose_slice(words: slice) -> None:
        block = np.empty((words.stop - words.start, matrix.values.shape[1]), np.float32)
        compose_words(matrix, first_word + words.start, block)
        vectors[words] = block[:, :dim]

    for_each_slice(compose_slice, count, 4096)
    return vectors
