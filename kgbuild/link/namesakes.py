"""Groups the mentions that no loaded entity fits, across documents. The result depends on no order of arrival."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kgbuild.parse.profiles import BORN, FIELD, NAMED

# Careers that one person often has, one after the other.
_CAREERS = [
    {"business", "politics"},
    {"politics", "law"},
    {"politics", "forces"},
    {"arts", "media"},
    {"science", "medicine"},
]
# Priors, not measurements.
SOLE_BEARER = 0.8  # that a short name means the one full name that it fits
_SUREST = 0.95
_SHARED_NAME = 5  # documents' worth of evidence


class Profile(NamedTuple):
    """What one document says of a name."""

    doc: str
    traits: list[str]
    context: list[str]


@dataclass
class Person:
    docs: list[str] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)
    context: set[str] = field(default_factory=set)

    def of(self, mark: str) -> set[str]:
        return {trait.removeprefix(mark) for trait in self.traits if trait.startswith(mark)}

    def differs_from(self, other: Person) -> bool:
        if self.of(BORN) and other.of(BORN):
            return not self.of(BORN) & other.of(BORN)
        pairs = [{ours, theirs} for ours in self.of(FIELD) for theirs in other.of(FIELD)]
        if not pairs or any(len(pair) == 1 or pair in _CAREERS for pair in pairs):
            return False
        # A singer who is called a senator beside the same wife has changed careers.
        return not any(name.startswith(NAMED) for name in self.context & other.context)

    def take(self, other: Person) -> None:
        self.docs += other.docs
        self.traits |= other.traits
        self.context |= other.context


def people_among(profiles: Sequence[Profile]) -> list[Person]:
    """One name is one person, unless years of birth or fields of work tell its bearers apart."""
    alike: dict[tuple[str, ...], Person] = defaultdict(Person)
    for doc, traits, context in profiles:
        alike[tuple(sorted(traits))].take(Person([doc], set(traits), set(context)))
    people: list[Person] = []
    # Those who are described most fully come first, as they may join the others.
    for _, group in sorted(alike.items(), key=lambda item: (-len(item[0]), -len(item[1].docs), item[0])):
        if fitting := [person for person in people if not person.differs_from(group)]:
            max(fitting, key=lambda one: (len(one.traits & group.traits), len(one.context & group.context))).take(group)
        else:
            people.append(group)
    return sorted(people, key=lambda person: min(person.docs))


def ids_of(home: str, people: Sequence[Person]) -> list[str]:
    return [home, *(f"{home}|{min(person.docs)}" for person in people[1:])]


def likeliest(people: Sequence[Person], doc: str, context: Sequence[str]) -> tuple[int, float]:
    """Which of several people a document means, and how surely."""
    scores = Counter[int]()
    for number, person in enumerate(people):
        if doc in person.docs:
            return number, _SUREST
        shared = len((person.context | person.traits).intersection(context))
        scores[number] = len(person.docs) * _SHARED_NAME**shared
    number, score = scores.most_common(1)[0]
    return number, min(round(score / scores.total(), 4), _SUREST)
