"""Results as text for a terminal."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kgbuild.publish.relationships import Changes

_SHOWN = 10  # changes of each kind


def printable(text: str) -> str:
    """A document's control characters must not steer the terminal."""
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def say(text: str) -> None:
    print(printable(text))


def say_json(row: Mapping[str, Any]) -> None:
    print(json.dumps(row, default=str))


def say_fields(fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        say(f"{name.replace('_', ' ') + ':':<19}{value}")


def say_table(rows: Sequence[Mapping[str, Any]]) -> None:
    if not rows:
        say("No rows.")
        return
    lines = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    widths = [min(max(map(len, column)), 40) for column in zip(*lines, strict=True)]
    for line in lines:
        say("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return str(round(value, 4))
    return " ".join((value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)).split())


def say_facts(facts: Iterable[Mapping[str, Any]]) -> None:
    for fact in facts:
        names = [fact[key.removesuffix("_id")] for key in fact if key.endswith("_id")]
        ended = f"  until {fact.get('until') or 'some time ago'}" if fact.get("current") is False else ""
        say(f"{fact['probability']:.2f}  {fact['relation']}({', '.join(names)}){ended}")
        for witness in fact["evidence"][:2]:
            say(f"      {_cell(witness['sentence'])}  [{witness['doc']}]")


def say_changes(changes: Changes) -> None:
    for sign, listed in (("+", changes.gained), ("-", changes.lost), ("~", changes.moved)):
        for change in listed[:_SHOWN]:
            figures = " -> ".join(f"{value:.2f}" for value in (change.before, change.after) if value)
            say(f"{sign} {change.relation}({', '.join(change.names)})  {figures}")
        if len(listed) > _SHOWN:
            say(f"{sign} and {len(listed) - _SHOWN} more")
    say(f"Facts: {len(changes.gained)} gained, {len(changes.lost)} lost, {len(changes.moved)} moved.")
