"""Runs Python functions on candidates, for their features and votes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kgbuild.corpus.nodes import with_mentions
from kgbuild.ground.derived import LONGEST_FEATURE, Derived, vote
from kgbuild.plugin import Vote
from kgbuild.resources import digest
from kgbuild.schema.definition import Schema, Sources
from kgbuild.schema.plugins import PluginFunction
from kgbuild.store.connection import Store
from kgbuild.text import Candidate, Mention


class Stored(NamedTuple):
    """A candidate node."""

    id: str
    relation: str
    versions: list[str]  # of the feature lists that it has


class Group(NamedTuple):
    """The candidates over one tuple of mentions."""

    origin: str
    doc: str
    mentions: tuple[str, ...]
    text: Candidate
    nodes: list[Stored]


@dataclass
class Job:
    """Some functions, and the documents to run them on as the store gave them."""

    origins: Sequence[str]
    sources: Sources
    names: list[str]
    sentences: list[tuple[Any, ...]]
    candidates: list[tuple[Any, ...]]
    functions: Sequence[PluginFunction] | None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"functions": None}

    def groups(self) -> list[Group]:
        mentions: dict[str, Mention] = {}
        for language, properties, found in self.sentences:
            mentions |= {its["id"]: one for one, its in with_mentions([(properties, found)], language)[1].items()}
        grouped = defaultdict(list)
        for origin, doc, candidates in self.candidates:
            for id, relation, ids, versions in candidates:
                grouped[origin, doc, tuple(ids)].append(Stored(id, relation, versions))
        return [
            Group(origin, doc, ids, Candidate(tuple(mentions[id] for id in ids)), nodes)
            for (origin, doc, ids), nodes in grouped.items()
        ]


_loaded: dict[str, list[PluginFunction]] = {}  # in a worker, those of the last project


def read_job(store: Store, schema: Schema, due: Sequence[PluginFunction], origins: Sequence[str]) -> Job:
    relations = list({name for one in due for name in one.hook.targets or schema.settings.relations})
    sentences, candidates = (
        list(map(tuple, store.run(query, origins=origins, relations=relations)))
        for query in ("ground/sentences_with_mentions", "ground/candidates_with_text")
    )
    return Job(origins, schema.sources, [one.name for one in due], sentences, candidates, due)


def run_job(job: Job) -> tuple[list[dict[str, Any]], Derived]:
    """The features that are missing, and all votes."""
    if (due := job.functions) is None:
        if (key := digest(job.sources.settings.model_dump(), job.sources.plugins)) not in _loaded:
            _loaded.clear()
            _loaded[key] = job.sources.load()
        due = [one for one in _loaded[key] if one.name in job.names]
    groups = job.groups()
    describing, voting = ([one for one in due if one.hook.kind == kind] for kind in ("features", "supervision"))
    return list(missing_features(describing, groups)), votes(voting, groups)


def version(function: PluginFunction) -> str:
    return digest(function.name, function.checksum)


def missing_features(functions: Sequence[PluginFunction], groups: Sequence[Group]) -> Iterator[dict[str, Any]]:
    for function in functions:
        current, targets = version(function), function.hook.targets
        for group in groups:
            ours = [one for one in group.nodes if not targets or one.relation in targets]
            if due := [one.id for one in ours if current not in one.versions]:
                row = {"id": digest(current, group.mentions), "rule": function.name, "version": current}
                yield row | {"features": features_of(function, group), "candidates": due}


def features_of(function: PluginFunction, group: Group) -> list[str]:
    with function.blamed(group.doc):
        given = function.call(group.text) or ()
        features = set([given] if isinstance(given, str) else given)
        for feature in features:
            if not isinstance(feature, str):
                raise TypeError(f"a feature is a string, not {feature!r}")
    return sorted({feature[:LONGEST_FEATURE] for feature in features})


def votes(functions: Sequence[PluginFunction], groups: Sequence[Group]) -> Derived:
    by_relation = defaultdict(list)
    for function in functions:
        by_relation[function.hook.targets[0]].append(function)
    derived = []
    for group in groups:
        for node in group.nodes:
            for function in by_relation[node.relation]:
                with function.blamed(group.doc):
                    given = function.call(group.text)
                    label, trigger = given if isinstance(given, Vote) else (given, "")
                    if not isinstance(label, bool | None):
                        raise TypeError(f"expected True, False, None or a Vote, not {given!r}")
                if label is not None:
                    derived.append(vote(function.name, group.origin, node.id, label, str(trigger).lower()))
    return dict(derived)
