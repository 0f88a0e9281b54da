"""Incremental inference: first on arrays, and then through a project."""

import itertools
import logging
import random
from dataclasses import replace

import numpy as np
import pytest
from helpers import documents, probabilities, values, write

from kgbuild.inference.graph import Factor, FactorGraph, Factors, Function
from kgbuild.inference.incremental import Change
from kgbuild.inference.marginals import infer
from kgbuild.inference.snapshot import Snapshot, take_snapshot


def graph_of(count, pairs, coupling, extra=(), truth=()):
    fields = np.random.default_rng(0).normal(0, 0.3, 1000)
    factors = [Factor(Function.EQUAL, [(a, 1), (b, 1)], 0, coupling) for a, b in pairs]
    factors += [Factor(Function.IS_TRUE, [(one, 1)], 0, fields[one]) for one in range(count)]
    evidence = np.array([dict(truth).get(one, np.nan) for one in range(count)])
    return FactorGraph.boolean(evidence, Factors.of([*factors, *extra]), np.ones(1), np.ones(1, bool))


def lattice(side):
    return [
        (n, n + step) for n in range(side * side) for step in (1, side) if n + step < side * side and (n + 1) % side
    ]


CHAIN, GRID, CLIQUE = list(itertools.pairwise(range(60))), lattice(20), list(itertools.combinations(range(40), 2))
PUSH = [Factor(Function.IMPLY, [(3, 1), (4, 0), (5, 1)], 0, 0.8), Factor(Function.IS_TRUE, [(9, 1)], 0, 0.4)]


@pytest.mark.parametrize(
    ("old", "new", "strategy"),
    [
        ((60, CHAIN, 1), (61, [*CHAIN[1:], (7, 60)], 1, PUSH, {20: 1}), "exact"),
        ((400, GRID, 0.25), (401, [*GRID[3:], (7, 400)], 0.25, PUSH), "variational"),
        ((400, GRID, 0.25, (), {50: 0}), (400, GRID, 0.25, (), {90: 1}), "variational"),
        ((40, CLIQUE, 0.035), (41, [*CLIQUE[1:], (7, 40)], 0.035, PUSH), "sampling"),
    ],
)
def test_each_strategy_agrees_with_a_rerun(old, new, strategy):
    snapshot, graph = Snapshot.from_bytes(take_snapshot(graph_of(*old)).to_bytes()), graph_of(*new)
    update, wanted = Change(snapshot, graph).update(), infer(graph, 1).probabilities[1::2]
    assert update.strategy == strategy
    assert abs(update.marginals - wanted).max() < 0.025 < 0.08 < abs(snapshot.marginals - wanted[: old[0]]).max()


def test_a_rerun_is_chosen_and_explained_where_nothing_else_is_safe():
    graph = graph_of(40, CLIQUE, 0.035)
    strong = [Factor(Function.IS_TRUE, [(1, 1)], 0, 5)]
    many = [Factor(Function.IS_TRUE, [(one, one % 2)], 0, 1.5) for one in range(9)]
    changes = {
        "so strong a change": graph_of(40, CLIQUE, 0.035, strong),
        "used up": graph_of(40, CLIQUE, 0.035, many),
        "have changed": replace(graph, weights=np.array([2.0])),
    }
    snapshot = take_snapshot(graph)
    for reason, changed in changes.items():
        update = Change(snapshot, changed).update()
        assert update.strategy == "rerun" and reason in update.reason


NETWORK = """\
mentions:
  person: {patterns: ['P\\d+']}
relations:
  smokes: {who: person, prior: 0.4, triggers: []}
  knows: {subject: person, object: person, symmetric: true, triggers: []}
"""
ALIKE = """\
// kind: inference
// scope: fact
// function: equal
// weight: 0.25
MATCH (fact {relation: 'knows'})-[:SUBJECT]->()<-[:ARGUMENT]-(a), (fact)-[:OBJECT]->()<-[:ARGUMENT]-(b)
RETURN [a, b] AS variables
"""


@pytest.mark.parametrize(
    ("pairs", "strategy"), [(lattice(16), "variational"), (list(itertools.pairwise(range(250))), "exact")]
)
def test_a_large_component_is_updated_from_its_snapshot(new_project, caplog, pairs, strategy):
    def links(some):
        return documents(**{f"{a}-{b}": f"P{a} knows P{b}." for a, b in some})

    caplog.set_level(logging.INFO, "kgbuild")
    project, chance = new_project(NETWORK, {"rules/alike.cypher": ALIKE}), random.Random(0)
    project.ingest(links(pairs))
    project.infer()
    for step in range(4):
        project.remove(*(link["id"] for link in links(pairs[40 * step : 40 * step + 3])))
        project.ingest(links([(chance.randrange(250), 900 + step), (900 + step, 950), *pairs[:1]]))
        row = {"doc": links(pairs[200 + step // 3 :])[0]["id"], "relation": "smokes", "who": [0, 3], "label": True}
        project.load("labels", write(project.folder, {"labels.jsonl": [row]}))
        project.load("model", write(project.folder, {"model.csv": "relation,feature,value\nsmokes,bias,-1"}))
        caplog.clear()
        project.infer()
        assert not project.check() and (step in (0, 3) or f": {strategy}, as" in caplog.text)
    updated = probabilities(project)
    project.infer(full=True)
    assert updated == pytest.approx(probabilities(project), abs=0.03)
    project.remove(*values(project, "MATCH (d:Document) RETURN d.id"))
    project.infer()
    assert values(project, "MATCH (n:Snapshot|Variable|Factor|Entity) RETURN count(n)") == [0]
