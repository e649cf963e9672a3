"""Two-dimensional maps of word vectors."""

import numpy as np

PERPLEXITY = 15
ITERATIONS = 350


def layout(vectors: np.ndarray, seed: int = 0) -> np.ndarray:
    """The (n, 2) t-SNE coordinates of a few hundred vectors, by cosine distance, each axis from 0 to 1."""
    if len(vectors) < 2:
        return np.full((len(vectors), 2), 0.5)
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    perplexity = min(PERPLEXITY, max(1, (len(vectors) - 1) / 3))
    tsne = TSNE(perplexity=perplexity, max_iter=ITERATIONS, metric="cosine", init="random", random_state=seed)
    # With so few points, threads only wait for each other.
    with threadpool_limits(1):
        points = tsne.fit_transform(vectors)
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
