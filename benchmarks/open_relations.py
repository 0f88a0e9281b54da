"""Prints a seeded sample of open relations for someone to judge: those of each way, and those of the plain baseline."""

import random
from collections import defaultdict
from itertools import combinations

from common import arguments, in_training_half, read_rows

from kgbuild.grammar.statements import lowest_verb
from kgbuild.ground.open_relations import stated
from kgbuild.parse.mentions import MentionFinder
from kgbuild.parse.parser import Job, parse_in_batches
from kgbuild.read.documents import one_document
from kgbuild.resources import SCHEMAS
from kgbuild.runtime.conda import spacy_model
from kgbuild.schema.definition import read_schema


def main():
    given = arguments(
        __doc__, half={"choices": ("training", "scored"), "default": "scored"}, each={"type": int, "default": 15}
    )
    schema = read_schema(SCHEMAS / "blank")
    for folder, language in (("spouses", "en"), ("german-companies", "de")):
        rows = read_rows(given.shared / "data" / folder / "documents.jsonl")
        rows = [row for row in rows if in_training_half(row) == (given.half == "training")][:200]
        jobs = (Job(one_document(row), language, spacy_model(schema.settings.models[language])) for row in rows)
        found = defaultdict(list)
        for job, sentences in (one for batch in parse_in_batches(jobs) for one in batch):
            MentionFinder(schema).find(job.document, sentences)
            for sentence in sentences:
                for one in stated(sentence, schema.settings):
                    found[one.way].append(one[:3])
                for one, other in combinations(sentence.mentions, 2):
                    if (verb := lowest_verb(sentence, one, other)) is not None:
                        found["baseline"].append((one, sentence.lemmas[verb], other))
        for way, its in sorted(found.items()):
            print(f"{language}, {way}: {len(its)}")
            for one, predicate, other in random.Random(0).sample(its, min(given.each, len(its))):
                first, last = (
                    edge - one.sentence.start for edge in (min(one.start, other.start), max(one.end, other.end))
                )
                text = " ".join(one.sentence.text[max(0, first - 40) : last + 30].split())
                print(f"  {predicate}({one.text}, {other.text})  {text[:220]}")


if __name__ == "__main__":
    main()
