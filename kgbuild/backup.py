"""A project in one file: a dump of its database, and the files that define it."""

import json
import shutil
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

from kgbuild.database import Database
from kgbuild.errors import error_at, file_errors
from kgbuild.progress import log
from kgbuild.runtime.server import Server
from kgbuild.schema.definition import definition_files
from kgbuild.schema.settings import FILE_NAME, read_settings
from kgbuild.store.ownership import FORMAT, require_known_format

_MANIFEST, _DUMP, _FILES = "manifest.json", "neo4j.dump", "project"


def back_up(project: Path, target: Path) -> None:
    database = Database(project)
    database.require_own("back up")
    if target.is_dir() or not target.parent.is_dir():
        raise error_at(target, None, "name a file in a folder that exists, such as backup.zip")
    files = set(definition_files(project, read_settings(project)[0]))
    was_running = database.server.process()
    with database.exclusive(), file_errors(target), tempfile.TemporaryDirectory(dir=target.parent) as name:
        scratch = Path(name).absolute()
        database.start()  # only a store that was shut down cleanly can be dumped
        with database.server.lock:
            database.stop()
            database.server.admin("database", "dump", "neo4j", f"--to-path={scratch}")
        (scratch / "archive").touch(mode=0o600)
        with zipfile.ZipFile(scratch / "archive", "w", strict_timestamps=False) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, "project": database.id_file.read_text().strip()}))
            archive.write(scratch / _DUMP, _DUMP)
            for file in sorted(files):
                if file.is_file() and file.resolve().is_relative_to(project):
                    archive.write(file, Path(_FILES, file.resolve().relative_to(project)))
        (scratch / "archive").replace(target)
        if was_running:
            database.server.start()


def restore(project: Path, source: Path) -> None:
    """The database that is replaced is moved aside. Files are only restored into a folder that is no project yet."""
    with file_errors(project):
        project.mkdir(parents=True, exist_ok=True)
    database = Database(project)
    database.require_own("restore")
    with database.exclusive(), file_errors(source), tempfile.TemporaryDirectory(dir=database.folder) as name:
        scratch, home = Path(name), database.server.home
        try:
            with zipfile.ZipFile(source) as archive:
                manifest = json.loads(archive.read(_MANIFEST))
                require_known_format(manifest["format"])
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
            raise error_at(source, None, f"this is not a whole backup by `kgbuild db backup` ({error})") from error
        staged = Server(scratch / "server", database.server.user_settings)
        staged.admin("database", "load", "neo4j", f"--from-path={scratch}")
        with database.server.lock:
            database.stop()
            if home.exists():
                aside = Path(tempfile.mkdtemp(prefix=time.strftime("replaced-%Y%m%d-%H%M%S-"), dir=database.folder))
                for path in filter(Path.exists, (database.id_file, home)):
                    path.rename(aside / path.name)
                log.info("The database that was here is now in %s. Delete it when you no longer need it.", aside)
            database.id_file.write_text(f"{manifest['project']}\n")
            staged.home.rename(home)
        _restore_files(scratch / _FILES, project)


def _restore_files(saved: Path, project: Path) -> None:
    is_new = not (project / FILE_NAME).exists()
    for file in sorted(filter(Path.is_file, saved.rglob("*"))):
        target = project / file.relative_to(saved)
        if is_new and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        elif not target.exists() or target.read_bytes() != file.read_bytes():
            log.warning("%s differs from the backup's and was left as it is. `kgbuild infer` will follow it.", target)
