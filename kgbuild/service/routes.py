"""The routes, and the shapes that OpenAPI gives for them."""

import threading
from dataclasses import asdict
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from kgbuild.errors import KgbuildError, NotFound
from kgbuild.project import Project
from kgbuild.service.guard import Guard
from kgbuild.store.connection import ConnectionLost

LONGEST_TEXT = 1_000_000  # characters

Minimum = Annotated[float, Query(ge=0, le=1)]


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class Text(_Open):
    """Other keys are metadata, such as `url` and `date`."""

    text: str = Field(max_length=LONGEST_TEXT)
    id: str | None = None
    lang: str | None = None
    mentions: list[dict[str, Any]] | None = Field(None, examples=[[{"span": [0, 5], "type": "person"}]])


class Document(Text):
    id: str


class Link(_Open):
    span: list[int]
    text: str
    entity: str | None = Field(description="A loaded entity's id, or null")
    probability: float
    name: str
    id: str = Field(description="The entity's id in the graph, loaded or not")
    new: bool


class Statement(_Open):
    """Each argument has its span under its name, and `_text` and `_id` beside it."""

    relation: str
    probability: float
    sentence: str
    new: bool


class Extraction(BaseModel):
    links: list[Link]
    mentions: list[Statement]
    known: list[dict[str, Any]]


def create_app(project: Project, token: str | None = None) -> FastAPI:
    # The pages that show the description would load their scripts from other hosts.
    described = [Depends(HTTPBearer(auto_error=False))] if token else []
    app = FastAPI(title="kgbuild", version=version("kgbuild"), docs_url=None, redoc_url=None, dependencies=described)
    app.add_middleware(Guard, token=token)
    turn = threading.Lock()

    @app.exception_handler(KgbuildError)
    def refuse(_: Request, error: KgbuildError) -> JSONResponse:
        status = 404 if isinstance(error, NotFound) else 503 if isinstance(error, ConnectionLost) else 400
        return JSONResponse({"detail": str(error).encode(errors="replace").decode()}, status)

    @app.exception_handler(RequestValidationError)
    def explain(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        is_body = fault["loc"] == ("body",) or fault["type"] == "json_invalid"
        advice = " Send a JSON object, with `Content-Type: application/json`." * is_body
        detail = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.{advice}"
        return JSONResponse({"detail": detail}, 413 if fault["type"] == "string_too_long" else 422)

    @app.post("/extract", response_model=Extraction)
    def extract(body: Text, min_probability: Minimum = 0.5) -> Any:
        """Links a text and finds its relations, without storing it."""
        with turn:
            return project.extract(body.model_dump(exclude_none=True), min_probability)

    @app.post("/documents")
    def add_document(body: Document) -> dict[str, Any]:
        """Stores or replaces a document, infers, and tells which facts were gained, lost and moved."""
        with turn:
            report, changes = project.add(body.model_dump(exclude_none=True))
        status = "added" if report.added else "updated" if report.updated else "unchanged"
        return {"id": body.id.strip(), "status": status, **asdict(changes)}

    @app.delete("/documents/{id:path}")
    def remove_document(id: str) -> dict[str, Any]:
        """Takes a document back, with all that followed from it."""
        with turn:
            project.remove(id)
            return {"id": id, "status": "removed", **asdict(project.infer())}

    @app.get("/entities")
    def find_entities(
        name: Annotated[str, Query(min_length=1, max_length=1000)], partial: bool = False
    ) -> list[dict[str, Any]]:
        """The entities that have a name or an alias, the best known first."""
        with turn:
            return project.entities(name, partial)

    @app.get("/entities/{id:path}")
    def entity(id: str, min_probability: Minimum = 0.5) -> dict[str, Any]:
        """An entity with its facts and their sources, by its id or by a name that it alone has."""
        with turn:
            return project.entity(id, min_probability)

    @app.get("/review/{kind}")
    def questions(kind: str, most: Annotated[int, Query(ge=1, le=1000)] = 20) -> list[dict[str, Any]]:
        """The `labels`, `links` or `infoboxes` whose answers would teach the most."""
        with turn:
            return project.questions(kind, most)

    @app.put("/review/{kind}")
    def answer(kind: str, row: dict[str, Any]) -> dict[str, str]:
        """Stores the `row` of one of a question's `answers`."""
        with turn:
            project.answer(kind, row)
        return {"status": "stored"}

    @app.post("/review/{kind}/undo")
    def undo(kind: str, row: dict[str, Any]) -> dict[str, str]:
        """Takes back the answer to this row's question."""
        with turn:
            project.answer(kind, row, keep=False)
        return {"status": "removed"}

    @app.post("/infer")
    def infer() -> dict[str, Any]:
        """Applies what has changed, and tells which facts were gained, lost and moved."""
        with turn:
            return asdict(project.infer())

    @app.get("/status")
    def status() -> dict[str, Any]:
        """What is stored and loaded."""
        with turn:
            return project.status()

    return app
