"""Reads factor graphs in the binary format of DeepDive's sampler, and writes its result format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgbuild.errors import KgbuildError, error_at
from kgbuild.inference.arrays import Flags, Floats, Ints, compiled, starts_of
from kgbuild.inference.graph import FactorGraph, Factors, Function

MOST_STATES = 2**31 - 1
_WEIGHT = np.dtype([("id", ">u8"), ("fixed", "u1"), ("value", ">f8")])
_VARIABLE = np.dtype([("id", ">u8"), ("role", "u1"), ("value", ">u8"), ("type", ">u2"), ("cardinality", ">u8")])
_CATEGORY = np.dtype([("value", ">u8"), ("truthiness", ">f8")])
_FACTOR_FAULTS = (
    "",
    "is cut short, or has more arguments than graph.meta allows",
    "has no arguments",
    "has an unknown function",
    "names a variable that graph.variables lacks",
    "asks for a value outside its variable's domain",
    "names a weight that graph.weights lacks",
    "has a feature value that is not finite",
)


@dataclass
class GraphFile:
    graph: FactorGraph
    boolean: Flags
    state_values: Ints  # what the file calls each state

    def write_result(self, probabilities: Floats, path: Path) -> None:
        graph = self.graph
        shown = graph.for_states(~graph.observed)
        shown[graph.state_starts[:-1][self.boolean]] = False
        owners = np.repeat(np.arange(len(self.boolean)), np.diff(graph.state_starts))
        columns = owners[shown].tolist(), self.state_values[shown].tolist(), probabilities[shown].tolist()
        path.write_text("".join(map("%d %d %.6f\n".__mod__, zip(*columns, strict=True))))


def read_graph(folder: Path) -> GraphFile:
    meta = folder / "graph.meta"
    try:
        weight_count, variable_count, factor_count, edge_count = map(int, meta.read_bytes().split(b",")[:4])
    except ValueError:
        raise error_at(meta, 1, "expected four counts: weights,variables,factors,edges") from None
    weights = _records(folder / "graph.weights", _WEIGHT, weight_count)
    _require(np.isfinite(weights["value"]), folder / "graph.weights", "weight {} is not finite")
    path = folder / "graph.variables"
    variables = _records(path, _VARIABLE, variable_count)
    _require(variables["type"] <= 1, path, "variable {} is neither Boolean (type 0) nor categorical (type 1)")
    boolean, observed = variables["type"] == 0, variables["role"] > 0
    cardinalities = np.where(boolean, 2, variables["cardinality"].astype(np.int64))
    _require(cardinalities > 0, path, "variable {} has no categories")
    if cardinalities.sum(dtype=np.float64) > MOST_STATES:
        raise error_at(path, None, f"more than {MOST_STATES:,} categories in all")
    starts = starts_of(cardinalities)
    state_values = np.arange(starts[-1]) - np.repeat(starts[:-1], cardinalities)
    evidence = np.zeros(starts[-1])
    if (folder / "graph.domains").exists():
        _read_domains(folder / "graph.domains", starts, state_values, evidence)
    if observed.any():
        hard = np.repeat(np.add.reduceat(evidence, starts[:-1]) == 0, cardinalities)
        evidence[hard] = (state_values == np.repeat(variables["value"].astype(np.int64), cardinalities))[hard]
        totals = np.add.reduceat(evidence, starts[:-1])
        _require(~observed | (totals > 0), path, "the evidence of variable {} is outside its domain")
        evidence /= np.repeat(np.where(totals > 0, totals, 1), cardinalities)
    factors = _read_factors(folder / "graph.factors", factor_count, edge_count, weight_count, starts, state_values)
    graph = FactorGraph(starts, observed, evidence, factors, weights["value"].astype(np.float64), weights["fixed"] > 0)
    return GraphFile(graph, boolean, state_values)


def _require(sound: Flags, path: Path, cause: str) -> None:
    if not sound.all():
        raise error_at(path, None, cause.format(np.argmin(sound)))


def _records(path: Path, layout: np.dtype[Any], count: int) -> NDArray[Any]:
    if path.stat().st_size != count * layout.itemsize:
        cause = f"has {path.stat().st_size} bytes, but graph.meta promises {count} records of {layout.itemsize}"
        raise error_at(path, None, cause)
    records = np.fromfile(path, layout)
    records = records[np.argsort(records["id"], kind="stable")]
    _require(records["id"] == np.arange(count), path, "ids must count from 0, each once; id {} is missing or repeated")
    return records


def _read_domains(path: Path, starts: Ints, state_values: Ints, evidence: Floats) -> None:
    data, offset = path.read_bytes(), 0
    while offset < len(data):
        variable, count = int.from_bytes(data[offset : offset + 8]), int.from_bytes(data[offset + 8 : offset + 16])
        end = offset + 16 + count * _CATEGORY.itemsize
        if end > len(data) or variable >= len(starts) - 1 or count != starts[variable + 1] - starts[variable]:
            raise error_at(path, None, f"the record at byte {offset} is cut short or disagrees with graph.variables")
        categories = np.sort(np.frombuffer(data, _CATEGORY, count, offset + 16), order="value")
        if not ((categories["truthiness"] >= 0) & np.isfinite(categories["truthiness"])).all():
            raise error_at(path, None, f"variable {variable} has soft evidence that is negative or not finite")
        states = slice(starts[variable], starts[variable + 1])
        state_values[states], evidence[states], offset = categories["value"], categories["truthiness"], end


def _read_factors(path: Path, count: int, edges: int, weights: int, starts: Ints, state_values: Ints) -> Factors:
    size = path.stat().st_size
    if min(count, edges) < 0 or size != 26 * count + 16 * edges:
        raise KgbuildError(f"{path}: its {size} bytes do not fit the {count} factors and {edges} edges in graph.meta")
    factors = Factors(
        np.empty(count, np.uint8),
        np.zeros(count + 1, np.int64),
        np.empty(edges, np.int32),
        np.empty(edges, np.int32),
        np.empty(count, np.int32),
        np.empty(count),
    )
    if count:
        known = np.isin(np.arange(2**16), list(Function))
        data = np.asarray(np.memmap(path, np.uint8, "r"))
        factor, fault = _parse(data, factors, factors.strengths.view(np.int64), known, weights, starts, state_values)
        if fault:
            raise error_at(path, None, f"factor {factor} {_FACTOR_FAULTS[fault]}")
        _require(np.isfinite(factors.strengths), path, f"factor {{}} {_FACTOR_FAULTS[-1]}")
    return factors


@compiled
def _parse(
    data: Ints, factors: Factors, strength_bits: Ints, known: Flags, weight_count: int, starts: Ints, state_values: Ints
) -> tuple[int, int]:
    """Fills `factors`. Returns the first faulty one and its fault, or zeros."""
    functions, edge_starts, variables, values, weights, _ = factors

    def number(at: int) -> int:
        result = 0
        for byte in range(8):
            result = result << 8 | int(data[np.uint64(at + byte)])
        return result

    offset = edge = 0
    for factor in range(len(functions)):
        function, arity = int(data[offset]) << 8 | int(data[offset + 1]), number(offset + 2)
        if arity <= 0 or arity > len(variables) - edge:
            return factor, 2 if arity == 0 else 1
        if not known[function]:
            return factor, 3
        offset += 10
        for _ in range(arity):
            variable, value = number(offset), number(offset + 8)
            if not 0 <= variable < len(starts) - 1:
                return factor, 4
            low, high = starts[variable], starts[variable + 1] - 1
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if state_values[middle] < value else (low, middle)
            if state_values[low] != value:
                return factor, 5
            variables[edge], values[edge] = variable, low - starts[variable]
            offset, edge = offset + 16, edge + 1
        weight = number(offset)
        if not 0 <= weight < weight_count:
            return factor, 6
        functions[factor], weights[factor], strength_bits[factor] = function, weight, number(offset + 8)
        edge_starts[factor + 1], offset = edge, offset + 16
    return 0, 0
