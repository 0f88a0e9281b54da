"""Java and spaCy models: the user's own where there is one, else conda-forge's."""

import asyncio
import os
import re
import shutil
import subprocess
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError
from kgbuild.runtime.cache import cached, emptied

JAVA_VERSION = "21"  # the newest that Neo4j 5.26 supports
MODEL_VERSION = "3.8"


def java() -> str:
    home = os.environ.get("JAVA_HOME")
    for found in filter(None, [home and shutil.which("java", path=Path(home, "bin")), shutil.which("java")]):
        banner = subprocess.run([found, "-version"], capture_output=True, text=True, check=False).stderr
        if re.search(rf'version "{JAVA_VERSION}\b', banner):
            return found
    title = f"Java {JAVA_VERSION}"
    prefix = cached(f"openjdk-{JAVA_VERSION}", title, lambda folder: _wait(_install_java(emptied(folder))))
    folders = os.pathsep.join(str(prefix / part) for part in ("lib/jvm/bin", "Library/lib/jvm/bin", "bin"))
    if not (fetched := shutil.which("java", path=folders)):
        raise KgbuildError(f"{prefix} holds no Java. Delete that folder, or install {title} and set JAVA_HOME.")
    return fetched


def spacy_model(name: str) -> str:
    """What `spacy.load` takes for a model's name or folder."""
    if not name.isidentifier() or find_spec(name):
        return name
    entry = f"{name}-{MODEL_VERSION}"
    folder = cached(entry, f"the spaCy model {name}", lambda folder: _wait(_extract_model(name, emptied(folder))))
    return str(next(folder.glob(f"site-packages/{name}/*/config.cfg")).parent)


def _wait(job: Coroutine[Any, Any, None]) -> None:
    with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs a loop
        thread.submit(asyncio.run, job).result()


def _channel() -> str:
    return os.environ.get("KGBUILD_CONDA_CHANNEL", "conda-forge")


async def _install_java(prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        [_channel()], [f"openjdk={JAVA_VERSION}"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix)


async def _extract_model(name: str, folder: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    wanted = f"spacy-model-{name}={MODEL_VERSION}"
    found = await rattler.Gateway().query([_channel()], ["noarch"], [wanted], recursive=False)
    records = [record for group in found for record in group]
    if not records:
        raise KgbuildError(f"conda-forge has no spaCy model {name}. Check the name, or install the model with pip.")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(rattler.Client(), newest.url, folder, newest.sha256)
