"""The shipped ways to search."""

from collections.abc import Iterable

from kgbuild.plugin import Query, search


@search("documents")
def documents(query: Query) -> Iterable[str]:
    """The project's own, through Neo4j's full-text index."""
    return query.find_documents(query.title, query.predicate, query.limit)


@search("searxng")
def searxng(query: Query) -> Iterable[str]:
    """The instance must list `json` under `search.formats` in its settings.yml, or it answers 403."""
    if not query.url:
        raise ValueError("name your SearXNG's address as search_url under wiki in kgbuild.yaml")
    # In SearXNG, a word that starts with ! or : chooses an engine or a language, and one with < a time limit.
    words = " ".join(word.lstrip("!:<") for word in query.title.replace('"', " ").split())
    parameters = {"q": f'"{words}" {query.predicate}'.strip(), "format": "json", "language": query.language}
    answer = query.get_json(f"{query.url.rstrip('/').removesuffix('/search')}/search", parameters)
    return [result["url"] for result in answer["results"] if result.get("url")]
