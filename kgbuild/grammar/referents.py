"""Which mentions of one sentence mean the same."""

import re
from functools import lru_cache

from kgbuild.grammar.clauses import SUBJECTS, Clause
from kgbuild.text import Mention, Sentence

RELATIVE_TAGS = ("WP", "WP$", "WDT", "WRB", "PRELS", "PRELAT")
_PERSONS = ("he him his himself", "she her herself", "i me my myself", "we us our", "they them their", "it its itself")
_PERSON_OF = {word: words for words in _PERSONS for word in words.split()}
# What stands between a name and another name of the same: "A (B)", "A, also known as B", "A (Greek: B".
_ALIAS = re.compile(
    r"""["“”\s]*(?:\((?:the)?|\))?["“”\s]*"""
    r"|(?:\s*\([^()]*\))*[^.]{0,30}\b(?:known as|called|formerly|née|alias|aka|born|renamed)(?: the)?[\s\"“']*"
    r"|[^.:]{0,30}[(,;]\s*\w+:\s*"
)


def described(sentence: Sentence, noun: int) -> list[int]:
    """The noun, and then what it is said of: "a singer" in "A is a singer" and in "A, a singer" leads to "A"."""
    chain = [noun]
    while len(chain) < 8:
        above, role = sentence.heads[chain[-1]], sentence.deps[chain[-1]]
        is_name = sentence.pos[chain[-1]] == "PROPN" and sentence.ner[chain[-1]]
        if role in ("attr", "pd"):
            step = Clause(sentence, above).subjects[:1]
        else:
            step = [above] if role in ("appos", "app", "conj") and not is_name else []
        if not step:
            break
        chain += step
    return chain


def antecedent(pronoun: Mention) -> Mention | None:
    """Of a relative pronoun, among the mentions of its type."""
    sentence = pronoun.sentence
    before = [one for one in sentence.mentions if one.type == pronoun.type and one.stop <= pronoun.first]
    before = [one for one in before if sentence.tags[one.first] not in RELATIVE_TAGS]
    if before and pronoun.first - before[-1].stop <= 1:
        return before[-1]
    clauses = [token for token in sentence.ancestors(pronoun.first) if sentence.deps[token] in ("relcl", "rc")]
    nouns = described(sentence, sentence.heads[clauses[0]]) if clauses else []
    return next((one for noun in nouns for one in before if one.first <= noun < one.stop), None)


def coreferents(mention: Mention) -> list[Mention]:
    """The mentions in its sentence that mean the same, with itself, in the order of the text."""
    return _groups(mention.sentence, tuple(mention.sentence.mentions)).get(mention, [mention])


@lru_cache(maxsize=256)
def _groups(sentence: Sentence, mentions: tuple[Mention, ...]) -> dict[Mention, list[Mention]]:
    groups = {one: [one] for one in mentions}
    for position, mention in enumerate(mentions):
        other = _same_as(mention, mentions[:position])
        if other and groups[other] is not groups[mention]:
            groups[other].append(mention)
            groups[mention] = groups[other]
    return groups


def _same_as(mention: Mention, earlier: tuple[Mention, ...]) -> Mention | None:
    sentence, word = mention.sentence, mention.sentence.words[mention.first]
    earlier = tuple(one for one in earlier if not one.overlaps(mention))
    alike = [one for one in earlier if one.type == mention.type]
    if mention.source != "pronoun":
        namesake = next((one for one in alike if one.name == mention.name), None)
        return namesake or _aliased(mention, [one for one in earlier if one.source != "pronoun"][-3:])
    if sentence.tags[mention.first] in RELATIVE_TAGS:
        return antecedent(mention)
    person = _PERSON_OF.get(word, word)
    pronouns = [one for one in alike if one.source == "pronoun"]
    same = [one for one in pronouns if _PERSON_OF.get(sentence.words[one.first], one.text.lower()) == person]
    same += [one for one in alike if mention.name and one.name == mention.name]
    if not same and not mention.name and person.startswith(("he", "she", "it")):
        same = [one for one in earlier if one.source != "pronoun" and sentence.deps[one.head] in SUBJECTS]
    return next(iter(same), None)


def _aliased(mention: Mention, earlier: list[Mention]) -> Mention | None:
    sentence = mention.sentence
    for other in reversed(earlier):
        gap = sentence.text[other.end - sentence.start : mention.start - sentence.start]
        is_alike = other.type == mention.type or not (other.source.isupper() and mention.source.isupper())
        if is_alike and not re.search(r"\d", other.text + mention.text) and _ALIAS.fullmatch(gap):
            return other
    return None
