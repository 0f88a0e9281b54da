"""Ties a label to the text of its sentence, so that it finds its place again after an edit."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from kgbuild.store.connection import Store

Span = tuple[int, int]
_Anchor = tuple[str, int, int, int]  # a sentence, which of its copies, and a span inside it


def anchor_labels(store: Store, ids: Sequence[str]) -> None:
    rows = [
        {"node": label["node"], "values": {"anchors": json.dumps(anchors_of(label, text, sentences))}}
        for text, labels, sentences in store.run("load/unanchored", ids=ids)
        for label in labels
    ]
    store.write("load/update_labels", rows)


def located(anchors: str, text: str) -> list[Span | None]:
    """Where each anchor is now, or None where its sentence is gone."""
    spans: list[Span | None] = []
    for sentence, copy, start, end in json.loads(anchors):
        places = list(islice(_places(sentence, text), copy + 1))
        spans.append((places[-1] + start, places[-1] + end) if places else None)
    return spans


def _places(sentence: str, text: str) -> Iterator[int]:
    place = text.find(sentence)
    while place >= 0:
        yield place
        place = text.find(sentence, place + len(sentence))


def anchors_of(label: Mapping[str, Any], text: str, sentences: list[list[int]]) -> list[_Anchor]:
    """None at all where the label does not fit the text."""
    spans = list(zip(label["spans"][::2], label["spans"][1::2], strict=True))
    if label["quote"]:
        # An exported row may have been filled in while its document was edited. Spreadsheets change line ends.
        copies = [match.start() for match in re.finditer(r"\s+".join(map(re.escape, label["quote"].split())), text)]
        if not copies:
            return []
        shift = min((place - label["quoteStart"] for place in copies), key=abs)
        spans = [(start + shift, end + shift) for start, end in spans]
    if label["complete"]:
        (start, end), *_ = spans
        spans = [(max(start, first), min(end, last)) for first, last in sentences if first < end and start < last]
    anchors = []
    for start, end in spans:
        around = [edge for first, last in sentences if first < end and start < last for edge in (first, last)]
        if not around or end > len(text):
            return []
        sentence = text[around[0] : around[-1]]
        anchors.append((sentence, text.count(sentence, 0, around[0]), start - around[0], end - around[0]))
    return anchors
