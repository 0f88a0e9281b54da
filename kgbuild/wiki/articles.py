"""Stored documents as the wiki's stages read them."""

import json
import re
import sys
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kgbuild.corpus.nodes import as_sentence
from kgbuild.errors import NotFound
from kgbuild.progress import batches
from kgbuild.read.documents import MARKUP
from kgbuild.read.wikitext import Markup
from kgbuild.store.connection import Store
from kgbuild.text import Sentence
from kgbuild.wiki.values import Value, key_of

_AT_ONCE = 100  # documents
_QUALIFIER = re.compile(r" \(.*\)$|, .*")


@dataclass(eq=False)
class Article:
    id: str
    text: str
    language: str
    markup: Markup
    sentences: list[Sentence] = field(default_factory=list)
    node: str = ""
    sentence_nodes: dict[int, str] = field(default_factory=dict)  # by the sentence's start
    hits: list[tuple[int, Article]] = field(default_factory=list)  # what searching for it found, with the ranks

    @cached_property
    def name(self) -> str:
        """The title, as a sentence would write it."""
        return _QUALIFIER.sub("", self.id) or self.id

    @cached_property
    def name_words(self) -> list[str]:
        return key_of(self.name).split()

    @cached_property
    def infobox(self) -> dict[str, Any] | None:
        """Its own: one further down is about a part of its topic."""
        return next((one for one in self.markup.infoboxes if one["in_lead"] and not one["nested"]), None)

    @cached_property
    def fields(self) -> dict[str, Value]:
        """Of its infobox, and of those nested in it."""
        fields: dict[str, Value] = {}
        for box in self.markup.infoboxes[self.markup.infoboxes.index(self.infobox) :] if self.infobox else ():
            if box is not self.infobox and not box["nested"]:
                break
            fields = {name: Value(*value) for name, value in box["fields"].items()} | fields
        return fields


def markup_of(details: str) -> Markup:
    return Markup(**json.loads(details)["metadata"].get(MARKUP, {"kind": "document"}))


def read_pages(store: Store, with_text: bool = False) -> list[Article]:
    """All of the wiki's pages, without their sentences."""
    rows = store.rows("wiki/pages", text=with_text)
    return sorted(
        (Article(id, text, language, markup_of(its)) for id, text, language, its in rows), key=lambda one: one.id
    )


def require_titles(wanted: Iterable[str], known: Container[str]) -> None:
    if missing := [title for title in wanted if title not in known]:
        raise NotFound(f"There is no article '{missing[0]}'. `kgbuild query documents` lists the titles.")


def redirects_among(pages: Sequence[Article], kind: str = "redirect") -> dict[str, str]:
    """A template's title is given without its namespace."""
    ours = (one for one in pages if one.markup.kind == kind)
    return {one.id if kind == "redirect" else one.id.partition(":")[2]: one.markup.target for one in ours}


def read_articles(
    store: Store, ids: Sequence[str], with_hits: bool = False, with_nodes: bool = False
) -> Iterator[Article]:
    for batch in batches(ids, _AT_ONCE):
        rows = store.run("wiki/articles", ids=batch)
        wanted = sorted({id for row in rows for _, id in row["hits"]}) if with_hits else []
        found = {one.id: one for one in read_articles(store, wanted, with_nodes=with_nodes)}
        for id, text, language, details, parts, node, hits in rows:
            sentences = [as_sentence(_interned(one), language) for one, _ in parts]
            nodes = {one["start"]: its for one, its in parts} if with_nodes else {}
            pages = [(rank, found[page]) for rank, page in sorted(hits) if page in found]
            yield Article(id, text, language, markup_of(details), sentences, node, nodes, pages)


def _interned(sentence: dict[str, Any]) -> dict[str, Any]:
    """A wiki has millions of tokens, and few different ones."""
    lists = (name for name in ("tokens", "lemmas", "pos", "tags", "deps", "ner") if name in sentence)
    return sentence | {name: list(map(sys.intern, sentence[name])) for name in lists}


def resolved(title: str, redirects: Mapping[str, str]) -> str:
    for _ in range(3):  # redirects may run in a circle
        title = redirects.get(title, title)
    return title
