"""Labelled claims, each with a probability from a model that never saw its document's labels."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.ground.labels import NO_CANDIDATE, Labelled, verdicts_of
from kgbuild.learn.examples import is_held_out, read_examples
from kgbuild.learn.odds import sigmoid
from kgbuild.learn.scoring import part_of, stored_weights
from kgbuild.load.anchors import Span, anchors_of, located
from kgbuild.progress import batches, log
from kgbuild.schema.settings import Settings
from kgbuild.store.connection import Store

_AT_ONCE = 200  # documents


class Judged(NamedTuple):
    """A true label with its likeliest candidate, or a candidate that is labelled false."""

    relation: str
    truth: bool
    probability: float | None  # None where no candidate has the label's mentions
    doc: str
    spans: list[Span]


def judge_loaded(store: Store, settings: Settings) -> list[Judged]:
    """By cross-validation: each third of the labelled documents is scored by weights learned from the others."""
    from kgbuild.learn.training import from_labels  # slow to import

    stored, docs = stored_weights(store), store.column("evaluate/labelled_documents")
    if has_encoder := store.state().get("encoder"):
        log.info("Only the eighth of the documents that the encoder was not taught from is scored.")
        docs = list(filter(is_held_out, docs))
    probabilities: dict[str, float] = {}
    for relation, examples in read_examples(store, store.column("evaluate/labelled")).items():
        if has_encoder:
            probabilities |= {one.id: sigmoid(one.scores[1] or 0.0) for one in examples}
        elif relation in settings.relations:
            start, prior = (part_of(stored.get(relation, {}), part) for part in (0, 1))
            probabilities |= {id: sigmoid(score) for id, score in from_labels(examples, prior, start)[1].items()}
    return list(_judged(store, settings, docs, None, probabilities))


def judge_given(store: Store, settings: Settings, labels: Sequence[Mapping[str, Any]]) -> list[Judged]:
    """The stored probabilities, against labels that are not loaded."""
    given = defaultdict(list)
    for label in labels:
        given[label["doc"]].append(label)
    if taught := sorted(given.keys() & set(store.column("evaluate/labelled_documents"))):
        advice = "Unload them, or run `kgbuild evaluate` without a file."
        raise KgbuildError(f"Labels are loaded for {len(taught)} of these documents, such as {taught[0]}. {advice}")
    if missing := store.column("load/missing_documents", ids=list(given)):
        log.warning("%d labelled documents are not stored and do not count, such as %s.", len(missing), missing[0])
    return list(_judged(store, settings, sorted(given), given, {}))


def _judged(
    store: Store,
    settings: Settings,
    ids: Sequence[str],
    given: Mapping[str, list[Any]] | None,
    held_out: Mapping[str, float],
) -> Iterator[Judged]:
    for batch in batches(ids, _AT_ONCE):
        for doc, text, sentences, labels, stored in store.run(
            "evaluate/documents", ids=batch, relations=list(settings.relations)
        ):
            if given:
                blank = dict.fromkeys(("quote", "complete"))
                labels = [blank | one | {"node": str(number)} for number, one in enumerate(given[doc])]
                labels = [one | {"anchors": json.dumps(anchors_of(one, text, sentences))} for one in labels]
            chances = {id: held_out.get(id, probability) for id, _, _, probability in stored}
            for name in sorted({settings.relation_named(one["relation"]) or "" for one in labels} - {""}):
                ours = [one for one in labels if settings.relation_named(one["relation"]) == name]
                candidates = {id: Labelled.of(id, spans) for id, relation, spans, _ in stored if relation == name}
                problems: dict[str, str] = {}
                claims = defaultdict(list)
                for id, (truth, sources) in verdicts_of(
                    settings.relations[name], text, ours, list(candidates.values()), problems
                ).items():
                    if truth is not None:
                        claims[truth, min(sources) if truth else id].append(id)
                for (truth, _), its in claims.items():
                    best = max(its, key=chances.__getitem__)
                    yield Judged(name, truth, chances[best], doc, candidates[best].spans)
                lost = (one for one in ours if one.get("label") and problems.get(one["node"]) == NO_CANDIDATE)
                places = (list(filter(None, located(one["anchors"], text))) for one in lost)
                for spans in sorted(
                    {tuple(sorted(its) if settings.relations[name].symmetric else its) for its in places}
                ):
                    yield Judged(name, True, None, doc, list(spans))
