"""Writes the marginals of joined variables. A large component keeps a snapshot, and is read only where it changes."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial

import numpy as np

from kgbuild.inference.graph import FactorGraph
from kgbuild.inference.incremental import Change, Update
from kgbuild.inference.marginals import infer
from kgbuild.inference.snapshot import Snapshot, take_snapshot
from kgbuild.learn.blankets import Blankets, joined, read_blankets
from kgbuild.progress import log, sized_batches
from kgbuild.store.connection import Store
from kgbuild.workers import run_jobs

LARGE = 100  # variables; a smaller component is read and inferred again in no time
_LARGEST_SNAPSHOT = 2**27  # bytes, which the server must hold in its heap
_TOGETHER = 20_000  # variables of small components, in one job
_UNMOVED = 1e-3


def infer_components(store: Store, layer: str, stale: Mapping[str, str | None], seed: int) -> None:
    """`stale` gives the snapshot of each variable that a change has reached."""
    members, due, chosen = defaultdict(set), set(stale), Counter[tuple[str, str]]()
    for id, node in sorted(stale.items()):
        members[node].add(id)
    for node in filter(None, members):
        update, done = _update(store, layer, node, members[node], seed)
        due -= done
        chosen[update.strategy, update.reason] += 1
    if due:
        chosen += _infer_afresh(store, read_blankets(store, layer, due), seed)
    for (strategy, reason), count in chosen.items():
        log.info("Inference on %d %s components: %s, as %s.", count, layer, strategy, reason)


def _infer_afresh(store: Store, blankets: Blankets, seed: int) -> Counter[tuple[str, str]]:
    layer, components, exact, unsettled = blankets.layer, blankets.components(), 0, 0
    small = (one for one in components if len(one.variables) < LARGE)
    groups = [
        (parts, joined(layer, parts)) for parts in sized_batches(small, lambda one: len(one.variables), _TOGETHER)
    ]
    results = run_jobs(partial(infer, seed=seed), (group.own_graph() for _, group in groups), on_cores=False)
    for (parts, group), (_, result) in zip(groups, results, strict=True):
        rows = zip(group.variables, result.probabilities[1::2].tolist(), strict=True)
        store.write("learn/set_marginals", rows, layer=layer, snapshot=None)
        firsts = np.cumsum([0, *(len(one.variables) for one in parts[:-1])])
        exact += int((np.add.reduceat(result.sampled, firsts) == 0).sum())
        unsettled += int(result.unsettled.sum())
    larges = [one for one in components if len(one.variables) >= LARGE]
    snapshots = run_jobs(partial(take_snapshot, seed=seed), (one.own_graph() for one in larges), on_cores=False)
    for large, (_, snapshot) in zip(larges, snapshots, strict=True):
        ids = list(large.variables)
        exact, unsettled = exact + (not snapshot.worlds.size), unsettled + snapshot.unsettled
        store.write(
            "learn/set_marginals", zip(ids, snapshot.marginals.tolist(), strict=True), layer=layer, snapshot=None
        )
        if len(data := snapshot.to_bytes()) <= _LARGEST_SNAPSHOT and not snapshot.unsettled:
            with store.transaction():
                fields = {"variables": " ".join(ids), "data": data, "written": snapshot.marginals.tobytes()}
                store.write(
                    "learn/join_snapshot", ids, node=store.column("learn/add_snapshot", layer=layer, **fields)[0]
                )
    if unsettled:
        log.warning(
            "The sampler did not settle on %d variables. Lower the weights of the rules that join them.", unsettled
        )
    sampled = "Gibbs sampling", "they have too many loops to be solved"
    return +Counter({("exact", "they are small or nearly trees"): exact, sampled: len(components) - exact})


def _update(store: Store, layer: str, node: str, stale: set[str], seed: int) -> tuple[Update, set[str]]:
    """Also gives the variables that are now done. Where a rerun is due, the snapshot is deleted."""
    ((listed, data, touched, written),) = store.run("learn/snapshot", node=node)
    snapshot, ids, asked = Snapshot.from_bytes(data), listed.split(), stale.union(touched)
    blankets = read_blankets(store, layer, asked, stop_at_snapshots=True)
    numbers = {id: number for number, id in enumerate(ids)}
    for id in [*touched, *blankets.variables]:
        numbers.setdefault(id, len(numbers))
    neighbours = {id for factor in blankets.factors for _, id, _ in factor.arguments} - blankets.variables.keys()
    homes = {own[-1] for own in store.column("learn/variables", layer=layer, ids=list(neighbours))[0]}
    update = Update("rerun", "they have grown together")
    if homes | {own.snapshot for own in blankets.variables.values()} <= {node, None}:
        replaced = [numbers[id] for id in asked | blankets.variables.keys()]
        change = Change(snapshot, _patched(snapshot.graph, blankets.own_graph(numbers), replaced))
        update = change.update(seed)
    if update.marginals is None:
        store.run("store/delete", nodes=[node])
        return update, set()
    ids, marginals = list(numbers), update.marginals
    # Numbers past the snapshot's own are given anew each time, and those variables are always written.
    last = np.concatenate([np.frombuffer(written), np.full(len(ids) - len(snapshot.marginals), np.inf)])
    moved = abs(marginals - last) > _UNMOVED
    moved[replaced] = True
    with store.transaction():
        store.write(
            "learn/join_snapshot", [id for id, own in blankets.variables.items() if not own.snapshot], node=node
        )
        rows = zip((ids[number] for number in np.flatnonzero(moved)), marginals[moved].tolist(), strict=True)
        store.write("learn/set_marginals", rows, layer=layer, snapshot=node)
        now = np.where(moved, marginals, last)[: len(snapshot.marginals)].tobytes()
        store.run("learn/update_snapshot", node=node, touched=[ids[number] for number in change.touched], written=now)
    return update, set(blankets.variables)


def _patched(old: FactorGraph, blankets: FactorGraph, replaced: list[int]) -> FactorGraph:
    """The old graph with the factors and evidence of some variables replaced."""
    is_replaced = np.zeros(len(blankets.observed), bool)
    is_replaced[replaced] = True
    truth = np.where(is_replaced, blankets.truth(), np.resize(old.truth(), len(is_replaced)))
    added = blankets.factors._replace(weights=blankets.factors.weights + len(old.weights))
    weights = np.concatenate([old.weights, blankets.weights])
    factors = old.factors.without(is_replaced).followed_by(added)
    return FactorGraph.boolean(truth, factors, weights, np.ones(len(weights), bool))
