"""Votes from cue words: whom a cue is said of, and which names follow it, through lists, appositions and pronouns."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from kgbuild.plugin import Candidate, Mention, Sentence, Vote, coreferents, is_asserted, supervision


class Frame(NamedTuple):
    relation: str
    cues: str  # words or lemmas
    leads: str  # what may stand before the value: prepositions, "-" for nothing, "<" for the value before the cue
    value: str  # its mention type
    reverse: bool = False  # the value is the relation's subject
    possessive: bool = False  # the cue is said of its possessor
    doubts: int = 0  # of a cue that often means something else


_ROLES = (
    "member employee professor director president chairman chair chairperson manager partner head ceo officer "
    "executive engineer lecturer instructor researcher scientist fellow editor secretary coach consultant analyst "
    "assistant associate specialist vp cfo coo cto leader teacher faculty staff trustee dean advisor adviser "
    "player position career job treasurer curator counsel correspondent producer designer developer drummer "
    "guitarist singer bassist vocalist chief governor principal administrator coordinator intern"
)
_JOBS = "work serve teach employ play join hire appoint retire resign sign recruit"
_STUDIES = (
    "attend study educate graduate degree doctorate phd ph.d ph.d. alumnus alumna student undergraduate enroll enrol "
    "matriculate bachelor master masters mba m.b.a. diploma education b.a. b.s. m.a. m.s. ba bs ma ms bsc msc j.d. "
    "m.d. b.sc. m.sc. major train thesis dissertation"
)
_FOUNDING = "found cofound establish form start create launch incorporate"
_HOMES = "live reside settle raise grow move relocate emigrate immigrate resident home residence"
_POLITICS = (
    "member politician join represent leader lead elect candidate belong senator nominee chairman president "
    "spokesperson spokesman founder found minister secretary mp run switch activist nomination ticket chair"
)
FRAMES = (
    Frame("spouse", "marry wed remarry married marriage", "- to with", "person"),
    Frame("spouse", "wife husband spouse widow widower", "of", "person"),
    Frame("spouse", "wife husband spouse widow widower", "-", "person", possessive=True),
    Frame("child_of", "son daughter child born", "of to", "person"),
    Frame("child_of", "father mother parent", "-", "person", possessive=True),
    Frame("child_of", "son daughter child kid twin boy girl", "-", "person", reverse=True, possessive=True),
    Frame("child_of", "father mother parent", "of to", "person", reverse=True),
    Frame("date_of_birth", "born b. b birth", "- on in", "date"),
    Frame("date_of_death", "die death d. killed murdered assassinated executed pass", "- on in", "date"),
    Frame("place_of_birth", "born b. native birthplace", "- in at of to", "place"),
    Frame("place_of_residence", _HOMES, "in to of near on", "place"),
    Frame("nationality", "citizen citizenship national", "of <", "place", doubts=1),
    Frame("educated_at", _STUDIES, "- at from of to", "organization"),
    Frame("employee_or_member_of", _ROLES, "of at for with < on", "organization"),
    Frame("employee_or_member_of", _JOBS, "- at for with by from of in", "organization"),
    Frame("political_affiliation", _POLITICS, "- of for to from with < as in on", "organization"),
    Frame("ceo", "ceo c.e.o.", "of at for with < -", "organization", reverse=True),
    Frame("founded_by", _FOUNDING, "by with", "person"),
    Frame("founded_by", _FOUNDING, "-", "organization", reverse=True),
    Frame("founded_by", "founder cofounder", "of at < -", "organization", reverse=True),
    Frame("date_founded", f"{_FOUNDING} founding inception establishment", "in on -", "date"),
    Frame("headquarters", "headquarter headquartered headquarters based located hq", "in at of near <", "place"),
    Frame("headquarters", "company firm office business agency provider manufacturer", "in", "place", doubts=3),
    Frame("founded_by", "founder cofounder", "-", "person", possessive=True, doubts=1),
    Frame("subsidiary_of", "part", "of", "organization", doubts=2),
    Frame("subsidiary_of", "subsidiary division unit arm", "of", "organization"),
    Frame("subsidiary_of", "owned acquired purchased bought", "by", "organization"),
    Frame("subsidiary_of", "subsidiary", "-", "organization", reverse=True, possessive=True),
    Frame("subsidiary_of", "parent holding", "of for to", "organization", reverse=True),
    Frame("subsidiary_of", "parent", "-", "organization", possessive=True),
    Frame("subsidiary_of", "acquire own", "-", "organization", reverse=True, doubts=2),
)
RELATIONS = list(dict.fromkeys(frame.relation for frame in FRAMES))
_CUES = {frame: frozenset(frame.cues.split()) for frame in FRAMES}
_PARTY = re.compile(
    r"(?i)\b(?:(?<=\w )(?<!after )party|democrat|democratic|republican|labou?r|"
    r"conservative|liberal|socialist|communist|tory)s?\b"
)
_SCHOOL = re.compile(r"(?i)universit|college|school|institut|academy|conservato|polytechn|seminary")
_OF_COMPANIES = ("headquarters", "date_founded", "founded_by")
_SUBJECTS = ("nsubj", "nsubjpass")
_AREAS = ("city", "town", "village", "area", "suburb", "state", "island", "outside", "district", "province", "heart")
_FILLERS = ("PUNCT", "CCONJ", "DET", "ADJ", "SYM", "ADV")
_ASIDE = ("with", "by", "for", "to", "from")
_KIN = frozenset("wife husband son daughter child father mother brother sister grandson granddaughter friend".split())
_FAITHS = re.compile(r"(?i)catholic|christian|muslim|islam|jew|hindu|sikh|buddhist|protestant|mormon|sunni|shi'?ite")
_DEEDS = ("go", "come", "leave", "move", "return", "continue", "begin", "start", "help", "proud", "pleased")
_HEARSAY = frozenset("reportedly supposedly purportedly rumored rumoured rumor rumour falsely mistakenly".split())
_REACH = 10  # words between a cue and its value, besides names


class Statement(NamedTuple):
    subject: Mention
    object: Mention
    doubts: int  # how many guesses it rests on
    cue: int


class _Reading:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.at = sentence, [list[Mention]() for _ in sentence.tokens]
        for mention in sentence.mentions:
            for token in range(mention.first, mention.stop):
                self.at[token].append(mention)
        self.forms = [{word, lemma.lower()} for word, lemma in zip(sentence.words, sentence.lemmas, strict=True)]
        for token, word in enumerate(sentence.words):
            if word == "executive" and token and sentence.words[token - 1] == "chief":
                self.forms[token].add("ceo")
            self.forms[token].add(word.removeprefix("co-").removesuffix("ed") if "found" in word else word)

    def is_name(self, token: int) -> bool:
        return any(one.source != "pronoun" for one in self.at[token])

    def is_verb(self, token: int) -> bool:
        return self.sentence.pos[token] in ("VERB", "AUX") and not self.is_name(token)

    def below(self, token: int, *roles: str) -> list[int]:
        return [child for child in self.sentence.children[token] if self.sentence.deps[child] in roles]

    def named(self, noun: int, type: str) -> list[Mention]:
        """The mentions that a noun stands for, with those joined to it: "he and his wife Kim"."""
        own = [one for one in self.at[noun] if one.type in (type, "name")]
        found = own or [one for child in self.below(noun, "appos") for one in self.named(child, type)]
        return found + [one for child in self.below(noun, "conj") for one in self.named(child, type)]

    def holders(self, cue: int, type: str, possessive: bool) -> tuple[list[Mention], int]:
        """Whom a word is said of, and the doubts."""
        sentence = self.sentence
        for steps, token in enumerate(sentence.ancestors(cue)):
            owners = self.below(token, "poss") if possessive or token == cue else []
            if token == cue and sentence.lemmas[cue] in ("death", "birth", "founding") and not owners:
                owners = self.below(cue + 1, "pobj") if sentence.words[cue + 1 : cue + 2] == ["of"] else []
                if owners and not self.named(owners[0], type):
                    return [], 0
            if self.is_verb(token):
                nouns = self.below(token, *_SUBJECTS)
            elif possessive:
                nouns = owners
            else:
                is_own = token == cue or sentence.deps[token] == "conj" and not self.is_name(token)
                nouns = owners or ([token] if token != cue else self.below(token, "appos") if is_own else [])
            if found := [one for noun in nouns if noun != cue for one in self.named(noun, type)]:
                # In "A met the wife of B", A is above the noun, but the noun is not said of A.
                path = sentence.ancestors(cue)[:steps] if sentence.pos[cue] == "NOUN" else []
                is_loose = any(sentence.deps[one] == "dobj" or sentence.words[one] in _ASIDE for one in path)
                return self.with_members(found), int(steps > 2 or is_loose or possessive and steps > 1)
            if self.is_verb(token) and nouns and (cue not in nouns or sentence.lemmas[token] != "be"):
                break
        subjects = [token for token, role in enumerate(sentence.deps) if role in (*_SUBJECTS, "ROOT")]
        nearest = sorted(subjects, key=lambda token: (token > cue, abs(token - cue)))
        first = [one for one in sentence.mentions if one.type == type][:1]
        return next(filter(None, (self.named(token, type) for token in nearest)), first), 3

    def with_members(self, holders: list[Mention]) -> list[Mention]:
        """In "A and B live with their son", "their" is also A and B."""
        if not any(one.text.lower() in ("their", "they", "our") and one.type == "person" for one in holders):
            return holders
        subjects = [token for token in range(holders[0].first) if self.sentence.deps[token] in _SUBJECTS]
        return holders + [one for token in subjects[-1:] for one in self.named(token, "person")]

    def lead(self, value: Mention, cues: frozenset[str]) -> tuple[int, str]:
        """The word that opens the list that a mention is in, and the preposition that it is, or "-"."""
        sentence, token = self.sentence, value.first - 1
        while token > 0 and not cues & self.forms[token]:
            is_title = sentence.deps[token] in ("compound", "amod", "nmod") and sentence.heads[token] > token
            is_title = is_title or sentence.deps[value.head] == "appos" and sentence.heads[value.head] == token
            is_title = is_title and value.type in ("person", "organization") and value.first - token < 6
            is_area = value.type == "place" and sentence.words[token - (sentence.words[token] == "of")] in _AREAS
            is_listed = self.is_name(token) and any(one.type in (value.type, "name") for one in self.at[token])
            if value.type == "date" and self.is_name(token):
                return token, ""
            if not (is_area or is_listed or is_title or sentence.pos[token] in _FILLERS):
                break
            token -= 1
        return token, sentence.words[token] if token >= 0 and sentence.pos[token] in ("ADP", "SCONJ") else "-"

    def cue_of(self, frame: Frame, value: Mention) -> tuple[int, int] | None:
        """The cue that governs a mention, and the doubts: few where the parse and the word order agree."""
        sentence, cues, leads = self.sentence, _CUES[frame], frame.leads.split()
        if value.source == "pronoun":
            return self.cue_of_pronoun(frame, value)
        after = range(value.stop, min(value.stop + 3, len(self.forms)))
        for token in after if "<" in leads else ():
            if cues & self.forms[token]:
                return token, 0
            if sentence.words[token] not in ("'s", "’s", "-", "co", "chief", "vice", "senior"):
                break
        start, lead = self.lead(value, cues)
        if lead not in leads:
            return None
        near, left = None, _REACH if lead != "-" else 3
        for token in range(start, -1, -1):
            if cues & self.forms[token] and not value.first <= token:
                near = token
                break
            left -= not self.is_name(token) and sentence.pos[token] != "PUNCT"
            is_shared = token > 1 and sentence.words[token - 1] == "and" and self.is_verb(token - 2)
            if not left or self.is_verb(token) and not is_shared and sentence.lemmas[token] not in ("be", "name"):
                break
        above = None
        for token in sentence.ancestors(value.head)[1:]:
            if cues & self.forms[token]:
                above = token
            if above is not None or self.is_verb(token):
                break
        if near is None:
            return None if above is None or above > value.first and value.type != "date" else (above, 3)
        is_close = sum(not self.is_name(token) for token in range(near + 1, start + 1)) <= 1
        return near, 0 if is_close else 1 if above is not None else 2

    def cue_of_pronoun(self, frame: Frame, value: Mention) -> tuple[int, int] | None:
        """As in "which he founded", "where she studied", "its CEO" and "married to her"."""
        sentence, role, chain = self.sentence, self.sentence.deps[value.head], self.sentence.ancestors(value.head)
        leads = {"dobj": {"-"}, "poss": {"<"}, "advmod": {"at", "in"}}.get(role, set())
        if role == "pobj":
            leads, chain = {sentence.words[chain[1]]}, chain[1:]
        if leads.isdisjoint(frame.leads.split()) or len(chain) < 2:
            return None
        words = [chain[1], *(self.below(chain[1], "dobj", "attr", "conj") if role == "advmod" else ())]
        return next(((token, 1) for token in words if _CUES[frame] & self.forms[token]), None)

    def slips(self, frame: Frame, value: Mention, cue: int) -> int:
        """The doubts from what often means that a name is not the cue's after all."""
        sentence, between = self.sentence, range(cue + 1, value.first)
        # "A's lawyer" is not A, and "his wife's friend" is not his wife.
        is_owner = cue < value.first and any(sentence.tags[at : at + 1] == ["POS"] for at in (cue + 1, value.stop))
        is_one = frame.relation == "spouse" or "of" not in frame.leads and sentence.tags[cue] == "NN"
        is_second = frame.value == "person" and is_one and any(map(self.is_name, between))
        is_other_kin = frame.leads == "-" and any(self.forms[token] & _KIN - _CUES[frame] for token in between)
        is_event = frame.relation == "educated_at" and not _SCHOOL.search(value.text) and value.source != "pronoun"
        return (value.type == "name") + 3 * is_owner + 3 * is_second + 5 * is_other_kin + is_event

    def statements(self, relation: str) -> Iterator[Statement]:
        sentence, present = self.sentence, set().union(*self.forms)
        for frame in FRAMES:
            if frame.relation != relation or present.isdisjoint(_CUES[frame]):
                continue
            is_company = relation == "subsidiary_of" or relation in _OF_COMPANIES and not frame.reverse
            for value in sentence.mentions:
                fits = value.type in (frame.value, "name") and _suits(frame, value)
                if not fits or not (found := self.cue_of(frame, value)):
                    continue
                cue, doubts = found[0], found[1] + frame.doubts + self.slips(frame, value, found[0])
                holders, guessed = self.holders(cue, "organization" if is_company else "person", frame.possessive)
                if relation == "date_founded" and (made := self.below(cue, "dobj")):
                    holders, guessed = self.named(made[0], "organization"), 0
                for holder in holders:
                    pair = (value, holder) if frame.reverse else (holder, value)
                    yield Statement(*pair, doubts + guessed + (holder.type == "name"), cue)
        yield from self.life_span(relation) if relation in ("date_of_birth", "date_of_death", "place_of_birth") else ()
        yield from self.attributes(relation) if relation in ("nationality", "political_affiliation") else ()

    def life_span(self, relation: str) -> Iterator[Statement]:
        """As in "Ann Lee (1736 in Manchester – 1784)"."""
        sentence = self.sentence
        for match in re.finditer(r"\([^()–—]*?\d{3}[^()–—]*?([-–—])[^()]*\d{4}[^()]*\)", sentence.text):
            start, dash, end = (sentence.start + at for at in (match.start(), match.start(1), match.end()))
            names = [one for one in sentence.mentions if one.end <= start and one.source != "pronoun"]
            has_cue = relation != "date_of_death" and re.search(r"\b(?:born|b\.)", match[0])
            if has_cue or not names or names[-1].type not in ("person", "name"):
                continue
            low, high = (dash, end) if relation == "date_of_death" else (start, dash)
            wanted = "place" if relation == "place_of_birth" else "date"
            for value in sentence.mentions:
                if value.type == wanted and low <= value.start < high:
                    yield Statement(
                        names[-1], value, 2 * (start - names[-1].end > 2 or len(names) > 3), value.first - 1
                    )

    def attributes(self, relation: str) -> Iterator[Statement]:
        """As in "A is a French actor" and "the Republican senator A"."""
        sentence = self.sentence
        for value in sentence.mentions:
            is_party = bool(_PARTY.search(value.text))
            if value.type != "nation" and not is_party or is_party != (relation != "nationality"):
                continue
            before = sentence.words[: value.first]
            if not is_party and _FAITHS.search(value.text):
                continue
            if sentence.words[value.stop : value.stop + 1] == [":"] or "(" in before and ")" not in before:
                continue  # "A (French: B)"
            chain = sentence.ancestors(value.head)[:5]
            phrase = takewhile(lambda token: not self.is_verb(token) and not self.named(token, "person"), chain)
            if any(sentence.pos[token] == "ADP" for token in phrase):
                continue  # "a scholar of French law"
            holders, guessed = self.holders(value.head, "person", False)
            is_said = any(
                sentence.deps[token] in ("attr", "appos", "acomp") or self.named(token, "person") for token in chain[:3]
            )
            yield from (
                Statement(holder, value, guessed + (not is_said) * 4 + (holder.type == "name"), value.first)
                for holder in holders
            )


def _suits(frame: Frame, value: Mention) -> bool:
    if frame.relation == "political_affiliation":
        return bool(_PARTY.search(value.text))
    if frame.relation == "employee_or_member_of":
        return not _PARTY.search(value.text)
    is_title = not set(value.text.lower().split()).isdisjoint(("bachelor", "master", "masters", "degree", "science"))
    return frame.relation != "educated_at" or not is_title or bool(_SCHOOL.search(value.text))


@lru_cache(maxsize=64)
def _reading(sentence: Sentence) -> _Reading:
    return _Reading(sentence)


@lru_cache(maxsize=1024)
def _stated(sentence: Sentence, relation: str) -> dict[tuple[Mention, Mention], tuple[int, int]]:
    """For each pair of mentions, the fewest doubts and their cue."""
    found: dict[tuple[Mention, Mention], tuple[int, int]] = {}
    for subject, object, doubts, cue in _reading(sentence).statements(relation):
        subjects, objects = coreferents(subject), coreferents(object)
        for one, other in product(subjects, objects) if subjects is not objects else ():
            own = doubts + _looseness(one, subject) + _looseness(other, object), cue
            for pair in ((one, other), (other, one))[: 1 + (relation == "spouse")]:
                found[pair] = min(found.get(pair, own), own)
    return found


def _looseness(mention: Mention, stated: Mention) -> int:
    if mention is stated or mention.type == stated.type and "pronoun" in (mention.source, stated.source):
        return 0
    return 1 if mention.type == stated.type else 3


def _is_claimed(sentence: Sentence, cue: int) -> bool:
    """Not denied, conditional, still to come or hearsay. "Went on to found" is a claim, though "to found" is none."""
    chain = sentence.ancestors(cue)
    if any(sentence.words[token] == "will" for token in sentence.children[cue]):
        return False
    if sentence.text.endswith("?") and not any(sentence.deps[token] == "relcl" for token in chain):
        return False
    for below, token in pairwise(chain[:5]):
        if sentence.lemmas[token] in _DEEDS and any(sentence.tags[one] == "TO" for one in sentence.children[below]):
            cue = token
            break
    return is_asserted(sentence, cue) and _HEARSAY.isdisjoint(sentence.words[max(0, cue - 6) : cue + 2])


def _rule(relation: str, label: bool, doubts: range) -> Callable[[Candidate], Vote | None]:
    def vote(candidate: Candidate) -> Vote | None:
        sentence = candidate.sentence
        if not (found := _stated(sentence, relation).get((candidate.subject, candidate.object))):
            return None
        its, cue = found
        is_claimed = _is_claimed(sentence, cue)
        return Vote(label, sentence.lemmas[cue]) if its in doubts and is_claimed == label else None

    return vote


# At most one of a relation's rules votes on a candidate, so no words count twice.
_RULES = {
    "plain": (True, range(1), 0.9),
    "likely": (True, range(1, 3), 0.75),
    "guessed": (True, range(3, 5), 0.51),
    "unclaimed": (False, range(5), 0.8),
}
globals().update(
    (f"{relation}_{name}", supervision(relation, accuracy)(_rule(relation, label, doubts)))
    for relation in RELATIONS
    for name, (label, doubts, accuracy) in _RULES.items()
)
