"""Learns all of a wiki's extractors from its own infoboxes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgbuild.inference.arrays import Floats, Ints
from kgbuild.progress import progress_bar
from kgbuild.read.hierarchy import Hierarchy
from kgbuild.schema.settings import Wiki
from kgbuild.wiki import hierarchy
from kgbuild.wiki.articles import Article
from kgbuild.wiki.classify import fold_of, learn_classifier
from kgbuild.wiki.evidence import Evidence, Precedents, gather
from kgbuild.wiki.extractors import Trainer
from kgbuild.wiki.features import usage
from kgbuild.wiki.hashing import hashes
from kgbuild.wiki.lexicon import Lexicon
from kgbuild.wiki.matching import Match, Matcher
from kgbuild.wiki.model import Extractor, Model
from kgbuild.wiki.predicates import Parser, learn_predicates, pattern_of, sentences_elsewhere
from kgbuild.wiki.refine import Attribute, Class
from kgbuild.wiki.sheet import Sheet
from kgbuild.wiki.weighing import Fitness, Lesson, learn_weigher, traits_of

ENOUGH = 200  # articles with an attribute; a class that has fewer borrows up to this many
_FADING = 0.4  # of a borrowed example's weight, with each step through the hierarchy
_FEWEST_STATED = 2  # articles whose text states an attribute


class Course(NamedTuple):
    """What there is to learn from."""

    classes: list[tuple[Class, list[Article]]]
    others: list[Article]  # of no class
    documents: Iterable[Article]  # that are no wiki pages
    redirects: dict[str, str]
    lists: dict[str, list[str]]
    tree: Hierarchy | None  # from the user's files


class _Slot(NamedTuple):
    """One attribute of one class."""

    kind: int
    attribute: Attribute
    matches: dict[int, Match]  # for the articles that have it


def learn(course: Course, settings: Wiki, parse: Parser, seed: int) -> Model:
    classes, teachers = [kind for kind, _ in course.classes], [one for _, its in course.classes for one in its]
    labels = np.repeat(np.arange(len(classes)), [len(its) for _, its in course.classes])
    classifier = learn_classifier(teachers, labels, course.others, course.lists)
    taught = classifier.taught
    lexicon = Lexicon.of(teachers, course.others)
    everything = chain(teachers, course.others, course.documents)
    sheet = Sheet(teachers, lexicon, sentences_elsewhere(teachers, everything, parse) if settings.retraining else {})
    slots = _slots(sheet, classes, labels, course.redirects)
    if settings.retraining:
        for slot, found in zip(slots, learn_predicates(sheet, [one.matches for one in slots], parse), strict=True):
            slot.attribute.predicates = found
    distances = _distances(classes, taught, labels, course.tree)
    lenders = _lenders(sheet, slots, distances, settings.path_length)
    school = _School(sheet, slots, labels, taught, settings, seed)
    extractors: list[list[Extractor]] = [[] for _ in classes]
    lessons: list[list[Lesson]] = [[] for _ in classes]
    with (
        progress_bar("Training extractors", len(slots)) as advance,
        ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool,
    ):
        for slot, its, trained in zip(slots, lenders, pool.map(school.train, slots, lenders), strict=True):
            slot.attribute.borrows = [(classes[slots[at].kind].name, slots[at].attribute.name) for at, _ in its]
            if trained:
                extractors[slot.kind].append(trained[0])
                lessons[slot.kind].append(trained[1])
            advance(1)
    weigher = learn_weigher(lessons, seed)
    return Model(classes, extractors, weigher, classifier, lexicon, course.redirects, settings.sentence_classifier)


def _slots(sheet: Sheet, classes: Sequence[Class], labels: Ints, redirects: Mapping[str, str]) -> list[_Slot]:
    slots = []
    for number, kind in enumerate(classes):
        ours = [_Slot(number, attribute, {}) for attribute in kind.attributes]
        for article in np.flatnonzero(labels == number).tolist():
            matcher = Matcher(sheet, article, redirects)
            for slot in ours:
                if value := slot.attribute.value_in(matcher.article):
                    slot.matches[article] = matcher.match(slot.attribute, value)
        slots += ours
    return slots


def _distances(classes: Sequence[Class], taught: sparse.csr_array, labels: Ints, tree: Hierarchy | None) -> Floats:
    centres = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels))))) @ taught
    products = (centres @ centres.T).toarray()
    lengths = np.sqrt(products.diagonal()) + 1e-9
    parents, places = (
        hierarchy.tree_of(tree)
        if tree
        else (hierarchy.derive_parents(classes, products / np.outer(lengths, lengths)), {})
    )
    for kind in classes:
        kind.parent = parents.get(hierarchy.place_of(kind, places))
    return hierarchy.distances(classes, parents, places)


def _lenders(sheet: Sheet, slots: Sequence[_Slot], distances: Floats, reach: int) -> list[list[tuple[int, float]]]:
    """For each slot, those that it borrows from with their weights, the nearest first."""
    by_class, lenders = defaultdict(list), [list[tuple[int, float]]() for _ in slots]
    for number, slot in enumerate(slots):
        by_class[slot.kind].append(number)
    uses = usage(
        sheet.phrases, [[phrase for match in one.matches.values() for phrase in match.chosen] for one in slots]
    )
    for kind, ours in by_class.items() if reach else ():
        for other in np.argsort(distances[kind], kind="stable").tolist():
            if other != kind and distances[kind, other] <= reach and (theirs := by_class.get(other)):
                wanted, offered = ([slots[at].attribute for at in its] for its in (ours, theirs))
                for at, its in hierarchy.counterparts(wanted, offered, uses[ours], uses[theirs]):
                    if len(slots[ours[at]].matches) < ENOUGH:
                        lenders[ours[at]].append((theirs[its], _FADING ** max(distances[kind, other], 1)))
    return lenders


class _School:
    def __init__(
        self, sheet: Sheet, slots: Sequence[_Slot], labels: Ints, taught: sparse.csr_array, settings: Wiki, seed: int
    ) -> None:
        self.sheet, self.slots, self.labels, self.folds = (
            sheet,
            slots,
            labels,
            np.array(list(map(fold_of, sheet.articles))),
        )
        self.settings, self.seed = settings, seed
        self.likeness = np.vstack(
            [(taught[first : first + 500] @ taught.T).toarray() for first in range(0, len(labels), 500)]
        )
        self.inverses = [
            Fitness.inverse(self.likeness[np.ix_(its, its)])
            for its in (labels == kind for kind in range(labels.max() + 1))
        ]

    def train(self, slot: _Slot, lenders: Sequence[tuple[int, float]]) -> tuple[Extractor, Lesson] | None:
        """With what it makes of its own class's articles, each held out. None where no text states the attribute."""
        sheet, members = self.sheet, np.flatnonzero(self.labels == slot.kind)
        sources, weights = dict.fromkeys(slot.matches, slot), dict.fromkeys(slot.matches, 1.0)
        closeness = self.likeness[members].mean(0)
        offers = [
            (-weight * closeness[one], one, at, weight) for at, weight in lenders for one in self.slots[at].matches
        ]
        for _, article, at, weight in sorted(offers)[: max(ENOUGH - len(slot.matches), 0)]:
            sources[article], weights[article] = self.slots[at], weight
        matches = {article: source.matches[article] for article, source in sorted(sources.items())}
        if sum(bool(one.chosen) for one in matches.values()) < _FEWEST_STATED:
            return None
        trainer = Trainer(sheet, self.folds, matches, weights, self.seed)
        if predicates := sorted({one for source in sources.values() for one in source.attribute.predicates}):
            trainer.clean(pattern_of(predicates), matches)
        classifier, crf, readings = trainer.train(members, self.settings.sentence_classifier)
        values = {
            one: hashes(value.readings)
            for one, source in sources.items()
            if (value := source.attribute.value_in(sheet.articles[one]))
        }

        def precedents(fold: int) -> Precedents:
            teachers = np.array([one for one in matches if self.folds[one] != fold], np.int64)
            return Precedents.of(sheet, teachers, [values[one] for one in teachers])

        parts = (gather(sheet, one, precedents(fold), self.likeness[one.articles]) for fold, one in enumerate(readings))
        evidence = Evidence(*map(np.concatenate, zip(*parts, strict=True)))
        is_right = np.isin(evidence.values, [value for match in slot.matches.values() for value in match.exact])
        is_filled = np.isin(evidence.articles, list(slot.matches))
        traits = [
            traits_of(
                evidence, is_right, [one for one in slot.matches if self.folds[one] != fold], slot.matches, len(matches)
            )
            for fold in range(-1, len(readings))
        ]
        lesson = Lesson(evidence, np.array(traits[1:])[self.folds[evidence.articles]], is_right, is_filled)
        fitness = Fitness.of(members, self.inverses[slot.kind], np.isin(members, list(slot.matches)))
        return Extractor(slot.attribute.name, classifier, crf, precedents(-1), traits[0], fitness), lesson
