"""An entity with what is known of it."""

from collections.abc import Sequence

from kgbuild.link.decisions import find_entity
from kgbuild.publish.export import fact_row
from kgbuild.read.tables import Fields
from kgbuild.store.connection import Store, query_text

MOST_LISTED = 100  # of each of an entity's facts, loaded facts and documents
MOST_KNOWN = 10  # facts of each kind, for each entity of an article


def describe_entity(store: Store, given: str, minimum: float) -> Fields:
    id = find_entity(store, given)["id"]
    (row,) = store.stream(query_text("publish/entity"), {"id": id, "most": MOST_LISTED})
    facts = store.stream(
        query_text("publish/entity_facts", "publish/fact_rows"), {"id": id, "minimum": minimum, "most": MOST_LISTED}
    )
    return dict(row.pop("entity")) | {"facts": list(map(fact_row, facts))} | row


def known_facts(store: Store, ids: Sequence[str]) -> list[Fields]:
    """A few for each entity. One that was loaded has no probability."""
    return list(store.column("publish/known", ids=ids, most=MOST_KNOWN)[0]) if ids else []
