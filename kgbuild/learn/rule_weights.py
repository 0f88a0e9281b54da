"""Sets the weights of inference rules: as their files give them, or fitted to the evidence on their variables."""

from collections.abc import Sequence
from typing import Any

from kgbuild.learn.odds import logit, sigmoid, support
from kgbuild.learn.scoring import saved_weights
from kgbuild.progress import batches
from kgbuild.resources import digest
from kgbuild.schema.definition import Schema
from kgbuild.store.connection import BATCH, Store

_L2 = 1.0
_UNCHANGED = 1e-3


def weigh_rules(store: Store, schema: Schema, grounding: str) -> None:
    """`grounding` is a checksum of the inference rules. Learning feature weights also makes this due."""
    rules = schema.rules_of("inference")
    signature = digest(grounding, [rule.weight for rule in rules])
    if store.state().get("weighed") == signature:
        return
    store.remember(weighed=None)
    learned, saved = [rule.name for rule in rules if rule.weight is None], saved_weights(store)
    weights = {f"{rule.name}|": rule.weight for rule in rules if rule.weight is not None}
    weights |= {f"{name}|{feature}": value for name in learned for feature, value in saved.get(name, {}).items()}
    for layer in ("candidate", "fact") if learned else ():
        if ids := store.column("learn/rule_variables", layer=layer, rules=learned):
            weights |= _fitted(store, layer, ids, learned, weights, schema.settings.seed)
    stored = store.mapping("learn/rule_weights")
    moved = [id for id, value in weights.items() if id not in stored or abs(stored[id] - value) > _UNCHANGED]
    gone = [id for id in stored if id not in weights]
    with store.transaction():
        store.write("learn/set_weights", [[id, weights[id], None] for id in moved])
        store.run("learn/delete_weights", ids=gone)
        if moved or gone:
            store.run("learn/touch_rule_variables", weights=moved + gone)
        store.remember(weighed=signature)


def _fitted(
    store: Store, layer: str, ids: list[str], rules: list[str], given: dict[str, float], seed: int
) -> dict[str, float]:
    from kgbuild.inference.learning import learn
    from kgbuild.learn.blankets import UNLEARNED, read_blankets

    components = read_blankets(store, layer, ids)
    weights = {id: given.get(id, UNLEARNED) for id in sorted(components.weights())}
    free = {factor.weight for factor in components.factors if factor.rule in rules}
    rows = (row for batch in batches(components.variables, BATCH) for row in store.run("learn/evidence", ids=batch))
    evidence = {id: _bias_and_truth(witnesses) for id, witnesses in rows}
    biases, truth = zip(*(evidence[id] for id in components.variables), strict=True)
    values = learn(components.graph(biases, truth, weights, free), _L2, seed=seed).weights.round(4).tolist()
    return {id: value for id, value in zip(weights, values, strict=False) if id in free}


def _bias_and_truth(witnesses: Sequence[Any]) -> tuple[float, bool | None]:
    """A label, or else votes that all agree, settles a candidate. One true candidate settles its fact."""
    bias = logit(support((sigmoid(blind or 0.0) * trust, wording) for blind, trust, wording, _, _ in witnesses))
    verdicts = {votes[0] if label is None and len(set(votes)) == 1 else label for _, _, _, label, votes in witnesses}
    return bias, True if True in verdicts else None if None in verdicts else False
