"""Finds the mentions of parsed documents, and writes each document whole or not at all."""

from collections.abc import Callable, Iterable, Sequence

from kgbuild.corpus.nodes import LINK_FIELDS, Properties, document_properties, mention_properties, sentence_properties
from kgbuild.errors import KgbuildError
from kgbuild.load.anchors import anchor_labels
from kgbuild.parse.language import language_of
from kgbuild.parse.mentions import MentionFinder
from kgbuild.parse.parser import Job
from kgbuild.read.documents import MARKUP, Document
from kgbuild.resources import digest
from kgbuild.schema.crowding import crowding
from kgbuild.schema.definition import Schema
from kgbuild.store import cascade
from kgbuild.store.connection import Store
from kgbuild.text import Sentence, name_key

Parsed = Sequence[tuple[Document, list[Sentence]]]
Refuse = Callable[[Document, str], None]


def refuse_all(document: Document, cause: str) -> None:
    raise KgbuildError(f"document {document.id}: {cause}")


class Writer:
    def __init__(self, store: Store, schema: Schema) -> None:
        self.store, self.schema, self.settings, self.finder = store, schema, schema.settings, MentionFinder(schema)
        parsing = self.settings.language, self.settings.detect_language, self.settings.parsed_sentences
        self.checksum = digest(self.finder.checksum, *parsing, self.settings.models)

    def language(self, document: Document) -> str:
        if document.language or not self.settings.detect_language:
            return document.language or self.settings.language
        return language_of(document.text, self.settings.language)

    def parser(self, document: Document) -> str:
        language, depth = self.language(document), self.settings.parsed_sentences
        return f"{language}:{self.settings.models.get(language)}{f':{depth}' if depth else ''}"

    def job(self, document: Document, earlier: list[Sentence]) -> Job:
        language = self.language(document)
        return Job(document, language, self.settings.models[language], earlier, self.settings.parsed_sentences)

    def mentions(self, parsed: Parsed) -> list[list[list[Properties]]]:
        """For each document, for each sentence."""
        for document, sentences in parsed:
            self.finder.find(document, sentences)
        names = {one.name for _, sentences in parsed for sentence in sentences for one in sentence.mentions}
        aliases = self.store.mapping("corpus/aliases", keys=[name_key(name) for name in names if name])
        return [
            [[mention_properties(document.id, one, aliases) for one in sentence.mentions] for sentence in sentences]
            for document, sentences in parsed
        ]

    def differing(self, parsed: Parsed) -> Parsed:
        """The documents whose stored mentions are not those that would be found now."""
        stored = self.store.mapping("corpus/mentions", ids=[document.id for document, _ in parsed])
        return [
            (document, sentences)
            for (document, sentences), found in zip(parsed, self.mentions(parsed), strict=True)
            if _unlinked(one for part in found for one in part) != _unlinked(stored.get(document.id, ()))
        ]

    def write(self, parsed: Parsed, same_settings: bool, refuse: Refuse = refuse_all) -> None:
        kept = []
        for pair, mentions in zip(parsed, self.mentions(parsed), strict=True):
            if cause := next(filter(None, (crowding(self.schema, its) for its in mentions)), None):
                refuse(pair[0], cause)
            else:
                kept.append((pair, mentions))
        parsed, found = [pair for pair, _ in kept], [mentions for _, mentions in kept]
        store, ids = self.store, [document.id for document, _ in parsed]
        named = {(one["entity"], one["name"]): one for doc in found for part in doc for one in part if "name" in one}
        entities = [
            {"id": id, "name": name, "key": one["key"], "type": one["type"]}
            for (id, name), one in sorted(named.items())
        ]
        rows = []
        for (document, sentences), mentions in zip(parsed, found, strict=True):
            own = {"language": self.language(document), "parser": self.parser(document), "settings": self.checksum}
            parts = [
                {"sentence": sentence_properties(document, sentence), "mentions": its}
                for sentence, its in zip(sentences, mentions, strict=True)
            ]
            is_page = MARKUP in document.metadata
            rows.append({"document": document_properties(document, **own), "sentences": parts, "page": is_page})
        with store.transaction():
            store.run("corpus/note_settings", settings=self.checksum)
            if replaced := store.column("corpus/sentence_nodes", ids=ids):
                texts = [{"id": document.id, "sentences": [one.text for one in its]} for document, its in parsed]
                store.write("corpus/discount_edit", texts if same_settings else ())
                cascade.delete(store, replaced)
            store.write("corpus/write_entities", entities)
            store.write("corpus/write_documents", rows)
            anchor_labels(store, ids)


def _unlinked(mentions: Iterable[Properties]) -> dict[str, Properties]:
    return {one["id"]: {name: value for name, value in one.items() if name not in LINK_FIELDS} for one in mentions}
