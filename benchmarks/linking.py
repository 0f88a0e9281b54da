"""The time that a knowledge base takes to load, and the accuracy of links on the half that was not trained on."""

import json
import sys
import time

from common import KGBUILD, arguments, in_training_half, read_rows, run, scratch_project, write_rows

from kgbuild.link import lookup

SETS = {"places": ("lgl", "mobie"), "wikilinks": ("leads", "rss500")}


def load(project, data):
    """Through the command line, with ranks and embeddings."""
    began = time.perf_counter()
    for kind in ("entities", "aliases", "facts"):
        run(*KGBUILD, "-C", project.folder, "load", kind, data / f"{kind}.csv.gz")
    run(*KGBUILD, "-C", project.folder, "infer")
    return time.perf_counter() - began


def without(*fields):
    """Hides properties of every entity from the linker."""
    from kgbuild.link.cards import Card

    def cards(store, queries, ids):
        found = store.column("link/cards", queries=queries, ids=list(ids))[0]
        return {one["id"]: Card.of({key: one[key] for key in one if key not in fields}) for one in found}

    return cards


def scores(project, shared, gold, scored):
    project.export("links", project.folder / "claims.jsonl", 0)
    output = run(sys.executable, shared / "score.py", "links", gold, project.folder / "claims.jsonl", "--docs", scored)
    return " ".join(
        f"{key} {json.loads(output)[key]:.3f}" for key in ("in_kb_accuracy", "accuracy", "calibration_error")
    )


def main():
    given = arguments(__doc__, set={"choices": SETS, "required": True}, ablate={"action": "store_true"})
    data, whole = given.shared / "data" / given.set, lookup._cards
    vectors = "embedding", "localEmbedding"
    ablations = {"PageRank": ["rank"], "embeddings": vectors, "relations": ["near"], "both": [*vectors, "near"]}
    with scratch_project("blank") as project:
        print(f"{given.set}: loaded in {load(project, data):.0f} s", flush=True)
        for name in SETS[given.set]:
            documents, gold = read_rows(data / f"{name}.documents.jsonl"), data / f"{name}.links.jsonl"
            training = {one["id"] for one in documents if in_training_half(one)}
            scored = write_rows(
                project.folder / "scored.jsonl", (one for one in documents if one["id"] not in training)
            )
            labels = write_rows(
                project.folder / "links.jsonl", (one for one in read_rows(gold) if one["doc"] in training)
            )
            project.ingest(documents)
            for stage in ("untrained", "trained"):
                if stage == "trained":
                    project.load("links", labels)
                project.infer()
                print(f"{name:7} {stage:29}", scores(project, given.shared, gold, scored), flush=True)
                for part, fields in ablations.items() if given.ablate and name in ("lgl", "leads") else ():
                    lookup._cards = without(*fields)
                    project.query(
                        "MATCH (p:Kgbuild) SET p.dirty = true REMOVE p.linked, p.taught, p.teachers", write=True
                    )
                    project.infer()
                    print(
                        f"{name:7} {stage:9} without {part:11}", scores(project, given.shared, gold, scored), flush=True
                    )
                lookup._cards = whole
            project.unload(labels)
            project.remove(*(one["id"] for one in documents))


if __name__ == "__main__":
    main()
