"""What a row of each kind of file means."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kgbuild.read.documents import LONGEST_ID, parse_span
from kgbuild.read.tables import Fields, unguarded
from kgbuild.schema.settings import Settings, plain_name
from kgbuild.text import name_key

_TRUTHS = {
    **dict.fromkeys("true t yes y 1 1.0 +1 wahr ja j".split(), True),
    **dict.fromkeys("false f no n 0 0.0 -1 falsch nein".split(), False),
}


class Kind(NamedTuple):
    label: str  # of its nodes
    columns: tuple[str, ...]  # by which a header is recognised
    read: Callable[[Fields, Settings], dict[str, Any] | None]


def _text(row: Fields, column: str, longest: int = LONGEST_ID) -> str:
    value = row.get(column, "")
    if isinstance(value, list | dict) or not (text := unguarded(str(value)).strip()):
        raise ValueError(f"expected a text under '{column}'")
    if len(text) > longest:
        raise ValueError(f"'{column}' is longer than {longest:,} characters")
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _number(row: Fields, column: str, whole: bool = True) -> float:
    text = str(row.get(column)).strip().lstrip("'")
    if whole and re.fullmatch(r"\d{1,3}(?:[,.'\s]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"expected a number under '{column}', not {row.get(column)!r}")
    return number


def _roles(row: Fields, settings: Settings) -> list[str] | None:
    known = settings.relation_named(_text(row, "relation"))
    return settings.relations[known].roles if known else None


def _label(row: Fields, settings: Settings) -> dict[str, Any] | None:
    about = {"doc": _text(row, "doc"), "relation": plain_name(_text(row, "relation"))}
    if "complete" in row:
        return about | {"complete": True, "spans": list(parse_span(row["complete"]))}
    if not (written := str(row.get("label", "")).strip().lower()):
        return None  # an exported row that nobody judged
    if written not in _TRUTHS:
        raise ValueError(f"expected true or false under 'label', not {row['label']!r}")
    roles = _roles(row, settings) or [key for key, value in row.items() if re.fullmatch(r"\[\d+, ?\d+\]", str(value))]
    for role in roles or ["subject"]:
        if role not in row:
            raise ValueError(f"expected a span such as [12, 20] under '{role}'")
    spans = [offset for role in roles for offset in parse_span(row[role])]
    if "sentence" in row and "sentence_start" in row:
        about |= {"quote": _text(row, "sentence", 10**7), "quoteStart": int(_number(row, "sentence_start"))}  # type: ignore[dict-item]
    return about | {"roles": roles, "spans": spans, "label": _TRUTHS[written]}


def _fact(row: Fields, settings: Settings) -> dict[str, Any]:
    roles = _roles(row, settings) or ["subject", "object"]
    if "subject" in row and roles[0] not in row and len(roles) <= 2:
        roles = ["subject", "object"][: len(roles)]
    names = [_text(row, role, 10**5) for role in roles]
    keys = list(map(name_key, names))
    ends = {"subjectKey": keys[0], "objectKey": keys[1] if keys[1:] else None}
    return {"relation": plain_name(_text(row, "relation")), "names": names, "keys": keys, **ends}


def _alias(row: Fields, _: Settings) -> dict[str, Any]:
    entity, count = " ".join(_text(row, "entity").split()), _number(row, "count") if "count" in row else 1.0
    return {"key": name_key(_text(row, "alias")), "entity": entity, "entityKey": name_key(entity), "count": count}


def _weight(row: Fields, _: Settings) -> dict[str, Any]:
    feature = unguarded(str(row.get("feature", "")))
    return {"weight": f"{_text(row, 'relation')}|{feature}", "value": _number(row, "value", whole=False)}


KINDS = {
    "labels": Kind("Label", ("doc", "relation"), _label),
    "facts": Kind("KnownFact", ("relation",), _fact),
    "aliases": Kind("Alias", ("entity", "alias"), _alias),
    "model": Kind("SavedWeight", ("relation", "feature", "value"), _weight),
}
