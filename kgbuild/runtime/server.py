"""A project's own Neo4j server: a detached process on loopback, with its data in the project's folder."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import FileLock

from kgbuild.errors import KgbuildError
from kgbuild.progress import log
from kgbuild.runtime.conda import java
from kgbuild.runtime.jars import neo4j_folder

USERNAME = "neo4j"
_STARTED = "Started."
_START_ATTEMPTS = 3  # another program may take a port between our choosing and the server's binding it
_PATIENCE = 120  # seconds for a clean shutdown
_LEAST_SPACE = 2**21  # bytes
_JVM_OPTIONS = [
    "-Dfile.encoding=UTF-8",
    "-XX:+UseParallelGC",
    # With its usual inlining, the optimising compiler would compete with the parser for cores.
    *("-XX:MaxInlineLevel=5", "-XX:FreqInlineSize=50", "-XX:InlineSmallCode=400"),
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",  # it slows each start, and the jars match pinned checksums
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
]


@dataclass(frozen=True)
class Address:
    bolt: int
    http: int
    launch: str  # marks the process, which a pid alone cannot do

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt}"

    @property
    def browser(self) -> str:
        return f"http://127.0.0.1:{self.http}/browser/?dbms=bolt://{USERNAME}@127.0.0.1:{self.bolt}"


class Server:
    def __init__(self, home: Path, user_settings: Path) -> None:
        self.home, self.user_settings = home, user_settings
        self.password_file, self.output = home / "password", home / "console.log"
        self._address_file = home / "address.json"
        self.lock = FileLock(home.with_suffix(".lock"))

    @property
    def password(self) -> str:
        return self.password_file.read_text().strip()

    def address(self) -> Address | None:
        """Where the server listens, or last listened."""
        with suppress(FileNotFoundError, json.JSONDecodeError):
            return Address(**json.loads(self._address_file.read_text()))
        return None

    def process(self) -> psutil.Process | None:
        return next((process for process, home in self._launched() if home == self.home), None)

    def start(self) -> Address:
        """Returns once the server answers. One that is already up is left alone."""
        with self.lock:
            self._require_space()
            for _ in range(_START_ATTEMPTS):
                running, address = self.process(), self.address()
                if running and address and self._wait(running):
                    return address
                process, address = self._launch()
                if self._wait(process):
                    log.info("The server stays up for the next command. Stop it with `kgbuild db stop`.")
                    return address
                if "Address already in use" not in self._console():
                    break
        causes = [line for line in self._console().splitlines() if line and not line[0].isspace()][-3:]
        raise KgbuildError("\n".join(["The Neo4j server did not start:", *causes, f"Its log is {self.output}"]))

    def stop(self) -> bool:
        """Whether it was running."""
        with self.lock:
            # A server whose folder was moved still holds the store.
            ours = [process for process, home in self._launched() if home == self.home or not home.exists()]
            for process in ours:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
                deadline = time.monotonic() + _PATIENCE
                while _alive(process):
                    # On a full disk it retries its last checkpoint for ever. Its log makes a kill safe.
                    if time.monotonic() > deadline or self._disk_is_full():
                        with suppress(psutil.NoSuchProcess):
                            process.kill()
                    time.sleep(0.1)
            return bool(ours)

    def admin(self, *arguments: str) -> None:
        """Runs neo4j-admin. The arguments go through a file, where other users cannot see a password."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._configure()
        file = self.home / "arguments"
        quoted = ['"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"')) for text in arguments]
        _write_private(file, " ".join(["org.neo4j.cli.AdminTool", *quoted]))
        try:
            command = [*self._java(), f"@{file.name}"]
            result = subprocess.run(command, cwd=self.home, env=self._environment(), capture_output=True, check=False)
        finally:
            file.unlink()
        if result.returncode:
            lines = (result.stdout + result.stderr).decode(errors="replace").strip().splitlines()
            raise KgbuildError("\n".join([f"neo4j-admin {' '.join(arguments[:2])} failed:", *lines[-3:]]))

    def _launched(self) -> list[tuple[psutil.Process, Path]]:
        """The processes of the last launch, each with the home that it was given. A copied folder shares them."""
        address, found = self.address(), []
        for process in psutil.process_iter() if address else ():
            with suppress(psutil.Error):
                if address and f"-Dkgbuild.launch={address.launch}" in (command := process.cmdline()):
                    found.append((process, Path(command[-1].removeprefix("--home-dir="))))
        return found

    def _launch(self) -> tuple[psutil.Process, Address]:
        self.stop()
        neo4j_folder()
        log.info("Starting the project's Neo4j server.")
        if not self.password_file.exists():
            password = secrets.token_hex(16)
            self.admin("dbms", "set-initial-password", password)
            _write_private(self.home / "password.new", password)
            (self.home / "password.new").replace(self.password_file)
        address = self._configure()
        command = [
            *self._java(),
            *_class_archive_options(),
            f"-Dkgbuild.launch={address.launch}",
            "org.neo4j.server.CommunityEntryPoint",
            "--console-mode",
            f"--config-dir={self.home / 'conf'}",
            f"--home-dir={self.home}",
        ]
        with self.output.open("wb") as output:
            process = psutil.Popen(
                command,
                cwd=self.home,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        return process, address

    def _configure(self) -> Address:
        last = self.address()
        bolt, http = _free_ports([last.bolt, last.http] if last else [0, 0])
        address, plugins = Address(bolt, http, secrets.token_hex(8)), (neo4j_folder() / "plugins").as_posix()
        ours = Path(__file__).with_name("neo4j.conf").read_text().format(bolt=bolt, http=http, plugins=plugins)
        theirs = self.user_settings.read_text("utf-8-sig") if self.user_settings.exists() else ""
        # Neo4j refuses a setting that is given twice.
        settings = {line.partition("=")[0].strip(): line for line in (ours + theirs).splitlines()}
        (self.home / "conf").mkdir(exist_ok=True)
        (self.home / "conf" / "neo4j.conf").write_text("\n".join(settings.values()) + "\n", "utf-8")
        self._address_file.write_text(json.dumps(asdict(address)))
        return address

    def _java(self) -> list[str]:
        class_path = os.pathsep.join(str(neo4j_folder() / part / "*") for part in ("plugins", "lib"))
        return [java(), f"-Xmx{os.environ.get('KGBUILD_HEAP', '1200m')}", *_JVM_OPTIONS, "-cp", class_path]

    def _environment(self) -> dict[str, str]:
        # In the POSIX locale, Java cannot open a path with an umlaut.
        locale = {"LC_ALL": "C.UTF-8"} if sys.platform == "linux" else {}
        return {**os.environ, **locale, "NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}

    def _disk_is_full(self) -> bool:
        return shutil.disk_usage(self.home.parent).free < _LEAST_SPACE

    def _require_space(self) -> None:
        if self._disk_is_full():
            advice = "What was stored is safe. Free some space, run `kgbuild db stop`, and run the command again."
            raise KgbuildError(f"The disk that holds {self.home} is full. {advice}")

    def _console(self) -> str:
        return self.output.read_text("utf-8", errors="replace")

    def _wait(self, process: psutil.Process) -> bool:
        """No timeout: recovery after a crash takes as long as it takes."""
        while _alive(process):
            self._require_space()
            console = self._console()
            if _STARTED in console and "shutdown initiated" not in console:
                return True
            time.sleep(0.1)
        return False


def _class_archive_options() -> list[str]:
    """Java saves the loaded classes when the first server stops, and every later one starts from them."""
    archive = neo4j_folder() / "classes.jsa"
    if not (archive.exists() or os.access(archive.parent, os.W_OK)):
        return []  # each start would record them in vain
    return ["-XX:+AutoCreateSharedArchive", f"-XX:SharedArchiveFile={archive}", "-Xlog:cds*=off"]


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        # A dying JVM shows as a zombie while its other threads still hold the store's lock.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    return False


def _free_ports(preferred: list[int]) -> list[int]:
    ports = []
    with ExitStack() as held:
        for port in preferred:
            try:
                listener = socket.create_server(("127.0.0.1", port))
            except OSError:
                listener = socket.create_server(("127.0.0.1", 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return ports


def _write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text, "utf-8")
