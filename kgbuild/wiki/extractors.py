"""Trains an attribute's sentence classifier and its CRF."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Flags, Floats, Ints
from kgbuild.inference.segments import BITS, IGNORED, Lattice, fit, marginals, runs
from kgbuild.wiki.classify import FOLDS
from kgbuild.wiki.matching import Match
from kgbuild.wiki.sheet import Sheet

PRUNED = 0.02  # a sentence's probability, under which pruning keeps it from the CRF
_RELABELLED = 0.5  # and over which it is not trusted to be a negative example
_SMALLEST_WEIGHT = 0.02
_EPOCHS, _FEWEST_STEPS = 5, 1500
_NEGATIVES = 0.25  # the share of the sentences with no value, and no look of one, that each epoch draws
_RATE, _DAMPING = 0.18, 1.0


@dataclass
class Weights:
    features: Ints
    values: Floats

    @staticmethod
    def of(dense: Floats) -> Weights:
        kept = np.flatnonzero(abs(dense) > _SMALLEST_WEIGHT)
        return Weights(kept.astype(np.int32), dense[kept].astype(np.float16))

    def dense(self) -> Floats:
        dense = np.zeros(2**BITS, np.float32)
        dense[self.features] = self.values
        return dense


class Reading(NamedTuple):
    """Of some articles, in their order on the sheet."""

    articles: Ints
    sentences: Floats
    phrases: Floats


def read(sheet: Sheet, articles: Ints, classifier: Floats, crf: Floats, mode: str) -> Reading:
    sentences = runs(sheet.sentence_starts, articles)
    likely = marginals(sheet.wholes, sentences, classifier)
    trust = sheet.trust[sentences] * (likely >= PRUNED if mode in ("prune", "both") else 1)
    sizes = np.diff(sheet.phrases.starts)[sentences]
    phrases, is_read = np.repeat(trust, sizes), trust > 0
    phrases[phrases > 0] *= marginals(sheet.phrases, sentences[is_read], crf)
    return Reading(articles, likely * sheet.trust[sentences], phrases)


class Trainer:
    def __init__(
        self, sheet: Sheet, folds: Ints, matches: Mapping[int, Match], weights: Mapping[int, float], seed: int
    ) -> None:
        """`weights` has how much each article counts. One whose text states no value only tells what is none."""
        self.sheet, self.article_folds, self.random = sheet, folds, np.random.default_rng(seed)
        self.sentences = runs(sheet.sentence_starts, np.array(sorted(matches)))
        self.folds = folds[sheet.owners[self.sentences]]
        self.phrase_labels, self.labels = np.zeros(len(sheet.kinds), np.int8), np.zeros(len(sheet.owners), np.int8)
        shares, self.weights = np.zeros(len(sheet.owners)), np.zeros(len(sheet.articles))
        for article, match in matches.items():
            self.phrase_labels[match.others], self.phrase_labels[match.chosen] = IGNORED, 1
            np.maximum.at(shares, sheet.sentence_of[match.chosen], match.shares)
            self.weights[article] = weights[article]
        self.labels[shares > 0] = 1
        self.is_positive = shares[self.sentences] > 0
        self.shares = (
            np.where(self.is_positive, shares[self.sentences], 1.0) * self.weights[sheet.owners[self.sentences]]
        )

    def clean(self, predicates: re.Pattern[str], matches: Mapping[int, Match]) -> None:
        """Where an article's value was not found, a sentence with a predicate may state it in other words.

        Of several sentences with the value, one with a predicate states it.
        """
        sheet, unmatched = self.sheet, [article for article, match in matches.items() if not match.chosen]
        for place in np.flatnonzero(self.is_positive | np.isin(sheet.owners[self.sentences], unmatched)).tolist():
            if predicates.search(sheet.sentences[self.sentences[place]][1].text):
                self.shares[place] = self.is_positive[place] * self.weights[sheet.owners[self.sentences[place]]]

    def train(self, scored: Ints, mode: str) -> tuple[Weights, Weights, Sequence[Reading]]:
        """Each model is the mean of a bag, whose members each leave out a fold and read its `scored` articles."""
        sheet, likely = self.sheet, np.zeros(len(self.sentences))
        classifiers = [np.zeros(2**BITS, np.float32)] * FOLDS
        if mode != "none":
            classifiers = [self._fit(sheet.wholes, self.labels, self.folds != fold, likely) for fold in range(FOLDS)]
            for fold, classifier in enumerate(classifiers):
                likely[self.folds == fold] = marginals(sheet.wholes, self.sentences[self.folds == fold], classifier)
        kept = np.ones(len(likely), bool)
        if mode in ("relabel", "both"):
            kept &= self.is_positive | (likely < _RELABELLED)
        if mode in ("prune", "both"):
            kept &= self.is_positive | (likely >= PRUNED)
        crfs = [
            self._fit(sheet.phrases, self.phrase_labels, kept & (self.folds != fold), likely) for fold in range(FOLDS)
        ]
        folds = self.article_folds[scored]
        readings = [read(sheet, scored[folds == fold], classifiers[fold], crfs[fold], mode) for fold in range(FOLDS)]
        return Weights.of(np.mean(classifiers, 0)), Weights.of(np.mean(crfs, 0)), readings

    def _fit(self, lattice: Lattice, labels: Ints, used: Flags, likely: Floats) -> Floats:
        chances = np.where(self.is_positive, 1.0, np.clip(20 * likely, _NEGATIVES, 1.0)) * (used & (self.shares > 0))
        epochs = int(np.clip(_FEWEST_STEPS / max(chances.sum(), 1), _EPOCHS, 3 * _EPOCHS))
        draws = [
            self.random.permutation(np.flatnonzero(self.random.random(len(chances)) < chances)) for _ in range(epochs)
        ]
        order = np.concatenate(draws)
        return fit(lattice, self.sentences[order], self.shares[order] / chances[order], labels, _RATE, _DAMPING)
