"""Proposals as wikitext, for a person to approve and paste. kgbuild never edits a wiki."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from kgbuild.read.tables import Fields

FORMATS = ("wiki", "wikitext")
_MARKUP = re.compile(r"[\[\]{}|<>=~]|&(?=#?\w+;)|'(?=')|_(?=_)|^[*#:;-]|:(?=//)")


def _plain(text: str) -> str:
    """Text that a wiki shows as it is."""
    return _MARKUP.sub(lambda sign: f"&#{ord(sign[0])};", " ".join(text.split()))


def _link(text: str, target: str | None) -> str:
    if not target:
        return _plain(text)
    return f"[[{_plain(text)}]]" if text[:1].upper() + text[1:] == target else f"[[{_plain(target)}|{_plain(text)}]]"


def _item(claim: str, row: Fields) -> str:
    return f"* {claim} ({row['probability']:.2f}). “{_plain(row['sentence'])}”"


def _infobox(rows: list[Fields]) -> Iterator[str]:
    # Within <pre> a wiki shows markup as text, but still reads entities.
    yield f"<pre>\n{{{{{_plain(rows[0]['template'])}".replace("&", "&amp;")
    for attribute, its in groupby(rows, itemgetter("attribute")):
        values = ", ".join(_link(one["value"], one["target"]) for one in its)
        yield f"| {_plain(attribute)} = {values}".replace("&#", "&amp;#")
    yield "}}\n</pre>"
    for row in rows:
        source = "" if row["source"] == row["title"] else f" ({_plain(row['source'])})"
        yield _item(f"{_plain(row['attribute'])}: {_plain(row['value'])}", row) + source


def _contradictions(rows: list[Fields]) -> Iterator[str]:
    for row in rows:
        said = f"the infobox has {_plain(row['given'])}, the text {_plain(row['value'])}"
        yield _item(f"{_plain(row['attribute'])}: {said}", row)


def _links(rows: list[Fields]) -> Iterator[str]:
    for row in rows:
        yield _item(_link(row["text"], row["target"]), row)


WRITERS = {"infoboxes": _infobox, "contradictions": _contradictions, "missing-links": _links}


def as_wikitext(kind: str, rows: Iterable[Fields]) -> Iterator[tuple[str, int]]:
    """A section for each run of one article's rows, with how many those are."""
    for title, group in groupby(rows, itemgetter("title")):
        its = list(group)
        yield "\n".join([f"== [[:{_plain(title)}]] ==", *WRITERS[kind](its), "\n"]), len(its)
