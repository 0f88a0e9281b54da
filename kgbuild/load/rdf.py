"""Reads RDF, as Wikidata and DBpedia give it, into the tables of a knowledge base."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from kgbuild.errors import error_at
from kgbuild.load.pages import Tables
from kgbuild.read.documents import LONGEST_ID
from kgbuild.read.files import read_lines
from kgbuild.schema.settings import plain_name

RDF_FORMATS = ("ttl", "turtle", "nt", "ntriples")

# By the last part of a predicate's IRI, which the vocabularies in use agree on.
_ROLES = {
    **dict.fromkeys(("label", "prefLabel"), "label"),
    **dict.fromkeys(("name", "altLabel", "alternateName", "nick", "alias", "birthName", "P1813", "P1549"), "alias"),
    **dict.fromkeys(("description", "comment", "abstract"), "description"),
    **dict.fromkeys(("type", "P31"), "type"),
    **dict.fromkeys(("wikiPageRedirects", "wikiPageDisambiguates"), "redirect"),
    "sitelinks": "popularity",
}
_IGNORED = frozenset(
    "sameAs isPrimaryTopicOf primaryTopic wasDerivedFrom wikiPageExternalLink thumbnail depiction".split()
)
# Subjects of these classes, or under these paths, describe the data and not the world.
_NOT_THINGS = re.compile(r"#(\w*Property|Class|Ontology)$|schema\.org/(Article|Dataset)$")
_PLUMBING = re.compile(r"/entity/statement/|wikidata\.org/(value|reference|prop)/|/entity/P\d+$|/resource/Template:")
_VAGUE_TYPES = frozenset(("Item", "Thing", "NamedIndividual", "Agent", "Resource"))
_LONGEST_DESCRIPTION = 300

_Texts = dict[str, list[tuple[int, str]]]  # by subject, each with the rank of its language


def read_rdf(path: Path, languages: Sequence[str]) -> Tables:
    """Names in other languages than these are used only for an entity that has none in them."""
    texts: dict[str, _Texts] = {role: defaultdict(list) for role in ("label", "alias", "description")}
    types, popularity, redirects, facts = defaultdict(list), dict[str, float](), [], []
    subjects, hidden = dict[str, None](), set[str]()
    for subject, predicate, value in _triples(path):
        role, text = _ROLES.get(_last(predicate)), value.value
        if not hasattr(value, "language"):
            if role == "type" and _NOT_THINGS.search(text):
                hidden.add(subject)
            elif _PLUMBING.search(text) or len(text) > LONGEST_ID:
                continue
            elif role == "type":
                types[subject].append(text)
            elif role == "redirect":
                redirects.append((text, subject))
                hidden.add(subject)
            elif _last(predicate) not in _IGNORED:
                facts.append((subject, predicate, text, True))
        elif role in texts and text.strip():
            language = (value.language or "mul").partition("-")[0]
            rank = [*languages, "mul", language].index(language)
            if rank <= len(languages) or role == "label" and subject not in texts[role]:
                texts[role][subject].append((rank, " ".join(text.split())))
        elif role == "popularity" and text.isdigit():
            popularity[subject] = float(text)
        elif re.search("#(date|dateTime|gYear)$", value.datatype.value) and _last(predicate) != "dateModified":
            facts.append((subject, predicate, text.partition("T")[0], False))
        subjects[subject] = None

    def named(iri: str) -> str | None:
        given = texts["label"].get(iri) or texts["alias"].get(iri)
        return min(given, key=lambda one: one[0])[1] if given else None

    def spelled(iri: str) -> str:
        return named(iri) or unquote(_last(iri)).replace("_", " ").strip() or iri

    hidden |= {iri for iri in subjects if _PLUMBING.search(iri)} | {iri for its in types.values() for iri in its}
    # An IRI on another host, of which the file says nothing, is a web page or a picture.
    homes = {_host(iri) for iri in subjects if iri not in hidden}
    facts = [one for one in facts if one[0] not in hidden]
    facts = [one for one in facts if not one[3] or one[2] in subjects or _host(one[2]) in homes]
    ids = [*(iri for iri in subjects if iri not in hidden), *(one[2] for one in facts if one[3])]
    tables: Tables = {"entities": [], "aliases": [], "facts": []}
    for iri in dict.fromkeys([*ids, *(target for target, _ in redirects)]):
        type = next((spelled(one) for one in types.get(iri, ()) if _last(one) not in _VAGUE_TYPES), None)
        description = min(texts["description"].get(iri, ()), default=(0, ""))[1][:_LONGEST_DESCRIPTION] or None
        tables["entities"].append((iri, spelled(iri), type, popularity.get(iri), description, not named(iri), None))
        for rank, name in (*texts["label"].get(iri, ()), *texts["alias"].get(iri, ())):
            if rank <= len(languages) and name != named(iri):
                tables["aliases"].append((iri, name, None))
    for target, page in redirects:
        tables["aliases"].append((target, spelled(page).removesuffix(" (disambiguation)"), None))
    for subject, predicate, value, _ in facts:
        relation = spelled(re.sub(r"/prop/direct/(P\d+)$", r"/entity/\1", predicate))
        tables["facts"].append((plain_name(re.sub("(?<=[a-z])(?=[A-Z])", " ", relation)), subject, value))
    return tables


def _host(iri: str) -> str:
    return "/".join(iri.split("/", 3)[:3]) if "//" in iri else iri.partition(":")[0]


def _last(iri: str) -> str:
    return iri.partition("/resource/")[2] or re.split("[#/:]", iri)[-1]


class _Utf8:
    """A file's text as the bytes that the parser wants, whatever its encoding."""

    def __init__(self, path: Path) -> None:
        self.lines, self.rest = read_lines(path), bytearray()

    def read(self, size: int) -> bytes:
        while len(self.rest) < size and (line := next(self.lines, "")):
            self.rest += line.encode()
        taken = bytes(self.rest[:size])
        del self.rest[:size]
        return taken


def _triples(path: Path) -> Iterator[tuple[str, str, Any]]:
    """Those without a blank node. N-Triples is a part of Turtle, so one parser reads both."""
    from pyoxigraph import Literal, NamedNode, RdfFormat, parse

    source: Any = _Utf8(path)
    try:
        # Lenient, because DBpedia's IRIs hold characters that the standard forbids.
        for one in parse(source, RdfFormat.TURTLE, base_iri="file:///", lenient=True):
            if isinstance(one.subject, NamedNode) and isinstance(one.object, NamedNode | Literal):
                if len(one.subject.value) > LONGEST_ID:
                    raise error_at(path, None, f"{one.subject.value[:80]}… is longer than {LONGEST_ID:,} characters")
                yield one.subject.value, one.predicate.value, one.object
    except SyntaxError as error:
        raise error_at(path, error.lineno, f"not valid Turtle or N-Triples: {error.msg}") from None
