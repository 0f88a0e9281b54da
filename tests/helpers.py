import json
import subprocess
import sys
from collections import Counter

from kgbuild.store.connection import Store

NAMES = ["Anna Berg", "Boris Kahn", "Clara Diaz", "David Engel", "Eva Fuchs", "Felix Gray", "Gina Holt", "Hugo Ito"]
# A dictionary finds the names, so that no test depends on what the entity recogniser makes of them.
PEOPLE = f"""\
language: en
mentions:
  person: {{terms: {json.dumps(NAMES)}}}
relations:
  spouse:
    subject: person
    object: person
    symmetric: true
    triggers: [marry, wife, husband]
"""
KGBUILD = [sys.executable, "-m", "kgbuild"]
_LEARNED = {"score", "blind", "reading", "support", "probability", "published", "anchors"}
_LEARNED |= {"rank", "embedding", "localRank", "localEmbedding", "number", "linked"}


def write(folder, files):
    """A list is written as JSONL, and None deletes the file."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink(missing_ok=True)
        elif isinstance(content, bytes):
            path.write_bytes(content)
        else:
            text = content if isinstance(content, str) else "".join(json.dumps(row) + "\n" for row in content)
            path.write_text(text, "utf-8")
    return path if files else None


def documents(*texts, **named):
    return [
        {"id": id, "text": text} for id, text in {**{f"d{n}": text for n, text in enumerate(texts)}, **named}.items()
    ]


def span(text, part):
    return [text.index(part), text.index(part) + len(part)]


def label(document, subject, object, value, relation="spouse"):
    spans = {"subject": span(document["text"], subject), "object": span(document["text"], object)}
    return {"doc": document["id"], "relation": relation, **spans, "label": value}


def built(project, *texts, **named):
    assert not project.ingest(documents(*texts, **named)).problems
    project.infer()
    return project


def facts(project, minimum=0.5):
    """{(relation, name, ...): probability}"""
    return {
        (row["relation"], *(row[key[:-3]] for key in row if key.endswith("_id"))): row["probability"]
        for row in project.facts(minimum)
    }


def values(project, cypher):
    return [next(iter(row.values())) for row in project.query(cypher)]


def cli(folder, *arguments, stdin=None, status=0):
    command = [*KGBUILD, "-C", str(folder), *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    assert result.returncode == status and "Traceback" not in result.stderr, result.stderr
    return result


def run_cypher(login, text, **parameters):
    store = Store(login)
    try:
        return list(store.stream(text, parameters, write=True))
    finally:
        store.close()


def wipe(login):
    run_cypher(login, "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")


def grounded(project):
    """Every node and relationship but what is learned or inferred, in a form that two builds can compare."""
    kept = "Document|Sentence|Mention|Entity|Variable|Factor|Vote|Label|KnownFact|Alias"
    nodes = project.query(f"MATCH (n:{kept}) RETURN labels(n) AS labels, properties(n) AS properties")
    edges = project.query(
        f"MATCH (a:{kept})-[r WHERE r.fact IS NULL]->(b:{kept}|Kgbuild) RETURN a.id, type(r), properties(r), b.id"
    )
    plain = [
        [sorted(node["labels"]), {key: value for key, value in node["properties"].items() if key not in _LEARNED}]
        for node in nodes
    ]
    return Counter(json.dumps(item, sort_keys=True, default=repr) for item in plain + edges)


def probabilities(project):
    return {row["id"]: row["p"] for row in project.query("MATCH (v:Variable) RETURN v.id AS id, v.probability AS p")}
