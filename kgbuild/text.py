"""Parsed text, as plugins see it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

LONGEST_NAME = 300  # characters that count; Neo4j cannot index a key of over 8 kB
_SEPARATORS = re.compile(r"[^\w+#&$€£%@]+")
_LEGAL_FORMS = frozenset("inc incorporated corp corporation ltd llc llp plc gmbh mbh ag se kg kgaa ohg ug nv".split())
# What spaCy's English and German labels have in common.
KINDS = {
    **dict.fromkeys(("PERSON", "PER"), "person"),
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    "ORG": "organization",
    "NORP": "group",
}
# And what a mention type's name says.
KINDS_BY_NAME = {
    "person": "person",
    **dict.fromkeys(("place", "location"), "place"),
    **dict.fromkeys(("organization", "organisation", "company"), "organization"),
}


def name_key(name: str) -> str:
    """What two spellings of one name share: no case, accents, punctuation, leading article or possessive."""
    plain = name[:LONGEST_NAME].casefold()
    if plain.isascii() and plain.isalnum():  # as most of a knowledge base's million names are
        return plain
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", plain))
    plain = re.sub(r"['’]s\s*$|\.(?!\d)", lambda match: "" if len(match[0]) > 1 else " ", plain)
    return _SEPARATORS.sub(" ", plain).strip().removeprefix("the ") or name[:LONGEST_NAME]


def entity_key(name: str) -> str:
    """A name's key without a company's legal form."""
    key = name_key(name)
    rest, _, last = key.rpartition(" ")
    while rest and last in _LEGAL_FORMS:
        key = rest.removesuffix(" & co")
        rest, _, last = key.rpartition(" ")
    return key


def initials(words: Sequence[str]) -> str | None:
    """The acronym of a name of several words."""
    letters = [word[0] for word in words if word not in ("of", "the", "and", "for", "&", "und", "fur", "der", "")]
    return "".join(letters) if 1 < len(letters) < 8 else None


@lru_cache(maxsize=512)
def _blanks(size: int) -> tuple[list[str], list[int]]:
    return [""] * size, [0] * size


Run = tuple[int, int]  # a first token and a stop token


class Claim(NamedTuple):
    """That some runs of a sentence's tokens stand in a relation."""

    relation: str
    arguments: tuple[Run, ...]
    probability: float


@dataclass(eq=False)
class Sentence:
    """Lists hold one item a token."""

    start: int  # in the document's text
    text: str
    language: str
    tokens: list[str]
    offsets: list[int]  # in the sentence's text
    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]  # the root is its own head
    ner: list[str]  # such as B-PERSON and I-PERSON; empty outside a named entity
    mentions: list[Mention] = field(default_factory=list, repr=False)
    claims: list[Claim] | None = field(default=None, repr=False)  # the encoder's, if there is one

    @staticmethod
    def unparsed(start: int, text: str, language: str, tokens: list[str], offsets: list[int]) -> Sentence:
        """Its tags are empty, and all tokens hang on the first."""
        blank, heads = _blanks(len(tokens))
        return Sentence(start, text, language, tokens, offsets, tokens, blank, blank, blank, heads, blank)

    @property
    def is_parsed(self) -> bool:
        return any(self.deps) or any(self.pos) or any(self.ner)

    @cached_property
    def words(self) -> list[str]:
        """The tokens in lower case."""
        return [token.lower() for token in self.tokens]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.tokens]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    @cached_property
    def entities(self) -> list[tuple[int, int, str]]:
        """spaCy's named entities, as (first token, stop token, label)."""
        found: list[tuple[int, int, str]] = []
        for token, tag in enumerate(self.ner):
            if tag:
                found.append((token if tag[0] == "B" else found.pop()[0], token + 1, tag[2:]))
        return found

    def ancestors(self, token: int) -> list[int]:
        """The token, its head, and so on up to the root."""
        chain = [token]
        while (head := self.heads[chain[-1]]) != chain[-1]:
            chain.append(head)
        return chain

    def path(self, one: int, other: int) -> tuple[list[int], int, list[int]]:
        """The dependency path: the tokens on the way up from `one`, the top, and those on the way down."""
        up, down, top = self.ancestors(one), self.ancestors(other), one
        while up and down and up[-1] == down[-1]:
            top = up.pop()
            down.pop()
        return up, top, down[::-1]

    def mention(self, first: int, stop: int, type: str, source: str, name: str | None = None) -> Mention:
        """A mention of tokens[first:stop]."""
        start, end = self.offsets[first], self.offsets[stop - 1] + len(self.tokens[stop - 1])
        name = name or " ".join(self.text[start:end].split())
        return Mention(self, first, stop, self.start + start, self.start + end, type, source, name)


@dataclass(eq=False)
class Mention:
    sentence: Sentence = field(repr=False)
    first: int  # it covers sentence.tokens[first:stop]
    stop: int
    start: int  # and the document's text[start:end]
    end: int
    type: str
    source: str  # an NER label, "dictionary", "pattern", "pronoun", "given", or a plugin function's name
    name: str | None  # in full, where the document gives it; None for a pronoun that was not resolved
    confidence: float = 1.0  # that the name is the right one
    # On the first mention of a person or an organisation: its short name, and what tells it from its namesakes.
    short: str | None = None
    traits: list[str] | None = None
    context: list[str] | None = None

    @property
    def text(self) -> str:
        return self.sentence.text[self.start - self.sentence.start : self.end - self.sentence.start]

    @cached_property
    def head(self) -> int:
        """The token on which the rest of the mention depends."""
        return min(range(self.stop - 1, self.first - 1, -1), key=lambda token: len(self.sentence.ancestors(token)))

    def overlaps(self, other: Mention) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(eq=False)
class Candidate:
    """Mentions that may stand in a relation, in the order of the relation's arguments."""

    arguments: tuple[Mention, ...]

    @property
    def subject(self) -> Mention:
        return self.arguments[0]

    @property
    def object(self) -> Mention:
        return self.arguments[1]

    @property
    def sentence(self) -> Sentence:
        """The sentence of the first argument."""
        return self.arguments[0].sentence

    @cached_property
    def in_one_sentence(self) -> bool:
        return all(mention.sentence is self.sentence for mention in self.arguments)

    @cached_property
    def in_text_order(self) -> list[Mention]:
        return sorted(self.arguments, key=lambda mention: mention.start)

    @property
    def between(self) -> range:
        """The tokens after the leftmost argument and before the rightmost, if they share a sentence."""
        return range(self.in_text_order[0].stop, self.in_text_order[-1].first) if self.in_one_sentence else range(0)
