"""Asks a search plugin about what articles' infoboxes lack, and ties the best pages to those articles."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import httpx

from kgbuild.corpus.ingest import ingest
from kgbuild.errors import KgbuildError
from kgbuild.knowledge.terms import quoted
from kgbuild.plugin import Query
from kgbuild.progress import batches, progress_bar
from kgbuild.read.formats import EXTRACTORS
from kgbuild.schema.definition import Schema
from kgbuild.schema.plugins import PluginFunction
from kgbuild.schema.settings import Wiki, suggestion
from kgbuild.store.connection import Store
from kgbuild.web.fetch import Fetcher, Refused
from kgbuild.wiki.articles import Article, read_articles, require_titles
from kgbuild.wiki.model import Model
from kgbuild.wiki.stage import current_model

MOST_QUERIES = 4  # for one article, beside that for its title alone
_FORMATS = {"text/html": "html", "application/xhtml+xml": "html", "text/plain": "txt", "application/pdf": "pdf"}


@dataclass
class SearchReport:
    articles: int = 0
    queries: int = 0
    pages: int = 0  # tied to an article
    skipped: list[str] = field(default_factory=list)  # pages that could not or may not be read, each with the cause


def search(store: Store, schema: Schema, settings: Wiki, titles: Sequence[str]) -> SearchReport:
    """With no titles, for every article that has a class and no infobox. What an earlier search found is replaced."""
    plugins = {one.hook.targets[0]: one for one in schema.functions_of("search")}
    if settings.search not in plugins:
        raise schema.file.error(
            ["wiki", "search"], f"there is no such search plugin. {suggestion(settings.search, list(plugins))}"
        )
    if not (model := current_model(store)):
        raise KgbuildError("There are no extractors to search for. Ingest a MediaWiki dump that has infoboxes.")
    pages = store.column("web/articles")
    require_titles(sorted(titles), set(pages))
    searcher, ids = _Searcher(store, schema, settings, plugins[settings.search]), sorted(set(titles)) or pages
    with progress_bar("Searching", len(ids)) as advance:
        for batch in batches(read_articles(store, ids), 100):
            due = [
                one for one in batch if one.sentences and one.markup.kind == "article" and (titles or not one.infobox)
            ]
            for article, predicates in _wanted(model, due):
                searcher.search_for(article, predicates)
            advance(len(batch))
    return searcher.report


def _wanted(model: Model, articles: Sequence[Article]) -> Iterator[tuple[Article, list[str]]]:
    """Each article of a known class, with the best predicate of each attribute that it lacks, the commonest first."""
    for article, shares in zip(articles, model.classify(articles)[0], strict=True) if articles else ():
        if shares.any():
            lacking = (one for one in model.classes[shares.argmax()].attributes if not one.value_in(article))
            predicates = dict.fromkeys(one.predicates[0].replace("_", " ") for one in lacking if one.predicates)
            yield article, list(predicates)[:MOST_QUERIES]


class _Searcher:
    def __init__(self, store: Store, schema: Schema, settings: Wiki, plugin: PluginFunction) -> None:
        self.store, self.schema, self.settings, self.plugin = store, schema, settings, plugin
        self.fetcher, self.services = Fetcher(settings.allow_private_addresses), Fetcher(allow_private=True)
        self.report, self.is_indexed, self.unread = SearchReport(), False, set[str]()

    def search_for(self, article: Article, predicates: list[str]) -> None:
        most, votes = self.settings.search_pages, Counter[str]()
        for predicate in ("", *predicates):
            query = Query(
                article.name, predicate, article.language, most + 1, self.settings.search_url, self.documents, self.ask
            )
            with self.plugin.blamed(article.id):
                hits = [str(one) for one in islice(self.plugin.call(query) or (), most + 1) if one != article.id]
            votes.update({hit: 1 / rank for rank, hit in enumerate(hits, 1)})
            self.report.queries += 1
        found = list(islice((hit for hit, _ in votes.most_common(2 * most) if self._is_stored(hit)), most))
        if found:  # engines that are down answer with no results
            self.store.run("web/set_hits", id=article.id, pages=found)
        self.report.articles += 1
        self.report.pages += len(found)

    def documents(self, phrase: str, words: str, most: int) -> list[str]:
        if not self.is_indexed:
            self.store.run("web/create_index")
            self.store.run("store/await_indexes")
            self.is_indexed = True
        own, others = (" ".join(map(quoted, re.findall(r"\w+", text)[:50])) for text in (phrase, words))
        return self.store.column("web/documents", query=f"{quoted(phrase)} +({own}) {others}", most=most) if own else []

    def ask(self, url: str, parameters: Mapping[str, str]) -> Any:
        answer = self.services.service(httpx.URL(url, params=parameters))
        if answer.status != 200:
            raise Refused(f"{url} answered {answer.status}")
        return json.loads(answer.body)

    def _is_stored(self, hit: str) -> bool:
        """A page on the web becomes a document, with its address for an id."""
        if hit in self.unread or not self.store.column("load/missing_documents", ids=[hit]):
            return hit not in self.unread
        try:
            if problems := ingest(self.store, self.schema, [self._fetched(hit)], False, None).problems:
                raise Refused(problems[0])
        except Refused as error:
            self.unread.add(hit)
            self.report.skipped.append(f"{hit}: {error}")
        return hit not in self.unread

    def _fetched(self, address: str) -> dict[str, Any]:
        answer = self.fetcher.page(address)
        if (type := answer.headers.get("content-type", "").partition(";")[0].strip().lower()) not in _FORMATS:
            raise Refused(f"it is {type or 'of no type'}, and not HTML, text or PDF")
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "page")).write_bytes(answer.body)
            try:
                return {"id": address, "text": EXTRACTORS[_FORMATS[type]](path).text, "url": str(answer.url)}
            except Exception as error:  # the formats' libraries raise all kinds on a damaged file
                raise Refused(str(error).removeprefix(f"{path}: ")) from error
