"""Facts, mentions and weights as rows, and rows as files."""

import csv
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from kgbuild.errors import KgbuildError, error_at, file_errors
from kgbuild.publish import graphs, proposals
from kgbuild.read.files import COMPRESSIONS, format_of
from kgbuild.read.tables import TABLE_FORMATS, Fields, guarded
from kgbuild.schema.settings import Settings, suggestion
from kgbuild.store.connection import Store, query_text

_DATES = ("since", "last", "until", "current")
_SEPARATORS = {"csv": ",", "tsv": "\t"}


def fact_row(row: Fields) -> Fields:
    arguments, evidence = row["arguments"], row["evidence"]
    # Sentences that merely name the same things are no evidence.
    telling = [one for one in evidence if one["probability"] >= min(0.2, evidence[0]["probability"] / 2)]
    names = {role: name for role, name, _ in arguments}
    return {
        "relation": row["relation"],
        **names,
        "probability": round(row["probability"], 6),
        **{f"{role}_id": id for role, _, id in arguments},
        "evidence": [one | {"probability": round(one["probability"], 6)} for one in telling],
        **{name: row["dates"][name] for name in _DATES if name not in names},
        "id": row["id"],
    }


def mention_row(row: Fields) -> Fields:
    arguments = row.pop("arguments")
    spans = {role: [start, end] for role, start, end, _ in arguments}
    texts = {f"{role}_text": text for role, _, _, text in arguments}
    return row | spans | texts | {"probability": round(row["probability"], 6), "label": None}


def _facts(store: Store, _: Settings, minimum: float) -> Iterator[Fields]:
    return map(fact_row, store.stream(query_text("publish/facts", "publish/fact_rows"), {"minimum": minimum}))


def _mentions(store: Store, _: Settings, minimum: float) -> Iterator[Fields]:
    return map(mention_row, store.stream(query_text("publish/mentions", "publish/mention_rows"), {"minimum": minimum}))


def _links(store: Store, settings: Settings, minimum: float) -> Iterator[Fields]:
    for row in store.stream(query_text("publish/links"), {"minimum": minimum, "unlinked": settings.unlinked_types}):
        yield row | {"probability": round(row["probability"], 6)}


def _queried(name: str) -> Callable[[Store, Settings, float], Iterator[Fields]]:
    return lambda store, _, minimum: store.stream(query_text(name), {"minimum": minimum})


def _classes(store: Store, _: Settings, _minimum: float) -> Iterator[Fields]:
    from kgbuild.wiki.stage import current_model  # slow to import

    for kind in model.classes if (model := current_model(store)) else ():
        about = {"class": kind.name, "parent": kind.parent, "articles": kind.articles, "templates": kind.templates}
        for one in kind.attributes:
            own = {name: getattr(one, name) for name in ("spellings", "type", "unit", "predicates", "borrows")}
            yield about | {"attribute": one.name, "use": round(one.use, 3)} | own


def _missing_links(store: Store, settings: Settings, minimum: float) -> Iterator[Fields]:
    from kgbuild.wiki.links import propose_links  # slow to import

    return propose_links(store, settings.seed, minimum)


_COLUMNS = {
    "links": "doc span text type entity name probability id",
    "model": "relation feature value",
    "infoboxes": "title class attribute value probability target template sentence source label",
    "contradictions": "title class attribute given value probability sentence",
    "missing-links": "title text target probability span sentence",
    "classes": "class attribute type unit use spellings predicates borrows parent articles templates",
}
_KINDS: dict[str, Callable[[Store, Settings, float], Iterator[Fields]]] = {
    "links": _links,
    "facts": _facts,
    "mentions": _mentions,
    "model": _queried("publish/model"),
    "infoboxes": _queried("publish/infoboxes"),
    "contradictions": _queried("publish/contradictions"),
    "missing-links": _missing_links,
    "classes": _classes,
}


def rows_of(store: Store, settings: Settings, kind: str, minimum: float) -> Iterator[Fields]:
    if kind not in _KINDS:
        raise KgbuildError(f"kgbuild cannot export '{kind}'. {suggestion(kind, list(_KINDS))}")
    if not 0 <= minimum <= 1:
        raise KgbuildError(f"A probability lies between 0 and 1, and {minimum} does not.")
    if kind in (*proposals.WRITERS, "classes"):
        settings.required_wiki(f"export {kind}")
    return _KINDS[kind](store, settings, minimum)


def columns_of(kind: str, settings: Settings) -> list[str]:
    roles = [role for relation in settings.relations.values() for role in relation.roles]
    roles = list(dict.fromkeys(roles + ["subject", "object"] * bool(settings.finds_open_relations or settings.wiki)))
    ids, texts = ([f"{role}_{suffix}" for role in roles] for suffix in ("id", "text"))
    if kind == "facts":
        dates = [name for name in _DATES if name not in roles]
        return ["relation", *roles, "probability", "sentence", "source", "page", "doc", *ids, "evidence", *dates, "id"]
    if kind == "mentions":
        return [
            "label",
            "relation",
            *texts,
            "probability",
            "sentence",
            "source",
            "page",
            "doc",
            *roles,
            "sentence_start",
        ]
    return _COLUMNS.get(kind, "").split()


def write_rows(rows: Iterable[Fields], path: Path, kind: str, settings: Settings) -> int:
    """To standard output as JSONL if the path is `-`. Returns how many there were."""
    format, count = "jsonl" if str(path) == "-" else format_of(path), 0
    known = TABLE_FORMATS + proposals.FORMATS * (kind in proposals.WRITERS) + graphs.FORMATS * (kind == "facts")
    if format not in known:
        raise error_at(path, None, f"the name must end in one of .{', .'.join(known)}")
    # The byte order mark tells Excel that this is UTF-8.
    with file_errors(path), opened(path, "utf-8-sig" if format in _SEPARATORS else "utf-8") as file:
        if format not in TABLE_FORMATS:
            for piece, size in _pieces(rows, kind, format, settings):
                file.write(piece)
                count += size
            return count
        table, columns = csv.writer(file, delimiter=_SEPARATORS.get(format, ",")), columns_of(kind, settings)
        if format in _SEPARATORS:
            table.writerow(columns)
        file.write("[" * (format == "json"))
        for count, row in enumerate(rows, 1):
            if format in _SEPARATORS:
                flat = next(iter(row.get("evidence", ())), {}) | row
                table.writerow(_cell(flat.get(column)) for column in columns)
            else:
                file.write("," * (format == "json" and count > 1) + json.dumps(row, ensure_ascii=False) + "\n")
        file.write("]\n" * (format == "json"))
    return count


def _pieces(rows: Iterable[Fields], kind: str, format: str, settings: Settings) -> Iterator[tuple[str, int]]:
    if format in proposals.FORMATS:
        return proposals.as_wikitext(kind, rows)
    return graphs.as_graphml(rows) if format == "graphml" else graphs.as_rdf(rows, format, settings.publish_at)


def _cell(value: Any) -> object:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    return guarded(value) if isinstance(value, str) else value


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[TextIO]:
    """An export that fails leaves the earlier file as it was."""
    from xopen import xopen

    if str(path) == "-":
        yield sys.stdout
        return
    if not path.parent.is_dir():
        raise error_at(path, None, f"there is no folder {path.parent}")
    partial = path.with_name(f".{os.getpid()}.partial{path.suffix if path.suffix.lower() in COMPRESSIONS else ''}")
    try:
        with xopen(partial, "wt", encoding=encoding, newline="", threads=0) as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
