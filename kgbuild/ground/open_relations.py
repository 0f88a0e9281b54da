"""Open relations as candidates. Their probability is that of the way in which the sentence states them."""

import math
from collections.abc import Iterator, Sequence

from kgbuild.corpus.nodes import with_mentions
from kgbuild.grammar.statements import WAYS, Statement, statements_in
from kgbuild.ground.derived import Argument, Derivation, Derived, candidate_row
from kgbuild.resources import digest, source_checksum
from kgbuild.schema.settings import Settings
from kgbuild.store.connection import Store
from kgbuild.text import Sentence

RULE = ":open"
PREFIX = "open:"  # of the relation, which no schema's can have


def checksum(settings: Settings) -> str:
    return digest(source_checksum("grammar/*.py"), list(map(settings.links, settings.mentions)))


def stated(sentence: Sentence, settings: Settings) -> Iterator[Statement]:
    named = tuple(one for one in sentence.mentions if one.name and settings.links(one.type))
    return (one for one in statements_in(sentence, named) if one.is_asserted and one.subject.name != one.object.name)


def derive_open(store: Store, settings: Settings, origins: Sequence[str]) -> Derived:
    derived = {}
    for origin, language, parts in store.run("ground/sentences_with_pairs", origins=origins):
        sentences, nodes = with_mentions(parts, language)
        for subject, predicate, object, way, _ in (one for sentence in sentences for one in stated(sentence, settings)):
            arguments = [Argument(*nodes[one]["argument"]) for one in (subject, object)]
            id, row = candidate_row(PREFIX + predicate, ["subject", "object"], False, arguments)
            row["properties"] |= {"score": math.log(WAYS[way] / (1 - WAYS[way])), "way": way}
            derived[Derivation(RULE, origin, digest(id, WAYS[way]))] = row
    return derived
