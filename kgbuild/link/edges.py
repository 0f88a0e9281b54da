"""Writes links, and takes back the candidates that rested on the earlier ones."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kgbuild.link.decisions import Decisions
from kgbuild.progress import batches
from kgbuild.store import cascade
from kgbuild.store.connection import BATCH, Store


class Move(NamedTuple):
    node: str  # a mention
    entity: str
    leaves: bool  # whether it had another entity
    values: dict[str, Any]
    own: dict[str, Any] | None = None  # the entity's properties, where it is named after the mention
    others: list[tuple[str, float]] | None = None  # None keeps those that it has


def move(store: Store, moves: Sequence[Move], decisions: Decisions) -> None:
    for batch in batches(moves, BATCH):
        leaving = [one for one in batch if one.leaves]
        named = {(one.entity, one.own["name"]): one.own for one in leaving if one.own}
        targets = {id for one in batch for id in (one.entity, *(id for id, _ in one.others or ()))}
        with store.transaction():
            if leaving:
                cascade.delete(store, store.column("link/candidates", nodes=[one.node for one in leaving]))
            store.write("corpus/write_entities", (named[key] for key in sorted(named)))
            store.write("link/keep_entities", (row for id, row in decisions.entities.items() if id in targets))
            store.write("link/set_links", ([one.node, one.entity, one.values, one.others] for one in batch))
