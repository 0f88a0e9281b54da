"""Runs the queries in cypher/, and turns the driver's errors into ours."""

import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from kgbuild.errors import KgbuildError
from kgbuild.progress import batches, log
from kgbuild.resources import CYPHER

BATCH = 5000  # rows or nodes in one query
Row = Any  # a tuple whose items can also be taken by column name


@dataclass(frozen=True)
class Login:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None


class ConnectionLost(KgbuildError):
    pass


class QueryError(KgbuildError):
    """The server refused a query. `line` is where in its text, if the server said."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        position = re.search(r"\s*\(line (\d+), column \d+.*", message, re.DOTALL)
        self.line = int(position[1]) if position else None
        self.cause = message[: position.start()] if position else message


@cache
def query_text(*names: str) -> str:
    """Of one file, or of one that selects nodes and one that gives their rows."""
    return "".join((CYPHER / f"{name}.cypher").read_text("utf-8") for name in names)


class Store:
    def __init__(self, login: Login) -> None:
        self.login = login
        self._transaction: neo4j.Transaction | None = None
        self._state: dict[str, Any] | None = None
        self.is_sole_writer = False  # while it is, the project's state changes only through this store
        self._options = ""
        with self._translated():
            self._driver = neo4j.GraphDatabase.driver(
                login.uri,
                auth=(login.username, login.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        # On a cluster, these let each session see what the last one wrote.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    def close(self) -> None:
        self._driver.close()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.run_text(name, query_text(name), parameters)

    def column(self, name: str, /, **parameters: Any) -> list[Any]:
        return [row[0] for row in self.run(name, **parameters)]

    def mapping(self, name: str, /, **parameters: Any) -> dict[Any, Any]:
        return {row[0]: row[1] for row in self.run(name, **parameters)}

    def write(self, name: str, rows: Iterable[object], /, **parameters: Any) -> None:
        """Runs a query that takes $rows, a batch at a time."""
        for batch in batches(rows, BATCH):
            self.run(name, rows=batch, **parameters)

    def overlapped(self, name: str, parts: Iterable[list[Any]], writers: int = 1) -> Iterator[list[Any]]:
        """Runs a query that takes $rows on each batch, in a transaction of its own, while the next batch is made.

        Several writers must not touch the same nodes.
        """

        def write(rows: list[Any]) -> None:
            with self._session(neo4j.WRITE_ACCESS) as session:
                session.run(query_text(name), rows=rows).consume()

        began, count = time.perf_counter(), 0
        with ThreadPoolExecutor(writers) as pool:
            running = deque[Future[None]]()
            for rows in parts:
                if len(running) == writers:
                    running.popleft().result()
                running.append(pool.submit(write, rows))
                count += len(rows)
                yield rows
            for future in running:
                future.result()
        _trace(name, count, began)

    def rows(self, name: str, /, **parameters: Any) -> Iterator[Row]:
        """Read as they are needed."""
        with self._session(neo4j.WRITE_ACCESS, fetch_size=BATCH) as session:
            yield from session.run(query_text(name), parameters)

    def state(self) -> dict[str, Any]:
        """What the project has recorded about itself."""
        if self._state is None or not self.is_sole_writer:
            self._state = self.column("store/owner")[0]
        return dict(self._state)

    def remember(self, **values: object) -> None:
        self.run("store/update_project", values=values)

    def run_text(self, name: str, text: str, parameters: dict[str, Any]) -> list[Row]:
        began = time.perf_counter()
        self._state = None if ":Kgbuild" in text else self._state
        # On its own, a query commits itself, which saves two of three round trips.
        with (
            nullcontext(self._transaction) if self._transaction else self._session(neo4j.WRITE_ACCESS) as runner,
            self._translated(),
        ):
            rows = list(runner.run(self._options + text, parameters))
        _trace(name, len(rows), began)
        return rows

    @contextmanager
    def transaction(self, keep: bool = True) -> Iterator[None]:
        """All inside is stored together or not at all; without `keep`, never. An inner one joins the outer."""
        if self._transaction:
            yield
            return
        with self._session(neo4j.WRITE_ACCESS) as session, session.begin_transaction() as self._transaction:
            try:
                yield
                if not keep:
                    self._state = None
                    self._transaction.rollback()
            finally:
                self._transaction = None

    @contextmanager
    def keeping_plans(self, keep: bool) -> Iterator[None]:
        """As a graph grows the server plans its queries again, which takes longer than a small update."""
        self._options = "CYPHER replan=skip " * keep
        try:
            yield
        finally:
            self._options = ""

    def stream(self, text: str, parameters: dict[str, Any], write: bool = False) -> Iterator[dict[str, Any]]:
        """Rows as plain data, read as they are needed."""
        with self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS, fetch_size=2000) as session:
            for record in session.run(text, parameters):
                yield record.data()

    def explain(self, text: str, parameters: dict[str, Any]) -> tuple[list[str], bool]:
        """A query's columns, and whether it only reads. It is not run."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            result = session.run(f"EXPLAIN {text}", parameters)
            return list(result.keys()), result.consume().query_type == "r"

    @contextmanager
    def _session(self, access: str, fetch_size: int = -1) -> Iterator[neo4j.Session]:
        options: dict[str, Any] = {"database": self.login.database, "bookmark_manager": self._bookmarks}
        with (
            self._translated(),
            self._driver.session(default_access_mode=access, fetch_size=fetch_size, **options) as one,
        ):
            yield one

    @contextmanager
    def _translated(self) -> Iterator[None]:
        uri = self.login.uri
        try:
            yield
        except AuthError as error:
            raise KgbuildError(f"{uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.") from error
        except Neo4jError as error:
            raise _explained(error, uri) from error
        except ConfigurationError as error:
            raise KgbuildError(f"NEO4J_URI should look like neo4j://host:7687. {error}") from error
        except DriverError as error:
            cause = str(error).partition("\n")[0]
            advice = "What was stored is safe. Run the command again once the server is up."
            raise ConnectionLost(f"No connection to Neo4j at {uri}: {cause}\n{advice}") from error


def _trace(name: str, rows: int, began: float) -> None:
    log.debug("%-34s %8d rows %8.1f ms", name, rows, 1000 * (time.perf_counter() - began))


def _explained(error: Neo4jError, uri: str) -> KgbuildError:
    message, code = error.message or "", error.code or ""
    if "still has relationships" in message:
        return KgbuildError(
            "This change would delete a node to which someone else has attached a relationship, so it was not made. "
            f"Delete that relationship, or attach it to an Entity, which is kept. Neo4j says: {message}"
        )
    if code.endswith("AccessMode"):
        return KgbuildError("The query would change the database. Add --write if you mean it to.")
    if code.endswith("DatabaseNotFound"):
        return KgbuildError(f"{uri}: {message} Check NEO4J_DATABASE.")
    if "Memory" in code:
        return KgbuildError(f"{message}\nFor the project's own server, run `kgbuild db stop` and set KGBUILD_HEAP=4g.")
    if code.startswith("Neo.ClientError.Statement") or code.startswith("Neo.ClientError.Procedure"):
        return QueryError(message)
    advice = (
        "What was stored is safe. If the server's disk is full, free some space. Then restart it "
        "(`kgbuild db stop`, if it is the project's own), and run the command again."
    )
    return KgbuildError(f"Neo4j at {uri} failed: {message}\n{advice}")
