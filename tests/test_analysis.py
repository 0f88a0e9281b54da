import itertools
import json

import networkx
import pyoxigraph
import pytest
from helpers import NAMES, PEOPLE, built, cli, documents, label, write
from lxml import html

from kgbuild import KgbuildError
from kgbuild.analysis.judged import Judged
from kgbuild.analysis.measures import measures

ERROR_QUERIES = "confident_errors missed_facts no_candidate too_specific contradictions duplicates blanket".split()
BOSSES = f"{PEOPLE}  boss: {{subject: person, object: person, functional: true, triggers: [report]}}\n"
PAIRS = list(itertools.permutations(NAMES, 2))


def labelled(new_project):
    """Forty texts that a verb decides, one of each verb with the other label, and one with a name that is not found."""
    project, verbs = new_project(), ["wed", "phoned"] * 20 + ["wed <b>", "phoned"]
    texts = documents(
        *(f"🙂 {one} {verb} {other}." for (one, other), verb in zip(PAIRS, verbs, strict=False)),
        lost="Anna Berg wed Zed.",
    )
    labels = [
        label(text, *pair, (number % 2 == 0) == (number < 40))
        for number, (text, pair) in enumerate(zip(texts[:42], PAIRS, strict=False))
    ]
    project.ingest(texts)
    return project, [*labels, label(texts[-1], "Anna Berg", "Zed", True)]


def test_explain_gives_a_facts_sentences_factors_labels_and_links(new_project):
    texts = documents(
        "Then Anna Berg married Boris Kahn.",
        "Boris Kahn met Anna Berg.",
        "Eva Fuchs reports to Hugo Ito.",
        "Eva Fuchs reports to Gina Holt.",
    )
    project = new_project(BOSSES)
    project.ingest(texts)
    project.load("labels", write(project.folder, {"mine.jsonl": [label(texts[1], "Boris Kahn", "Anna Berg", False)]}))
    project.infer()
    answer = project.explain("Spouse", "boris kahn", "person:anna berg")
    ((said, denied),) = [fact["candidates"] for fact in answer["facts"]]
    assert answer["lost"] is None and said["sentence"] == "Then [Anna Berg] married [Boris Kahn]."
    (stored,) = project.query("MATCH (c:Candidate {doc: 'd0', relation: 'spouse'}) RETURN c.score AS score")
    assert sum(one["contribution"] for one in said["factors"]) == pytest.approx(stored["score"], abs=0.01)
    assert [one["label"] for one in said["votes"]] == [True] and said["links"][1]["entity"] == "person:boris kahn"
    assert denied["labels"] == [{"file": "mine.jsonl", "label": False, "complete": False}]
    (rival,) = project.explain("boss", "Eva Fuchs", "Hugo Ito")["facts"][0]["factors"]
    assert (
        "at_most_one) with" in rival["factor"]
        and "boss(Eva Fuchs, Gina Holt)" in rival["factor"]
        and rival["contribution"] < -0.5
    )
    shown = cli(project.folder, "explain", "spouse", "Anna Berg", "Boris Kahn").stdout
    assert "[Anna Berg] married [Boris Kahn]" in shown and "false, from mine.jsonl" in shown
    assert (
        len(project.query("blanket", {"id": project.explain("boss", "Eva Fuchs", "Hugo Ito")["facts"][0]["id"]})) >= 3
    )


def test_explain_names_the_stage_that_lost_a_fact(new_project):
    far = f"Clara Diaz {'really ' * 45}married David Engel."
    project = built(new_project(), "Anna Berg married Zed Young.", far, "Eva Fuchs saw Felix Gray.")

    def lost(*names):
        return project.explain("spouse", *names)["lost"]

    assert lost("Anna Berg", "Zed Young")["stage"] == "no mention"
    assert lost("Anna Berg", "Zed Young")["sentences"] == [{"doc": "d0", "sentence": "Anna Berg married [Zed Young]."}]
    assert "No document has" in lost("Anna Berg", "Hugo Ito")["cause"]
    assert lost("Clara Diaz", "David Engel")["cause"] == "their mentions are 46 tokens apart, and max_distance is 40"
    assert (lost("Anna Berg", "Eva Fuchs")["stage"], lost("Eva Fuchs", "Felix Gray")["stage"]) == (
        "no candidate",
        "low probability",
    )
    assert "Did you mean 'spouse'" in cli(project.folder, "explain", "spouses", "a", "b", status=1).stderr
    assert "has 2 arguments" in cli(project.folder, "explain", "spouse", "a", status=1).stderr


def test_measures():
    claims = [(True, 0.95), (True, 0.85), (False, 0.75), (True, 0.65), (True, 0.25), (False, 0.05), (True, None)]
    row, _ = measures([Judged("r", *claim, "d", []) for claim in claims], 0.5, 0.9)
    assert row == {
        **{"relation": "r", "true": 5, "false": 2, "precision": 0.75, "recall": 0.6, "f1": 0.6667},
        **{"calibration_error": 0.41, "candidate_recall": 0.8, "threshold": 0.85, "recall_there": 0.4},
    }


def test_evaluate_never_scores_a_label_by_what_it_taught(new_project, tmp_path):
    project, labels = labelled(new_project)
    with pytest.raises(KgbuildError, match="No label fits"):
        project.evaluate()
    held = write(tmp_path, {"held.jsonl": labels[30:]})
    assert project.evaluate(held)[0]["recall"] == 0
    project.load("labels", write(tmp_path, {"taught.jsonl": labels[:30]}))
    row = json.loads(cli(project.folder, "evaluate", held, "--json").stdout.splitlines()[0])
    assert (row["true"], row["false"], row["recall"], row["recall_change"], row["precision"]) == (
        7,
        6,
        0.7143,
        0.7143,
        0.8333,
    )

    project.load("labels", held)
    with pytest.raises(KgbuildError, match="Labels are loaded for 13"):
        project.evaluate(held)
    # The stored probabilities of these are their labels. Held out, the two odd ones are wrong.
    row = project.evaluate()[0]
    assert (row["precision"], row["recall"], row["candidate_recall"]) == (
        round(20 / 21, 4),
        round(20 / 22, 4),
        round(21 / 22, 4),
    )
    assert "0.952" in cli(project.folder, "evaluate").stdout

    cli(project.folder, "report", "-o", tmp_path / "report.html")
    page = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert page.xpath("//li")[0].text_content().endswith("🙂 {} wed <b> {}.".format(*PAIRS[40]))
    assert page.xpath("//li/mark/text()") == [*PAIRS[40], *PAIRS[41], "Anna Berg", "Zed"]
    assert len(page.xpath("//svg")) == 6 and not page.xpath("//script | //*[@src or @href]")

    assert [row["doc"] for row in project.query("confident_errors")] == ["d40"]
    assert [row["doc"] for row in project.query("missed_facts")] == ["d41"]
    assert project.query("no_candidate") == [
        {"relation": "spouse", "arguments": ["Anna Berg", "Zed"], "types": [["person"], []], "doc": "lost"}
    ]


def test_contradictions_and_duplicates_are_listed(new_project):
    project = new_project(BOSSES.replace('"Hugo Ito"', '"Hugo Ito", "Hugo Ito Senior"'))
    texts = (
        "Eva Fuchs reports to Gina Holt.",
        "Gina Holt reports to Eva Fuchs.",
        "Anna Berg married Hugo Ito.",
        "Hugo Ito Senior married Anna Berg.",
    )
    labels = [
        label(text, *names, True, "boss")
        for text, names in zip(
            documents(*texts), (("Eva Fuchs", "Gina Holt"), ("Gina Holt", "Eva Fuchs")), strict=False
        )
    ]
    project.load("labels", write(project.folder, {"labels.jsonl": labels}))
    built(project, *texts)
    assert {row["documents"] for row in project.query("too_specific")} == {2}
    assert "the reverse is published too" in [row["conflict"] for row in project.query("contradictions")]
    assert project.query("duplicates") == [
        {"entity": "person:hugo ito", "other": "person:hugo ito senior", "shared": ["Anna Berg"]}
    ]
    assert "[Hugo Ito]" in project.explain("spouse", "Anna Berg", "Hugo Ito")["facts"][0]["candidates"][0]["sentence"]


def test_facts_as_rdf_and_graphml(new_project, tmp_path):
    said = 'Anna Berg married Boris Kahn, "<&>" \x01.'
    project = new_project(f"{PEOPLE}  smokes: {{who: person}}\n")
    project.ingest(
        {"id": "a b", "text": said, "url": "https://example.org/a"},
        *documents("Eva Fuchs saw Felix Gray.", "Gina Holt smokes."),
    )
    project.infer()
    count = len(project.facts(0))
    for name in ("facts.ttl", "facts.nt"):
        assert project.export("facts", tmp_path / name, 0) == count
        graph = pyoxigraph.Store()
        graph.load(path=tmp_path / name)
        (row,) = graph.query(
            """PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> PREFIX prov: <http://www.w3.org/ns/prov#>
            SELECT ?p ?text ?source { ?a <urn:kgbuild:relation:spouse> ?b .
              ?fact rdf:subject ?a; rdf:object ?b; <urn:kgbuild:probability> ?p;
                prov:wasDerivedFrom [prov:value ?text; prov:hadPrimarySource ?source] }"""
        )
        assert float(row[0].value) > 0.5 and [row[1].value, row[2].value] == [said, "https://example.org/a"]
    assert project.export("facts", tmp_path / "facts.graphml") == 2
    graph = networkx.read_graphml(tmp_path / "facts.graphml")
    assert graph.edges["person:anna berg", "person:boris kahn"]["sentence"] == said.replace("\x01", "\ufffd")
    assert [graph.nodes[one]["relation"] for one in graph.predecessors("person:gina holt")] == ["smokes"]
    with pytest.raises(KgbuildError, match="must end in"):
        project.export("mentions", tmp_path / "mentions.ttl")
