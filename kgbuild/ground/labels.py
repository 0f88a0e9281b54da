"""Matches loaded labels to candidates."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from kgbuild.load.anchors import Span, located
from kgbuild.schema.settings import Relation, Settings
from kgbuild.store.connection import Store

NO_CANDIDATE = "no candidate has its mentions"


class Labelled(NamedTuple):
    id: str
    spans: list[Span]
    label: bool | None
    sources: list[str]  # the Label nodes that gave it

    @staticmethod
    def of(id: str, offsets: list[int], label: bool | None = None, sources: Sequence[str] = ()) -> Labelled:
        return Labelled(id, list(zip(offsets[::2], offsets[1::2], strict=True)), label, list(sources))


class LabelChanges(NamedTuple):
    candidates: list[dict[str, Any]]
    labels: list[dict[str, Any]]


def label_changes(store: Store, settings: Settings, origins: Sequence[str]) -> LabelChanges:
    changes = LabelChanges([], [])
    for text, labels, stored in store.run("ground/labels", origins=origins, relations=list(settings.relations)):
        candidates, given = defaultdict(list), defaultdict(list)
        for id, relation, spans, label, sources in stored:
            candidates[relation].append(Labelled.of(id, spans, label, sources))
        problems = {label["node"]: "its relation is not in kgbuild.yaml" for label in labels}
        for label in labels:
            given[settings.relation_named(label["relation"])].append(label)
        for name, relation in settings.relations.items():
            for label in given[name]:
                del problems[label["node"]]
            verdicts = verdicts_of(relation, text, given[name], candidates[name], problems)
            for candidate in candidates[name]:
                value, sources = verdicts.get(candidate.id, (None, []))
                if (value, sorted(sources)) != (candidate.label, sorted(candidate.sources)):
                    changes.candidates.append({"id": candidate.id, "label": value, "labels": sources})
        for label in labels:
            if problems.get(label["node"]) != label["problem"]:
                changes.labels.append({"node": label["node"], "values": {"problem": problems.get(label["node"])}})
    return changes


def verdicts_of(
    relation: Relation, text: str, labels: list[Any], candidates: list[Labelled], problems: dict[str, str]
) -> dict[str, tuple[bool | None, list[str]]]:
    """An exact match beats an overlap, which beats a `complete` span. Among equals the majority decides."""
    claims: dict[str, list[tuple[int, bool, str]]] = defaultdict(list)
    for label in labels:
        node, places = label["node"], located(label["anchors"] or "[]", text)
        spans = [span for span in places if span]
        if not places:
            problems[node] = "it does not fit its document's text"
        elif len(spans) < len(places):
            problems[node] = "its sentence was edited or deleted"
        if label["complete"]:
            for candidate in candidates:
                if all(any(a <= start and end <= b for a, b in spans) for start, end in candidate.spans):
                    claims[candidate.id].append((0, False, node))
        elif node not in problems:
            if sorted(label["roles"]) != sorted(relation.roles):
                problems[node] = "its arguments are not those of its relation"
                continue
            spans = [spans[label["roles"].index(role)] for role in relation.roles]
            readings = [spans, spans[::-1]] if relation.symmetric else [spans]
            fits = {one.id: fit for one in candidates if (fit := max(_fit(one.spans, way) for way in readings))}
            for id, fit in fits.items():
                claims[id].append((fit, label["label"], node))
            if not fits:
                problems[node] = NO_CANDIDATE
    verdicts: dict[str, tuple[bool | None, list[str]]] = {}
    for id, made in claims.items():
        best = [(value, node) for fit, value, node in made if fit == max(made)[0]]
        balance = sum(1 if value else -1 for value, _ in best)
        verdicts[id] = balance > 0 if balance else None, [node for _, node in best]
        if not balance:
            problems.update((node, "another label contradicts it") for _, node in best)
    return verdicts


def _fit(ours: list[Span], theirs: list[Span]) -> int:
    if ours == theirs:
        return 2
    return int(all(a < d and c < b for (a, b), (c, d) in zip(ours, theirs, strict=True)))
