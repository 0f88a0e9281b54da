"""Makes sure that a database is this project's before anything is written to it."""

import re
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.resources import digest
from kgbuild.store.connection import Store, query_text

FORMAT = 2
OLDEST_SERVER = (5, 26)
LABELS = (
    "Document Sentence Mention Entity Candidate Fact Variable Factor Features Weight Vote Rule Label KnownFact "
    "Alias SavedWeight Source Change Pending Stale Snapshot SourcePage LoadedEntity LinkDecision "
    "LinkModel DueName Retied WikiPage WikiModel Untaught InfoboxVerdict"
).split()
_ELSEWHERE = "Name an empty database in NEO4J_DATABASE, or unset NEO4J_URI to use the project's own server."


def require_known_format(format: int) -> None:
    if format > FORMAT:
        raise KgbuildError(f"This store has format {format}; this kgbuild reads {FORMAT}. Upgrade kgbuild.")


def claim(store: Store, project: str, id_file: Path) -> None:
    """Marks an unused database as the project's, and refuses any other."""
    uri, owners = store.login.uri, store.run("store/owner")
    if not owners:
        version = store.column("store/server_version")[0]
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_SERVER:
            raise KgbuildError(f"{uri} runs Neo4j {version}. kgbuild needs 5.26 or later.")
        if taken := store.column("store/labels_in_use", labels=LABELS):
            names = ", ".join(taken)
            raise KgbuildError(f"{uri} has nodes labelled {names}, which kgbuild would take for its own. {_ELSEWHERE}")
        store.run("store/single_owner")
        owners = store.run("store/claim", project=project, format=FORMAT)
    owner = owners[0]["state"]
    require_known_format(owner["format"])
    if owner["project"] != project:
        raise KgbuildError(
            f"{uri} holds another kgbuild project. {_ELSEWHERE} "
            f"If it is this project after all, write its id, {owner['project']}, into {id_file}."
        )
    if owner.get("indexed") != digest(query_text("store/indexes")):
        create_indexes(store)


def create_indexes(store: Store) -> None:
    with store.transaction():
        for statement in query_text("store/indexes").split(";")[:-1]:
            store.run_text("store/indexes", statement, {})
    store.run("store/await_indexes")
    store.remember(indexed=digest(query_text("store/indexes")))
