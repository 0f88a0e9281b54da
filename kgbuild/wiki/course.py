"""Chooses and reads the pages that a wiki's extractors learn from."""

from collections import defaultdict
from collections.abc import Sequence

from kgbuild.parse.parser import parse_sentences
from kgbuild.schema.definition import Schema
from kgbuild.store.connection import Store
from kgbuild.wiki.articles import Article, read_articles, read_pages, redirects_among, resolved
from kgbuild.wiki.hashing import hashed
from kgbuild.wiki.model import Model
from kgbuild.wiki.refine import refine
from kgbuild.wiki.training import Course, learn
from kgbuild.wiki.verdicts import Verdicts

# These bound the memory, however large the wiki is.
MOST_TEACHERS, MOST_OF_A_CLASS, FEWEST_OF_A_CLASS = 4000, 1000, 20
_MOST_OTHERS = 3000


def learn_from_store(store: Store, schema: Schema) -> Model | None:
    course = read_course(store, schema)
    if not (course and schema.settings.wiki):
        return None
    return learn(
        course, schema.settings.wiki, lambda its: parse_sentences(its, schema.settings.models), schema.settings.seed
    )


def read_course(store: Store, schema: Schema) -> Course | None:
    verdicts = Verdicts(store)
    pages = list(map(verdicts.applied_to, read_pages(store)))
    redirects, lists = redirects_among(pages), defaultdict(list)
    for page in (one for one in pages if one.markup.kind == "list"):
        for title in sorted({resolved(target, redirects) for _, _, target in page.markup.links}):
            lists[title].append(page.id)
    articles = [one for one in pages if one.markup.kind == "article"]
    refined = refine(articles, redirects_among(pages, "template redirect"))
    members = {one.id for _, its in refined for one in its}
    refined = refined[: MOST_TEACHERS // FEWEST_OF_A_CLASS]
    sizes = [len(its) for _, its in refined]
    most = max(cap for cap in range(1, MOST_OF_A_CLASS + 1) if sum(min(cap, one) for one in sizes) <= MOST_TEACHERS)
    chosen = [(kind, _sample(its, most)) for kind, its in refined]
    others = _sample([one for one in articles if one.id not in members], _MOST_OTHERS)
    del pages, articles, refined

    def read(ids: Sequence[str]) -> list[Article]:
        return [verdicts.applied_to(one) for one in read_articles(store, ids) if one.sentences]

    if not (classes := [(kind, its) for kind, ids in chosen if len(its := read(ids)) > 1]):
        return None
    documents = read_articles(store, store.column("wiki/other_documents", most=_MOST_OTHERS))
    return Course(classes, read(others), documents, redirects, dict(lists), schema.hierarchy)


def _sample(articles: Sequence[Article], most: int) -> list[str]:
    return sorted(sorted((one.id for one in articles), key=hashed)[:most])
