"""Learning and inference on a factor graph that lies in files."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from kgbuild.errors import KgbuildError, file_errors
from kgbuild.inference.dimmwitted import read_graph
from kgbuild.inference.learning import learn
from kgbuild.inference.marginals import infer


@dataclass(frozen=True)
class SampleReport:
    solved: int  # variables whose marginals are exact
    sampled: int
    unsettled: int  # sampled variables whose chains never agreed
    l2: float


def sample(
    folder: str | PathLike[str], output: str | PathLike[str], *, l2: float | None = None, seed: int = 0
) -> SampleReport:
    """Reads a graph in DimmWitted's format, learns its free weights, and writes the marginals to `output`."""
    if seed < 0 or not 0 <= (l2 or 0) < float("inf"):
        raise KgbuildError("The seed and l2 must be finite and not negative.")
    with file_errors():
        file = read_graph(Path(folder))
        weights, l2 = learn(file.graph, l2, seed=seed)
        probabilities, sampled, unsettled = infer(replace(file.graph, weights=weights), seed)
        file.write_result(probabilities, Path(output))
    queried = ~file.graph.observed
    return SampleReport(int((queried & ~sampled).sum()), int((queried & sampled).sum()), int(unsettled.sum()), l2)
