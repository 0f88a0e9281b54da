"""The user cache. An entry appears whole or not at all."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from kgbuild.errors import KgbuildError, file_errors
from kgbuild.progress import log


def cached(name: str, title: str, fill: Callable[[Path], None]) -> Path:
    """The entry's folder. `fill` is called once ever; after an interruption it finds what it had written."""
    cache = Path(os.environ.get("KGBUILD_CACHE") or user_cache_path("kgbuild")).absolute()
    folder, done = cache / name, cache / f"{name}.done"
    if done.exists() and folder.exists():
        return folder
    with file_errors(cache):
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"):
            if not (done.exists() and folder.exists()):
                done.unlink(missing_ok=True)
                log.info("Fetching %s into %s. This happens once.", title, cache)
                folder.mkdir(exist_ok=True)
                try:
                    fill(folder)
                except KgbuildError, OSError:
                    raise
                except Exception as error:  # the download libraries share no base class
                    cause = f"Could not fetch {title}: {error}\nCheck the connection and run the command again."
                    raise KgbuildError(cause) from error
                done.touch()
    return folder


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder)
    folder.mkdir()
    return folder
