"""A document's names. All mentions of one name are one variable."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from kgbuild.text import KINDS, KINDS_BY_NAME, Mention, entity_key

NIL = ""


@dataclass(eq=False)
class Name:
    mentions: list[Mention]
    given: str | None = None  # the entity, or NIL, that a label or the user gives it

    @property
    def text(self) -> str:
        return self.mentions[0].name or ""

    @cached_property
    def key(self) -> str:
        return entity_key(self.text)

    @cached_property
    def spelled(self) -> list[Mention]:
        return [one for one in self.mentions if one.source != "pronoun"] or self.mentions

    @cached_property
    def kinds(self) -> dict[str, float]:
        """The share of its mentions that are of each kind, the commonest first."""
        kinds = Counter(map(_kind, self.spelled))
        return {kind: count / len(self.spelled) for kind, count in kinds.most_common()}

    @cached_property
    def surroundings(self) -> set[str]:
        """The stems of the words around its mentions."""
        return {word[:6] for one in self.spelled for word in one.sentence.words[max(0, one.first - 4) : one.stop + 4]}

    @cached_property
    def following(self) -> str:
        """The part of speech after its first mention."""
        mention = self.spelled[0]
        return "".join(mention.sentence.pos[mention.stop : mention.stop + 1])


def _kind(mention: Mention) -> str:
    if mention.type.lower() in KINDS_BY_NAME:
        return KINDS_BY_NAME[mention.type.lower()]
    if label := mention.sentence.ner[mention.head][2:]:
        return KINDS.get(label, "other")
    return "lower case" if mention.text.islower() else "unrecognised"


def names_of(mentions: Iterable[Mention], given: Mapping[Mention, str]) -> list[Name]:
    """In order of first mention. What is given for one mention holds for all of its name that have nothing given."""
    by_key, names = defaultdict(list), []
    for mention in mentions:
        by_key[entity_key(mention.name or "")].append(mention)
    for bearers in by_key.values():
        stated, senses = {given[one] for one in bearers if one in given}, defaultdict(list)
        for mention in bearers:
            senses[given.get(mention, min(stated) if len(stated) == 1 else None)].append(mention)
        names += [Name(its, entity) for entity, its in senses.items()]
    return names
