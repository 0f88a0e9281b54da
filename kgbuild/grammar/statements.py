"""Open relations: the predicates by which a sentence relates two of its names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from kgbuild.grammar.clauses import Clause, is_auxiliary, is_verb
from kgbuild.text import KINDS, Mention, Sentence

# How often each way gives the relation that the sentence states; docs/benchmarks.md has the sample.
WAYS = {
    "noun": 0.75,
    "object": 0.65,
    "preposition": 0.65,
    "phrase": 0.45,
    "future": 0.4,
    "doubtful": 0.3,
    "lowest verb": 0.1,
}
FORMER = "(?iu)former|formerly|ex|ex-.*|previous|(ehemalig|früher|damalig|einstig)e[nmrs]?"
_RELATIVE = ("WP", "WDT", "PRELS")
_CONTRACTIONS = {
    "im": "in",
    "ins": "in",
    "am": "an",
    "ans": "an",
    "vom": "von",
    "zum": "zu",
    "zur": "zu",
    "beim": "bei",
}
_FARTHEST = 15  # tokens between two names
_BREAKS = frozenset(":|•/;")
_MOST_FOR_LOWEST_VERB = 12  # names in a sentence; a longer list is a table


class Statement(NamedTuple):
    subject: Mention
    predicate: str
    object: Mention
    way: str
    is_asserted: bool = True


@lru_cache(maxsize=256)
def statements_in(sentence: Sentence, mentions: tuple[Mention, ...]) -> list[Statement]:
    """Between some of the sentence's mentions, and also those that the sentence does not assert."""
    if len(mentions) < 2:
        return []
    reader, found = _Reader(sentence, mentions), dict[tuple[Mention, str, Mention], Statement]()
    for one in (*reader.of_verbs(), *reader.of_nouns()):
        if not one.subject.overlaps(one.object) and re.fullmatch(r"\w{1,100}", one.predicate):
            found.setdefault(one[:3], one._replace(way="doubtful") if _is_doubtful(one) else one)
    related = {frozenset((one.subject, one.object)) for one in found.values()}
    owners = {one.object for one in found.values() if one.way == "noun"}  # Apple, where "Apple's head visited China"
    rest = (one for one in reader.by_lowest_verb() if one.subject not in owners)
    return [*found.values(), *(one for one in rest if {one.subject, one.object} not in related)]


def _is_doubtful(statement: Statement) -> bool:
    """Signs of a wrong parse or a wrong name, which headlines, captions and timetables are full of."""
    subject, object, sentence = statement.subject, statement.object, statement.subject.sentence
    left, right = sorted((subject, object), key=lambda one: one.start)
    between = sentence.words[left.stop : right.first]
    if len(between) > _FARTHEST or between.count("(") != between.count(")") or not _BREAKS.isdisjoint(between):
        return True
    if any(one.source == "MISC" or not one.text[0].isalnum() or "\n" in one.text for one in (subject, object)):
        return True
    if any(one.source == "LOC" and sentence.tags[one.first : one.stop] == ["NN"] for one in (subject, object)):
        return True
    # "Mannheim Richtung Heilbronn": a place has no title, and in German seldom does anything.
    is_title = statement.way == "noun" and not {",", "is", "ist", "was", "war"}.intersection(between)
    return KINDS.get(subject.source) == "place" and (is_title or sentence.language == "de" and statement.way != "noun")


def lowest_verb(sentence: Sentence, one: Mention, other: Mention) -> int | None:
    top = sentence.path(one.head, other.head)[1]
    return next((token for token in sentence.ancestors(top) if is_verb(sentence, token)), None)


class _Reader:
    def __init__(self, sentence: Sentence, mentions: Sequence[Mention]) -> None:
        self.sentence, self.mentions, self.is_german = sentence, mentions, sentence.language == "de"
        self.at: dict[int, list[Mention]] = {}
        self.prefixes: dict[int, list[Mention]] = {}  # "VW" in the one token "VW-Chef"
        for one in mentions:
            rest = sentence.tokens[one.stop - 1][one.end - sentence.start - sentence.offsets[one.stop - 1] :]
            for token in [one.stop - 1] if rest.startswith("-") else range(one.first, one.stop):
                (self.prefixes if rest.startswith("-") else self.at).setdefault(token, []).append(one)

    def below(self, token: int, *roles: str) -> list[int]:
        return [child for child in self.sentence.children[token] if self.sentence.deps[child] in roles]

    def conjuncts(self, token: int) -> list[int]:
        found = [token]
        for one in found:
            found += self.below(one, "conj", "cj")
            found += (child for word in self.below(one, "cd") for child in self.below(word, "cj"))
        return found

    def meant(self, tokens: Sequence[int]) -> list[Mention]:
        """The names that some noun phrases stand for: their own, those in apposition, or a relative pronoun's."""
        sentence, found = self.sentence, []
        for token in (one for first in tokens for one in self.conjuncts(first)):
            if sentence.pos[token] in ("ADP", "ADV", "VERB") and token not in self.at:
                continue
            if sentence.tags[token] in _RELATIVE and token not in self.at:
                clauses = (one for one in sentence.ancestors(token) if sentence.deps[one] in ("relcl", "rc"))
                token = sentence.heads[next(clauses, token)]
            named = (one for child in self.below(token, "appos", "app", "nk") for one in self.conjuncts(child))
            found += self.at.get(token) or [
                one for child in named if sentence.pos[child] != "ADJ" for one in self.at.get(child, ())
            ]
        return list(dict.fromkeys(found))

    def phrases(self, parts: Sequence[int]) -> Iterator[tuple[str, list[Mention]]]:
        """The prepositions among some tokens, each with the names that it governs."""
        sentence = self.sentence
        for part in parts:
            if sentence.pos[part] == "ADP" and sentence.deps[part] not in ("agent", "sbp"):
                word = _CONTRACTIONS.get(sentence.words[part]) if self.is_german else None
                if names := self.meant(self.governed(part)):
                    yield word or sentence.words[part], names

    def governed(self, preposition: int) -> list[int]:
        # In German an adjective and its noun both hang on the preposition: "im Berliner Zoo" is not in Berlin.
        return [one for one in self.below(preposition, "pobj", "nk") if self.sentence.pos[one] not in ("ADJ", "DET")]

    def owners(self, noun: int) -> Iterator[tuple[str, list[Mention]]]:
        """ "CEO of Acme", "Acme's CEO", "Acme CEO", "Chef der Bahn" and "VW-Chef" all give "of"."""
        yield from self.phrases(self.sentence.children[noun])
        before = self.at.get(self.start_of(noun) - 1, []) if self.sentence.pos[self.start_of(noun) - 1] != "ADJ" else []
        names = [*self.meant(self.below(noun, "poss", "ag")), *self.prefixes.get(noun, ()), *before]
        yield "von" if self.is_german else "of", names

    def start_of(self, noun: int) -> int:
        """Of a compound such as "chief executive"."""
        sentence, first = self.sentence, noun
        while (
            first
            and noun - first < 2
            and first - 1 not in self.at
            and (sentence.deps[first - 1] == "compound" or sentence.words[first - 1] in ("chief", "vice", "deputy"))
        ):
            first -= 1
        return first

    def noun(self, token: int) -> str:
        sentence, first = self.sentence, self.start_of(token)
        words = [*sentence.words[first:token], sentence.lemmas[token].lower().rpartition("-")[2]]
        is_former = any(re.fullmatch(FORMER, word) for word in sentence.words[max(0, first - 2) : token + 1])
        return "_".join([["former", "ehemalig"][self.is_german]] * is_former + words)

    def is_common(self, token: int) -> bool:
        return self.sentence.pos[token] in ("NOUN", "PROPN") and token not in self.at or token in self.prefixes

    def of_verbs(self) -> Iterator[Statement]:
        sentence = self.sentence
        for verb in range(len(sentence.tokens)):
            if not is_verb(sentence, verb) or is_auxiliary(sentence, verb) or verb in self.at:
                continue
            clause = Clause(sentence, verb)
            subjects = self.meant(clause.subjects)
            agents = self.meant([one for part in clause.with_role("agent", "sbp") for one in self.governed(part)])
            frames = [("object", agents, clause.name, subjects)]
            frames += (
                (way, subjects, name, names) for way, name, names in (self.complements(clause) if subjects else ())
            )
            for way, ones, name, others in frames:
                for one, other in product(ones, others):
                    yield Statement(one, name, other, "future" if clause.is_future else way, clause.is_asserted)

    def complements(self, clause: Clause) -> Iterator[tuple[str, str, list[Mention]]]:
        sentence = self.sentence
        name = sentence.words[clause.verb] if clause.is_passive else clause.name
        is_copula = name in ("be", "become", "remain", "sein", "werden", "bleiben")
        objects = clause.with_role("dobj", "dative", "oa", "da", "attr", "pd", "acomp", "oprd")
        if not is_copula and not clause.is_passive:
            yield "object", name, self.meant(objects)
        for preposition, names in self.phrases(clause.parts):
            yield "preposition" if not objects else "phrase", f"{name}_{preposition}", names
        titles = [one for part in clause.parts if sentence.words[part] == "as" for one in self.governed(part)]
        for word in (one for part in (*objects, *titles) for one in self.conjuncts(part)):
            is_role = is_copula or word in titles or sentence.deps[word] == "oprd"
            if sentence.pos[word] == "ADJ" and is_copula:
                yield from (
                    ("preposition", f"{sentence.words[word]}_{by}", its)
                    for by, its in self.phrases(sentence.children[word])
                )
            elif self.is_common(word) and (is_role or not self.meant([word])):
                phrase = self.noun(word) if is_role else f"{name}_{self.noun(word)}"
                yield from (("noun" if is_role else "phrase", f"{phrase}_{by}", its) for by, its in self.owners(word))

    def of_nouns(self) -> Iterator[Statement]:
        """A noun that describes one name and belongs to another holds whatever the clause says."""
        sentence = self.sentence
        for noun in filter(self.is_common, range(len(sentence.tokens))):
            role, above = sentence.deps[noun], sentence.heads[noun]
            if role == "conj" and noun > above and self.is_common(above):  # "A, founder and head of B"
                role, above = sentence.deps[above], sentence.heads[above]
            holders = self.meant(
                [one for one in self.below(noun, "appos", "app", "nk") if one > noun and one in self.at]
            )
            if role in ("appos", "app") or role in ("compound", "nmod", "nk") and noun + 1 in self.at:
                holders += self.at.get(above if role in ("appos", "app") else noun + 1, ())
            for preposition, owners in self.owners(noun) if holders else ():
                for one, other in product(holders, owners):
                    yield Statement(one, f"{self.noun(noun)}_{preposition}", other, "noun")
            if sentence.lemmas[above] in ("be", "sein") and role in ("nsubj", "sb"):  # "The head of B is A"
                clause = Clause(sentence, above)
                for preposition, owners in self.owners(noun):
                    for one, other in product(self.meant(clause.with_role("attr", "pd")), owners):
                        yield Statement(one, f"{self.noun(noun)}_{preposition}", other, "noun", clause.is_asserted)

    def by_lowest_verb(self) -> Iterator[Statement]:
        """From a name within a verb's subject to one elsewhere under that verb."""
        sentence = self.sentence
        for one, other in product(self.mentions, repeat=2) if len(self.mentions) <= _MOST_FOR_LOWEST_VERB else ():
            verb = lowest_verb(sentence, one, other)
            if verb is None or is_auxiliary(sentence, verb) or one.overlaps(other):
                continue
            clause = Clause(sentence, verb)
            inside = [
                not set(sentence.ancestors(its.head)).isdisjoint(clause.with_role("nsubj", "sb"))
                for its in (one, other)
            ]
            if inside == [True, False] and re.fullmatch(r"\w{1,100}", clause.name):
                yield Statement(one, clause.name, other, "lowest verb", clause.is_asserted)
