import gzip
import json
import struct

import pytest
from helpers import PEOPLE, built, cli, write
from test_analysis import ERROR_QUERIES

from kgbuild import KgbuildError, Project
from kgbuild.resources import CYPHER

MARRIED = "Anna Berg married Boris Kahn \x1b[31m."


def test_status_says_what_waits(new_project):
    project = new_project()
    project.ingest({"id": "a", "text": MARRIED})
    assert "Changes wait" in cli(project.folder, "status").stdout
    project.infer()
    status = json.loads(cli(project.folder, "status", "--json").stdout)
    assert (status["documents"], status["facts"], status["needs_infer"]) == (1, 1, False)
    write(project.folder, {"plugins/new.py": "from kgbuild.plugin import features\nf = features()(lambda c: ['x'])"})
    assert project.status()["needs_infer"]


def test_query_only_reads_unless_told_and_keeps_text_as_text(new_project):
    folder = built(new_project(), MARRIED).folder
    assert "--write" in cli(folder, "query", "MATCH (n:Vote) DETACH DELETE n", status=1).stderr
    asked = cli(
        folder, "query", "MATCH (v:Vote) RETURN count(v) + $n AS n, $s AS s", "-p", "n=2", "-p", "s=a'b", "--json"
    )
    assert json.loads(asked.stdout) == {"n": 3, "s": "a'b"}
    shown = cli(folder, "query", "MATCH (s:Sentence) RETURN s.text").stdout
    assert "Anna Berg" in shown and "\x1b" not in shown


def test_every_analysis_query_finds_something(new_project):
    project = new_project(f"{PEOPLE}open_relations: true\n")
    project.load("entities", write(project.folder, {"entities.csv": "id,name\n1,Anna Berg\n2,Boris Kahn\n"}))
    row = {"doc": "gone", "relation": "spouse", "complete": [0, 5]}
    project.load("labels", write(project.folder, {"labels.jsonl": [row]}))
    built(project, MARRIED).pin("d0", "Anna Berg", "1")
    names = {path.stem for path in (CYPHER / "analysis").glob("*.cypher")} - set(ERROR_QUERIES)
    assert [name for name in names if not project.query(name)] == []


def test_export_formats(new_project, tmp_path):
    project = built(new_project(), MARRIED, "Clara Diaz met David Engel.")
    cli(project.folder, "export", "facts", "-o", tmp_path / "all.jsonl.gz", "--min-probability", "0")
    rows = [json.loads(line) for line in gzip.decompress((tmp_path / "all.jsonl.gz").read_bytes()).splitlines()]
    assert [row["subject"] for row in rows] == ["Anna Berg", "Clara Diaz"]
    assert project.export("facts", tmp_path / "likely.json") == 1
    assert json.loads((tmp_path / "likely.json").read_text()) == rows[:1]
    project.export("facts", tmp_path / "likely.csv")
    assert "spouse,Anna Berg,Boris Kahn,0." in (tmp_path / "likely.csv").read_text()
    with pytest.raises(KgbuildError, match="cannot export 'fact'. Did you mean 'facts'"):
        project.export("fact", tmp_path / "likely.json")
    assert json.loads((tmp_path / "likely.json").read_text()) == rows[:1]


def test_init_overwrites_nothing(tmp_path):
    cli(tmp_path, "init", "news", "--language", "DE")
    assert "language: de" in (tmp_path / "news" / "kgbuild.yaml").read_text()
    with pytest.raises(KgbuildError, match="exists already"):
        Project.init(tmp_path / "news", "general")
    assert "kgbuild init" in cli(tmp_path, "infer", status=1).stderr


def test_sample_learns_from_files_and_names_one_that_is_cut_short(tmp_path):
    variables = [struct.pack(">QBQHQ", id, id < 4, id > 0, 0, 2) for id in range(5)]
    factors = b"".join(struct.pack(">HQQQQd", 4, 1, id, 1, 0, 1.0) for id in range(5))
    graph = {"graph.meta": "1,5,5,5", "graph.weights": struct.pack(">QBd", 0, 0, 0), "graph.factors": factors}
    write(tmp_path, graph | {"graph.variables": b"".join(variables)})
    cli(tmp_path, "sample", tmp_path, "-o", tmp_path / "out", "--l2", "0")
    assert list(map(float, (tmp_path / "out").read_text().split())) == pytest.approx([4, 1, 0.75], abs=1e-3)
    write(tmp_path, {"graph.factors": factors[:-3]})
    assert "graph.factors" in cli(tmp_path, "sample", tmp_path, "-o", tmp_path / "out", status=1).stderr
