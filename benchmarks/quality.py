"""F1 of the sentence-level claims at probability 0.5, beside spaCy with logistic regression."""

import json
import sys

import peer
from common import arguments, in_training_half, quarter, read_rows, run, scratch_project, timed, write_rows

SETS = {
    "knowledgenet": ("general", lambda one: one["fold"] != 3, ("PERSON", "ORG", "GPE", "LOC", "NORP", "DATE"), True),
    "spouses": ("spouses", in_training_half, ("PERSON",), False),
    "german-companies": ("german-news", lambda one: quarter(one) != 3, None, False),
}


def main():
    given = arguments(__doc__, set={"choices": SETS, "required": True}, encoder={"action": "store_true"})
    (schema, trains, types, pronouns), data = SETS[given.set], given.shared / "data" / given.set
    documents = read_rows(data / "documents.jsonl")
    training = {one["id"] for one in documents if trains(one)}
    labels = [one for one in read_rows(data / "labels.jsonl") if one["doc"] in training]
    with scratch_project(schema) as project:
        folder = project.folder
        scored = write_rows(folder / "scored.jsonl", (one for one in documents if not trains(one)))

        def score(name, claims):
            files = data / "labels.jsonl", claims
            result = json.loads(run(sys.executable, given.shared / "score.py", "relations", *files, "--docs", scored))
            figures = (f"{key} {result[key]:.3f}" for key in ("f1", "precision", "recall", "calibration_error"))
            sure = (f"{key} at 0.9 {result['at_0.9'][key]:.3f}" for key in ("precision", "recall"))
            print(f"{name:24}", *figures, *sure, flush=True)

        def infer(name):
            seconds = timed(project.infer)
            project.export("mentions", folder / "kgbuild.jsonl", 0.05)
            score(f"{name}, {seconds:.0f} s", folder / "kgbuild.jsonl")

        project.ingest(data / "documents.jsonl")
        if given.set == "spouses":  # only the peer gets the labels
            project.load("facts", data / "facts.csv")
        infer("no labels")
        if given.set == "knowledgenet":
            project.load("labels", write_rows(folder / "labels.jsonl", labels))
            infer("labels")
        if given.encoder:
            with (folder / "kgbuild.yaml").open("a", encoding="utf-8") as settings:
                settings.write("encoder: true\n")
            infer("encoder")
        if types:  # the peer reads only English
            score("peer", write_rows(folder / "peer.jsonl", peer.predict(documents, labels, types, pronouns)))


if __name__ == "__main__":
    main()
