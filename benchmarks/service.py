"""Requests on 300-word articles against the places knowledge base, beside stock spaCy on the same articles."""

import re

import numpy as np
import spacy
from common import arguments, read_rows, scratch_project, served, timed
from linking import load

from kgbuild.runtime.conda import spacy_model

WORDS, WARM_UP, TIMED = 300, 20, 100


def articles(path):
    cut = (re.match(rf"(?:\s*\S++){{{WORDS}}}", one["text"]) for one in read_rows(path))
    return list(dict.fromkeys(found[0] for found in cut if found))[: WARM_UP + TIMED]


def measure(folder, texts):
    nlp, times = spacy.load(spacy_model("en_core_web_md")), []
    with served(folder) as client:

        def post(path, body):
            return timed(lambda: client.post(path, json=body).raise_for_status())

        for number, text in enumerate(texts):
            row = {"id": f"timed-{number}", "text": text}
            times.append([timed(nlp, text), post("/extract", {"text": text}), post("/documents", row)])
    print("the first /documents:", *(f"{1000 * one[2]:.0f}" for one in times[:WARM_UP]), "ms")
    times = np.array(times[WARM_UP:])
    for column, name in enumerate(("spaCy", "/extract", "/documents")):
        median, high = np.percentile(1000 * times[:, column], [50, 95])
        ratio = np.percentile(times[:, column] / times[:, 0], 95)
        print(f"{name:11} median {median:4.0f} ms, 95th percentile {high:4.0f} ms; of the ratio to spaCy {ratio:.2f}")


def main():
    shared = arguments(__doc__).shared
    with scratch_project("blank") as project:
        print(f"loaded in {load(project, shared / 'data/places'):.0f} s", flush=True)
        measure(project.folder, articles(shared / "data/places/lgl.documents.jsonl"))


if __name__ == "__main__":
    main()
