"""All that a wiki has taught, and the values that it finds in articles."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgbuild.inference.arrays import Floats
from kgbuild.read.templates import INFOBOX
from kgbuild.wiki.articles import Article
from kgbuild.wiki.classify import Classifier
from kgbuild.wiki.evidence import Precedents, gather
from kgbuild.wiki.extractors import Weights, read
from kgbuild.wiki.features import Passage
from kgbuild.wiki.findings import Finding, findings
from kgbuild.wiki.lexicon import Lexicon
from kgbuild.wiki.matching import Matcher
from kgbuild.wiki.refine import Class, class_name, form_of
from kgbuild.wiki.sheet import Sheet
from kgbuild.wiki.weighing import Fitness, Weigher, inputs

_LEAST_KNOWN = 0.25  # the probability that an article is of any known class


@dataclass
class Extractor:
    attribute: str
    classifier: Weights
    crf: Weights
    precedents: Precedents
    traits: Floats
    fitness: Fitness


@dataclass(eq=False)
class Model:
    classes: list[Class]
    extractors: list[list[Extractor]]  # of each class
    weigher: Weigher
    classifier: Classifier
    lexicon: Lexicon
    redirects: dict[str, str]
    mode: str

    @cached_property
    def _by_template(self) -> dict[str, int]:
        return {
            form_of(class_name(name)): number for number, kind in enumerate(self.classes) for name in kind.templates
        }

    def classify(self, articles: Sequence[Article]) -> tuple[Floats, Floats]:
        """The probability of each class. An article of no known class has zeros. And the likeness to each teacher."""
        shares, is_known, likeness = self.classifier.classes(articles)
        shares *= np.where(is_known >= _LEAST_KNOWN, np.minimum(2 * is_known, 1), 0)[:, None]
        for its, article in zip(shares, articles, strict=True):
            template = article.infobox["template"] if article.infobox else ""
            own = self._by_template.get(form_of(class_name(template))) if template else None
            # A form that few pages have, and that is not called an infobox, is likelier a sidebar.
            if own is not None or INFOBOX.fullmatch(template):
                its[:] = np.arange(len(its)) == own
        return shares, likeness

    def find(self, articles: Sequence[Article], others: Mapping[str, list[Passage]]) -> Iterator[Finding]:
        """`others` has passages from other documents, by the article's id."""
        shares, likeness = self.classify(articles)
        for number in range(len(self.classes)):
            members = np.flatnonzero((shares.argmax(1) == number) & shares.any(1))
            if len(members) and self.extractors[number]:
                sheet = Sheet([articles[at] for at in members.tolist()], self.lexicon, others)
                yield from self._read(number, sheet, likeness[members], shares[members])

    def _read(self, number: int, sheet: Sheet, likeness: Floats, shares: Floats) -> Iterator[Finding]:
        kind, extractors, everyone = self.classes[number], self.extractors[number], np.arange(len(sheet.articles))
        readings = (read(sheet, everyone, one.classifier.dense(), one.crf.dense(), self.mode) for one in extractors)
        evidence = [gather(sheet, its, one.precedents, likeness) for one, its in zip(extractors, readings, strict=True)]
        probabilities = self.weigher.probabilities(inputs(evidence, [one.traits for one in extractors]))
        parts = np.split(probabilities, np.cumsum([len(one.values) for one in evidence[:-1]]))
        attributes = {one.name: one for one in kind.attributes}
        matchers = [Matcher(sheet, at, self.redirects) for at in everyone.tolist()]
        forms = [{form_of(one.name) for one in other.attributes} for other in self.classes]
        for extractor, its, chances in zip(extractors, evidence, parts, strict=True):
            # An article that is mistaken for one of a related class still has the attributes that both have.
            applies = shares @ [form_of(extractor.attribute) in one for one in forms]
            applies *= extractor.fitness.of_articles(likeness)
            yield from findings(kind, attributes[extractor.attribute], its, chances, applies, matchers)
