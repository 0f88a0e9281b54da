"""Turns documents into a Neo4j knowledge graph in which every fact has a probability and its sentences."""

from importlib import import_module
from typing import TYPE_CHECKING

from kgbuild.errors import KgbuildError

if TYPE_CHECKING:
    from kgbuild.demo import run_demo
    from kgbuild.inference.files import sample
    from kgbuild.project import Project

__all__ = ["KgbuildError", "Project", "run_demo", "sample"]

# `sample` needs no driver, and most commands need no numba.
_HOMES = {"Project": "kgbuild.project", "run_demo": "kgbuild.demo", "sample": "kgbuild.inference.files"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgbuild' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
