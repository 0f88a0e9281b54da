"""One HTML file that needs no network and runs no script."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from pathlib import Path

from kgbuild.analysis.judged import Judged
from kgbuild.analysis.measures import ALL, BINS, by_relation, measures
from kgbuild.analysis.plots import calibration, histogram, precision_recall
from kgbuild.analysis.review import pieces
from kgbuild.read.tables import Fields
from kgbuild.store.connection import Store, query_text

WORST = 15  # errors of each kind
_PAGE = """<!doctype html><html lang=en><meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style><main>{body}</main></html>
"""


def report_page(store: Store, name: str, judged: Sequence[Judged], method: str, threshold: float) -> str:
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * BINS)
    for relation, tenth, candidates in store.run("evaluate/histograms"):
        counts[relation][tenth] = candidates
        counts[ALL][tenth] += candidates
    groups, parts = by_relation(judged), [f"<h1>{escape(name)}</h1>"]
    if judged:
        legend = f"Figures are at probability {threshold}. The threshold is the one that gives a precision of 0.9."
        parts += [f"<h2>Quality</h2><p>{escape(method)} {legend}</p>", _table(measures(judged, threshold, 0.9))]
    else:
        parts.append("<p>There are no labels, so quality is not measured. Give some in <code>kgbuild serve</code>.</p>")
    parts.append("<h2>Plots</h2>")
    for relation in sorted({*counts, *groups}):
        its = groups.get(relation, [])
        plots = [histogram(counts[relation]), *((calibration(its), precision_recall(its)) if its else ())]
        parts.append(f"<section><h3>{escape(relation)}</h3>{''.join(plots)}</section>")
    parts += ["<h2>Rules</h2>", _table(list(store.stream(query_text("analysis/votes"), {})))]
    false = sorted(
        (one for one in judged if not one.truth and (one.probability or 0) >= threshold),
        key=lambda one: -(one.probability or 0),
    )
    missed = sorted(
        (one for one in judged if one.truth and one.probability is not None and one.probability < threshold),
        key=lambda one: one.probability or 0,
    )
    lost = [one for one in judged if one.probability is None]
    for title, errors in (
        ("False, yet likely", false),
        ("True, yet unlikely", missed),
        ("True, with no candidate", lost),
    ):
        parts += [f"<h2>{title} ({len(errors)})</h2>", _errors(store, errors[:WORST])] if judged else []
    style = Path(__file__).with_name("style.css").read_text("utf-8")
    return _PAGE.format(title=escape(name), style=style, body="\n".join(parts))


def _table(rows: Sequence[Fields]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, str | bool):
            return f"<td>{escape(str(value))}"
        return f"<td class=number>{'–' if value is None else format(value, '.3f' if isinstance(value, float) else ',')}"

    if not rows:
        return "<p>None.</p>"
    head = "".join(f"<th>{escape(name.replace('_', ' '))}" for name in rows[0])
    return f"<table><tr>{head}{''.join('<tr>' + ''.join(map(cell, row.values())) for row in rows)}</table>"


def _errors(store: Store, errors: Sequence[Judged]) -> str:
    places = [{"doc": one.doc, "start": min(one.spans)[0], "end": max(end for _, end in one.spans)} for one in errors]
    items = []
    for one, (first, text) in zip(errors, store.run("evaluate/passages", rows=places), strict=True):
        parts = map(escape, pieces(text, [(start - first, end - first) for start, end in one.spans]))
        sentence = "".join(f"<mark>{part}</mark>" if place % 2 else part for place, part in enumerate(parts))
        probability = "" if one.probability is None else f" {one.probability:.2f}"
        about = f"<b>{escape(one.relation)}{probability}</b> <small>{escape(one.doc)}</small>"
        items.append(f"<li>{about}<br>{sentence}")
    return f"<ol>{''.join(items)}</ol>" if items else "<p>None.</p>"
