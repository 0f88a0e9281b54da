"""A project's database: its own server, or the one that the environment names."""

import gc
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kgbuild.errors import KgbuildError, file_errors
from kgbuild.migration import migrate
from kgbuild.progress import log
from kgbuild.runtime.server import USERNAME, Server
from kgbuild.store.connection import ConnectionLost, Login, Store
from kgbuild.store.ownership import FORMAT, claim
from kgbuild.workers import GC_THRESHOLDS


class Database:
    def __init__(self, project: Path) -> None:
        self.folder = project / ".kgbuild"
        self.server = Server(self.folder / "server", project / "neo4j.conf")
        self.id_file = self.folder / "id"
        self._external = _external_login()
        self._writer = FileLock(self.folder / "writer.lock")
        self._store: Store | None = None

    def start(self) -> dict[str, Any]:
        """Returns what `status` does."""
        with self.reading():
            return self.status()

    def stop(self) -> bool:
        """Whether the server was running. Waits for a command that is writing."""
        self.require_own("stop")
        self.disconnect()
        with self.exclusive():
            return self.server.stop()

    def status(self) -> dict[str, Any]:
        """Starts nothing."""
        if self._external:
            return {"server": "external", "uri": self._external.uri, "username": self._external.username}
        address, process = self.server.address(), self.server.process()
        if not (address and process):
            return {"server": "stopped"}
        login = {"username": USERNAME, "password_file": str(self.server.password_file)}
        return {"server": "running", "pid": process.pid, "uri": address.uri, "browser": address.browser, **login}

    def login(self) -> Login:
        """For a driver of one's own. Starts the server if need be."""
        if self._external:
            return self._external
        with file_errors(self.folder):
            self._make_folder()
            return Login(self.server.start().uri, USERNAME, self.server.password, "neo4j")

    def disconnect(self) -> None:
        if self._store:
            self._store.close()
        self._store = None

    def require_own(self, action: str) -> None:
        if self._external:
            raise KgbuildError(f"NEO4J_URI names a server that kgbuild does not run. Use its own tools to {action} it.")

    @contextmanager
    def reading(self) -> Iterator[Store]:
        if self._store:
            try:
                self._store.state()
            except ConnectionLost:  # another process has stopped the server since the last call
                self.disconnect()
        if not self._store:
            store = Store(self.login())
            try:
                claim(store, self._id(), self.id_file)
                if store.state()["format"] < FORMAT:
                    with self.exclusive():
                        migrate(store)
            except BaseException:
                store.close()
                raise
            self._store = store
        yield self._store

    @contextmanager
    def writing(self) -> Iterator[Store]:
        thresholds = gc.get_threshold()
        gc.set_threshold(*GC_THRESHOLDS)
        try:
            with self.exclusive(), self.reading() as store:
                store.is_sole_writer = True
                yield store
        finally:
            if self._store:
                self._store.is_sole_writer = False
            gc.set_threshold(*thresholds)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Writers queue. The system releases the lock of one that is killed."""
        with file_errors(self.folder):
            self._make_folder()
            try:
                self._writer.acquire(timeout=0)
            except Timeout:
                log.info("Waiting for another kgbuild command that is changing this project.")
                self._writer.acquire()
        try:
            yield
        finally:
            self._writer.release()

    def _make_folder(self) -> None:
        if not (ignore := self.folder / ".gitignore").exists():
            self.folder.mkdir(mode=0o700, exist_ok=True)
            ignore.write_text("*\n")

    def _id(self) -> str:
        with file_errors(self.id_file):
            self._make_folder()
            with FileLock(self.folder / "id.lock"):
                if not (self.id_file.exists() and self.id_file.read_text().strip()):
                    self.id_file.write_text(secrets.token_hex(8) + "\n")
                return self.id_file.read_text().strip()


def _external_login() -> Login | None:
    if not (uri := os.environ.get("NEO4J_URI", "").strip()):
        return None
    username, password = os.environ.get("NEO4J_USERNAME") or USERNAME, os.environ.get("NEO4J_PASSWORD", "")
    return Login(uri, username, password, os.environ.get("NEO4J_DATABASE") or None)
