"""A semi-Markov conditional random field: of a sentence's spans, those that are chosen must not overlap.

A sentence with one span makes it a maximum entropy classifier.
"""

import math
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Floats, Ints, compiled

BITS = 19  # of a feature's hash
IGNORED = -1  # the label of a span that is neither right nor wrong
_SETTLED = 2e-3  # a span whose probability is this near its label teaches nothing


class Lattice(NamedTuple):
    starts: Ints  # of each sentence's spans, which are sorted by their first tokens
    firsts: Ints
    stops: Ints
    feature_starts: Ints  # of each span's features
    features: Ints


@compiled
def _add_logs(one: float, other: float) -> float:
    high, gap = max(one, other), abs(one - other)
    return high if gap > 20 else high + math.log1p(math.exp(-gap))


@compiled
def _sentence_marginals(lattice: Lattice, sentence: int, weights: Floats, labels: Ints, out: Floats) -> None:
    """Forward and backward over the tokens. Without labels, no span is ignored."""
    begin, end = lattice.starts[sentence], lattice.starts[sentence + 1]
    if begin == end:
        return
    length = int(lattice.stops[begin:end].max())
    forward, backward, token = np.full(length + 1, -1e9), np.full(length + 1, -1e9), 0
    forward[0] = backward[length] = 0.0
    for span in range(begin, end):
        score = 0.0
        for position in range(lattice.feature_starts[span], lattice.feature_starts[span + 1]):
            score += weights[lattice.features[position]]
        out[span - begin] = -1e4 if len(labels) and labels[span] == IGNORED else score
        while token < lattice.firsts[span]:
            token += 1
            forward[token] = _add_logs(forward[token], forward[token - 1])
        forward[lattice.stops[span]] = _add_logs(forward[lattice.stops[span]], forward[token] + out[span - begin])
    for token in range(lattice.firsts[end - 1] + 1, length + 1):
        forward[token] = _add_logs(forward[token], forward[token - 1])
    token = length
    for span in range(end - 1, begin - 1, -1):
        while token > lattice.firsts[span]:
            token -= 1
            backward[token] = backward[token + 1]
        onward = out[span - begin] + backward[lattice.stops[span]]
        backward[token] = _add_logs(backward[token], onward)
        out[span - begin] = math.exp(min(forward[token] + onward - forward[length], 0.0))


@compiled
def marginals(lattice: Lattice, sentences: Ints, weights: Floats) -> Floats:
    """Of all spans of these sentences, in their order."""
    out, done = np.empty((lattice.starts[sentences + 1] - lattice.starts[sentences]).sum()), 0
    for sentence in sentences:
        _sentence_marginals(lattice, sentence, weights, np.empty(0, np.int8), out[done:])
        done += lattice.starts[sentence + 1] - lattice.starts[sentence]
    return out


@compiled
def fit(lattice: Lattice, sentences: Ints, shares: Floats, labels: Ints, rate: float, damping: float) -> Floats:
    """Weights, by one step of AdaGrad for each of these sentences, which counts by its share.

    Few steps and the `damping` of a feature's first ones stand in for a penalty.
    """
    weights, squares = np.zeros(2**BITS, np.float32), np.full(2**BITS, damping, np.float32)
    out = np.empty((lattice.starts[sentences + 1] - lattice.starts[sentences]).max() if len(sentences) else 0)
    for step, sentence in enumerate(sentences):
        _sentence_marginals(lattice, sentence, weights, labels, out)
        for span in range(lattice.starts[sentence], lattice.starts[sentence + 1]):
            gap = labels[span] - out[span - lattice.starts[sentence]]
            if labels[span] == IGNORED or abs(gap) < _SETTLED:
                continue
            gap *= shares[step]
            for position in range(lattice.feature_starts[span], lattice.feature_starts[span + 1]):
                feature = lattice.features[position]
                squares[feature] += gap * gap
                weights[feature] += rate * gap / math.sqrt(squares[feature])
    return weights


def runs(starts: Ints, chosen: Ints) -> Ints:
    """The positions within some of the runs that begin at `starts`."""
    sizes = starts[chosen + 1] - starts[chosen]
    return np.asarray(np.repeat(starts[chosen] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum()))
