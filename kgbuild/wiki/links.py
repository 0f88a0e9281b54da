"""Proposes the links that articles lack: editors' habits say which phrases, and the linker which pages."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgbuild.errors import KgbuildError
from kgbuild.knowledge.catalogue import Catalogue
from kgbuild.knowledge.terms import term_of
from kgbuild.link.cards import Card
from kgbuild.link.choice import MOST_NAMES, Choice
from kgbuild.link.model import LinkModel
from kgbuild.link.names import Name
from kgbuild.link.options import Option, options_of
from kgbuild.link.training import learn_weights
from kgbuild.parse.mentions import mention_at
from kgbuild.progress import batches, progress_bar
from kgbuild.read.tables import Fields
from kgbuild.store.connection import Store
from kgbuild.wiki.anchors import Anchors, anchor_key, targets_of
from kgbuild.wiki.articles import Article, read_articles, read_pages, redirects_among, require_titles, resolved
from kgbuild.wiki.hashing import hashed
from kgbuild.wiki.weighing import Weigher, fit_weigher

_TEACHERS = 400  # articles, and at most one in five
_LINKER_TEACHERS = 150
_FEWEST_LINKS = 3  # of a teacher
_LEAST_WORTH = 0.05
_MOST_TARGETS = 8  # of one phrase


class _Phrase(NamedTuple):
    span: tuple[int, int]
    targets: tuple[str, ...]
    given: str | None = None


class _Linker:
    """With the wiki as its knowledge base: pages are entities, anchors their aliases, and links their facts."""

    def __init__(self, anchors: Anchors, pages: Iterable[Article], model: LinkModel) -> None:
        facts = [("links", one.id, to) for one in pages for to in sorted(targets_of(one, anchors.redirects))]
        aliases = [(to, key, count) for key, its in anchors.targets.items() for to, count in its.items()]
        titles = sorted({title for _, *ends in facts for title in ends}.union(to for to, _, _ in aliases))
        entities = [(title, title, None, None, None, False, None) for title in titles]
        self.model, self.cards = model, dict[str, Card]()
        for its, _ in Catalogue({"": {"entities": entities, "aliases": aliases, "facts": facts}}).entities():
            self.cards[its["id"]] = Card.of({name: value for name, value in its.items() if value is not None})
        self.degree = sum(card.degree for card in self.cards.values())

    def choices(self, article: Article, phrases: Sequence[_Phrase]) -> Iterator[Choice]:
        starts, words = [one.start for one in article.sentences], set(anchor_key(article.text).split())
        for run in batches(phrases, MOST_NAMES):
            names, options = list[Name](), list[list[Option]]()
            for (start, end), targets, given in run:
                sentence = article.sentences[bisect_right(starts, start) - 1]
                names.append(name := Name([mention_at(sentence, start, end, "phrase", "anchor")], given))
                term, cards = term_of(anchor_key(article.text[start:end])), [self.cards[one] for one in targets]
                options.append(options_of(name, {term: "exact"}, {term: cards}, [], words))
            yield Choice(names, options, self.model, self.degree)


def propose_links(store: Store, seed: int, minimum: float, titles: Sequence[str] | None = None) -> Iterator[Fields]:
    """For all articles unless some are named. It learns from the wiki's links each time, and stores nothing."""
    pages = read_pages(store, with_text=True)
    articles = {one.id: one for one in pages if one.markup.kind == "article"}
    require_titles(titles or (), articles)
    anchors = Anchors(pages, redirects_among(pages))
    linked = [one for one in articles.values() if len(one.markup.links) >= _FEWEST_LINKS]
    # A teacher's own links must not be among the counts that it is judged by.
    linked.sort(key=lambda one: hashed(one.id))
    teachers = linked[: min(_TEACHERS, len(linked) // 5)]
    if not teachers:
        raise KgbuildError(f"To learn what to link, five articles must have {_FEWEST_LINKS} links each.")
    anchors.count(rest := linked[len(teachers) :])
    weigher, model = _learn_worth(anchors, teachers, seed), _teach_linker(store, anchors, teachers, rest, seed)
    anchors.count(teachers)
    linker, ids = _Linker(anchors, linked, model), sorted(set(titles or articles))
    with progress_bar("Proposing links", len(ids)) as advance:
        for article in read_articles(store, ids):
            worth, taken = _worthy(anchors, weigher, article), targets_of(article, anchors.redirects)
            yield from _proposals(linker, article, worth, taken, minimum, seed)
            advance(1)


def _targets(anchors: Anchors, key: str) -> tuple[str, ...]:
    return tuple(sorted(anchors.targets[key], key=lambda one: (-anchors.targets[key][one], one))[:_MOST_TARGETS])


def _learn_worth(anchors: Anchors, teachers: Sequence[Article], seed: int) -> Weigher:
    rows, right = [], []
    for article in teachers:
        links = {
            (anchor_key(article.text[start:end]), resolved(to, anchors.redirects))
            for start, end, to in article.markup.links
        }
        if sightings := anchors.sightings(article, article.markup.headings):
            rows.append(anchors.figures(article, sightings))
            right += [any((one.key, to) in links for to in _targets(anchors, one.key)) for one in sightings]
    if not rows:
        raise KgbuildError("The wiki's articles share too few links to learn what to link.")
    return fit_weigher(np.concatenate(rows), np.array(right), np.ones(len(right)), seed)


def _teach_linker(
    store: Store, anchors: Anchors, teachers: Sequence[Article], rest: Sequence[Article], seed: int
) -> LinkModel:
    phrases: dict[str, list[_Phrase]] = {}
    for article in teachers[:_LINKER_TEACHERS]:
        links = {
            anchor_key(article.text[start:end]): ((start, end), to) for start, end, to in article.markup.links[::-1]
        }
        found = (
            _Phrase(span, _targets(anchors, key), resolved(to, anchors.redirects))
            for key, (span, to) in links.items()
            if anchors.targets.get(key)
        )
        phrases[article.id] = sorted(one for one in found if one.given in one.targets)
    linker = _Linker(anchors, rest, LinkModel())
    choices = (
        one for article in read_articles(store, list(phrases)) for one in linker.choices(article, phrases[article.id])
    )
    return LinkModel(learn_weights(choices, seed))


def _worthy(anchors: Anchors, weigher: Weigher, article: Article) -> dict[_Phrase, float]:
    sightings = anchors.sightings(article, [*article.markup.headings, *(link[:2] for link in article.markup.links)])
    worth = weigher.probabilities(anchors.figures(article, sightings)).tolist() if sightings else []
    return {
        _Phrase(one.span, _targets(anchors, one.key)): its
        for one, its in zip(sightings, worth, strict=True)
        if its >= _LEAST_WORTH
    }


def _proposals(
    linker: _Linker, article: Article, worth: Mapping[_Phrase, float], linked: set[str], minimum: float, seed: int
) -> list[Fields]:
    """A page is linked once, and links do not overlap."""
    choices = linker.choices(article, list(worth))
    named, options = (pair for one in choices for pair in zip(one.names, one.weighed(seed), strict=True)), []
    for (name, (*pages, _nil)), its_worth in zip(named, worth.values(), strict=True):
        best, total = max(pages, key=lambda one: one.probability), sum(one.probability for one in pages)
        options.append((its_worth * best.probability / (total or 1), name.mentions[0], best.option.entity))
    rows, linked, is_taken = list[Fields](), linked | {article.id}, np.zeros(len(article.text), bool)
    for probability, mention, target in sorted(options, key=lambda one: -one[0]):
        place = slice(mention.start, mention.end)
        if probability >= minimum and target not in linked and not is_taken[place].any():
            linked.add(target)
            is_taken[place] = True
            about = {"title": article.id, "text": article.text[place], "target": target}
            source = {"span": [mention.start, mention.end], "sentence": mention.sentence.text}
            rows.append({**about, "probability": round(probability, 3), **source})
    return sorted(rows, key=lambda row: row["span"])
