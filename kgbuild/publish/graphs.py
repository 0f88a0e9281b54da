"""Facts as RDF with their provenance, and as GraphML."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from kgbuild.read.tables import Fields
from kgbuild.resources import digest

if TYPE_CHECKING:
    from pyoxigraph import Triple

FORMATS = ("ttl", "nt", "graphml")
_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "prov": "http://www.w3.org/ns/prov#",
    "kg": "urn:kgbuild:",
}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DATES = ("since", "last", "until")
_KEYS = {
    "label": "string",
    "relation": "string",
    "role": "string",
    "probability": "double",
    "sentence": "string",
    "source": "string",
}


def _arguments(fact: Fields) -> list[tuple[str, str, str]]:
    """Each role with its entity's id and name."""
    return [(key[:-3], id, fact[key[:-3]]) for key, id in fact.items() if key.endswith("_id") and key[:-3] in fact]


def as_rdf(facts: Iterable[Fields], format: str, asserted_from: float) -> Iterator[tuple[str, int]]:
    """In pieces, each with how many facts it has."""
    from pyoxigraph import RdfFormat, serialize

    named = set[str]()
    head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
    yield head * (format == "ttl"), 0
    for fact in facts:
        triples = _triples(fact, fact["probability"] >= asserted_from, named)
        text = (serialize(triples, format=RdfFormat.from_extension(format), prefixes=_PREFIXES) or b"").decode()
        yield re.sub(r"\A(?:@prefix .*\n)+", "\n", text), 1


def _triples(fact: Fields, is_asserted: bool, named: set[str]) -> Iterator[Triple]:
    from pyoxigraph import Literal, NamedNode, Triple

    def term(name: str) -> NamedNode:
        prefix, _, rest = name.partition(":")
        return NamedNode(_PREFIXES[prefix] + rest)

    def thing(kind: str, id: str) -> NamedNode:
        """An id that is an address stays one."""
        try:
            return NamedNode(id if re.match("https?://", id) else "")
        except ValueError:
            return term(f"kg:{kind}:{quote(id, safe=':')}")

    node, relation, arguments = term(f"kg:fact:{fact['id']}"), thing("relation", fact["relation"]), _arguments(fact)
    ends = [thing("entity", id) for _, id, _ in arguments]
    for end, (_, id, name) in zip(ends, arguments, strict=True):
        if id not in named:
            named.add(id)
            yield Triple(end, term("rdfs:label"), Literal(name))
    if len(ends) == 2:
        yield from [Triple(ends[0], relation, ends[1])] * is_asserted
        parts = zip(
            ("type", "subject", "predicate", "object"), (term("rdf:Statement"), ends[0], relation, ends[1]), strict=True
        )
        yield from (Triple(node, term(f"rdf:{name}"), value) for name, value in parts)
    else:
        yield Triple(node, term("rdf:type"), relation)
        yield from (Triple(node, thing("role", role), end) for end, (role, _, _) in zip(ends, arguments, strict=True))
    yield Triple(node, term("kg:probability"), Literal(float(fact["probability"])))
    dates = (name for name in _DATES if fact.get(name) and f"{name}_id" not in fact)
    yield from (Triple(node, term(f"kg:{name}"), Literal(fact[name])) for name in dates)
    for witness in fact["evidence"]:
        sentence = term(f"kg:sentence:{digest(witness['doc'], witness['sentence'])}")
        yield Triple(node, term("prov:wasDerivedFrom"), sentence)
        yield Triple(sentence, term("prov:value"), Literal(witness["sentence"]))
        yield Triple(sentence, term("prov:wasQuotedFrom"), thing("document", witness["doc"]))
        yield Triple(sentence, term("prov:hadPrimarySource"), thing("source", witness["source"]))


def as_graphml(facts: Iterable[Fields]) -> Iterator[tuple[str, int]]:
    """A fact of two arguments is an edge, and any other a node with an edge to each argument."""

    def element(tag: str, ends: dict[str, str], data: Fields) -> str:
        attributes = "".join(f" {name}={quoteattr(value)}" for name, value in ends.items())
        values = "".join(
            f'<data key="{key}">{escape(str(value))}</data>' for key, value in data.items() if value is not None
        )
        return _NOT_XML.sub("\ufffd", f"<{tag}{attributes}>{values}</{tag}>\n")

    keys = "".join(f'<key id="{key}" for="all" attr.name="{key}" attr.type="{type}"/>\n' for key, type in _KEYS.items())
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{keys}', 0
    yield '<graph edgedefault="directed">\n', 0
    named = set[str]()
    for fact in facts:
        arguments, best = _arguments(fact), next(iter(fact["evidence"]), Fields())
        yield from ((element("node", {"id": id}, {"label": name}), 0) for _, id, name in arguments if id not in named)
        named.update(id for _, id, _ in arguments)
        data = {
            "relation": fact["relation"],
            "probability": fact["probability"],
            **{key: best.get(key) for key in ("sentence", "source")},
        }
        if len(arguments) == 2:
            yield element("edge", {"source": arguments[0][1], "target": arguments[1][1]}, data), 1
            continue
        yield element("node", {"id": (node := f"fact {fact['id']}")}, data), 1
        yield from ((element("edge", {"source": node, "target": id}, {"role": role}), 0) for role, id, _ in arguments)
    yield "</graph>\n</graphml>\n", 0
