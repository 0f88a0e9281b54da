"""A party is known by its name more than by the words around it."""

import re

from kgbuild.plugin import Candidate, Vote, supervision

_PARTY = re.compile(
    r"(?i)\b(?:party|democrat|democratic|republican|labour|conservative|liberal|socialist|communist)s?\b"
)
_TIES = {"member", "politician", "join", "represent", "leader", "lead", "elect", "candidate", "belong", "senator"}


@supervision("political_affiliation", accuracy=0.85)
def party_member(candidate: Candidate) -> Vote | None:
    sentence, between = candidate.sentence, candidate.between
    if not _PARTY.search(candidate.object.text) or candidate.subject.start > candidate.object.start:
        return None
    if any(one.type == "person" and one.source != "pronoun" and one.first in between for one in sentence.mentions):
        return None
    near = [sentence.lemmas[token].lower() for token in (*between, *sentence.ancestors(candidate.object.head)[1:2])]
    if {"not", "never", "against", "oppose"}.intersection(near):
        return None
    ties = sorted(_TIES.intersection(near))
    return Vote(True, " ".join(ties)) if ties or near[:2] == ["be", "a"] and len(between) < 4 else None
