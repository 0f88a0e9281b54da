"""Tables of `class,parent` and of `template,class`, such as DBpedia's."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kgbuild.errors import error_at
from kgbuild.read.tables import read_rows


class Hierarchy(NamedTuple):
    parents: dict[str, str]
    classes: dict[str, str]  # of templates


def read_hierarchy(paths: Sequence[Path]) -> Hierarchy:
    """Names come in lower case."""
    found = Hierarchy({}, {})
    for path in paths:
        is_used = False
        for line, row in read_rows(path, ["class"]):
            kind, parent, template = (
                str(row.get(name, "")).strip().lower() for name in ("class", "parent", "template")
            )
            if not kind:
                raise error_at(path, line, "expected a text under 'class'")
            if parent:
                found.parents[kind], is_used = parent, True
            if template:
                found.classes[template], is_used = kind, True
        if not is_used:
            raise error_at(path, 1, "expected the columns class and parent, or template and class")
    return found
