"""The rows of a knowledge base come by the million, so they are stored as compressed pages and not as a node each."""

import json
import zlib
from collections import defaultdict
from typing import Any

from kgbuild.progress import batches
from kgbuild.resources import digest
from kgbuild.store.connection import Store

Row = tuple[Any, ...]
# entities: id, name, type, popularity, description, whether the name is a guess, the user's node
# aliases: entity, alias, count
# facts: relation, then its arguments
# relationships: relation, and two of the user's nodes
Tables = dict[str, list[Row]]

PAGED_KINDS = ("entities", "aliases", "facts", "rdf", "nodes")
_PAGE = 100_000  # rows


def read_pages(store: Store, file: str) -> Tables:
    tables: Tables = defaultdict(list)
    for table, data in store.run("load/pages", file=file):
        tables[table] += map(tuple, json.loads(zlib.decompress(data)))
    return dict(tables)


def write_pages(store: Store, kind: str, file: str, tables: Tables) -> None:
    pages = [
        {"table": table, "data": zlib.compress(json.dumps(page).encode(), 1)}
        for table, rows in sorted(tables.items())
        for page in batches(rows, _PAGE)
    ]
    checksum = digest(kind, [(page["table"], zlib.crc32(page["data"]), len(page["data"])) for page in pages])  # type: ignore[arg-type]
    with store.transaction():
        store.remember(dirty=True)
        store.run("load/set_source", file=file, kind=kind, checksum=checksum)
        store.run("load/set_pages", file=file, pages=pages, rows=sum(map(len, tables.values())))
