"""The project that a command works on."""

import typer

from kgbuild.store.preload import import_driver_alone
lazy from kgbuild.project import Project


def project_class() -> type[Project]:
    import_driver_alone()
    return Project


def opened(context: typer.Context) -> Project:
    return context.with_resource(project_class()(context.obj))
