"""Which class an article without an infobox belongs to, if any."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from kgbuild.inference.arrays import Floats, Ints, starts_of
from kgbuild.wiki.articles import Article
from kgbuild.wiki.hashing import find, hashed, hashes

FOLDS = 3
_TEMPERATURES = [2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0]
_TRUST = 0.1  # in the prior of the curve
_LENGTHS = (1.0, 0.3, 1.0, 0.5, 1.0, 0.5, 0.8)  # in a vector, of each part that `_terms` gives
# Views of an article, as the parts that they take. The gist is its lists, categories and first sentence.
_WHOLE, _TEXT, _GIST = range(7), range(2, 7), range(3)
_BODY = 6000  # characters that are read


def fold_of(article: Article) -> int:
    return hashed(article.id) % FOLDS


def _words(text: str, pairs: bool = True) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"\d", "0", text.lower()))
    return words + [" ".join(pair) for pair in pairwise(words) if pairs]


def _terms(article: Article, lists: Mapping[str, list[str]]) -> list[Ints]:
    markup, groups = article.markup, [*article.markup.categories, *lists.get(article.id, ())]
    parts: list[Iterable[str]] = [
        (word for group in groups for word in _words(group)),
        groups,
        _words(article.sentences[0].text),
        _words(" ".join(one.text for one in article.sentences[1:4]), False),
        _words(article.text[:_BODY], False),
        (article.text[start:end].lower() for start, end in markup.headings),
        map(str.lower, markup.templates),
    ]
    return [np.unique(hashes(terms)) | number << 32 for number, terms in enumerate(parts)]


@dataclass
class Vocabulary:
    terms: Ints  # sorted, each with the number of its part
    rarities: Floats
    lists: dict[str, list[str]]  # the list pages that each title is on

    @staticmethod
    def of(articles: Sequence[Article], lists: dict[str, list[str]]) -> Vocabulary:
        terms, counts = np.unique(
            np.concatenate([its for one in articles for its in _terms(one, lists)]), return_counts=True
        )
        kept = counts >= min(2, counts.max())
        return Vocabulary(terms[kept], np.log((1 + len(articles)) / counts[kept]).astype(np.float32), lists)

    def vectors(self, articles: Sequence[Article], *views: range) -> list[sparse.csr_array]:
        """In each view. Of length 1 at most: what the vocabulary lacks counts too, so a stranger is like no one."""
        weighed = [
            {part: self._weighed(terms) for part, terms in enumerate(_terms(one, self.lists)) if len(terms)}
            for one in articles
        ]
        return [self._matrix([{part: its[part] for part in view if part in its} for its in weighed]) for view in views]

    @cached_property
    def _unknown_rarity(self) -> float:
        return float(self.rarities.mean() / 2)

    def _weighed(self, terms: Ints) -> tuple[Ints, Floats]:
        places, known = find(self.terms, terms)
        weights = np.where(known, self.rarities[places], self._unknown_rarity)
        return places[known], weights[known] / np.linalg.norm(weights)

    def _matrix(self, rows: Sequence[Mapping[int, tuple[Ints, Floats]]]) -> sparse.csr_array:
        columns, values = list[Ints]([np.empty(0, np.int64)]), [np.empty(0)]
        for parts in rows:
            total = np.linalg.norm([_LENGTHS[part] for part in parts])
            columns += (places for places, _ in parts.values())
            values += (weights * (_LENGTHS[part] / total) for part, (_, weights) in parts.items())
        starts = starts_of(np.array([sum(len(places) for places, _ in parts.values()) for parts in rows]))
        arrays = np.concatenate(values).astype(np.float32), np.concatenate(columns).astype(np.int32)
        return sparse.csr_array((*arrays, starts.astype(np.int32)), (len(rows), len(self.terms)))


@dataclass
class Classifier:
    """Linear models have a row for each term and a last one of biases, and a column for each class."""

    vocabulary: Vocabulary
    taught: sparse.csr_array  # the teachers' vectors
    weights: Floats
    temperature: float
    # Whether an article is of any class goes by its gist: it is often the short ones that have no infobox.
    gists: sparse.csr_array
    guards: list[Floats]  # many articles of no class are members, so each is judged by a model that left it out
    curve: Floats  # the weights of `_signs`

    def classes(self, articles: Sequence[Article]) -> tuple[Floats, Floats, Floats]:
        """The probability of each class, given that it is a known one; that it is; and the likeness to each teacher."""
        vectors, gists = self.vocabulary.vectors(articles, _WHOLE, _GIST)
        signs = _signs(self.guards, gists, np.array(list(map(fold_of, articles))), _nearest(gists, self.gists, 1))
        shares = softmax(_margins(vectors, self.weights) * self.temperature, axis=1)
        return shares, expit(signs @ self.curve), (vectors @ self.taught.T).toarray()


def _margins(vectors: sparse.csr_array, weights: Floats) -> Floats:
    return np.asarray(vectors @ weights[:-1] + weights[-1])


def _held_out(models: Sequence[Floats], vectors: sparse.csr_array, folds: Ints) -> Floats:
    return np.array([_margins(vectors, one) for one in models])[folds, np.arange(len(folds))]


def _signs(guards: Sequence[Floats], vectors: sparse.csr_array, folds: Ints, nearest: Floats) -> Floats:
    """That an article is of some class: its best margin, its margin as one of none, and its likeness to a teacher."""
    margins = _held_out(guards, vectors, folds)
    return np.column_stack([np.ones(len(folds)), margins[:, :-1].max(1), margins[:, -1], np.log(nearest + 0.01)])


def _nearest(vectors: sparse.csr_array, taught: sparse.csr_array, rank: int) -> Floats:
    blocks = ((vectors[first : first + 500] @ taught.T).toarray() for first in range(0, vectors.shape[0], 500))
    return np.concatenate([np.empty(0), *(np.partition(block, -rank)[:, -rank] for block in blocks)])


def _machine(vectors: sparse.csr_array, labels: Ints, count: int, strength: float) -> Floats:
    """A support vector machine for each of `count` classes. A small class's articles count for more."""
    from sklearn.svm import LinearSVC  # slow to import

    present, sizes = np.unique(labels, return_counts=True)
    weights = np.zeros((vectors.shape[1] + 1, count), np.float32)
    weights[-1] = np.where(np.isin(np.arange(count), present), 1, -1)
    if len(present) > 1:
        shares = dict(zip(present.tolist(), ((sizes.max() / sizes) ** 0.7).tolist(), strict=True))
        model = LinearSVC(C=strength, class_weight=shares, tol=0.01, random_state=0).fit(vectors, labels)
        fitted = np.vstack([model.coef_.T, model.intercept_])
        weights[:, present] = fitted if len(present) > 2 else np.hstack([-fitted, fitted])
    return weights


def _curve(signs: Floats, has_class: Floats) -> Floats:
    """Only some of the members have an infobox: P(infobox) = share * P(member). Fits both.

    Where articles are too few to tell, one is a member if it is about as like a teacher as teachers are.
    """
    likeness = np.quantile(signs[has_class > 0, -1], 0.02)
    prior = np.array([2.0 - 5 * likeness, 0.0, 0.0, 5.0, 1.0])

    def loss(values: Floats) -> float:
        chance = np.clip(expit(signs @ values[:-1]) * expit(values[-1]), 1e-6, 1 - 1e-6)
        return float(((values - prior) ** 2).sum() * _TRUST - np.log(np.where(has_class, chance, 1 - chance)).sum())

    return np.asarray(minimize(loss, prior).x[:-1])


def learn_classifier(
    teachers: Sequence[Article], labels: Ints, others: Sequence[Article], lists: dict[str, list[str]]
) -> Classifier:
    """`others` are the articles of no class."""
    vocabulary, count = Vocabulary.of([*teachers, *others], lists), int(labels.max()) + 1
    folds = np.array(list(map(fold_of, [*teachers, *others])))
    # An article teaches in each view, for those that have no categories or little text.
    taught, _, gists = views = vocabulary.vectors(teachers, _WHOLE, _TEXT, _GIST)
    rows, row_labels, row_folds = sparse.vstack(views, "csr"), np.tile(labels, 3), np.tile(folds[: len(labels)], 3)
    models = [_machine(rows[row_folds != fold], row_labels[row_folds != fold], count, 1.0) for fold in range(FOLDS)]
    margins = _held_out(models, taught, folds[: len(labels)])
    temperature = max(
        _TEMPERATURES, key=lambda one: log_softmax(margins * one, axis=1)[np.arange(len(labels)), labels].sum()
    )

    (strangers,), all_labels = vocabulary.vectors(others, _GIST), np.append(labels, np.full(len(others), count))
    both = sparse.vstack([gists, strangers], "csr")
    guards = [_machine(both[folds != fold], all_labels[folds != fold], count + 1, 0.2) for fold in range(FOLDS)]
    signs = _signs(guards, both, folds, np.concatenate([_nearest(gists, gists, 2), _nearest(strangers, gists, 1)]))
    curve = _curve(signs, 1.0 * (all_labels < count))
    return Classifier(vocabulary, taught, _machine(rows, row_labels, count, 1.0), temperature, gists, guards, curve)
