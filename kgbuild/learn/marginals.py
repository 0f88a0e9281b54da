"""Infers in two layers: what sentences say, and then which facts hold."""

from kgbuild.learn.odds import support
from kgbuild.progress import log
from kgbuild.store.connection import Store


def infer_readings(store: Store, seed: int) -> None:
    store.write("learn/set_readings", _joint_marginals(store, "candidate", seed))


def infer_facts(store: Store, seed: int) -> None:
    store.write("learn/set_support", ([node, support(witnesses)] for node, witnesses in store.run("learn/witnesses")))
    store.write("learn/set_probabilities", _joint_marginals(store, "fact", seed))


def _joint_marginals(store: Store, layer: str, seed: int) -> list[tuple[str, float]]:
    """For the components that a change has reached. A variable that no rule joins to another is done already."""
    if not (ids := store.column("learn/stale_variables", layer=layer)):
        return []
    from kgbuild.inference.marginals import infer  # slow to import
    from kgbuild.learn.blankets import read_components

    components = read_components(store, layer, ids)
    result = infer(components.own_graph(), seed)
    if unsettled := int(result.unsettled.sum()):
        log.warning(
            "The sampler did not settle on %d variables. Lower the weights of the rules that join them.", unsettled
        )
    return list(zip(components.variables, result.probabilities[1::2].tolist(), strict=True))
