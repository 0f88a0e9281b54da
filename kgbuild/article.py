"""Who and what is in one text, what is known of them, and what is new. Nothing is stored."""

import secrets
from collections.abc import Iterator
from dataclasses import replace

from kgbuild.corpus.nodes import Properties, home_of, sentence_properties, with_mentions
from kgbuild.corpus.writer import Writer
from kgbuild.encode import stage as encoder
from kgbuild.errors import KgbuildError
from kgbuild.grammar.statements import WAYS
from kgbuild.ground.derived import fact_id
from kgbuild.ground.grounder import Grounder
from kgbuild.ground.open_relations import PREFIX, stated
from kgbuild.learn.marginals import infer_readings
from kgbuild.learn.scoring import score_changed
from kgbuild.link.decisions import Decisions
from kgbuild.link.growth import VAGUE_SOURCES, Block, read_blocks
from kgbuild.link.lookup import Text
from kgbuild.link.names import names_of
from kgbuild.link.namesakes import Profile
from kgbuild.link.stage import link_due
from kgbuild.link.verdicts import Judge
from kgbuild.load.sources import versions
from kgbuild.parse.mentions import UNTYPED
from kgbuild.parse.parser import parse_in_batches
from kgbuild.publish.entities import known_facts
from kgbuild.publish.export import mention_row
from kgbuild.read.documents import Document
from kgbuild.read.tables import Fields
from kgbuild.schema.definition import Schema
from kgbuild.store.connection import Store, query_text
from kgbuild.text import Mention, Sentence, entity_key


def extract(store: Store, schema: Schema, document: Document, minimum: float) -> dict[str, list[Fields]]:
    writer, settings = Writer(store, schema), schema.settings
    if writer.language(document) not in settings.models:
        raise KgbuildError(f"There is no spaCy model for the language '{document.language}'.")
    ((_, parsed),) = next(parse_in_batches([writer.job(document, [])]))
    if settings.encoder:
        encoder.read(store, writer, schema, [(document, parsed)])
    parts = zip(
        (sentence_properties(document, one) for one in parsed), writer.mentions([(document, parsed)])[0], strict=True
    )
    sentences, mentions = with_mentions(parts, writer.language(document))
    decisions = Decisions(store)
    rows = (
        _schema_rows(store, writer, schema, decisions, document, parsed, minimum)
        if settings.relations and mentions
        else []
    )
    with store.transaction():
        links = _links(store, schema, decisions, document.id, sentences)
        rows += _open_rows(schema, document, sentences, minimum) if settings.finds_open_relations else ()
        _mark_new(store, schema, rows, mentions, links)
        listed = [row for mention, row in links.items() if mention.source != "pronoun"]
        known = known_facts(store, list({row["id"] for row in listed}))
    return {"links": listed, "mentions": rows, "known": known}


def rehearse(store: Store, schema: Schema) -> None:
    """Extracts from a text that takes most paths."""
    names = store.column("link/some_names") or ["Paris", "Berlin"]
    text = f"Anna Berg, the head of Acme Corp., visited {', '.join(names)} and Xyzzyville. Berg married Boris Kahn."
    extract(store, schema, Document("text", text), 0.0)


def _links(
    store: Store, schema: Schema, decisions: Decisions, doc: str, sentences: list[Sentence]
) -> dict[Mention, Fields]:
    named = [one for sentence in sentences for one in sentence.mentions if one.name and schema.settings.links(one.type)]
    text = Text(sentences, names_of(named, {}))
    verdicts = Judge(store, decisions, schema.settings.seed).verdicts([text])
    answers = {one: verdict for name, verdict in verdicts.items() for one in name.mentions}
    free = [one for one in named if not answers[one].entity]
    contexts = {home_of(one): one.context for one in free if one.context}
    profiles = {home_of(one): Profile(doc, one.traits, one.context or []) for one in free if one.traits}
    vague = [
        (one.type, entity_key(one.name or "")) for one in free if one.source in VAGUE_SOURCES or one.type == UNTYPED
    ]
    blocks = read_blocks(store, list({entity_key(one.name or "") for one in free}), profiles, vague) if free else {}
    ids = {one: answers[one].entity for one in named}
    for one in free:
        block = blocks.get(home_of(one)) or Block(entity_key(one.name or ""), one.type)
        ids[one] = block.entity_of(
            doc, one.name or "", contexts.get(block.home, []), one.source != "dictionary", decisions
        )[0]
    stored = {id: its for id, *its in store.run("link/named_entities", ids=list(set(ids.values())))} if ids else {}
    rows = {}
    for one in named:
        name, is_loaded = stored.get(ids[one], (one.name, False))
        rows[one] = {
            **{"doc": doc, "span": [one.start, one.end], "text": one.text, "type": one.type},
            "entity": ids[one] if is_loaded else None,
            "probability": round(answers[one].probability * (one.confidence if is_loaded else 1), 6),
            **{"name": name, "id": ids[one], "new": ids[one] not in stored},
        }
    return rows


def _open_rows(schema: Schema, document: Document, sentences: list[Sentence], minimum: float) -> Iterator[Fields]:
    for sentence in sentences:
        for subject, predicate, object, way, _ in stated(sentence, schema.settings):
            if WAYS[way] >= minimum:
                ends = [
                    [role, one.start, one.end, one.text] for role, one in (("subject", subject), ("object", object))
                ]
                place = {
                    "sentence": sentence.text,
                    "sentence_start": sentence.start,
                    "source": document.source,
                    "page": None,
                }
                yield mention_row(
                    {"doc": document.id, "relation": PREFIX + predicate, "probability": WAYS[way], "arguments": ends}
                    | place
                )


def _schema_rows(
    store: Store,
    writer: Writer,
    schema: Schema,
    decisions: Decisions,
    document: Document,
    parsed: list[Sentence],
    minimum: float,
) -> list[Fields]:
    """Rules are queries, so the text is written, in a transaction that is never committed."""
    draft = replace(document, id=f"draft:{secrets.token_hex(8)}")
    with store.transaction(keep=False):
        grounder = Grounder(store, schema, versions(store).get("knowledge"))
        writer.write([(draft, parsed)], same_settings=True)
        link_due(store, schema.settings, decisions)
        grounder.ground()
        score_changed(store)
        infer_readings(store, schema.settings.seed)
        query = query_text("publish/document_candidates", "publish/mention_rows")
        found = store.run_text(
            "publish/mention_rows",
            query,
            {"doc": draft.id, "relations": list(schema.settings.relations), "minimum": minimum},
        )
    return [mention_row(dict(row) | {"doc": document.id, "source": document.source}) for row in found]


def _mark_new(
    store: Store, schema: Schema, rows: list[Fields], mentions: dict[Mention, Properties], links: dict[Mention, Fields]
) -> None:
    at: dict[tuple[int, int], list[Mention]] = {}
    for one in mentions:
        at.setdefault((one.start, one.end), []).append(one)
    asked = []
    for row in rows:
        relation = schema.settings.relations.get(row["relation"])
        roles, symmetric = (relation.roles, relation.symmetric) if relation else (["subject", "object"], False)
        ends = [
            max(at[row[role][0], row[role][1]], key=lambda one: bool(relation and one.type in relation.arguments[role]))
            for role in roles
        ]
        ids = [links[one]["id"] if one in links else home_of(one) for one in ends]
        row |= {f"{role}_id": id if one.name else None for role, id, one in zip(roles, ids, ends, strict=True)}
        keys = [entity_key((links[one]["name"] if one in links else one.name) or "") for one in ends]
        about = {"relation": row["relation"].removeprefix(PREFIX).lower(), "symmetric": symmetric}
        asked.append(about | {"fact": fact_id(row["relation"], roles, symmetric, ids), "entities": ids, "keys": keys})
    for row, is_known in zip(rows, store.column("publish/are_known", rows=asked) if rows else (), strict=True):
        row["new"] = not is_known
