import itertools
import os
import re
import subprocess
import sys
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster
from helpers import NAMES, PEOPLE, documents, grounded, probabilities

from kgbuild import KgbuildError

# Leaves a mark of each process that it runs in, and waits there until the test has had its chance to kill one.
WITNESS = """
import os, pathlib, time
from kgbuild.plugin import features

@features()
def length(candidate):
    marks = pathlib.Path({marks!r})
    (marks / str(os.getpid())).touch()
    while (marks.parent / "hold").exists():
        time.sleep(0.05)
    yield f"tokens:{{len(candidate.sentence.tokens)}}"
"""
AGREE = """\
// kind: inference
// scope: fact
// function: equal
// weight: 0.02
MATCH (a)-[:SUPPORTS]->(fact), (b)-[:SUPPORTS]->(fact) WHERE a.id < b.id AND right(a.id, 1) < '2'
RETURN [a, b] AS variables
"""


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started:
        yield started


def test_a_cluster_builds_the_same_graph_though_a_worker_is_killed(new_project, cluster, tmp_path, monkeypatch):
    (marks := tmp_path / "marks").mkdir()
    files = {"plugins/witness.py": WITNESS.format(marks=str(marks)), "rules/agree.cypher": AGREE}
    pairs = itertools.cycle(itertools.combinations(NAMES[:3], 2))
    texts = [
        f"{one} {('married', 'met')[day % 2]} {other} on day {day}. " + "It rained. " * 5
        for day, (one, other) in zip(range(450), pairs, strict=False)
    ]

    def build():
        project = new_project(PEOPLE, files)
        project.ingest(documents(*texts))
        project.infer()
        return grounded(project), probabilities(project)

    def kill_one():
        while not (working := [int(path.name) for path in marks.iterdir()]):
            time.sleep(0.05)
        psutil.Process(working[0]).kill()
        (tmp_path / "hold").unlink()

    local = build()
    for mark in marks.iterdir():
        mark.unlink()
    (tmp_path / "hold").touch()
    monkeypatch.setenv("KGBUILD_SCHEDULER", cluster.scheduler_address)
    threading.Thread(target=kill_one, daemon=True).start()
    with Client(cluster, set_as_default=False) as client:
        client.get_task_stream()
        remote = build()
        kinds = {task["key"].rpartition("-")[0].partition("-")[0] for task in client.get_task_stream()}
    assert remote[0] == local[0] and remote[1] == pytest.approx(local[1], abs=1e-6)
    assert kinds == {"_parse", "run_job", "take_snapshot"}
    assert not (tmp_path / "hold").exists() and not (marks / str(os.getpid())).exists()


def test_a_plugins_fault_and_a_wrong_address_are_named(new_project, cluster, monkeypatch):
    faulty = "from kgbuild.plugin import features\n@features()\ndef bad(candidate):\n    return 1 / 0\n"
    project = new_project(PEOPLE, {"plugins/bad.py": faulty})
    project.ingest(documents(*["Anna Berg met Boris Kahn. " + "It rained. " * 999] * 3))
    for address, message in (
        ("", r"bad.py, line 4: ZeroDivisionError"),
        (cluster.scheduler_address, r"bad.py, line 4: ZeroDivisionError"),
        ("nonsense://127.0.0.1:1", "KGBUILD_SCHEDULER: no Dask scheduler"),
    ):
        monkeypatch.setenv("KGBUILD_SCHEDULER", address)
        with pytest.raises(KgbuildError, match=message):
            project.infer()


# In a process of its own, since Dask sets up its logging differently under pytest.
KILLS_THE_SCHEDULER = """
import sys, psutil
from kgbuild import KgbuildError
from kgbuild.workers import run_jobs

def jobs():
    yield from range(4)
    psutil.Process(int(sys.argv[1])).kill()

try:
    list(run_jobs(abs, jobs()))
except KgbuildError as error:
    sys.exit(str(error))
"""


def test_a_scheduler_that_dies_is_named_without_a_traceback(monkeypatch, request):
    command = "-m dask scheduler --host 127.0.0.1 --port 0 --dashboard-address 127.0.0.1:0".split()
    scheduler = subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True)
    request.addfinalizer(scheduler.communicate)
    request.addfinalizer(scheduler.kill)
    address = next(found[0] for line in scheduler.stderr if (found := re.search(r"tcp://[\d.:]+", line)))
    monkeypatch.setenv("KGBUILD_SCHEDULER", address)
    command = [sys.executable, "-c", KILLS_THE_SCHEDULER, str(scheduler.pid)]
    said = subprocess.run(command, capture_output=True, text=True, timeout=60).stderr
    assert f"The scheduler at {address} is gone" in said
    assert "Traceback" not in said
