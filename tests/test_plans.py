"""No query reads a whole label, unless that is small, lists what is due, or is the query's very purpose."""

import re

import neo4j
from helpers import NAMES, PEOPLE, built, documents, label, write

from kgbuild.resources import CYPHER
from kgbuild.store.connection import Store, query_text

SMALL = "Kgbuild Rule Source LinkModel WikiModel LinkDecision Snapshot"
DUE = "Pending Stale DueName Retied Untaught Change"
READ_EVERYTHING = {
    "reports and exports": "analysis/.* audit/.* evaluate/(histograms|labelled.*) review/.* store/counts "
    "publish/(facts|mentions|links|model|infoboxes|contradictions|predicate_types) web/articles",
    "a search inside texts": "explain/sentences",
    "a changed schema or rule": "scopes/all_.* corpus/outdated ground/(all_derivations|crowded|outdated_features) "
    "link/all_due wiki/all_due encode/all_unread publish/touch_(facts|relations)",
    "learning": "learn/(all_.*|saved_weights|rule_weights|(touch_)?rule_variables) link/teachers encode/label_counts "
    "wiki/(pages|verdicts|other_documents)",
    "ranking, or a changed knowledge base": "knowledge/(checksums|numbers|project|retie_all)",
    "a few nodes, whichever come first": "link/some_names",
    "a label that is a parameter": "load/node(s|_properties) store/labels_in_use",
    "once in a store's life": "migrate/.*",
}
WHOLE = re.compile("|".join(" ".join(READ_EVERYTHING.values()).split()))
ROWS_FOLLOW = {
    "publish/fact_rows": ("explain/facts", "publish/entity_facts", "publish/facts"),
    "publish/mention_rows": ("publish/document_candidates", "publish/mentions"),
}
PARTS_OF_RULES = re.compile("rules/.*|scopes/(candidate|document|sentence)")


def scans(plan):
    details = plan["args"].get("Details", "")
    is_scan = re.search("Scan", plan["operatorType"]) and "Label(problem)" not in details
    if is_scan and {*SMALL.split(), *DUE.split()}.isdisjoint(re.findall(r"\w+", details)):
        yield f"{plan['operatorType']} {details}"
    for child in plan.get("children", ()):
        yield from scans(child)


def test_every_query_uses_an_index_where_one_would_do(new_project, server, monkeypatch):
    project, run_text, queries = new_project(PEOPLE + "    functional: true\n"), Store.run_text, {}

    def noting_rules(store, name, text, parameters):
        if name.startswith("spouse:"):
            queries[name] = text, parameters
        return run_text(store, name, text, parameters)

    monkeypatch.setattr(Store, "run_text", noting_rules)
    texts = [f"{NAMES[n % 8]} married {NAMES[n % 7]} in {1700 + n}." for n in range(300)]
    known = "".join(f"A{n},spouse,B{n}\n" for n in range(300))
    project.load("facts", write(project.folder, {"facts.csv": f"subject,relation,object\n{known}"}))
    labels = [label(one, NAMES[n % 8], NAMES[n % 7], True) for n, one in enumerate(documents(*texts)) if n % 56 > 6]
    project.load("labels", write(project.folder, {"labels.jsonl": labels}))
    built(project, *texts).query("CALL db.prepareForReplanning()", write=True)
    assert len(queries) == len(list(CYPHER.glob("rules/*")))

    for name in (f"{path.parent.name}/{path.stem}" for path in CYPHER.glob("*/*.cypher")):
        if not PARTS_OF_RULES.fullmatch(name) and name not in (*ROWS_FOLLOW, "store/indexes"):
            queries[name] = query_text(name, *(rows for rows, heads in ROWS_FOLLOW.items() if name in heads)), {}
    login = server.username, server.password
    with neo4j.GraphDatabase.driver(server.uri, auth=login, notifications_min_severity="OFF") as driver:
        found = {
            name: list(scans(driver.execute_query(f"EXPLAIN {text}", parameters).summary.plan))
            for name, (text, parameters) in queries.items()
        }
    assert found["learn/all_weights"], "the test no longer recognises a scan"
    assert {name: its for name, its in found.items() if its and not WHOLE.fullmatch(name)} == {}
