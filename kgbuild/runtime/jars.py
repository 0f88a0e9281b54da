"""Neo4j Community, Graph Data Science and Neo4j Browser, fetched jar by jar as jars.lock lists them."""

import hashlib
import os
import ssl
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.progress import progress_bar
from kgbuild.resources import digest
from kgbuild.runtime.cache import cached

_LOCK = Path(__file__).with_name("jars.lock")


def neo4j_folder() -> Path:
    """A folder that holds lib/ and plugins/."""
    return cached(f"neo4j-{digest(_LOCK.read_text())[:8]}", "Neo4j with Graph Data Science (150 MB)", download_jars)


def download_jars(folder: Path, lock: Path = _LOCK) -> None:
    import httpx
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = os.environ.get("KGBUILD_MAVEN_URL", MAVEN_CENTRAL_URL).rstrip("/")
    entries = [line.split() for line in lock.read_text().splitlines()]

    def fetch(entry: list[str]) -> None:
        checksum, path = entry
        *group, _, _, name = path.split("/")
        target = folder / ("plugins" if group == ["org", "neo4j", "gds"] else "lib") / ".".join([*group, name])
        if target.exists() and hashlib.sha256(target.read_bytes()).hexdigest() == checksum:
            return
        content = client.get(f"{repository}/{path}").raise_for_status().content
        if hashlib.sha256(content).hexdigest() != checksum:
            raise KgbuildError(f"{repository}/{path} does not have the expected checksum, and was not used.")
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(content)

    # The system's certificates, which a company's proxy needs.
    with (
        httpx.Client(verify=ssl.create_default_context(), follow_redirects=True, timeout=120) as client,
        ThreadPoolExecutor(8) as threads,
        progress_bar("Fetching Neo4j", len(entries)) as advance,
    ):
        for _ in threads.map(fetch, entries):
            advance(1)
