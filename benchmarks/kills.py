"""Kills the command, or the server, at random moments of a changing project, and compares with an undisturbed build."""

import json
import random
import subprocess
from collections import Counter

from common import KGBUILD, arguments, read_rows, run, scratch_project, write_rows
from updates import RULE, probabilities

NODES = """
MATCH (n:Document|Sentence|Mention|Entity|Variable|Factor|Vote|Label|KnownFact)
RETURN n.id, n.checksum, n.label, n.features, COLLECT { MATCH (n)-[r]->(m) WHERE r.fact IS NULL
       AND type(r) <> 'IN_SNAPSHOT' RETURN type(r) + coalesce(m.id, '') AS edge ORDER BY edge } AS edges
"""


def commands(project, data, documents):
    (project.folder / "rules").mkdir(exist_ok=True)
    (project.folder / "rules" / "agree.cypher").write_text(RULE)
    ids = {one["id"] for one in documents}
    labels = [one for one in read_rows(data / "labels.jsonl") if one["doc"] in ids]
    facts = project.folder / "facts.csv"
    facts.write_bytes((data / "facts.csv").read_bytes())
    return [
        ["ingest", write_rows(project.folder / "corpus.jsonl", documents), "--sync"],
        ["load", "facts", facts],
        ["load", "labels", write_rows(project.folder / "labels.jsonl", labels)],
        ["infer"],
    ]


def contents(project):
    return Counter(map(json.dumps, project.query(NODES))), probabilities(project)


def main():
    given = arguments(__doc__, kills={"type": int, "default": 50}, seed={"type": int, "default": 0})
    data, chance, kills = given.shared / "data" / "spouses", random.Random(given.seed), Counter()
    pool = read_rows(data / "documents.jsonl")[:160]
    with scratch_project("spouses") as project:
        while kills.total() < given.kills:
            documents = chance.sample(pool, 100)
            for command in commands(project, data, documents):
                patience = {"ingest": 6, "load": 1.5, "infer": 5}[command[0]]
                while True:
                    project.db.start()
                    process = subprocess.Popen(
                        [*KGBUILD, "-C", project.folder, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
                    )
                    try:
                        assert process.wait(chance.uniform(0.4, patience)) == 0, command
                        break
                    except subprocess.TimeoutExpired:
                        victim = "server" if chance.random() < 0.25 else "command"
                        (project.db.server.process() if victim == "server" else process).kill()
                        process.wait()
                        kills[f"{victim} during {command[0]}"] += 1
                        patience *= 1.3
        (nodes, figures), faults = contents(project), project.check()
    with scratch_project("spouses") as project:
        for command in commands(project, data, documents):
            run(*KGBUILD, "-C", project.folder, *command)
        wanted_nodes, wanted = contents(project)
    print(f"{kills.total()} kills: {dict(kills)}")
    print(
        f"{wanted_nodes.total()} nodes: {(wanted_nodes - nodes).total()} lost, {(nodes - wanted_nodes).total()} extra"
    )
    print(f"largest difference {max(abs(figures[id] - wanted[id]) for id in wanted):.4f}; check: {faults or 'sound'}")


if __name__ == "__main__":
    main()
