"""What a row of each kind of file means."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kgbuild.load.pages import Row
from kgbuild.read.documents import LONGEST_ID, parse_span
from kgbuild.read.tables import Fields, unguarded
from kgbuild.schema.settings import Settings, plain_name

_NOTHING = ("", "-", "nan", "n/a", "#n/a", "na", "null")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_TRUTHS = {
    **dict.fromkeys("true t yes y 1 1.0 +1 wahr ja j".split(), True),
    **dict.fromkeys("false f no n 0 0.0 -1 falsch nein".split(), False),
}


class Kind(NamedTuple):
    label: str | None  # of its nodes; the rows of a knowledge base go into pages
    columns: tuple[str, ...]  # by which a header is recognised
    read: Callable[[Fields, Settings], Any]


def _text(row: Fields, column: str, longest: int = LONGEST_ID) -> str:
    value = row.get(column, "")
    if isinstance(value, str) and value.isalnum() and len(value) <= longest:  # most cells of a large file
        return value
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


def _truth(row: Fields) -> bool | None:
    """None for an exported row that nobody judged."""
    if (written := str(row.get("label", "")).strip().lower()) and written not in _TRUTHS:
        raise ValueError(f"expected true or false under 'label', not {row['label']!r}")
    return _TRUTHS.get(written)


def _label(row: Fields, settings: Settings) -> dict[str, Any] | None:
    about = {"doc": _text(row, "doc"), "relation": plain_name(_text(row, "relation"))}
    if "complete" in row:
        return about | {"complete": True, "spans": list(parse_span(row["complete"]))}
    if (truth := _truth(row)) is None:
        return None
    roles = _roles(row, settings) or [key for key, value in row.items() if re.fullmatch(r"\[\d+, ?\d+\]", str(value))]
    for role in roles or ["subject"]:
        if role not in row:
            raise ValueError(f"expected a span such as [12, 20] under '{role}'")
    spans = [offset for role in roles for offset in parse_span(row[role])]
    if "sentence" in row and "sentence_start" in row:
        about |= {"quote": _text(row, "sentence", 10**7), "quoteStart": int(_number(row, "sentence_start"))}  # type: ignore[dict-item]
    return about | {"roles": roles, "spans": spans, "label": truth}


def _verdict(row: Fields, _: Settings) -> dict[str, Any] | None:
    if (truth := _truth(row)) is None:
        return None
    about = {name: _words(row, name) for name in ("attribute", "value", *["template"] * ("template" in row))}
    return {"doc": _text(row, "title"), **about, "label": truth}


def _link(row: Fields, _: Settings) -> dict[str, Any]:
    entity = (
        _text(row, "entity") if str(row.get("entity", "")).strip().lower() not in ("", "nil", "null", "nan") else None
    )
    return {"doc": _text(row, "doc"), "spans": list(parse_span(row.get("span"))), "entity": entity}


class _Typed(float):
    """A number that was given as text. Only the rest of its column tells whether 1.200 is 1,200."""

    text: str


def with_thousands(entities: list[Row]) -> list[Row]:
    numbers = [row[3] for row in entities if row[3]]
    unsure = {id(one) for one in numbers if isinstance(one, _Typed) and _THOUSANDS.fullmatch(one.text)}
    fractions = (one for one in numbers if id(one) not in unsure and not one.is_integer())
    marks = {"," if "," in getattr(one, "text", "") else "." for one in fractions} if unsure else set()
    return [
        (*row[:3], round(row[3] * 1000, 0), *row[4:]) if id(row[3]) in unsure and row[3].text[-4] not in marks else row
        for row in entities
    ]


def entity_row(row: Fields) -> Row:
    type, description = (
        _words(row, column) if str(row.get(column, "")).strip() else None for column in ("type", "description")
    )
    popularity = None
    if str(row.get("popularity", "")).strip().lower() not in _NOTHING:
        given = row["popularity"]
        popularity = _number(
            row, "popularity", whole=isinstance(given, str) and not re.match(r"\s*\d{1,3}[.,]\d+\s*$", given)
        )
        if isinstance(given, str) and not given.isdigit():
            popularity = _Typed(popularity)
            popularity.text = given.strip()
    return _text(row, "id"), _words(row, "name"), type, popularity, description, False, None


def _words(row: Fields, column: str) -> str:
    return " ".join(_text(row, column, 10**5).split())


def _fact(row: Fields, settings: Settings) -> Row:
    roles = _roles(row, settings) or ["subject", "object"]
    if "subject" in row and roles[0] not in row and len(roles) <= 2:
        roles = ["subject", "object"][: len(roles)]
    return plain_name(_text(row, "relation")), *(_text(row, role, 10**5) for role in roles)


def _alias(row: Fields, _: Settings) -> Row:
    return _text(row, "entity"), _words(row, "alias"), _number(row, "count") if "count" in row else None


def _weight(row: Fields, _: Settings) -> dict[str, Any]:
    feature = unguarded(str(row.get("feature", "")))
    return {"weight": f"{_text(row, 'relation')}|{feature}", "value": _number(row, "value", whole=False)}


KINDS = {
    "labels": Kind("Label", ("doc", "relation"), _label),
    "links": Kind("Label", ("doc", "span", "entity"), _link),
    "infoboxes": Kind("InfoboxVerdict", ("title", "attribute", "value"), _verdict),
    "entities": Kind(None, ("id", "name"), lambda row, _: entity_row(row)),
    "facts": Kind(None, ("relation",), _fact),
    "aliases": Kind(None, ("entity", "alias"), _alias),
    "model": Kind("SavedWeight", ("relation", "feature", "value"), _weight),
}
