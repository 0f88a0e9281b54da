import gzip
import json
from pathlib import Path

import pytest
from atlas import FILES, links, marked, told, with_atlas
from helpers import cli, facts, grounded, run_cypher, values, write

from kgbuild import KgbuildError
from kgbuild.knowledge import ranks, settle
from kgbuild.knowledge.vectors import direction
from kgbuild.load.sources import read_source
from kgbuild.read.dates import date_of
from kgbuild.read.documents import read_documents
from kgbuild.schema.settings import Settings

TEXAS = "The road leads from [Dallas] past [Waco] to [Paris]."
WIKIDATA = """\
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix s: <http://www.wikidata.org/entity/statement/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix schema: <http://schema.org/> . @prefix wikibase: <http://wikiba.se/ontology#> .
wd:Q1 a wikibase:Item ; rdfs:label "Zürich-fr"@fr, "Zürich"@de, "Zurich"@en ; skos:altLabel "Züri"@de ;
  schema:description "city on a lake"@en ; p:P31 s:Q1-b ; wdt:P31 wd:Q3 ;
  wdt:P17 wd:Q2 ; p:P17 s:Q1-a ; wikibase:sitelinks 200 ;
  wdt:P856 <https://example.org/> ; wdt:P571 "1218-01-01T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> .
s:Q1-a a wikibase:Statement .
wd:Q2 rdfs:label "Switzerland"@en . wd:Q3 rdfs:label "city"@en .
wd:P17 a wikibase:Property ; rdfs:label "country"@en . wd:P571 rdfs:label "inception"@en .
<https://example.org/wiki/Zurich> a schema:Article ; schema:about wd:Q1 ; schema:name "Zurich"@en .
"""
DBPEDIA = """\
<http://dbpedia.org/resource/AC/DC> <http://dbpedia.org/ontology/homeTown> <http://dbpedia.org/resource/Port_Jackson> .
<http://dbpedia.org/resource/AC/DC> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://dbpedia.org/ontology/Band> .
<http://dbpedia.org/resource/Acca_Dacca> <http://dbpedia.org/ontology/wikiPageRedirects> <http://dbpedia.org/resource/AC/DC> .
"""  # noqa: E501


def test_wikidata_and_dbpedia(new_project):
    project = new_project("blank")
    project.load("rdf", write(project.folder, {"wd.ttl": WIKIDATA}))
    project.load("entities", write(project.folder, {"db.nt.gz": gzip.compress(DBPEDIA.encode())}))
    names = values(project, "MATCH (e:Entity) RETURN e.name ORDER BY e.name")
    assert names == ["AC/DC", "Port Jackson", "Switzerland", "Zurich"]
    city, band = project.entity("Züri"), project.entity("Acca Dacca")
    assert (city["type"], city["description"], city["aliases"]) == ("city", "city on a lake", ["Zürich", "Züri"])
    stated = [(one["relation"], one["object"]) for one in city["loaded_facts"] + band["loaded_facts"]]
    assert stated == [("country", "Switzerland"), ("inception", "1218-01-01"), ("home_town", "Port Jackson")]
    assert links(told(project, a="[Acca Dacca] played."))["a", "Acca Dacca"] == "http://dbpedia.org/resource/AC/DC"


@pytest.mark.parametrize(
    ("kind", "name", "text", "message"),
    [
        ("rdf", "a.ttl", "<a:b> <a:c> 'x' .\n<a:b> nothing .", r"a\.ttl, line 2: not valid Turtle"),
        ("entities", "a.csv", "id,name\n1,Ann\n1,Bob\n", "line 3: the id 1 is that of 'Ann' already"),
        ("entities", "a.csv", "id,name,popularity\n1,Ann,much\n", "line 2: expected a number"),
        ("links", "a.csv", "doc,span,entity\nd,5,x\n", "line 2: expected a span"),
    ],
)
def test_a_faulty_file_is_refused_by_its_line(tmp_path, kind, name, text, message):
    with pytest.raises(KgbuildError, match=message):
        read_source(kind, write(tmp_path, {name: text}), Settings())


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        ("1.200 950 n/a", [1200, 950, None]),
        ("0.125 0.5", [0.125, 0.5]),
        ("1.200 9.5", [1.2, 9.5]),
        ("1,200 35.5", [1200, 35.5]),
        ("1.200 35,5", [1200, 35.5]),
        ("0,125 1,250", [0.125, 1.25]),
    ],
)
def test_popularity_is_read_as_its_column_is_written(tmp_path, cells, wanted):
    text = "ID;Name;Popularity\n" + "".join(f"{n};x;{cell}\n" for n, cell in enumerate(cells.split()))
    rows = read_source("entities", write(tmp_path, {"a.csv": text}), Settings())["entities"]
    assert [row[3] for row in rows] == wanted


def test_the_users_own_nodes_are_read_and_left_alone(new_project, server):
    project = new_project("blank")
    run_cypher(
        server,
        "CREATE (:`My Firm` {title: 'Acme Ltd', code: 7, aka: ['The Anvil People']})"
        "-[:SITS_IN]->(:Town {name: 'Waco'})",
    )
    theirs = "MATCH (n:`My Firm`|Town) RETURN properties(n), labels(n), COUNT { (n)--() }"
    before = project.query(theirs)
    cli(project.folder, "load", "nodes", "My Firm", "--name", "title", "--id", "code", "--aliases", "aka")
    project.load_nodes("Town")
    assert links(told(project, a="[The Anvil People] grew."))["a", "The Anvil People"] == "7"
    assert [(one["relation"], one["object"]) for one in project.entity("7")["loaded_facts"]] == [("sits_in", "Waco")]
    with pytest.raises(KgbuildError, match="Did you mean 'title'"):
        project.load_nodes("My Firm", "titel")
    project.unload("My Firm")
    project.infer()
    assert set(links(project).values()) == {None} and project.query(theirs) == before


def test_files_load_in_any_order_and_unload_without_a_trace(new_project, monkeypatch):
    project = told(new_project("blank"), a=TEXAS, b="[München] is far.")
    without = grounded(project)
    with_atlas(project, reversed(FILES)).infer()
    wanted, vectors = grounded(project), values(project, "MATCH (e:Entity) RETURN e.embedding ORDER BY e.id")
    for kind in FILES:
        project.unload(project.folder / f"{kind}.csv")
    project.infer()
    assert grounded(project) == without and project.check() == []
    monkeypatch.setattr(settle, "_SMALL", 0)
    project = told(with_atlas(new_project("blank")), b="[München] is far.", a=TEXAS)
    assert grounded(project) == wanted
    assert values(project, "MATCH (e:Entity) RETURN e.embedding ORDER BY e.id") == vectors


def test_a_changed_file_changes_the_links(new_project):
    project = told(with_atlas(new_project("blank")), a=TEXAS)
    moved = FILES["facts"].replace("paris-tx,located_in,tx", "paris-tx,located_in,by")
    path = write(project.folder, {"facts.csv": moved.replace("paris-fr,located_in,fr", "paris-fr,located_in,tx")})
    report = project.load("facts", path)
    project.infer()
    assert (report.added, report.removed, links(project)["a", "Paris"]) == (2, 2, "paris-fr")


def figures(project):
    text = """MATCH (e:Entity)
        RETURN e.id AS id, coalesce(e.localRank, e.rank) AS rank, coalesce(e.localEmbedding, e.embedding) AS vector"""
    return {row["id"]: (row["rank"], row["vector"]) for row in project.query(text)}


def test_a_new_entity_lands_near_its_neighbours_and_leaves_with_its_document(new_project):
    project = with_atlas(new_project("blank"))
    project.infer()
    before = figures(project)
    assert before["us"][0] > before["tx"][0] > before["waco"][0]
    told(project, a="[Acme|organization] bought [Zorblax|organization]. [Zorblax|organization] left [Waco].")
    told(project, b="[Chicago|place] beat [Nice|place].")
    now = figures(project)
    nearness = {id: direction(now["organization:zorblax"][1]) @ direction(now[id][1]) for id in ("dallas", "lyon")}
    assert nearness["dallas"] > nearness["lyon"] + 0.4
    assert now["organization:zorblax"][0] > now["organization:acme"][0] and now["nice"][1] != before["nice"][1]
    project.remove("a", "b")
    assert figures(project) == before


def test_enough_growth_ranks_everything_again_in_the_same_space(new_project, monkeypatch):
    project = told(with_atlas(new_project("blank")), a="[Acme|organization] left [Waco].")
    before = figures(project)
    assert values(project, "MATCH (e:Entity {key: 'acme'}) RETURN e.embedding") == [None]
    monkeypatch.setattr(ranks, "FEWEST_CHANGES", 3)
    told(project, b="[Zorblax|organization] left [Waco].")
    now = figures(project)
    assert now["waco"][0] > before["waco"][0] and now["lyon"] == before["lyon"]
    (refreshed,) = values(project, "MATCH (e:Entity {key: 'acme'}) RETURN e.embedding")
    assert direction(refreshed) @ direction(before["organization:acme"][1]) > 0.5


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_new_fact_helps_to_link_other_documents(new_project, order):
    texts = {"a": "[Ada Quill|person] lives in [Paris], [Texas].", "b": "[Paris] cheered as [Ada Quill|person] sang."}
    project = with_atlas(new_project("blank"))
    for doc in order:
        told(project, **{doc: texts[doc]})
    helped = links(project, "probability")["b", "Paris"], links(project)["b", "Paris"]
    project.remove("a")
    project.infer()
    assert helped[1] == "paris-tx" and links(project)["b", "Paris"] == "paris-fr"


def test_a_document_does_not_vouch_for_itself(new_project):
    project = told(with_atlas(new_project("blank")), a="[Ada Quill|person] lives in [Paris].")
    assert facts(project)
    first = links(project, "probability")
    project.infer(full=True)
    assert links(project, "probability") == pytest.approx(first, abs=0.02)


HEADS = """\
mentions:
  person: {terms: [Anna Berg, Boris Kahn, Clara Diaz]}
  company: {terms: [Acme, Zorblax]}
relations:
  leads: {subject: person, object: company, changing: subject, triggers: [lead, head]}
"""


def test_a_newer_value_supersedes_an_older_one_until_its_source_is_gone(new_project):
    project = new_project(HEADS)
    project.ingest(
        {"id": "new", "text": "Boris Kahn, a former banker, leads Acme.", "date": "2021-03-01"},
        {"id": "old", "text": "Anna Berg leads Acme. Anna Berg leads Zorblax.", "Date": "1. März 2015"},
        {"id": "past", "text": "Clara Diaz, the former head of Acme, spoke.", "date": "2023-01-01"},
    )
    project.infer()

    def history():
        return {
            (one["subject"][0], one["object"][0]): (one["since"], one["until"], one["current"])
            for one in project.facts()
        }

    assert history() == {
        ("A", "A"): ("2015-03-01", "2021-03-01", False),
        ("A", "Z"): ("2015-03-01", None, True),
        ("B", "A"): ("2021-03-01", None, True),
        ("C", "A"): (None, None, False),
    }
    assert values(project, "MATCH (p)-[:LEADS {current: true}]->({name: 'Acme'}) RETURN p.name") == ["Boris Kahn"]
    project.remove("new")
    assert history()["A", "A"] == ("2015-03-01", None, True)


@pytest.mark.parametrize(
    "text",
    ["2020-03-13T23:00:00Z", "20200313", "13.03.2020", "13.3.20", "3/13/2020", "13/03/2020", "2020/03/13"]
    + ["March 13, 2020", "13. März 2020", "Fri, 13 Mar 2020 10:00:00 +0000"],
)
def test_dates_as_people_write_them(text):
    assert date_of({"Published": text}) == "2020-03-13"


def test_a_date_that_reads_two_ways_is_named():
    assert date_of({"date": "03.04.2020"}) == "2020-04-03"
    with pytest.raises(ValueError, match="day or the month"):
        date_of({"date": "03/04/2020"})


def test_a_store_of_format_1_opens_whole(new_project, server):
    head, *rows = map(json.loads, (Path(__file__).parent / "stores/format1.jsonl").read_text().splitlines())
    project, nodes = new_project(head["files"]["kgbuild.yaml"], head["files"]), [row for row in rows if "labels" in row]
    owner = next(row["properties"]["project"] for row in nodes if "Kgbuild" in row["labels"])
    write(project.folder, {".kgbuild/id": owner})
    restore = """UNWIND $nodes AS row CREATE (n:$(row.labels)) SET n = row.properties WITH collect([row.id, n]) AS nodes
        UNWIND $edges AS edge
        WITH edge, [one IN nodes WHERE one[0] = edge.source][0][1] AS a, [one IN nodes WHERE one[0] = edge.target][0][1] AS b
        CREATE (a)-[r:$(edge.type)]->(b) SET r = edge.properties"""  # noqa: E501
    run_cypher(server, restore, nodes=nodes, edges=rows[len(nodes) :])
    run_cypher(server, "MATCH (e:Entity {name: 'Acme Inc.'}) CREATE (:Mine)-[:WATCHES]->(e)")
    stored = {("leads", "Anna Berg", "Acme Inc."): 1.0, ("leads", "Boris Kahn", "Acme Inc."): 0.845025}
    assert facts(project) == stored and [one["rows"] for one in project.status()["loaded"]] == [1, 1, 1]
    for name in ("facts.csv", "aliases.csv", "labels.jsonl"):
        (project.folder / name).unlink()
    project.infer()
    assert facts(project) == pytest.approx(stored, abs=0.01) and project.check() == []
    assert project.facts()[0]["since"] == "2020-05-03"
    assert values(project, "MATCH (:Mine)-->()<-[r:LEADS]-() RETURN count(r)") == [2]


def test_mentions_of_both_languages_meet_in_one_entity(new_project):
    project = with_atlas(new_project("blank"))
    project.ingest(marked("en", "[Munich] is large."), marked("de", "Die Straßen [Münchens] sind voll."))
    project.infer()
    assert [one["doc"] for one in project.entity("munich")["documents"]] == ["de", "en"]


def test_an_alias_of_an_id_that_is_not_loaded_renames_nothing(new_project, caplog):
    project = with_atlas(new_project("blank"))
    project.load("aliases", write(project.folder, {"more.csv": "entity,alias\n4717560,Waco\n"}))
    assert links(told(project, a=TEXAS))["a", "Waco"] == "waco" and "such as 4717560" in caplog.text


def test_pages_and_notes_bring_their_dates(tmp_path):
    page = '<html><head><meta property="article:published_time" content="2020-03-13T10:00Z"></head><p>Hi.</p></html>'
    write(tmp_path, {"a.html": page, "b.md": "---\ntitle: x\ndate: '13.03.2020'\n---\nHi."})
    assert [(one.text, date_of(one.metadata)) for one in read_documents([tmp_path], tmp_path)] == [
        ("Hi.", "2020-03-13")
    ] * 2


def test_a_load_that_is_interrupted_is_finished_by_infer(new_project, monkeypatch):
    wanted = grounded(told(with_atlas(new_project("blank")), a=TEXAS))
    project = with_atlas(new_project("blank"), ["entities", "aliases"])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(settle, "sized_batches", lambda *_: 1 / 0)
        with_atlas(project, ["facts"])
    assert grounded(told(project, a=TEXAS)) == wanted
