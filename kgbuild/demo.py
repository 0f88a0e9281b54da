"""The whole job, on a bundled sample."""

from os import PathLike
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.project import Project

_SAMPLE = Path(__file__).with_name("demo.jsonl")
_MARK = "demo.jsonl"


def run_demo(folder: str | PathLike[str] = "kgbuild-demo") -> Project:
    """Builds the sample in a project of its own, or brings an earlier one up to date."""
    documents = Path(folder, _MARK)
    if Path(folder).exists() and not documents.exists() and any(Path(folder).glob("*")):
        raise KgbuildError(f"{folder} holds other files. Name another folder: kgbuild demo FOLDER")
    project = Project(folder) if documents.exists() else Project.init(folder, "general")
    documents.write_bytes(_SAMPLE.read_bytes())
    project.ingest(documents)
    project.infer()
    return project
