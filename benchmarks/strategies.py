"""Incremental inference against a rerun, across density, strength of ties and size of change."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import arguments, timed, write_shape

from kgbuild.inference.dimmwitted import read_graph
from kgbuild.inference.graph import Factor, FactorGraph, Factors, Function
from kgbuild.inference.incremental import Change
from kgbuild.inference.marginals import infer
from kgbuild.inference.snapshot import take_snapshot


def random_graph(random, count, degree, coupling):
    pairs = [random.choice(count, 2, replace=False) for _ in range(count * degree // 2)]
    factors = [Factor(Function.EQUAL, [(a, 1), (b, 1)], 0, coupling) for a, b in pairs]
    factors += [Factor(Function.IS_TRUE, [(one, 1)], 0, random.normal(0, 0.5)) for one in range(count)]
    return FactorGraph.boolean(np.full(count, np.nan), Factors.of(factors), np.ones(1), np.ones(1, bool))


def changed(random, graph, share):
    """Of the chosen factors a third is deleted, a third doubled, and a third turned into its opposite."""
    strengths = graph.factors.strengths.copy()
    chosen = random.choice(len(strengths), max(1, round(share * len(strengths))), replace=False)
    strengths[chosen] *= np.resize([-1, 2, 0], len(chosen))
    return replace(graph, factors=graph.factors._replace(strengths=strengths))


def measured(method, truth):
    """The error, and the median time of five runs."""
    if (marginals := method()) is None:
        return None
    return np.sqrt(np.mean((marginals - truth) ** 2)), np.median([timed(method) for _ in range(5)])


def compare(title, snapshot, graph):
    truth = np.mean([infer(graph, seed).probabilities[1::2] for seed in range(100, 116)], axis=0)
    results = {
        "rerun": measured(lambda: infer(graph, 1).probabilities[1::2], truth),
        "sampling": measured(lambda: Change(snapshot, graph).sampling(1)[0], truth),
        "variational": measured(lambda: Change(snapshot, graph).variational(), truth),
    }
    cells = [f"{one[0]:.4f} {1000 * one[1]:6.1f} ms" if one else "does not settle " for one in results.values()]
    chosen = Change(snapshot, graph).update(1).strategy
    speed = results["rerun"][1] / np.median([timed(lambda: Change(snapshot, graph).update(1)) for _ in range(5)])
    print(
        f"{title:34} {snapshot.misfit:6.3f}",
        *cells,
        chosen + ("" if chosen == "rerun" else f", {speed:.0f}x"),
        sep="   ",
        flush=True,
    )


def main():
    given = arguments(__doc__, seed={"type": int, "default": 0})
    random = np.random.default_rng(given.seed)
    print("Each cell is the RMSE against the mean of 16 other reruns, and the time.")
    print(
        f"{'graph, factors changed':34} misfit",
        *(f"{name:16}" for name in ("rerun", "sampling", "variational")),
        "chosen",
        sep="   ",
    )
    with tempfile.TemporaryDirectory() as folder:
        write_shape(given.shared, "grid", folder, given.seed)
        graphs = {"grid": read_graph(Path(folder)).graph}
    for count, degree, coupling in [
        (2000, 4, 0.2),
        (2000, 4, 0.35),
        (2000, 16, 0.05),
        (300, 8, 0.18),
        (100, 40, 0.035),
    ]:
        graphs[f"{count} x {degree} ties of {coupling}"] = random_graph(random, count, degree, coupling)
    for name, graph in graphs.items():
        snapshot = take_snapshot(graph)
        for share in (0.0001, 0.001, 0.01, 0.1):
            compare(f"{name}, {share:.2%}", snapshot, changed(random, graph, share))


if __name__ == "__main__":
    main()
