"""A factor graph as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Flags, Floats, Ints, starts_of


class Function(IntEnum):
    """What a factor computes. The codes below 100 are DimmWitted's."""

    IMPLY = 0
    OR = 1
    AND = 2
    EQUAL = 3
    IS_TRUE = 4
    LINEAR = 7
    RATIO = 8
    LOGICAL = 9
    INDICATOR = 12
    IMPLY_MLN = 13
    AT_MOST_ONE = 100
    # How many of the body hold, counted in three ways; negative where the head fails.
    LINEAR_SUPPORT = 101
    RATIO_SUPPORT = 102
    LOGICAL_SUPPORT = 103


class Factor(NamedTuple):
    function: Function
    arguments: Sequence[tuple[int, int]]  # (variable, the value that satisfies it); the last is the head
    weight: int
    strength: float = 1.0


class Factors(NamedTuple):
    functions: Ints
    starts: Ints  # of each factor's arguments in `variables` and `values`
    variables: Ints
    values: Ints
    weights: Ints
    strengths: Floats

    @staticmethod
    def of(factors: Sequence[Factor]) -> Factors:
        arguments = np.array([argument for factor in factors for argument in factor.arguments], np.int32).reshape(-1, 2)
        return Factors(
            np.array([factor.function for factor in factors], np.uint8),
            starts_of(np.array([len(factor.arguments) for factor in factors], np.int64)),
            arguments[:, 0].copy(),
            arguments[:, 1].copy(),
            np.array([factor.weight for factor in factors], np.int32),
            np.array([factor.strength for factor in factors], np.float64),
        )

    @staticmethod
    def features(variables: Ints, weights: Ints) -> Factors:
        """One-variable factors that each add their weight to a Boolean variable's log-odds."""
        count = len(variables)
        return Factors(
            np.full(count, Function.INDICATOR, np.uint8),
            np.arange(count + 1),
            variables.astype(np.int32),
            np.ones(count, np.int32),
            weights.astype(np.int32),
            np.ones(count),
        )

    def without(self, variables: Flags) -> Factors:
        """Those that are over none of these variables."""
        sizes, kept = np.diff(self.starts), ~np.logical_or.reduceat(variables[self.variables], self.starts[:-1])
        edges = np.repeat(kept, sizes)
        arguments = starts_of(sizes[kept]), self.variables[edges], self.values[edges]
        return Factors(self.functions[kept], *arguments, self.weights[kept], self.strengths[kept])

    def followed_by(self, other: Factors) -> Factors:
        shifted = other._replace(starts=other.starts[1:] + self.starts[-1])
        return Factors._make(np.concatenate(pair) for pair in zip(self, shifted, strict=True))


@dataclass
class FactorGraph:
    """A world's log-probability is the sum over factors of weight x strength x function.

    A state is one value of one variable. `evidence` gives each state of an observed variable a share, and
    the shares of one variable sum to one: all on one state is hard evidence, anything else is soft.
    Learning takes soft evidence as the distribution to fit, and inference takes it as a likelihood.
    """

    state_starts: Ints
    observed: Flags
    evidence: Floats
    factors: Factors
    weights: Floats
    fixed: Flags

    @staticmethod
    def boolean(truth: Floats, factors: Factors, weights: Floats, fixed: Flags) -> FactorGraph:
        """`truth` is each variable's evidence for being true, or NaN where there is none."""
        evidence = np.nan_to_num(np.stack([1 - truth, truth], 1).ravel())
        return FactorGraph(2 * np.arange(len(truth) + 1), ~np.isnan(truth), evidence, factors, weights, fixed)

    def truth(self) -> Floats:
        """What `boolean` was given."""
        return np.where(self.observed, self.evidence[1::2], np.nan)

    def for_states(self, per_variable: Flags) -> Flags:
        return np.repeat(per_variable, np.diff(self.state_starts))

    def certain(self) -> Flags:
        """Which variables have hard evidence."""
        if not self.observed.any():
            return self.observed
        return np.asarray(self.observed & (np.maximum.reduceat(self.evidence, self.state_starts[:-1]) == 1))
