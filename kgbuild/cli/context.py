"""The project that a command works on."""

import sys
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from kgbuild.project import Project


def project_class() -> "type[Project]":
    # The driver imports these only to send their types, which takes longer than a whole small command.
    hidden = [name for name in ("pandas", "pyarrow", "numpy") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
    from kgbuild.project import Project

    return Project


def opened(context: typer.Context) -> "Project":
    return context.with_resource(project_class()(context.obj))
