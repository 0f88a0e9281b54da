"""What each kind of change costs on the spouses corpus, beside a rebuild; and how far updates drift from relearning."""

import random
import statistics

from common import KGBUILD, arguments, read_rows, run, scratch_project, timed, write_rows

RULE = """\
// kind: inference
// scope: fact
// function: equal
// weight: 0.3
MATCH (a)-[:SUPPORTS]->(fact), (b)-[:SUPPORTS]->(fact) WHERE a.doc = b.doc AND a.id < b.id
RETURN [a, b] AS variables
"""
FEATURE = """\
from kgbuild.plugin import features

@features()
def verbs(candidate):
    sentence = candidate.sentence
    return [f"verb:{lemma}" for lemma, pos in zip(sentence.lemmas, sentence.pos) if pos == "VERB"]
"""


def copies(documents, count):
    """Each copy spells its capitalised words differently, so that it has its own entities and facts."""
    for copy in range(count):
        for one in documents:
            words = (
                word.replace("a", "aeiouyäöüé"[copy % 10]) if word.istitle() else word
                for word in one["text"].split(" ")
            )
            yield {"id": f"{one['id']}/{copy}" if copy else one["id"], "text": " ".join(words)}


def probabilities(project):
    return {row["id"]: row["p"] for row in project.query("MATCH (v:Variable) RETURN v.id AS id, v.probability AS p")}


def disagreement(project):
    updated = probabilities(project)
    project.infer(full=True)
    pairs = [(updated[id], fresh) for id, fresh in probabilities(project).items() if max(updated[id], fresh) > 0.1]
    return sum(abs(a - b) > 0.05 for a, b in pairs) / len(pairs)


def main():
    given = arguments(__doc__, copies={"type": int, "default": 1}, seed={"type": int, "default": 0})
    data, chance = given.shared / "data" / "spouses", random.Random(given.seed)
    documents = read_rows(data / "documents.jsonl")
    chance.shuffle(documents)
    single, later, first = documents[:15], documents[15:45], documents[45:]
    with scratch_project("spouses") as project:
        folder = project.folder

        def change(step, *parameters):
            return timed(lambda: (step(*parameters), project.infer()))

        def report(name, seconds):
            middle = statistics.median(seconds)
            print(f"{name:26}{middle:8.2f} s {rebuild / middle:6.0f}x   slowest {max(seconds):.2f} s", flush=True)

        def add_file(name, text):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)

        project.load("facts", data / "facts.csv")
        corpus = write_rows(folder / "corpus.jsonl", copies(first, given.copies))
        rebuild = change(project.ingest, corpus)
        report("rebuild", [rebuild])
        report("add a document", [change(project.ingest, one) for one in single])
        edits = [
            one | {"text": "Ann Lee married Tom Fox.\n\n" + one["text"][: -len(one["text"]) // 4]} for one in single
        ]
        report("edit a document", [change(project.ingest, one) for one in edits])
        report("remove a document", [change(project.remove, one["id"]) for one in single])
        if given.copies > 1:
            return
        for command in (["ingest", corpus], ["infer"]):
            report(f"CLI {command[0]}, no change", [timed(run, *KGBUILD, "-C", folder, *command) for _ in range(3)])
        for start in range(0, len(later), 10):
            for one in later[start : start + 10]:
                change(project.ingest, one)
            print(
                f"after ten more documents, {disagreement(project):.2%} of the probabilities over 0.1 are off by 0.05"
            )
        stored = {one["id"] for one in first}
        labels = chance.sample([one for one in read_rows(data / "labels.jsonl") if one["doc"] in stored], 300)
        files = [write_rows(folder / f"labels{n}.jsonl", labels[n::3]) for n in range(3)]
        report("100 new labels", [change(project.load, "labels", file) for file in files])
        report("a new feature function", [change(add_file, "plugins/verbs.py", FEATURE)])
        report("a new inference rule", [change(add_file, "rules/agree.cypher", RULE)])
        report("its weight learned", [change(add_file, "rules/agree.cypher", RULE.replace("0.3", "learned"))])
        print(f"after all these, {disagreement(project):.2%} are off; check finds {project.check() or 'nothing'}")


if __name__ == "__main__":
    main()
