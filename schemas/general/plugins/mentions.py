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
        "m.a m.s ba bs ma ms degree science arts general minister prime secretary inc ltd llc limited governor "
        "adjunct assistant associate operations corporate fellow editor head dean lieutenant colonel captain senator "
        "business administration engineering management marketing sales development technology financial operating "
        "research deputy member emeritus cum laude magna summa king queen prince princess duke lord lady earl"
    ).split()
)
_BODIES = set("university college school institute inc inc. ltd ltd. llc corporation company group bank party".split())
_PERSONAL = set("he she his her born married graduated attended lives resides grew studied died".split())
_CORPORATE = set("headquartered subsidiary founded established company based".split())
_BEFORE_PERSON = re.compile(
    r"\b(?:wife|husband|sons?|daughters?|children|father|mother|married|married to|mr|mrs|ms|dr|founded by)\W*$"
)
_AFTER_PERSON = re.compile(r"\( (?:born|b\.|\d)|and (?:his|her)|, who\b")
_BEFORE_PLACE = re.compile(r"\b(?:born|lives?|lived|living|resides?|based|headquartered|up|raised|\d{4}) in$|moved to$")
_BEFORE_BODY = re.compile(
    r"\b(?:(?:ceo|officer|president|founder|director|subsidiary|chairman) (?:of|at)|work\w* (?:at|for)|joined|founded"
    r"|attended|graduated from|acquired by)$"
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


@mentions("name")
def mistyped(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """A short name whose surroundings speak against the type that it was given gets a second reading."""
    words, people = sentence.words, [run for run in sentence.entities if run[2] == "PERSON"]
    for first, stop, label in sentence.entities:
        if label not in ("PERSON", "ORG", "GPE", "NORP") or stop - first > 4 or words[first] == "the":
            continue
        if label == "ORG" and not _BODIES.isdisjoint(words[first:stop]):
            continue
        before, after = " ".join(words[max(0, first - 3) : first]), " ".join(words[stop : stop + 8])
        is_subject = any(role in ("nsubj", "nsubjpass") for role in sentence.deps[first:stop])
        could_be = {
            "PERSON": _BEFORE_PERSON.search(before)
            or _AFTER_PERSON.match(after)
            or is_subject
            and not any(run[0] < first for run in people)
            and not _PERSONAL.isdisjoint(words[stop:]),
            "GPE": label != "NORP" and _BEFORE_PLACE.search(before),
            "ORG": _BEFORE_BODY.search(before) or is_subject and not _CORPORATE.isdisjoint(words),
        }
        if any(fits and other != label for other, fits in could_be.items()) and not could_be.get(label):
            yield first, stop


def _is_free_name(sentence: Sentence, token: int) -> bool:
    label, word = sentence.ner[token][2:], sentence.tokens[token]
    return sentence.pos[token] == "PROPN" and not word.islower() and label not in _TYPED + _OTHER_NAMES
