"""Documents, sentences and mentions as node properties, and back."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kgbuild.progress import log
from kgbuild.read.dates import date_of
from kgbuild.read.documents import Document
from kgbuild.resources import digest
from kgbuild.store.connection import Store
from kgbuild.text import Claim, Mention, Sentence, entity_key, name_key

Properties = dict[str, Any]

_TOKEN_LISTS = ("tokens", "offsets", "lemmas", "pos", "tags", "deps", "heads", "ner")
_MENTION_FIELDS = (
    "first",
    "stop",
    "start",
    "end",
    "type",
    "source",
    "name",
    "confidence",
    "short",
    "traits",
    "context",
)
INFOBOX_SOURCE = "Infobox"  # of the mentions that infobox extraction makes for its candidates, and no other stage sees
LINK_FIELDS = ("entity", "decided", "chance", "share")  # of a mention; linking sets them


def document_properties(document: Document, **own: str) -> Properties:
    # Metadata that a property can hold is there for rules and queries; all of it is in `details`.
    metadata = {
        key: value
        for key, value in document.metadata.items()
        if isinstance(value, str | float) or isinstance(value, int) and abs(value) < 2**63
        if re.fullmatch(r"\w{1,100}", key) and not re.search("[\ud800-\udfff]", str(value))
    }
    read = {"id": document.id, "text": document.text, "file": document.file, "source": document.source}
    derived = {
        "dated": stored_date(document.id, document.metadata),
        "linked": None,
        "encodedBy": None,
        "details": document.details(),
    }
    return metadata | read | derived | {"checksum": document.checksum(), **own}


def stored_date(doc: str, metadata: Mapping[str, Any]) -> str | None:
    try:
        return date_of(metadata)
    except ValueError as error:
        log.warning("Document %s has no date: %s. Write it as YYYY-MM-DD.", doc, error)
        return None


def wording_of(sentence: Sentence) -> str:
    """Copies of a sentence share this, whatever their case, spacing and punctuation."""
    return digest(re.findall(r"\w+", sentence.text.casefold()))


def sentence_properties(document: Document, sentence: Sentence) -> Properties:
    return {
        "id": f"{document.id}:{sentence.start}",
        "doc": document.id,
        "start": sentence.start,
        "end": sentence.start + len(sentence.text),
        "text": sentence.text,
        "page": bisect_right(document.page_starts, sentence.start) or None,
        "wording": wording_of(sentence),
        "claims": claims_property(sentence),
        **{name: getattr(sentence, name) for name in _TOKEN_LISTS[: None if sentence.is_parsed else 2]},
    }


def claims_property(sentence: Sentence) -> str | None:
    return json.dumps(sentence.claims, separators=(",", ":")) if sentence.claims else None


def mention_properties(doc: str, mention: Mention, aliases: Mapping[str, str]) -> Properties:
    properties = {name: getattr(mention, name) for name in _MENTION_FIELDS}
    properties |= {"id": f"{doc}:{mention.start}-{mention.end}:{mention.type}", "doc": doc, "text": mention.text}
    if mention.name:
        name = aliases.get(name_key(mention.name), mention.name)
        properties |= {"name": name, "key": entity_key(name), "entity": home_id(mention.type, entity_key(name))}
    return {name: value for name, value in properties.items() if value is not None}


def home_id(type: str, key: str) -> str:
    return f"{type.replace(':', ' ')}:{key}"


def home_of(mention: Mention) -> str:
    """The entity that a mention's name alone gives it."""
    return home_id(mention.type, entity_key(mention.name or ""))


def as_sentence(properties: Properties, language: str) -> Sentence:
    lists = [properties[name] for name in _TOKEN_LISTS if name in properties]
    make = Sentence if len(lists) == len(_TOKEN_LISTS) else Sentence.unparsed
    sentence = make(properties["start"], properties["text"], language, *lists)
    if stored := properties.get("claims"):
        sentence.claims = [Claim(name, tuple(map(tuple, runs)), chance) for name, runs, chance in json.loads(stored)]
    return sentence


def as_mention(properties: Properties, sentence: Sentence) -> Mention:
    return Mention(sentence, **{name: properties.get(name) for name in _MENTION_FIELDS})  # type: ignore[arg-type]


def with_mentions(parts: Iterable[Sequence[Any]], language: str) -> tuple[list[Sentence], dict[Mention, Properties]]:
    """From the properties of each sentence and of its mentions."""
    sentences, mentions = [], {}
    for properties, found in parts:
        sentences.append(sentence := as_sentence(properties, language))
        found = [one for one in found if one["source"] != INFOBOX_SOURCE]
        for one in sorted(found, key=lambda one: (one["start"], one["end"], one["type"])):
            sentence.mentions.append(as_mention(one, sentence))
            mentions[sentence.mentions[-1]] = one
    return sentences, mentions


def stored_documents(store: Store, ids: Sequence[str]) -> list[tuple[Document, str]]:
    """Each with the parser that its sentences came from."""
    rows = store.run("corpus/documents", ids=ids)
    return [(Document(id, text, **json.loads(details)), parser) for id, text, details, parser in rows]


def stored_sentences(store: Store, ids: Sequence[str]) -> dict[str, list[Sentence]]:
    sentences = defaultdict(list)
    for doc, language, properties in store.run("corpus/sentences", ids=ids) if ids else ():
        sentences[doc].append(as_sentence(properties, language))
    return sentences
