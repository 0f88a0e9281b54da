"""Questions whose answers would teach the most, and the answers as labels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kgbuild.errors import KgbuildError
from kgbuild.load import sources
from kgbuild.load.rows import KINDS
from kgbuild.read.tables import Fields
from kgbuild.resources import digest
from kgbuild.schema.settings import Settings, suggestion
from kgbuild.store.connection import Store, query_text

QUEUES = {"labels": "review/candidates", "links": "review/links", "infoboxes": "review/infoboxes"}
_ANSWERS = ("label", "entity")  # of a row; the rest says what the question was
_MOST_OPTIONS = 8


def _checked(kind: str) -> str:
    if kind not in QUEUES:
        raise KgbuildError(f"'{kind}' cannot be reviewed. {suggestion(kind, list(QUEUES))}")
    return kind


def pieces(text: str, spans: Sequence[Sequence[int]]) -> list[str]:
    """Every second piece is a span's."""
    edges = [0]
    for start, end in sorted(map(tuple, spans)):
        edges += [max(start, edges[-1]), max(end, edges[-1])]
    return [text[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True)]


def questions(store: Store, settings: Settings, kind: str, most: int) -> list[Fields]:
    """Each has its `answers`, the first of which accepts the claim. An answer's `row` is what `answer` takes."""
    rows = store.stream(
        query_text(QUEUES[_checked(kind)]),
        {"most": most, "relations": list(settings.relations), "unlinked": settings.unlinked_types},
    )
    return [
        {name: row[name] for name in ("doc", "claim", "probability")}
        | {"sentence": pieces(row["sentence"], row["spans"]), "answers": list(_answers(kind, row))}
        for row in rows
    ]


def _answers(kind: str, question: Fields) -> Iterator[Fields]:
    row = question["row"] | {role: span for role, *span in question.get("arguments", ())}
    if kind != "links":
        yield from ({"text": text, "row": row | {"label": text == "Accept"}} for text in ("Accept", "Reject"))
        return
    options = [*question["options"][:_MOST_OPTIONS], {"id": None, "name": "None of the loaded entities"}]
    for option in sorted(options, key=lambda one: one["id"] != question["entity"]):
        text = ", ".join(filter(None, map(option.get, ("name", "description", "id"))))
        yield {"text": text, "row": row | {"entity": option["id"]}}


def answer(store: Store, settings: Settings, kind: str, given: Mapping[str, Any], keep: bool = True) -> None:
    """Replaces an earlier answer to the same question. Without `keep`, that is only taken back."""
    try:
        row = KINDS[_checked(kind)].read({name: value for name, value in given.items() if value is not None}, settings)
        if not row:
            raise ValueError("expected true or false under 'label'")
    except ValueError as error:
        raise KgbuildError(f"The answer: {error}") from None
    id = digest(kind, sorted(item for item in row.items() if item[0] not in _ANSWERS))
    sources.amend(store, kind, f":review-{kind}", id, row if keep else None)
