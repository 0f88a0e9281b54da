"""The report's plots, as SVG."""

import math
from collections.abc import Iterable, Sequence

from kgbuild.analysis.judged import Judged
from kgbuild.analysis.measures import bins, curve

_MOST_POINTS = 200
# The marks are drawn in a square from 0 to 100, with 0 at the bottom.
_PLOT = """<svg role="img" aria-label="{up} by {across}" width="260" height="204">
<g transform="translate(44 180) scale(1.7 -1.7)"><path class="axis" d="M0 0H100V100H0Z"/>{marks}</g>
<text x="44" y="194">0</text><text x="214" y="194">1</text><text x="129" y="198">{across}</text>
<text x="22" y="18">{top}</text><text transform="translate(34 100) rotate(-90)">{up}</text></svg>"""


def _plot(across: str, up: str, marks: Iterable[str], top: int = 1) -> str:
    return _PLOT.format(across=across, up=up, marks="".join(marks), top=top)


def histogram(counts: Sequence[int]) -> str:
    heights = (100 * math.log1p(count) / math.log1p(max(*counts, 1)) for count in counts)
    bars = (f'<rect x="{10 * tenth + 0.5}" width="9" height="{height:.1f}"/>' for tenth, height in enumerate(heights))
    return _plot("probability", "unlabelled (log scale)", bars, max(counts))


def calibration(judged: Sequence[Judged]) -> str:
    dots = ((100 * one.claimed, 100 * one.observed, 1.2 + math.log10(one.size)) for one in bins(judged))
    marks = ('<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>'.format(*dot) for dot in dots)
    return _plot("probability", "share that is true", ['<path class="axis" d="M0 0L100 100"/>', *marks])


def precision_recall(judged: Sequence[Judged]) -> str:
    points = list(curve(judged))
    shown = [*points[:: 1 + len(points) // _MOST_POINTS], *points[-1:]]
    line = " ".join(f"{100 * one.recall:.1f},{100 * one.precision:.1f}" for one in shown)
    return _plot("recall", "precision", [f'<polyline points="{line}"/>'])
