"""Turns documents into a Neo4j knowledge graph in which every fact has a probability and its sentences."""

from kgbuild.errors import KgbuildError
lazy from kgbuild.demo import run_demo
lazy from kgbuild.inference.files import sample
lazy from kgbuild.project import Project

__all__ = ["KgbuildError", "Project", "run_demo", "sample"]
