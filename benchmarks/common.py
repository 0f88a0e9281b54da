"""What the benchmarks share. Each takes a folder that holds score.py, factor_graphs.py and data/."""

import argparse
import hashlib
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from kgbuild import Project

KGBUILD = [sys.executable, "-m", "kgbuild"]


def arguments(description, **options):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=lambda text: Path(text).resolve(), help="holds score.py and data/")
    for name, option in options.items():
        parser.add_argument(f"--{name}", **option)
    return parser.parse_args()


def quarter(document):
    return hashlib.sha256(document["id"].encode()).digest()[0] % 4


def in_training_half(document):
    return quarter(document) % 2 == 0


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def timed(function, *parameters):
    began = time.perf_counter()
    function(*parameters)
    return time.perf_counter() - began


class Cost(NamedTuple):
    seconds: float
    peak: float  # resident GiB of the command, its workers and the server
    python: float  # the same without the server
    busy: dict  # processor seconds of each of the three


def watched(project, *command):
    """Runs it through the command line."""
    server, began, peak, python, busy = project.db.server.process(), time.perf_counter(), 0, 0, {}
    before = sum(server.cpu_times()[:2])
    process = psutil.Popen([*KGBUILD, "-C", project.folder, *command], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = process, *process.children(recursive=True)
            own = sum(one.memory_info().rss for one in family)
            peak, python = max(peak, own + server.memory_info().rss), max(python, own)
            busy |= {one.pid: sum(one.cpu_times()[:2]) for one in family}
        time.sleep(0.1)
    assert process.returncode == 0
    shares = {"command": busy.pop(process.pid), "workers": sum(busy.values())}
    shares["server"] = sum(server.cpu_times()[:2]) - before
    return Cost(time.perf_counter() - began, peak / 2**30, python / 2**30, shares)


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


@contextmanager
def scratch_project(schema):
    """With its own server, which is up."""
    with tempfile.TemporaryDirectory() as folder, Project.init(folder, schema) as project:
        try:
            project.db.start()
            yield project
        finally:
            project.db.stop()


@contextmanager
def served(folder):
    """A client of `kgbuild serve`."""
    with subprocess.Popen(
        [*KGBUILD, "-C", folder, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            yield httpx.Client(base_url=address, timeout=600, trust_env=False)
        finally:
            server.terminate()


def write_shape(shared, shape, folder, seed):
    run(sys.executable, shared / "factor_graphs.py", "write", shape, folder, "--seed", seed)
