import itertools
import os

import pytest
from helpers import PEOPLE, wipe, write
from hypothesis import settings

from kgbuild import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
for name in [name for name in os.environ if name.startswith(("NEO4J_", "KGBUILD_SCHEDULER"))]:
    del os.environ[name]  # the tests empty the database that they use
os.environ["OMP_NUM_THREADS"] = "1"  # PyTorch's threads spin while another test holds their core


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The login of one real server, which most tests share as an external one."""
    host = Project.init(tmp_path_factory.mktemp("host"))
    # Or emptying it for each test has every query planned again.
    write(host.folder, {"neo4j.conf": "dbms.cypher.min_replan_interval=1h"})
    try:
        yield host.db.login()
    finally:
        host.db.server.stop()


@pytest.fixture
def new_project(server, tmp_path, monkeypatch):
    """Makes a project on the emptied shared server, from a shipped schema's name or from kgbuild.yaml's text."""
    monkeypatch.setenv("NEO4J_URI", server.uri)
    monkeypatch.setenv("NEO4J_USERNAME", server.username)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    made, numbers = [], itertools.count()

    def make(schema=PEOPLE, files=None):
        wipe(server)
        folder = tmp_path / f"project{next(numbers)}"
        if "\n" in schema:
            write(folder, {"kgbuild.yaml": schema})
        else:
            Project.init(folder, schema)
        write(folder, files or {})
        made.append(Project(folder))
        return made[-1]

    yield make
    for project in made:
        project.db.disconnect()


@pytest.fixture
def own_project(tmp_path):
    """A project that runs its own server, in a folder with an awkward name."""
    project = Project.init(tmp_path / "Zoë's #1 $project (neu)", "spouses")
    yield project
    project.db.disconnect()
    project.db.server.stop()
