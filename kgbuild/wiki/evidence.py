"""All that speaks for each of an article's likeliest values, gathered from its phrases and from other infoboxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgbuild.inference.arrays import Floats, Ints, starts_of
from kgbuild.inference.segments import runs
from kgbuild.wiki.extractors import Reading
from kgbuild.wiki.hashing import find
from kgbuild.wiki.phrases import Kind
from kgbuild.wiki.sheet import Sheet

MOST_VALUES = 14  # of one attribute in one article
BEST, RANK, VOTE = 10, 13, 19  # columns
_NEIGHBOURS = 15
_FAINT = 1e-5


@dataclass
class Precedents:
    """The values that the teachers' infoboxes have under one attribute."""

    teachers: Ints
    keys: Ints  # hashes, sorted
    holders: Ints  # for each value that a teacher has: which of `teachers`,
    held: Ints  # and which of `keys`
    named: Floats  # how many teachers' texts have each key,
    stated: Floats  # and how many of those have it in the infobox too

    @staticmethod
    def of(sheet: Sheet, teachers: Ints, values: Sequence[Ints]) -> Precedents:
        """`values` has each teacher's hashes."""
        keys, held = np.unique(np.concatenate([[-1], *values]).astype(np.int64), return_inverse=True)
        holders = np.repeat(np.arange(len(teachers)), list(map(len, values)))
        written = sheet.hashes[runs(sheet.value_starts, teachers)]
        writers = np.repeat(np.arange(len(teachers)), np.diff(sheet.value_starts)[teachers])
        places, is_key = find(keys, written)
        is_stated = np.isin(writers[is_key] * len(keys) + places[is_key], holders * len(keys) + held[1:])
        counts = (np.bincount(places[is_key], weights, len(keys)).astype(np.float32) for weights in (None, is_stated))
        return Precedents(teachers, keys, holders, held[1:], *counts)


class Evidence(NamedTuple):
    """One row a value."""

    articles: Ints
    values: Ints
    phrases: Ints  # that states it best
    figures: Floats


def _logit(probabilities: Floats) -> Floats:
    bounded = np.clip(probabilities, _FAINT, 1 - 1e-3)
    return np.asarray(np.log(bounded / (1 - bounded)) / 4)


def _ranks(groups: Ints, scores: Floats) -> Ints:
    """Of each score within its group, the highest first. `groups` is sorted."""
    ranks = np.empty(len(groups), np.int64)
    ranks[np.lexsort((-scores, groups))] = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return ranks


def _highest(groups: Ints, scores: Floats, count: int) -> Floats:
    highest = np.zeros(count)
    np.maximum.at(highest, groups, scores)
    return highest


def _votes(precedents: Precedents, likeness: Floats) -> tuple[sparse.csr_array, Floats]:
    """For each article and key, the share of its likest teachers that have it; and how like the likest is."""
    near = likeness[:, precedents.teachers]
    least = np.sort(near, axis=1)[:, -_NEIGHBOURS:][:, :1]
    weights = np.where(near >= least, near, 0) ** 3
    shape = len(precedents.teachers), len(precedents.keys)
    holdings = sparse.csr_array((np.ones(len(precedents.held)), (precedents.holders, precedents.held)), shape)
    return sparse.csr_array(weights / (weights.sum(1, keepdims=True) + 1e-4)) @ holdings, near.max(1, initial=0)


def gather(sheet: Sheet, reading: Reading, precedents: Precedents, likeness: Floats) -> Evidence:
    """`likeness` has that of each article that was read to every teacher."""
    articles, count = reading.articles, len(reading.articles)
    phrases, values = runs(sheet.phrase_starts, articles), runs(sheet.value_starts, articles)
    owners = np.repeat(np.arange(count), np.diff(sheet.value_starts)[articles])
    shifts = starts_of(np.diff(sheet.value_starts)[articles])[:-1] - sheet.value_starts[articles]
    of = sheet.value_of[phrases] + np.repeat(shifts, np.diff(sheet.phrase_starts)[articles])
    best, total = _highest(of, reading.phrases, len(values)), np.bincount(of, reading.phrases, len(values))
    keys, is_key = find(precedents.keys, sheet.hashes[values])
    named, stated = precedents.named[keys] * is_key, precedents.stated[keys] * is_key
    votes, nearest = _votes(precedents, likeness)
    vote = np.zeros(len(values))
    vote[is_key] = votes.toarray()[owners[is_key], keys[is_key]]
    promise = best + 0.1 * (vote + stated / (named + 3))
    kept = np.flatnonzero(promise > 1e-3)
    kept = kept[_ranks(owners[kept], promise[kept]) < MOST_VALUES]

    rows = np.full(len(values), -1)
    rows[kept] = np.arange(len(kept))
    places = np.flatnonzero(rows[of] >= 0)  # of the kept values' phrases
    row, phrase, size, owner = rows[of[places]], phrases[places], len(kept), owners[kept]
    order = np.lexsort((-reading.phrases[places], row))
    top = order[np.searchsorted(row[order], np.arange(size))]
    sentence = sheet.sentence_of[phrase]
    number = sentence - sheet.sentence_starts[articles][owner[row]]
    likely = reading.sentences[number + starts_of(np.diff(sheet.sentence_starts)[articles])[owner[row]]]
    kinds, best_phrase = np.zeros(size, np.int64), phrase[top]
    np.bitwise_or.at(kinds, row, sheet.kinds[phrase])
    highest, held = _highest(owners, best, count)[owner], np.bincount(precedents.held, minlength=len(precedents.keys))
    columns = [
        *map(_logit, np.array([best[kept], total[kept], highest, likely[top], _highest(row, likely, size)])),
        *map(_logit, _rivals(sheet, best_phrase, owner, best[kept])),
        *(best[kept], best[kept] / (highest + _FAINT), np.log1p(np.bincount(owners, best, count))[owner]),
        *(np.log1p(_ranks(owner, best[kept])), np.log1p(np.bincount(row, minlength=size)) / 2),
        *(_highest(row, 1 / (1 + number), size) ** 0.5, np.log1p(number[top]) / 3),
        *(np.log(np.diff(sheet.sentence_starts)[articles])[owner] / 3, sheet.trust[sentence[top]]),
        *(vote[kept], vote[kept] ** 0.3, _highest(owner, vote[kept], count)[owner], nearest[owner]),
        *(np.log1p(named[kept]) / 2, np.log1p(stated[kept]) / 2, stated[kept] / (named[kept] + 1)),
        np.log1p(held[keys[kept]] * is_key[kept]) / 2,
        *(
            _highest(row, sheet.in_category[phrase] * 1.0, size),
            sheet.in_title[best_phrase] / 2,
            sheet.in_title[best_phrase] > 0,
        ),
        np.log(sheet.phrases.stops[best_phrase] - sheet.phrases.firsts[best_phrase]),
        *(kinds >> kind & 1 for kind in Kind),
    ]
    return Evidence(articles[owner], values[kept], best_phrase, np.column_stack(columns).astype(np.float32))


def _rivals(sheet: Sheet, phrases: Ints, owners: Ints, scores: Floats) -> list[Floats]:
    """The best other value around each, within it, listed just before and after it, and elsewhere in its sentence."""
    starts = np.searchsorted(owners, np.arange(owners.max(initial=0) + 2))
    one, other = np.repeat(np.arange(len(owners)), np.diff(starts)[owners]), runs(starts, owners)
    together = (sheet.sentence_of[phrases[one]] == sheet.sentence_of[phrases[other]]) & (one != other)
    one, other = one[together], other[together]
    first, stop, its_first, its_stop = (
        ends[phrases[at]] for at in (one, other) for ends in (sheet.phrases.firsts, sheet.phrases.stops)
    )
    ways = (
        (its_first <= first) & (stop <= its_stop),
        (first <= its_first) & (its_stop <= stop),
        (its_stop <= first) & (first <= its_stop + 2),
        (stop <= its_first) & (its_first <= stop + 2),
        (its_stop <= first) | (stop <= its_first),
    )
    return [_highest(one, scores[other] * way, len(owners)) for way in ways]
