"""What runs in the peers' interpreter, which need not have korpu. Each function times its own work."""

from collections import defaultdict
from functools import cache
from itertools import count
from multiprocessing import Pool
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

Result = dict[str, Any]


def gensim_skipgram(text: str, output: str, settings: dict[str, Any], threads: int) -> Result:
    from gensim.models import FastText
    from gensim.models.callbacks import CallbackAny2Vec

    class Clock(CallbackAny2Vec):
        seconds = 0.0

        def on_epoch_begin(self, model: FastText) -> None:
            self.seconds -= perf_counter()

        def on_epoch_end(self, model: FastText) -> None:
            self.seconds += perf_counter()

    model = FastText(corpus_file=text, sg=1, workers=threads, callbacks=[clock := Clock()], **settings)
    model.wv.save_word2vec_format(output, binary=True)
    return {"seconds": clock.seconds}


def gensim_read(path: str, threads: int) -> Result:
    from gensim.models import KeyedVectors

    started = perf_counter()
    KeyedVectors.load_word2vec_format(path)
    return {"seconds": perf_counter() - started}


def gensim_write(binary: str, output: str, threads: int) -> Result:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors.load_word2vec_format(binary, binary=True)
    started = perf_counter()
    vectors.save_word2vec_format(output)
    return {"seconds": perf_counter() - started}


def gensim_translate(source: str, target: str, word: str, threads: int) -> Result:
    """It reports no time, so that of the whole process counts."""
    from gensim.models import KeyedVectors

    sides = [KeyedVectors.load_word2vec_format(path) for path in (source, target)]
    print(ascii(sides[1].similar_by_vector(sides[0][word], topn=5)))
    return {}


def faiss_search(folder: str, limit: int | None, k: int, output: str, threads: int) -> Result:
    import faiss

    faiss.omp_set_num_threads(threads)
    queries, targets = (np.load(Path(folder, name)) for name in ("queries.npy", "targets.npy"))
    index = faiss.IndexFlatIP(targets.shape[1])
    index.add(targets)
    index.search(queries[:50], k)
    started = perf_counter()
    _, ids = index.search(queries[:limit], k)
    seconds = perf_counter() - started
    np.save(output, ids)
    return {"seconds": seconds}


@cache
def _moses() -> Any:
    from sacremoses import MosesTokenizer

    return MosesTokenizer("en")


def _moses_words(line: str) -> list[str]:
    return [word.lower() for word in _moses().tokenize(line, escape=False)]


def moses_ids(text: str, output: str, threads: int) -> Result:
    ids: dict[str, int] = defaultdict(count().__next__)
    with Pool(threads, _moses) as pool, Path(text).open(encoding="utf-8") as lines:
        pool.map(_moses_words, ["Warm up."] * threads)
        started = perf_counter()
        tokens = (ids[word] for words in pool.imap(_moses_words, lines, 500) for word in words)
        np.save(output, np.fromiter(tokens, np.int32))
        return {"seconds": perf_counter() - started}
