"""Documents, sentences and mentions as node properties, and back."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from kgbuild.read.documents import Document
from kgbuild.resources import digest
from kgbuild.store.connection import Store
from kgbuild.text import Mention, Sentence, name_key

Properties = dict[str, Any]

_TOKEN_LISTS = ("tokens", "offsets", "lemmas", "pos", "tags", "deps", "heads", "ner")
_MENTION_FIELDS = ("first", "stop", "start", "end", "type", "source", "name", "confidence")


def document_properties(document: Document, **own: str) -> Properties:
    # Metadata that a property can hold is there for rules and queries; all of it is in `details`.
    metadata = {
        key: value
        for key, value in document.metadata.items()
        if isinstance(value, str | float) or isinstance(value, int) and abs(value) < 2**63
        if re.fullmatch(r"\w{1,100}", key) and not re.search("[\ud800-\udfff]", str(value))
    }
    read = {"id": document.id, "text": document.text, "file": document.file, "source": document.source}
    return metadata | read | {"details": document.details(), "checksum": document.checksum(), **own}


def sentence_properties(document: Document, sentence: Sentence) -> Properties:
    return {
        "id": f"{document.id}:{sentence.start}",
        "doc": document.id,
        "start": sentence.start,
        "end": sentence.start + len(sentence.text),
        "text": sentence.text,
        "page": bisect_right(document.page_starts, sentence.start) or None,
        # Copies of a sentence share this, whatever their case, spacing and punctuation.
        "wording": digest(re.findall(r"\w+", sentence.text.casefold())),
        **{name: getattr(sentence, name) for name in _TOKEN_LISTS},
    }


def mention_properties(doc: str, mention: Mention, aliases: Mapping[str, str]) -> Properties:
    properties = {name: getattr(mention, name) for name in _MENTION_FIELDS}
    properties |= {"id": f"{doc}:{mention.start}-{mention.end}:{mention.type}", "doc": doc, "text": mention.text}
    if mention.name:
        name = aliases.get(name_key(mention.name), mention.name)
        properties |= {"name": name, "entity": f"{mention.type.replace(':', ' ')}:{name_key(name)}"}
    return {name: value for name, value in properties.items() if value is not None}


def entity_key(entity_id: str) -> str:
    return entity_id.partition(":")[2]


def as_sentence(properties: Properties, language: str) -> Sentence:
    return Sentence(properties["start"], properties["text"], language, *(properties[name] for name in _TOKEN_LISTS))


def as_mention(properties: Properties, sentence: Sentence) -> Mention:
    return Mention(sentence, **{name: properties.get(name) for name in _MENTION_FIELDS})  # type: ignore[arg-type]


def stored_documents(store: Store, ids: Sequence[str]) -> list[tuple[Document, str]]:
    """Each with the parser that its sentences came from."""
    rows = store.run("corpus/documents", ids=ids)
    return [(Document(id, text, **json.loads(details)), parser) for id, text, details, parser in rows]


def stored_sentences(store: Store, ids: Sequence[str]) -> dict[str, list[Sentence]]:
    sentences = defaultdict(list)
    for doc, language, properties in store.run("corpus/sentences", ids=ids) if ids else ():
        sentences[doc].append(as_sentence(properties, language))
    return sentences
