"""Which of an attribute's likely values are kept, and how each stands to the article's own infobox."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Floats
from kgbuild.text import Sentence
from kgbuild.wiki.articles import Article
from kgbuild.wiki.evidence import BEST, VOTE, Evidence
from kgbuild.wiki.matching import Matcher
from kgbuild.wiki.refine import Attribute, Class
from kgbuild.wiki.sheet import Sheet
from kgbuild.wiki.values import Value, key_of

LEAST_PROBABILITY = 0.1  # of a value that is kept
_SURE = 0.8
_LONGER = 0.02  # how much less likely a value may be, for each further token, and still beat a part of itself


class Finding(NamedTuple):
    article: Article
    kind: Class
    attribute: Attribute
    status: str  # "proposed"; "stated", where the infobox has the value; or "contradicts", where it has another
    probability: float
    document: Article
    sentence: Sentence
    span: tuple[int, int]
    figures: dict[str, float]  # for those who ask why

    @property
    def value(self) -> str:
        return self.document.text[slice(*self.span)]


def findings(
    kind: Class, attribute: Attribute, evidence: Evidence, chances: Floats, applies: Floats, matchers: Sequence[Matcher]
) -> Iterator[Finding]:
    """`applies` has the probability that each article has such an attribute."""
    sheet = matchers[0].sheet

    def finding(row: int, status: str, probability: float) -> Finding:
        phrase, figures = evidence.phrases[row], evidence.figures[row]
        document, sentence = sheet.sentences[sheet.sentence_of[phrase]]
        place = document, sentence, (int(sheet.starts[phrase]), int(sheet.ends[phrase]))
        why = {"crf": float(figures[BEST]), "precedent": float(figures[VOTE]), "strength": float(chances[row])}
        return Finding(sheet.articles[evidence.articles[row]], kind, attribute, status, float(probability), *place, why)

    for number, group in groupby(np.flatnonzero(chances >= LEAST_PROBABILITY).tolist(), evidence.articles.__getitem__):
        rows, matcher = list(group), matchers[number]
        if not (given := attribute.value_in(matcher.article)):
            for row in _distinct(sheet, evidence, chances, rows):
                if (probability := chances[row] * applies[number]) >= LEAST_PROBABILITY:
                    yield finding(row, "proposed", probability)
            continue
        meant = matcher.meant(attribute, given)
        if stated := [row for row in rows if evidence.values[row] in meant]:
            yield from (finding(row, "stated", 1.0) for row in _distinct(sheet, evidence, chances, stated))
            continue
        best = max(rows, key=chances.__getitem__)
        rival = finding(best, "contradicts", chances[best] / 2)  # either may be the one that is wrong
        # A name may well be another word for the infobox's, or a place within it.
        may_be_name = not meant and chances[best] >= _SURE and not sheet.in_title[evidence.phrases[best]]
        if rival.document is matcher.article and _excludes(rival, given, may_be_name):
            yield rival


def _excludes(rival: Finding, given: Value, may_be_name: bool) -> bool:
    """Whether both cannot hold. A list is seldom complete, and a year does not contradict one of its days."""
    words, its = set(key_of(rival.value).split()), set(key_of(given.text).split())
    are_figures = [one.type(rival.article.language) in ("date", "number") for one in (given, Value(rival.value, []))]
    if any(are_figures):
        return all(are_figures) and not (words <= its or its <= words)
    return may_be_name and rival.attribute.is_single and bool(its) and not given.is_list and words.isdisjoint(its)


def _distinct(sheet: Sheet, evidence: Evidence, chances: Floats, rows: list[int]) -> Iterator[int]:
    """Of one article's values that overlap or contain each other, the likeliest."""
    phrases = evidence.phrases[rows]
    lengths, taken = sheet.phrases.stops[phrases] - sheet.phrases.firsts[phrases], list[tuple[int, str]]()
    for place in np.argsort(-chances[rows] * (1 + _LONGER * np.minimum(lengths, 4)), kind="stable").tolist():
        phrase, key = phrases[place], f" {sheet.keys[evidence.values[rows[place]]]} "
        if not any(key in its_key or its_key in key or sheet.overlap(phrase, other) for other, its_key in taken):
            taken.append((phrase, key))
            yield rows[place]
