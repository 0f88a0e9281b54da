"""The terms under which the full-text index holds an entity. A term is a name's key, with underscores for spaces."""

import re
from collections.abc import Iterator
from hashlib import blake2b

from kgbuild.resources import digest
from kgbuild.text import LONGEST_NAME, entity_key, initials

# These mark terms that are derived from the name. No key holds them.
MARKS = "=~^."
BARE, PART, INITIALS, LETTER = tuple(MARKS)
_QUALIFIER = re.compile(r"\s*(?:\(.*\)$|, .*)")
_LONGEST_PART = 3  # words
_FILLERS = frozenset("of the and for in on at de la der die das und von am im an a".split())


def number_of(id: str) -> int:
    """An entity's id as a number that leaves room in 64 bits for a degree."""
    return int.from_bytes(blake2b(id.encode(), digest_size=7).digest())


def term_of(name: str) -> str:
    key = entity_key(name)
    return "_".join(key.split()) if key[0] not in MARKS and key.strip() else f"_{digest(name)}"


def quoted(term: str) -> str:
    """A term in Lucene's query language, in which it then means nothing but itself."""
    return '"{}"'.format(re.sub(r'(["\\])', r"\\\1", term))


def derived_terms(name: str, term: str) -> Iterator[str]:
    """The name without its qualifier, its first and last words, its initials, and its first letter."""
    yield LETTER + term[0]
    if (plain := _QUALIFIER.sub("", name[:LONGEST_NAME])) and plain != name[:LONGEST_NAME]:
        term = term_of(plain)
        yield BARE + term
    words = term.split("_")
    for size in range(1, min(len(words) - 1, _LONGEST_PART) + 1):
        for part in (words[:size], words[-size:]):
            if part[0] not in _FILLERS and part[-1] not in _FILLERS:
                yield PART + "_".join(part)
    if letters := initials(words):
        yield INITIALS + letters
