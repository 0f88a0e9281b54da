"""The project that a command works on."""

from typing import TYPE_CHECKING

import typer

from kgbuild.store.preload import import_driver_alone

if TYPE_CHECKING:
    from kgbuild.project import Project


def project_class() -> type[Project]:
    import_driver_alone()
    from kgbuild.project import Project

    return Project


def opened(context: typer.Context) -> Project:
    return context.with_resource(project_class()(context.obj))
