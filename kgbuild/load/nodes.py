"""Reads nodes of the user's own into the tables of a knowledge base. It changes none of them."""

from kgbuild.errors import KgbuildError
from kgbuild.load.pages import Tables
from kgbuild.load.rows import entity_row
from kgbuild.schema.settings import plain_name, suggestion
from kgbuild.store.connection import Store, query_text
from kgbuild.store.ownership import LABELS


def read_nodes(store: Store, label: str, properties: dict[str, str | None]) -> Tables:
    """`properties` names the one that holds each of name, id, aliases, popularity and description."""
    labels = store.column("load/node_labels", own=[*LABELS, "Kgbuild"])
    if label not in labels:
        raise KgbuildError(f"No node of yours has the label '{label}'. {suggestion(label, labels)}")
    keys = store.column("load/node_properties", label=label)
    for key in filter(None, properties.values()):
        if key not in keys:
            raise KgbuildError(f"No {label} node has the property '{key}'. {suggestion(key, keys)}")
    tables: Tables = {"entities": [], "aliases": [], "relationships": []}
    ids = set[str]()
    for row in store.stream(query_text("load/nodes"), {"label": label, **{k: v or "" for k, v in properties.items()}}):
        node, fields = row["node"], {key: value for key, value in row.items() if value is not None}
        try:
            id, *rest, _ = entity_row({"type": label, **({} if properties["id"] else {"id": node}), **fields})
            if id in ids:
                raise ValueError(f"another node has the id '{id}'")
        except ValueError as error:
            raise KgbuildError(f"The {label} node {node}: {error}") from None
        ids.add(id)
        aliases = row["aliases"] if isinstance(row["aliases"], list) else [row["aliases"]]
        tables["entities"].append((id, *rest, node))
        tables["aliases"] += ((id, str(alias).strip(), None) for alias in aliases if alias and str(alias).strip())
        tables["relationships"] += ((plain_name(type), node, other) for type, other in row["relationships"])
    return tables
