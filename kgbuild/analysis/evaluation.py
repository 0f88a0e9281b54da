"""Evaluates a project on its loaded labels, or on a file of others."""

from pathlib import Path

from kgbuild.analysis.judged import Judged, judge_given, judge_loaded
from kgbuild.analysis.measures import measures, with_changes
from kgbuild.analysis.report import report_page
from kgbuild.errors import KgbuildError, error_at, file_errors
from kgbuild.load.sources import read_source
from kgbuild.publish.export import opened
from kgbuild.read.documents import file_name
from kgbuild.read.tables import Fields
from kgbuild.schema.definition import Schema
from kgbuild.store.connection import Store

_CROSS_VALIDATED = "Each third of the labelled documents is scored by weights from the others, before inference rules."


def _judged(store: Store, schema: Schema, labels: Path | None) -> list[Judged]:
    if not labels:
        return judge_loaded(store, schema.settings)
    return judge_given(store, schema.settings, read_source("labels", labels, schema.settings)["labels"])  # type: ignore[arg-type]


def evaluate(store: Store, schema: Schema, labels: Path | None, precision: float) -> list[Fields]:
    if not (judged := _judged(store, schema, labels)):
        advice = "Load some with `kgbuild load labels`, or give some in `kgbuild serve`."
        raise KgbuildError(f"No label fits a stored document. {'' if labels else advice}".strip())
    source = file_name(labels, schema.folder) if labels else ""
    return with_changes(store, source, measures(judged, schema.settings.publish_at, precision))


def write_report(store: Store, schema: Schema, labels: Path | None, path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm") and str(path) != "-":
        raise error_at(path, None, "the name must end in .html")
    method = f"On the labels in {labels.name}, which are not loaded." if labels else _CROSS_VALIDATED
    page = report_page(store, schema.folder.name, _judged(store, schema, labels), method, schema.settings.publish_at)
    with file_errors(path), opened(path, "utf-8") as file:
        file.write(page)
