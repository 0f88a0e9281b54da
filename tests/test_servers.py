import json
import stat
import urllib.request

import psutil
import pytest
from helpers import built, cli, facts, run_cypher, values, write

from kgbuild import KgbuildError, Project

MARRIED = "Barack Obama married Michelle Robinson."
EVERYTHING = "MATCH (n) RETURN labels(n), properties(n)"


def test_a_projects_own_server_from_first_start_to_restore(own_project, server, tmp_path):
    folder = own_project.folder
    assert "kgbuild db stop" in cli(folder, "ingest", "-", stdin=MARRIED).stderr
    assert "1 gained" in cli(folder, "infer").stdout
    status = json.loads(cli(folder, "db", "status", "--json").stdout)
    process, password = psutil.Process(status["pid"]), own_project.db.login().password
    assert status["uri"] != server.uri and password not in " ".join(process.cmdline())
    listening = [one.laddr.ip for one in process.net_connections() if one.status == "LISTEN"]
    assert len(listening) == 2 and all(ip.endswith("127.0.0.1") for ip in listening)
    assert stat.S_IMODE(own_project.db.server.password_file.stat().st_mode) == 0o600
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(status["browser"]) as page:
        assert b"Neo4j Browser" in page.read()
    assert values(own_project, "RETURN gds.version()")[0].startswith("2.")

    before = facts(own_project)
    cli(folder, "db", "backup", tmp_path / "backup.zip")
    own_project.remove(*values(own_project, "MATCH (d:Document) RETURN d.id"))
    assert "replaced-" in cli(folder, "db", "restore", tmp_path / "backup.zip").stderr
    assert facts(own_project) == before
    assert "Stopped" in cli(folder, "db", "stop").stdout and own_project.db.status() == {"server": "stopped"}

    with Project.restore(tmp_path / "elsewhere", tmp_path / "backup.zip") as copy:
        try:
            assert facts(copy) == before and not copy.status()["needs_infer"]
        finally:
            copy.db.stop()


def test_a_damaged_backup_changes_nothing(own_project):
    with pytest.raises(KgbuildError, match="cut.zip.*not a whole backup"):
        Project.restore(own_project.folder, write(own_project.folder, {"cut.zip": b"PK\3\4"}))
    assert not own_project.db.server.home.exists()


def test_other_data_on_an_external_server_is_left_alone(new_project, server):
    project = new_project("spouses")
    run_cypher(server, "CREATE (:Person {name: 'Barack Obama'})-[:SPOUSE {probability: 2}]->(:Person)")
    built(project, MARRIED)
    run_cypher(server, "MATCH (p:Person {name: 'Barack Obama'}), (e:Entity {name: p.name}) CREATE (p)-[:SAME]->(e)")
    project.remove("d0")
    project.infer(full=True)
    assert sorted(values(project, "MATCH ()-[r]->() RETURN type(r)")) == ["SAME", "SPOUSE"]
    assert not (project.folder / ".kgbuild" / "server").exists()


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("CREATE (:Document {id: 'theirs'})", "labelled Document.*NEO4J_DATABASE"),
        ("CREATE (:Kgbuild {one: 1, project: 'abc', format: 1})", "another kgbuild project.*abc"),
        ("CREATE (:Kgbuild {one: 1, project: 'abc', format: 99})", "format 99.*Upgrade"),
    ],
)
def test_a_database_that_is_not_ours_is_refused_untouched(new_project, server, setup, message):
    project = new_project()
    run_cypher(server, setup)
    before = run_cypher(server, EVERYTHING)
    with pytest.raises(KgbuildError, match=message):
        built(project, MARRIED)
    assert run_cypher(server, EVERYTHING) == before


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("NEO4J_PASSWORD", "wrong-password", "refused the login"),
        ("NEO4J_DATABASE", "nope", "NEO4J_DATABASE"),
        ("NEO4J_URI", "localhost", "should look like"),
    ],
)
def test_a_wrong_setting_is_named(new_project, monkeypatch, name, value, message):
    folder = new_project().folder
    monkeypatch.setenv(name, value)
    assert message in cli(folder, "status", status=1).stderr
