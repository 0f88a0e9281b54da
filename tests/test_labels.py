import csv
import json

import pytest
from helpers import built, documents, facts, label, span, values, write

from kgbuild import KgbuildError

TEXT = "It rained. Anna Berg met Boris Kahn and Clara Diaz."
(DOCUMENT,) = documents(TEXT)


def labelled(project):
    rows = project.query(
        "MATCH (a)<-[:SUBJECT]-(c:Candidate)-[:OBJECT]->(b) WHERE c.label IS NOT NULL RETURN a.text, b.text, c.label"
    )
    return {(a[0], b[0]): value for a, b, value in (row.values() for row in rows)}


def loaded(project, rows):
    project.load("labels", write(project.folder, {"labels.jsonl": rows}))
    project.infer()
    return labelled(project)


def test_a_complete_span_makes_all_other_pairs_false_and_a_symmetric_label_fits_either_way(new_project):
    rows = [label(DOCUMENT, "Kahn", "Anna Berg", True), {"doc": "d0", "relation": "spouse", "complete": [0, len(TEXT)]}]
    assert loaded(built(new_project(), TEXT), rows) == {("A", "B"): True, ("A", "C"): False, ("B", "C"): False}


def test_labels_that_contradict_each_other_or_fit_nothing_are_reported(new_project):
    project = built(new_project(), TEXT)
    rows = [label(DOCUMENT, "Anna Berg", "Boris Kahn", value) for value in (True, False)]
    rows += [label(DOCUMENT, "rained", "Boris Kahn", True), rows[0] | {"object": [900, 910]}, rows[0] | {"doc": "x"}]
    assert loaded(project, rows) == {}
    assert len({row["problem"] for row in project.query("unused_labels")}) == 4


def test_a_label_follows_its_sentence_through_an_edit_or_is_reported(new_project, caplog):
    project = built(new_project(), TEXT)
    loaded(project, [label(DOCUMENT, "Anna Berg", "Clara Diaz", True)])
    assert labelled(built(project, f"Eva Fuchs met Hugo Ito. {TEXT}")) == {("A", "C"): True}
    assert labelled(built(project, TEXT.replace("met", "hit"))) == {}
    assert "its sentence was edited" in caplog.text
    assert labelled(built(project, TEXT)) == {("A", "C"): True}


def test_labels_survive_a_parse_by_another_model(new_project):
    project = built(new_project(), TEXT)
    loaded(project, [label(DOCUMENT, "Anna Berg", "Clara Diaz", True)])
    write(project.folder, {"kgbuild.yaml": (project.folder / "kgbuild.yaml").read_text().replace(": en", ": de")})
    project.infer()
    assert values(project, "MATCH (d:Document) RETURN d.language") == ["de"] and labelled(project) == {("A", "C"): True}


@pytest.mark.parametrize(("separator", "encoding", "yes"), [(",", "utf-8", "TRUE"), (";", "cp1252", "Wahr")])
def test_exported_mentions_load_back_from_a_spreadsheet(new_project, tmp_path, separator, encoding, yes):
    text = "=SUM(A1) said Anna Berg,\nmüde, to Boris Kahn and Clara Diaz."
    project = built(new_project(), **{"=doc": text})
    project.export("mentions", tmp_path / "out.csv", 0)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["sentence"] == f"'{text}" and json.loads(rows[0]["subject"]) == span(text, "Anna Berg")
    rows[0]["label"], rows[1]["label"], rows[1]["sentence"] = yes, "0", rows[1]["sentence"].replace("\n", "\r\n")
    with (tmp_path / "back.csv").open("w", encoding=encoding, newline="") as file:
        table = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        table.writeheader()
        table.writerows(rows)
    built(project, **{"=doc": f"Edited meanwhile.\n\n{text}"})
    project.load("labels", tmp_path / "back.csv")
    project.infer()
    assert labelled(project) == {("A", "B"): True, ("A", "C"): False}


def test_loading_again_applies_the_difference_and_unloading_takes_all_back(new_project):
    project = built(new_project(), TEXT)
    before, first, second = facts(project, 0), *(label(DOCUMENT, "Anna", name, True) for name in ("Boris", "Clara"))
    loaded(project, [first])
    assert loaded(project, [second]) == {("A", "C"): True}
    (project.folder / "labels.jsonl").unlink()
    project.unload(project.folder / "labels.jsonl")
    assert len(project.infer().lost) >= 1 and facts(project, 0) == before and project.status()["loaded"] == []


@pytest.mark.parametrize(
    ("kind", "name", "content", "message"),
    [
        (
            "labels",
            "l.jsonl",
            [label(DOCUMENT, "Anna", "Boris", True), label(DOCUMENT, "Anna", "Boris", "maybe")],
            "line 2",
        ),
        ("labels", "l.jsonl", [label(DOCUMENT, "Anna", "Boris", True, "spose")], "Did you mean 'spouse'"),
        (
            "labels",
            "l.csv",
            "doc,relation,subject,object,label\nd0,spouse,Anna,Boris,true\n",
            "line 2: expected a span",
        ),
        ("facts", "f.csv", "subject,relation,object\nA,spouse,B\nA,spouse,\n", "line 3.*'object'"),
        ("facts", "f.csv", "a,b,c\n", "line 1.*header"),
        ("model", "m.csv", "relation,feature,value\nceo,bias,-2\n", "other relations"),
    ],
)
def test_a_faulty_file_is_refused_whole(new_project, kind, name, content, message):
    project = new_project()
    with pytest.raises(KgbuildError, match=f"{name}.*{message}"):
        project.load(kind, write(project.folder, {name: content}))
    assert project.status()["loaded"] == []
