"""Dates that name a day or a year, and names that spaCy's entity recogniser misses."""

import re
from collections.abc import Iterator

from kgbuild.plugin import Sentence, mentions

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d\d\d|20\d\d)"
_DATE = re.compile(
    rf"\b(?:(?:{_DAY} (?:of )?)?{_MONTH},? (?:{_DAY},? ?)?(?:of )?|\d\d?[./]\d\d?[./])?{_YEAR}(?:-\d\d-\d\d)?\b"
)
_TYPED = ("PERSON", "ORG", "GPE", "LOC", "NORP", "DATE", "LANGUAGE")
_OTHER_NAMES = ("FAC", "PRODUCT", "WORK_OF_ART", "EVENT", "LAW")
_TITLES = set(
    (
        "mr mrs ms miss dr prof professor sir jr sr president vice chief executive officer ceo coo cfo cto director "
        "chairman chair founder co manager managing senior partner board bachelor master masters phd ph.d mba b.a b.s "
        "m.a m.s ba bs ma ms degree science arts general minister prime secretary inc ltd llc"
    ).split()
)


@mentions("date")
def dated(sentence: Sentence) -> Iterator[tuple[int, int, str]]:
    for match in _DATE.finditer(sentence.text):
        tokens = [
            token
            for token, offset in enumerate(sentence.offsets)
            if offset < match.end() and match.start() < offset + len(sentence.tokens[token])
        ]
        yield tokens[0], tokens[-1] + 1, match[0]


@mentions("name")
def untyped(sentence: Sentence) -> Iterator[tuple[int, int]]:
    yield from ((first, stop) for first, stop, label in sentence.entities if label in _OTHER_NAMES)
    first = None
    for token in range(len(sentence.tokens) + 1):
        if token < len(sentence.tokens) and _is_free_name(sentence, token):
            first = token if first is None else first
        elif first is not None:
            if not all(word.rstrip(".") in _TITLES for word in sentence.words[first:token]):
                yield first, token
            first = None


def _is_free_name(sentence: Sentence, token: int) -> bool:
    label, word = sentence.ner[token][2:], sentence.tokens[token]
    return sentence.pos[token] == "PROPN" and not word.islower() and label not in _TYPED + _OTHER_NAMES
