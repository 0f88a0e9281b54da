import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuild.inference.arrays import starts_of
from kgbuild.inference.gibbs import Chains
from kgbuild.inference.graph import Factor, FactorGraph, Factors, Function
from kgbuild.inference.learning import learn
from kgbuild.inference.marginals import infer
from kgbuild.inference.model import condition
from kgbuild.inference.reference import function_value, reference_marginals

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32)


def random_graph(seed, soft=True):
    random = np.random.default_rng(seed)
    sizes = random.choice([2, 2, 2, 3, 4], random.integers(1, 8))
    factors = [
        Factor(
            random.choice(list(Function)),
            [(v, random.integers(sizes[v])) for v in random.integers(len(sizes), size=random.integers(1, 5))],
            random.integers(4),
            random.choice([1, 0.5, -1]),
        )
        for _ in range(random.integers(0, 14))
    ]
    shares = [
        random.dirichlet(np.ones(size)) if soft and random.random() < 0.5 else np.eye(size)[random.integers(size)]
        for size in sizes
    ]
    observed = random.random(len(sizes)) < 0.3
    weights = random.normal(0, 0.8, 4)
    return FactorGraph(starts_of(sizes), observed, np.concatenate(shares), Factors.of(factors), weights, weights < 99)


def boolean_graph(count, factors, weights, truth=None, fixed=True):
    truth = np.full(count, np.nan) if truth is None else np.asarray(truth, float)
    return FactorGraph.boolean(truth, Factors.of(factors), np.array(weights, float), np.full(len(weights), fixed))


def all_pairs(members, weight, function=Function.EQUAL, value=1):
    return [Factor(function, [(a, value), (b, value)], weight) for a, b in itertools.combinations(members, 2)]


@quick
@given(seeds)
def test_exact_marginals_equal_pgmpy(seed):
    graph = random_graph(seed)
    result = infer(graph)
    np.testing.assert_allclose(
        result.probabilities, reference_marginals(graph), atol=0.02 if result.sampled.any() else 1e-9
    )


@quick
@given(seeds)
def test_gibbs_marginals_agree_with_pgmpy(seed):
    graph = random_graph(seed, soft=False)
    graph.observed[0] = False
    model = condition(graph, graph.observed, np.ones_like(graph.observed))
    chains = Chains(model, model.free, seed)
    chains.reweigh(model.biases(graph.weights), graph.weights)
    estimates, unsettled = chains.converge(np.zeros(len(model.free), int))
    free = graph.for_states(model.free)
    assert not unsettled.any()
    np.testing.assert_allclose(estimates[free], reference_marginals(graph)[free], atol=0.02)


@pytest.mark.parametrize(("size", "tie"), [(16, 3), (40, 0.3)])
def test_a_tightly_tied_clique_moves_as_a_block(size, tie):
    graph = boolean_graph(size, [*all_pairs(range(size), 0), Factor(Function.IS_TRUE, [(0, 1)], 1)], [tie, 0.7])
    result = infer(graph)
    assert result.sampled.all() and not result.unsettled.any()
    np.testing.assert_allclose(result.probabilities[1::2], 1 / (1 + np.exp(-1.4)), atol=0.02)


def test_tightly_tied_categories_move_as_a_block():
    ties = [factor for value in range(3) for factor in all_pairs(range(10), 0, Function.INDICATOR, value)]
    factors = Factors.of([*ties, Factor(Function.INDICATOR, [(0, 2)], 1)])
    graph = FactorGraph(
        3 * np.arange(11), np.zeros(10, bool), np.zeros(30), factors, np.array([4.0, 1]), np.ones(2, bool)
    )
    result = infer(graph)
    assert result.sampled.all()
    np.testing.assert_allclose(result.probabilities[2::3], np.e / (2 + np.e), atol=0.02)


def test_a_factor_over_hundreds_of_variables_is_sampled():
    factors = [Factor(Function.AT_MOST_ONE, [(v, 1) for v in range(300)], 0)]
    factors += [Factor(Function.INDICATOR, [(v, 1)], 1 if v else 2) for v in range(300)]
    probabilities = infer(boolean_graph(300, factors, [20, -6, 1])).probabilities
    assert probabilities[1] == pytest.approx(np.e / (1 + np.e + 299 * np.exp(-6)), abs=0.02)


def test_a_large_star_is_exact():
    factors = [Factor(Function.IMPLY, [(v, 1), (0, 1)], 0) for v in range(1, 20_000)]
    assert not infer(boolean_graph(20_000, factors, [0.001])).sampled.any()


def test_the_seed_decides_the_result():
    graph = boolean_graph(16, [*all_pairs(range(16), 0), Factor(Function.IS_TRUE, [(0, 1)], 1)], [0.05, 0.7])
    assert (infer(graph, 1).probabilities == infer(graph, 1).probabilities).all()
    assert (infer(graph, 1).probabilities != infer(graph, 2).probabilities).any()


def log_likelihood(graph):
    """By enumeration."""
    factors, free, clamped = graph.factors, 0, 0
    for world in itertools.product(*map(range, np.diff(graph.state_starts))):
        holds = np.array(world)[factors.variables] == factors.values
        values = [
            function_value(f, holds[a:b].tolist())
            for f, a, b in zip(factors.functions, factors.starts, factors.starts[1:], strict=False)
        ]
        mass = np.exp((graph.weights[factors.weights] * factors.strengths * values).sum())
        free += mass
        clamped += mass * graph.evidence[graph.state_starts[:-1] + world][graph.observed].prod()
    return np.log(clamped / free)


@pytest.mark.parametrize("seed", range(8))
def test_learning_ends_at_a_peak_of_the_penalised_likelihood(seed):
    graph = random_graph(seed, soft=False)
    graph.observed[0], graph.fixed[1:] = True, False
    weights = learn(graph, 1.0).weights

    def objective(point):
        return log_likelihood(replace(graph, weights=point)) - ((point - graph.weights) ** 2).sum() / 2

    assert weights[0] == graph.weights[0]
    peak = objective(weights)
    assert all(objective(weights + sign * 0.02 * step) < peak for step in np.eye(4)[1:] for sign in (1, -1))


def test_soft_evidence_is_fitted_as_a_frequency():
    factors = [Factor(Function.INDICATOR, [(v, 1)], 0) for v in range(4)]
    weights = learn(boolean_graph(4, factors, [0], [0.9, 0.7, 0.8, np.nan], fixed=False), 0.0).weights
    assert 1 / (1 + np.exp(-weights[0])) == pytest.approx(0.8, abs=1e-3)


def test_learning_recovers_the_coupling_of_cliques_too_large_to_solve():
    worlds = np.array(list(itertools.product((-1, 1), repeat=14)))
    masses = np.exp(0.06 * worlds.sum(1) ** 2 / 2)
    truth = worlds[np.random.default_rng(0).choice(len(worlds), 150, p=masses / masses.sum())].ravel() > 0
    factors = [factor for start in range(0, len(truth), 14) for factor in all_pairs(range(start, start + 14), 0)]
    assert learn(boolean_graph(len(truth), factors, [0], truth, fixed=False)).weights[0] == pytest.approx(
        0.06, abs=0.012
    )


def test_held_out_evidence_asks_for_more_regularisation_where_features_are_noise():
    random = np.random.default_rng(0)
    used = random.integers(200, size=(2000, 5))
    factors = Factors.features(np.repeat(np.arange(2000), 5), used.ravel())

    def chosen(spread):
        truth = random.random(2000) < 1 / (1 + np.exp(-random.normal(0, spread, 200)[used].sum(1)))
        return learn(FactorGraph.boolean(truth.astype(float), factors, np.zeros(200), np.zeros(200, bool))).l2

    assert chosen(0) > 20 * chosen(2)
