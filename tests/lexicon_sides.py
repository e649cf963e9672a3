"""Small vocabularies that stand in for corpora."""

import numpy as np

from korpu.lexicon.side import Side
from korpu.text.languages import language
from korpu.text.normaliser import Normaliser
from korpu.text.vocabulary import Vocabulary


def side(code, counts, min_count=5):
    counts = dict.fromkeys(counts.split(), 10) if isinstance(counts, str) else counts
    words = sorted(counts, key=counts.get, reverse=True)
    corpus = Vocabulary(words, np.array([counts[word] for word in words]))
    return Side(code, Normaliser(language(code).orthography), corpus.at_least(min_count), corpus, min_count)


AZ = side("az", "su işıq yemək söz doğru sıfır ev tərcümə")
EN = side("en", "water juice light eat word true null nan house noun verb")
