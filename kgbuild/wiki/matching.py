"""Finds an infobox's values among its article's phrases."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kgbuild.wiki.articles import resolved
from kgbuild.wiki.phrases import Kind
from kgbuild.wiki.refine import Attribute, words_of
from kgbuild.wiki.sheet import Sheet
from kgbuild.wiki.values import Quantity, Value, quantity_of

_AMOUNTS = 1 << Kind.NUMBER | 1 << Kind.QUANTITY


class Match(NamedTuple):
    exact: list[int]  # values that the infobox has as they are written
    chosen: list[int]  # phrases that state the infobox's values, and do not overlap
    shares: list[float]  # how likely each is the place where its value is stated, and not merely named
    others: list[int]  # phrases that mean a value too


class Matcher:
    """For one article on a sheet."""

    def __init__(self, sheet: Sheet, number: int, redirects: Mapping[str, str]) -> None:
        self.sheet, self.article, self.values, self.redirects = (
            sheet,
            sheet.articles[number],
            sheet.values[number],
            redirects,
        )
        self.phrases = np.arange(sheet.phrase_starts[number], sheet.phrase_starts[number + 1])

    @cached_property
    def _by_target(self) -> dict[str, set[int]]:
        targets, found = {(start, end): to for start, end, to in self.article.markup.links}, defaultdict(set)
        for phrase in self.phrases[self.sheet.kinds[self.phrases] & 1 << Kind.LINK > 0].tolist():
            is_own = self.sheet.sentences[self.sheet.sentence_of[phrase]][0] is self.article
            if is_own and (target := targets.get((self.sheet.starts[phrase], self.sheet.ends[phrase]))):
                found[resolved(target, self.redirects)].add(self.sheet.value_of[phrase])
        return found

    @cached_property
    def _amounts(self) -> list[tuple[int, Quantity]]:
        phrases = self.phrases[self.sheet.kinds[self.phrases] & _AMOUNTS > 0].tolist()
        read = {
            self.sheet.value_of[one]: quantity_of(self.sheet.text_of(one), self.article.language) for one in phrases
        }
        return [(value, amount) for value, amount in read.items() if amount]

    def meant(self, attribute: Attribute, value: Value) -> set[int]:
        """The article's values that mean one of the infobox's."""
        found = {self.values[key] for key in value.variants if key in self.values}
        for _, _, target in value.links:
            found |= self._by_target.get(resolved(target, self.redirects), set())
        for wanted in value.quantities(self.article.language, attribute.unit) if attribute.type == "number" else ():
            found.update(its for its, amount in self._amounts if wanted.fits(amount))
        return found

    def match(self, attribute: Attribute, value: Value) -> Match:
        sheet, exact = self.sheet, {self.values[key] for key in value.readings if key in self.values}
        meant = self.phrases[np.isin(sheet.value_of[self.phrases], list(self.meant(attribute, value)))].tolist()
        chosen, taken = [], set[tuple[int, int]]()
        for phrase in sorted(
            meant, key=lambda one: (sheet.value_of[one] not in exact, sheet.starts[one] - sheet.ends[one])
        ):
            run = range(sheet.phrases.firsts[phrase], sheet.phrases.stops[phrase])
            if taken.isdisjoint(tokens := [(sheet.sentence_of[phrase], token) for token in run]):
                taken.update(tokens)
                chosen.append(phrase)
        # Of several sentences with one value, the first is likeliest to state it, or one that names the attribute.
        stems, seen, weights = [word[:5] for word in words_of(attribute.name) if len(word) > 3], Counter[int](), {}
        for phrase in meant:
            text = sheet.sentences[sheet.sentence_of[phrase]][1].text.lower()
            seen[sheet.value_of[phrase]] += 1
            weights[phrase] = (1 + 2 * any(stem in text for stem in stems)) / seen[sheet.value_of[phrase]]
        chosen.sort()
        totals: dict[int, float] = defaultdict(float)
        for phrase, weight in weights.items():
            totals[sheet.value_of[phrase]] += weight
        shares = [weights[one] / totals[sheet.value_of[one]] for one in chosen]
        return Match(sorted(exact), chosen, shares, sorted(set(meant) - set(chosen)))
