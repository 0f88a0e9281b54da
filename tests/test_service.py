import os
import re
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from atlas import marked, told, with_atlas
from helpers import KGBUILD, built, cli, grounded

TOKEN = "a-secret-of-some-length"


@contextmanager
def served(project, **environment):
    command = [*KGBUILD, "-C", str(project.folder), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"http://[\d.:]+", line)))
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield client
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


def test_a_newsroom_hands_over_articles(new_project):
    project = told(with_atlas(new_project("blank")), old="[Ada Quill|person] visited [Dallas].")
    article = marked("news/1", "[Ada Quill|person] visited [Dallas]. [Bo Reed|person] left [Paris], [Texas].")
    with served(project) as client:
        before = grounded(project)
        answer = client.post("/extract", json=article).json()
        assert grounded(project) == before
        assert [(row["entity"], row["new"]) for row in answer["links"]] == [
            *((None, False), ("dallas", False), (None, True), ("paris-tx", False), ("tx", False))
        ]
        assert [(row["relation"], row["new"]) for row in answer["mentions"]] == [
            ("open:visit", False),
            ("open:leave", True),
        ]
        assert {("Dallas", "Texas"), ("Ada Quill", "Dallas")} <= {
            (one["subject"], one["object"]) for one in answer["known"]
        }

        added = client.post("/documents", json=article | {"date": "2024-05-01"}).json()
        assert added["status"] == "added" and [one["names"] for one in added["gained"]] == [["Bo Reed", "Paris"]]
        for kind in ("links", "mentions"):
            exported = [row for row in project.rows(kind) if row["doc"] == "news/1"]
            assert [{key: row[key] for key in exported[0]} for row in answer[kind]] == exported
        assert [one["id"] for one in client.get("/entities", params={"name": "paris"}).json()] == [
            "paris-tx",
            "paris-fr",
        ]
        entity = client.get("/entities/paris-tx").json()
        assert entity["facts"][0]["evidence"][0]["sentence"] == "Bo Reed left Paris, Texas."
        assert entity["documents"][0]["date"] == "2024-05-01" and entity["loaded_facts"][0]["object"] == "Texas"
        assert "open:leave(Bo Reed, Paris)" in cli(project.folder, "entity", "paris-tx").stdout

        assert [one["names"] for one in client.delete("/documents/news/1").json()["lost"]] == [["Bo Reed", "Paris"]]
        assert grounded(project) == before
        assert {"/extract", "/documents"} <= client.get("/openapi.json").json()["paths"].keys()
        assert client.post("/extract", json={"text": ""}).json() == {"links": [], "mentions": [], "known": []}
        for status, reply in [
            (404, client.delete("/documents/news/1")),
            (404, client.get("/entities/nobody")),
            (400, client.post("/extract", json={"text": "Hei.", "lang": "fi"})),
            (400, client.post("/documents", json={"id": "a", "text": "Hi.", "mentions": [{"span": [0, 99]}]})),
            (422, client.post("/documents", json={"text": "No id."})),
            (422, client.post("/extract", content=b"{", headers={"content-type": "application/json"})),
            (413, client.post("/extract", json={"text": "a" * 1_000_001})),
            (413, client.post("/extract", content=(b" " * 2**20 for _ in range(9)))),
            (403, client.post("/documents", json=article, headers={"origin": "https://example.org"})),
            (403, client.get("/status", headers={"sec-fetch-site": "cross-site"})),
            (403, client.get("/status", headers={"host": "example.org"})),
        ]:
            assert reply.status_code == status and isinstance(reply.json()["detail"], str), reply.text
        assert client.get("/status").json()["documents"] == 1


def test_a_token_is_required_beyond_loopback_and_then_checked(new_project):
    project = new_project()
    assert "token is required" in cli(project.folder, "serve", "--host", "0.0.0.0", status=1).stderr
    with served(project, KGBUILD_TOKEN=TOKEN) as client:
        headers = [
            {},
            {"authorization": "Bearer wrong"},
            {"authorization": f"Bearer {TOKEN}", "host": "kg.example.org"},
        ]
        assert [client.get("/status", headers=one).status_code for one in headers] == [401, 401, 200]
        assert "Cannot listen" in cli(project.folder, "serve", "--port", client.base_url.port, status=1).stderr


def test_extract_runs_the_schemas_rules_and_stores_nothing(new_project):
    project = built(new_project(), "Anna Berg married Boris Kahn.", "Clara Diaz met David Engel.")
    before, text = grounded(project), "Eva Fuchs married Hugo Ito. Boris Kahn married Anna Berg."
    rows = project.extract(text)["mentions"]
    assert [(row["subject_text"], row["new"]) for row in rows] == [("Eva Fuchs", True), ("Boris Kahn", False)]
    assert grounded(project) == before and not project.status()["needs_infer"]
    stored = [row["probability"] for row in built(project, text=text).mentions() if row["doc"] == "text"]
    assert [row["probability"] for row in rows] == pytest.approx(stored, abs=0.15)
