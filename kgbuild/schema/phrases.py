"""Turns a relation's `triggers`, `patterns` and `against` into labelling functions.

A candidate is spelled out as one string with a record for each token, and a phrase becomes a regular expression on it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from kgbuild.grammar.clauses import NEGATIONS
from kgbuild.plugin import Hook, Vote
from kgbuild.resources import digest
from kgbuild.schema.plugins import PluginFunction
from kgbuild.schema.settings import Relation, SettingsFile
from kgbuild.text import Candidate, Sentence

ACCURACIES = {"patterns": 0.92, "triggers": 0.75, "against": 0.9}
LONGEST_GAP = 8
NEAR = 6  # tokens around a lone argument in which a trigger counts
_POS = "ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT SCONJ VERB".split()
_ELEMENT = re.compile(r"(\{\w+\}|\.\.\.|(?:\|?(?:['’]s\b|\w+(?:\.\w+)*(?:\.(?!\.))?|[^\w\s|?*{}]))+?(?!\|))([?*]?)\s*")
# A record is: START, then fields that each end in FIELD. A gap cannot pass a record that ends in BARRIER.
_START, _FIELD, _BARRIER = "\x1e", "\x1f", "\x1d"
_GAP = f"(?:{_START}[^{_START}{_BARRIER}]*(?={_START}|$)){{0,{LONGEST_GAP}}}?"

_Labeller = Callable[[Candidate], Vote | None]


def phrase_rules(name: str, relation: Relation, file: SettingsFile) -> Iterator[PluginFunction]:
    # With nothing else to go on, the relation's name is its trigger.
    implied = [] if relation.patterns or relation.predicates else [" ".join(re.findall(r"[^\W_]+", name.lower()))]
    phrases = {
        "patterns": relation.patterns,
        "triggers": implied if relation.triggers is None else relation.triggers,
        "against": relation.against,
    }
    patterns: list[_Phrase] = []
    for kind, texts in phrases.items():
        compiled = patterns if kind == "patterns" else []
        for position, text in enumerate(texts):
            try:
                compiled.append(_Phrase(text, relation.roles, needs_arguments=kind == "patterns"))
            except ValueError as error:
                raise file.error(["relations", name, kind, position], str(error)) from None
        if compiled:
            # A pattern mostly holds a trigger, and the same words must not vote twice.
            call = _labeller(compiled, patterns if kind == "triggers" else [], relation.symmetric, kind != "against")
            hook = Hook("supervision", (name,), ACCURACIES[kind])
            checksum = digest(texts, relation.patterns, relation.arguments, relation.symmetric, _own_source())
            yield PluginFunction(f"{name}:{kind}", hook, call, checksum, file.path)


@lru_cache
def _own_source() -> str:
    return digest(Path(__file__).read_text("utf-8"))


class _Phrase:
    def __init__(self, text: str, roles: Sequence[str], needs_arguments: bool) -> None:
        text, parts, named, self.words = text.strip(), [], [], set[str]()
        self.required: list[list[str]] = []  # a sentence that lacks one of these is passed over at once
        if _ELEMENT.sub("", text):
            raise ValueError(f"cannot read '{_ELEMENT.sub('', text)}' in this phrase")
        for element, repeat in _ELEMENT.findall(text):
            if element == "...":
                parts.append(_GAP)
            elif element[0] == "{":
                if element[1:-1] not in roles:
                    raise ValueError(f"{element} is not an argument; there are {', '.join(roles)}")
                named.append(element)
                parts.append(f"{_START}{_BARRIER}{roles.index(element[1:-1])}{_FIELD}")
            else:
                options = [word if word in _POS else word.lower().replace("’", "'") for word in element.split("|")]
                # spaCy takes "married" in "is married to" for an adjective, which is its own lemma.
                options += [
                    re.sub("e?$", "ed", re.sub("(?<=[^aeiou])y$", "i", word), count=1)
                    for word in options
                    if len(word) > 3
                ]
                self.words.update(options)
                self.required += [] if repeat else [options]
                choice = "|".join(map(re.escape, options))
                record = f"{_START}(?:[^{_START}{_FIELD}]*{_FIELD}){{0,2}}(?:{choice}){_FIELD}[^{_START}]*+"
                parts.append(f"(?:{record}){ {'*': '{0,8}', '?': '?', '': ''}[repeat] }")
        if needs_arguments and not named:
            raise ValueError(f"a pattern names arguments, as in '{{{roles[0]}}} ... word'; a bare phrase is a trigger")
        self.is_pattern, self.regex = bool(named), re.compile("".join(parts))

    def trigger(self, spelled: str) -> str | None:
        """The words of the phrase that were found, or None if it does not match."""
        match = self.regex.search(spelled)
        if not match:
            return None
        records = [record.split(_FIELD)[:2] for record in match[0].split(_START)]
        return " ".join(sorted({form for forms in records if self.words.intersection(forms) for form in forms}))


def _labeller(phrases: list[_Phrase], unless: list[_Phrase], symmetric: bool, label: bool) -> _Labeller:
    def vote(candidate: Candidate) -> Vote | None:
        trigger = _first_trigger(phrases, candidate, symmetric)
        return (
            None
            if trigger is None or _first_trigger(unless, candidate, symmetric) is not None
            else Vote(label, trigger)
        )

    return vote


def _first_trigger(phrases: list[_Phrase], candidate: Candidate, symmetric: bool) -> str | None:
    forms = _forms(candidate.sentence)
    for phrase in phrases if candidate.in_one_sentence else ():
        if not any(map(forms.isdisjoint, phrase.required)):
            readings, link = _spell(candidate, symmetric)
            for spelled in readings if phrase.is_pattern else link:
                if (trigger := phrase.trigger(spelled)) is not None:
                    return trigger
    return None


@lru_cache(maxsize=256)
def _forms(sentence: Sentence) -> set[str]:
    return set(re.split(f"[{_START}{_FIELD}]", "".join(_records(sentence))))


@lru_cache(maxsize=256)
def _records(sentence: Sentence) -> list[str]:
    return [
        f"{_START}{word}{_FIELD}{lemma.lower()}{_FIELD}{pos}{_FIELD}{_BARRIER * (word in NEGATIONS)}".replace("’", "'")
        for word, lemma, pos in zip(sentence.words, sentence.lemmas, sentence.pos, strict=True)
    ]


def _asides(sentence: Sentence, token: int) -> set[int]:
    """The appositions that a token is a part of, but not the head of."""
    chain = sentence.ancestors(token)
    if len(chain) < 2 or sentence.pos[chain[1]] != "ADP":
        return set()
    return {above for above in chain[1:] if sentence.deps[above] in ("appos", "app")}


@lru_cache(maxsize=4096)
def _spell(candidate: Candidate, symmetric: bool) -> tuple[list[str], list[str]]:
    """The sentence as patterns see it, in each order of a symmetric pair; and the stretches where triggers count."""
    sentence, arguments, ordered = candidate.sentence, candidate.arguments, candidate.in_text_order
    records, types = list(_records(sentence)), {mention.type for mention in arguments}
    rivals = [one for one in sentence.mentions if one.type in types and not any(map(one.overlaps, arguments))]
    own = [_asides(sentence, mention.head) for mention in ordered]
    # In "A, a unit of B, is based in C", B stands neither between A and C nor for A.
    rivals = [one for one in rivals if one.source != "pronoun" and _asides(sentence, one.head) <= own[0] | own[-1]]
    barriers = {rival.first for rival in rivals}
    for aside in own[0] - own[-1] - set(sentence.ancestors(ordered[-1].head)):
        barriers.add(next((at for at in candidate.between if aside not in sentence.ancestors(at)), ordered[0].first))
    for token in barriers:
        records[token] += _BARRIER
    readings = []
    for order in (arguments, arguments[::-1]) if symmetric else (arguments,):
        for position, mention in enumerate(order):
            records[mention.first : mention.stop] = [""] * (mention.stop - mention.first)
            records[mention.first] = f"{_START}{_BARRIER}{position}{_FIELD}"
        readings.append("".join(records[max(0, ordered[0].first - 12) : ordered[-1].stop + 12]))
    up, top, down = sentence.path(
        ordered[0].head, ordered[-1].head if len(arguments) > 1 else sentence.heads[ordered[0].head]
    )
    around = range(max(0, ordered[0].first - NEAR), min(len(records), ordered[0].stop + NEAR))
    stretch = candidate.between if len(arguments) > 1 else around
    # German puts a clause's main verb at its end.
    verbs = [token for token in (*up, *down) if sentence.deps[token] == "oc" and sentence.pos[token] == "VERB"]
    attached = [child for token in (top, *verbs) for child in sentence.children[token]]
    if any(sentence.words[token] in NEGATIONS for token in (*stretch, *attached)):
        return readings, []
    if len(arguments) > 1 and any(token in stretch for token in barriers):
        return readings, []
    # "A and B married" has its trigger outside the pair, on the word that governs both.
    joined = any(mention.head == top for mention in arguments) and sentence.deps[ordered[-1].head] in ("conj", "cj")
    governors = [sentence.heads[top] if joined else top, *verbs]
    return readings, ["".join(records[stretch.start : stretch.stop]), *(records[token] for token in governors)]
