"""PageRank and FastRP embeddings of the whole graph, loaded and published facts together, from Graph Data Science."""

import secrets
from typing import Any

from kgbuild.progress import batches, log
from kgbuild.store.connection import BATCH, Store

DIMENSIONS = 64
MOST_GROWTH = 0.05  # the share of ties that may change before all is ranked again
FEWEST_CHANGES = 400  # of ties; a graph that is smaller lives on local estimates


def _loaded_version(state: dict[str, Any]) -> str | None:
    return state.get("settled") if state.get("entities") else None


def is_outdated(store: Store) -> bool:
    """Whether other entities or facts are loaded than were ranked."""
    state = store.state()
    return bool(state.get("ranked") != _loaded_version(state))


def has_drifted(store: Store) -> bool:
    state = store.state()
    return bool(state.get("retied", 0) > max(FEWEST_CHANGES, MOST_GROWTH * state.get("ranked_ends", 0)))


def rank_all(store: Store) -> None:
    state = store.state()
    store.remember(ranked="unfinished")
    nodes, ends = dict(store.column("knowledge/numbers")[0]), 0
    if nodes and not store.column("knowledge/has_gds")[0]:
        log.warning("The server has no Graph Data Science, so entities have only local ranks and embeddings.")
    elif nodes:
        ends = _rank(store, nodes, f"kgbuild-{state['project']}-")
    store.write("knowledge/set_ranks", ([node, None, None] for node in nodes.values()))
    store.run("knowledge/retie_all")
    store.remember(ranked=_loaded_version(state), retied=0, ranked_ends=ends)


def _rank(store: Store, nodes: dict[int, str], prefix: str) -> int:
    """Takes out of `nodes` those that it has ranked, and gives twice the number of facts."""
    from kgbuild.knowledge.vectors import packed

    graph = prefix + secrets.token_hex(4)
    store.run("knowledge/drop_graphs", prefix=prefix)  # of a run that was killed
    if not (facts := store.column("knowledge/project", graph=graph)[0]):
        return 0
    ranks = dict(store.column("knowledge/page_rank", graph=graph)[0])
    store.run("knowledge/undirect", graph=graph)
    vectors = store.rows("knowledge/fast_rp", graph=graph, dimensions=DIMENSIONS)
    rows = (
        [
            [nodes.pop(number), ranks[number], vector]
            for (number, _), vector in zip(its, packed([one for _, one in its]), strict=True)
        ]
        for its in batches(vectors, BATCH)
    )
    for _ in store.overlapped("knowledge/set_ranks", rows, writers=2):
        pass
    store.run("knowledge/drop_graphs", prefix=prefix)
    return 2 * int(facts)
