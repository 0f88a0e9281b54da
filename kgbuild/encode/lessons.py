"""What the encoder is taught: a relation's labels where it has enough, and else what its rules make of the text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kgbuild.corpus.nodes import stored_documents, stored_sentences
from kgbuild.learn.examples import is_held_out, read_examples
from kgbuild.learn.odds import sigmoid
from kgbuild.learn.scoring import part_of, stored_weights
from kgbuild.load.anchors import Span, located
from kgbuild.parse.mentions import MentionFinder, mention_at
from kgbuild.plugin import Claim, Lesson, Run, Sentence
from kgbuild.progress import batches
from kgbuild.resources import digest
from kgbuild.schema.claims import PROPOSED
from kgbuild.schema.definition import Schema
from kgbuild.schema.settings import Settings
from kgbuild.store.connection import Store

ENOUGH_LABELS = 20  # true ones, and as many false ones or complete spans
MOST_TOKENS = 200_000


def labelled_relations(store: Store, settings: Settings) -> list[str]:
    counts: dict[tuple[str | None, bool], int] = defaultdict(int)
    for relation, is_true, count in store.run("encode/label_counts"):
        counts[settings.relation_named(relation), is_true] += count
    return [name for name in settings.relations if min(counts[name, True], counts[name, False]) >= ENOUGH_LABELS]


def read_lessons(store: Store, schema: Schema, labelled: Sequence[str], ruled: Sequence[str]) -> list[Lesson]:
    """From labelled documents first, and then from others in an order that is as good as random."""
    first = sorted(store.column("evaluate/labelled_documents"), key=digest)
    others = sorted(set(store.column("corpus/outdated", settings="any") if ruled else ()) - set(first), key=digest)
    priors = {name: part_of(its, 1) for name, its in stored_weights(store).items()}
    finder, lessons, size = MentionFinder(schema), dict[str, Lesson](), 0
    for ids in batches((id for id in first + others if not is_held_out(id)), 100):
        sentences = stored_sentences(store, ids)
        said = {doc: its for doc, *its in store.run("encode/supervision", ids=ids, relations=ruled)}
        for document, _ in sorted(stored_documents(store, ids), key=lambda pair: ids.index(pair[0].id)):
            labels, candidates = said[document.id]
            finder.find_unaided(document, sentences[document.id])
            its = [Lesson(one, [], {}) for one in sentences[document.id]]
            _add_labels(its, schema.settings, document.text, labels, [*labelled, *ruled])
            for relation, spans, probability in _ruled(store, priors, dict(candidates)):
                _add_claim(its, relation, spans, probability)
            for lesson in its:
                if (lesson.claims or lesson.complete) and (key := checksum([lesson])) not in lessons:
                    lessons[key], size = lesson, size + len(lesson.sentence.tokens)
                if size >= MOST_TOKENS:
                    return list(lessons.values())
    return list(lessons.values())


def checksum(lessons: Sequence[Lesson]) -> str:
    return digest(
        [
            (text.text, [(one.first, one.stop) for one in text.mentions], sorted(claims), sorted(complete.items()))
            for text, claims, complete in lessons
        ]
    )


def _add_labels(lessons: list[Lesson], settings: Settings, text: str, labels: list[Any], taught: list[str]) -> None:
    for label in labels:
        relation, spans = settings.relation_named(label["relation"]), located(label["anchors"] or "[]", text)
        if relation is None or relation not in taught:
            continue
        roles, found = settings.relations[relation].roles, [span for span in spans if span]
        if label["complete"]:
            for lesson in lessons:
                if runs := [run for span in found if (run := _run(lesson.sentence, span))]:
                    lesson.complete[relation] = sorted([*lesson.complete.get(relation, ()), *runs])
        elif sorted(label["roles"]) == sorted(roles) and len(found) == len(roles):
            _add_claim(lessons, relation, [found[label["roles"].index(role)] for role in roles], float(label["label"]))


def _ruled(
    store: Store, priors: Mapping[str, Mapping[str, float]], offsets: Mapping[str, list[int]]
) -> Iterator[tuple[str, list[Span], float]]:
    for relation, examples in sorted(read_examples(store, list(offsets)).items()):
        for one in examples:
            if PROPOSED not in one.features:
                spans = list(zip(offsets[one.node][::2], offsets[one.node][1::2], strict=True))
                yield relation, spans, round(sigmoid(one.scored(priors.get(relation, {}))[0]), 2)


def _add_claim(lessons: list[Lesson], relation: str, spans: Sequence[Span], probability: float) -> None:
    for lesson in lessons:
        if len(runs := tuple(run for span in spans if (run := _run(lesson.sentence, span)))) == len(spans):
            lesson.claims.append(Claim(relation, runs, probability))


def _run(sentence: Sentence, span: Span) -> Run | None:
    start, end = max(span[0], sentence.start), min(span[1], sentence.start + len(sentence.text))
    if start >= end:
        return None
    mention = mention_at(sentence, start, end, "", "")
    return mention.first, mention.stop
