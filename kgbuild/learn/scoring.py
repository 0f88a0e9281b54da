"""Gives candidates their scores, after learning anew where too much has changed since the last time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kgbuild.learn.examples import BIAS, Example, Weights, read_examples
from kgbuild.progress import batches, log, progress_bar
from kgbuild.resources import digest
from kgbuild.schema.definition import Schema
from kgbuild.store.connection import BATCH, Store

MOST_DRIFT = 0.01  # the share of candidates, or of labels, that may change before the weights are learned again
MOST_TEACHERS = 50_000  # unlabelled candidates of a relation; this bounds the memory that learning takes
_UNCHANGED = 1e-3  # in log-odds


def score(store: Store, schema: Schema, grounding: str, full: bool) -> None:
    """`grounding` is a checksum of what makes features and votes."""
    state, priors = store.state(), {name: one.prior for name, one in schema.settings.relations.items()}
    signature = digest(grounding, priors, list(map(schema.accuracies, priors)))
    drifted = state["changed"] > MOST_DRIFT * state.get("candidates", 0)
    anew = full or drifted or state.get("learned") != signature
    if anew or state["relabelled"] > MOST_DRIFT * state.get("labelled", 0):
        store.remember(learned=None, weighed=None)
        counts = _learn(store, schema, keep_priors=not anew, warm=not full)
        store.remember(learned=signature, changed=0 if anew else state["changed"], relabelled=0, **counts)
    else:
        score_changed(store)


def score_changed(store: Store) -> None:
    """With the weights as they are."""
    for nodes in batches(store.column("learn/stale_candidates", scored=False)[0], BATCH):
        for relation, examples in read_examples(store, nodes).items():
            store.write("learn/set_scores", _score_rows(examples, weights_for(store, relation, examples), {}))


def weights_for(store: Store, relation: str, examples: Sequence[Example]) -> Weights:
    names = {name for one in examples for name in (BIAS, *one.features, *one.vote_features())}
    found = store.column("learn/weights", ids=[f"{relation}|{name}" for name in names])[0]
    return {id.partition("|")[2]: value for id, value in found}


def saved_weights(store: Store) -> dict[str, Weights]:
    saved: dict[str, Weights] = {}
    for id, value in store.run("learn/saved_weights"):
        owner, _, feature = id.partition("|")
        saved.setdefault(owner, {})[feature] = value
    return saved


def stored_weights(store: Store) -> dict[str, dict[str, list[float]]]:
    """By owner and feature: the value, and that from rules alone."""
    return {owner: {name: pair for name, *pair in rows} for owner, rows in store.run("learn/all_weights")}


def part_of(pairs: Mapping[str, list[float]], part: int) -> Weights:
    return {name: pair[part] for name, pair in pairs.items() if pair[part]}


def _learn(store: Store, schema: Schema, keep_priors: bool, warm: bool) -> dict[str, int]:
    from kgbuild.learn import blend, training  # slow to import, and most updates learn nothing

    nodes = store.mapping("learn/all_candidates", most=MOST_TEACHERS)
    examples, saved = read_examples(store, nodes.get(True, [])), saved_weights(store)
    stored, state, fits, priors = stored_weights(store), store.state(), {}, {}
    if examples:
        log.info("Learning from %d candidates.", sum(map(len, examples.values())))
    with progress_bar("Learning", len(schema.settings.relations)) as advance:
        for name, relation in schema.settings.relations.items():
            every, old = examples.get(name, []), stored.get(name, {})
            ours = blend.without_encoder(every) if state.get("encoder") else every
            values, prior = (part_of(old if warm else {}, part) for part in (0, 1))
            if name in saved:
                prior = training.default_weights(schema.accuracies(name), relation.prior) | saved[name]
            elif not keep_priors:
                prior = training.from_votes(ours, schema.accuracies(name), relation.prior, prior)
            fits[name], priors[name] = blend.Fit(every, *training.from_labels(ours, prior, values)), prior
            advance(1)
    if state.get("encoder"):
        # A loaded model has the encoder's weights in it.
        labelled, ruled = (
            [name for name in state[f"encoder_{how}"] if name not in saved] for how in ("labelled", "ruled")
        )
        fits = blend.blended(fits, labelled, ruled)
    for name, (scored, weights, held_out) in fits.items():
        pairs = {key: [weights.get(key, 0.0), priors[name].get(key, 0.0)] for key in weights | priors[name]}
        _replace_weights(store, name, stored.pop(name, {}), pairs)
        store.write("learn/set_scores", _score_rows(scored, weights, held_out))
    for batch in batches(nodes.get(False, ()), BATCH):
        for name, others in read_examples(store, batch).items():
            store.write("learn/set_scores", _score_rows(others, fits[name].weights, {}))
    for owner, old in stored.items():
        if owner.isidentifier():  # else an inference rule's
            _replace_weights(store, owner, old, {})
    count = sum(one.label is not None for ours in examples.values() for one in ours)
    return {"candidates": sum(map(len, nodes.values())), "labelled": count}


def _replace_weights(store: Store, owner: str, old: Mapping[str, list[float]], new: Mapping[str, list[float]]) -> None:
    store.write(
        "learn/set_weights", ([f"{owner}|{name}", *pair] for name, pair in new.items() if old.get(name) != pair)
    )
    for batch in batches((f"{owner}|{name}" for name in old if name not in new), BATCH):
        store.run("learn/delete_weights", ids=batch)


def _score_rows(examples: Sequence[Example], weights: Weights, held_out: Mapping[str, float]) -> Iterator[list[Any]]:
    for one in examples:
        whole, text = one.scored(weights)
        # The blind score is the one that knows nothing of the evidence that an inference rule is fitted to.
        scores = whole, held_out.get(one.id, text if one.label is None else whole)
        if any(old is None or abs(old - new) > _UNCHANGED for old, new in zip(one.scores, scores, strict=True)):
            yield [one.node, *scores]
