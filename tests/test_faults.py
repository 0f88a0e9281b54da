import itertools
import subprocess
import time

import pytest
from helpers import KGBUILD, NAMES, PEOPLE, built, cli, documents, facts, grounded, label, probabilities, values, write

from kgbuild import KgbuildError
from kgbuild.store.connection import Store

TEXTS = documents("Anna Berg married Boris Kahn.", "Anna Berg married Hugo Ito. Clara Diaz met Eva Fuchs.", "Nothing.")
MANY = documents(
    *(f"{a} married {b} in {n}. " * 3 for n in range(1900, 1912) for a, b in itertools.permutations(NAMES, 2))
)


class Interrupted(BaseException):
    pass


def test_a_run_that_is_cut_off_before_any_of_its_queries_resumes_to_the_same_graph(new_project, monkeypatch):
    project = new_project(PEOPLE + "    functional: true\n")
    edited = documents("Boris Kahn met Anna Berg.", "Anna Berg married Hugo Ito. Anna Berg married Eva Fuchs.")
    labels = write(project.folder, {"labels.jsonl": [label(TEXTS[1], "Anna Berg", "Hugo Ito", True)]})

    def forward():
        project.ingest(edited)
        project.load("labels", labels)
        write(project.folder, {"kgbuild.yaml": PEOPLE.replace("wife", "meet") + "    functional: true\n"})
        project.infer()

    def back():
        project.unload(labels)
        write(project.folder, {"kgbuild.yaml": PEOPLE + "    functional: true\n"})
        project.ingest(TEXTS)
        project.infer()

    project.ingest(TEXTS)
    forward()
    wanted, figures, run_text = grounded(project), probabilities(project), Store.run_text
    for cut in itertools.count(0, 3):
        back()
        queries = itertools.count()

        def run_or_stop(*arguments, queries=queries, cut=cut):
            if next(queries) == cut:
                raise Interrupted
            return run_text(*arguments)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Store, "run_text", run_or_stop)
                forward()
            break
        except Interrupted:
            forward()
        assert grounded(project) == wanted and probabilities(project) == pytest.approx(figures, abs=0.01), cut
        assert project.check() == [], cut
    assert cut > 60


def test_killing_the_command_or_the_server_loses_nothing_and_shows_no_half_document(own_project):
    project = own_project
    file = write(project.folder, {"kgbuild.yaml": PEOPLE, "many.jsonl": MANY})
    project.db.start()
    halves = "MATCH (d:Document) WHERE COUNT { (d)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->() } <> 6 RETURN d.id"

    def running_until(arguments, condition):
        process = subprocess.Popen([*KGBUILD, "-C", project.folder, *arguments], stderr=subprocess.PIPE, text=True)
        while not values(project, condition)[0] and process.poll() is None:
            assert not values(project, halves)
            time.sleep(0.05)
        return process

    with running_until(["ingest", file], "RETURN EXISTS { (:Document) }") as process:
        process.kill()
    cli(project.folder, "ingest", file)
    with running_until(["infer"], "RETURN EXISTS { (:Candidate) }") as process:
        project.db.server.process().kill()
        message = process.stderr.read()
    assert process.returncode == 1 and "No connection to Neo4j" in message and "Traceback" not in message
    project.infer()
    status = project.status()
    assert (status["documents"], status["candidates"], status["facts"]) == (len(MANY), 3 * len(MANY), 28)
    assert project.check() == []


def test_a_second_writer_waits_for_the_first(new_project):
    project = built(new_project(), "Anna Berg married Boris Kahn.")
    command = [*KGBUILD, "-C", project.folder, "remove", "d0"]
    with project.db.exclusive():
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert "Waiting for another" in process.stderr.readline() and facts(project)
    with process:
        assert process.wait() == 0 and not facts(project)


def test_an_export_that_cannot_be_written_names_the_file(new_project, tmp_path):
    project = built(new_project(), "Anna Berg married Boris Kahn.")
    (tmp_path / "taken.csv").mkdir()
    with pytest.raises(KgbuildError, match="taken.csv: Is a directory"):
        project.export("facts", tmp_path / "taken.csv")
