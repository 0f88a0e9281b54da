"""Deletes nodes together with all that followed from them alone."""

from collections.abc import Iterable

from kgbuild.progress import batches
from kgbuild.store.connection import BATCH, Store


def delete(store: Store, nodes: Iterable[str]) -> None:
    """`nodes` are element ids."""
    with store.transaction():
        due = set(nodes)
        while due:
            certain, doubtful = set[str](), set[str]()
            for batch in batches(due, BATCH):
                store.run("store/unpublish", nodes=batch)
                for node, is_certain in store.run("store/consequences", nodes=batch):
                    (certain if is_certain else doubtful).add(node)
                store.run("store/delete", nodes=batch)
            due = (certain | set(orphans(store, doubtful - certain - due))) - due


def orphans(store: Store, nodes: Iterable[str]) -> list[str]:
    return [node for batch in batches(nodes, BATCH) for node in store.column("store/orphans", nodes=batch)]


def retract(store: Store, derivations: Iterable[str]) -> None:
    """What has another derivation stays."""
    for batch in batches(derivations, BATCH):
        with store.transaction():
            delete(store, orphans(store, store.column("ground/retract", derivations=batch)))


def sweep_entities(store: Store) -> None:
    for batch in batches(store.column("store/sweep_entities"), BATCH):
        delete(store, batch)
