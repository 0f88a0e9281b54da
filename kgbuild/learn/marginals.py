"""Infers in two layers: what sentences say, and then which facts hold."""

from kgbuild.learn.odds import support
from kgbuild.progress import batches
from kgbuild.store.connection import BATCH, Store


def infer_readings(store: Store, seed: int) -> None:
    for nodes in batches(store.column("learn/stale_candidates", scored=True)[0], 4 * BATCH):
        store.run("learn/set_own_readings", nodes=nodes)
    _infer_joined(store, "candidate", seed)


def infer_facts(store: Store, seed: int) -> None:
    store.write("learn/set_support", ([node, support(witnesses)] for node, witnesses in store.run("learn/witnesses")))
    _infer_joined(store, "fact", seed)


def _infer_joined(store: Store, layer: str, seed: int) -> None:
    """A variable that no rule joins to another is done already."""
    if stale := store.mapping("learn/stale_variables", layer=layer):
        from kgbuild.learn.components import infer_components  # slow to import

        infer_components(store, layer, stale, seed)
