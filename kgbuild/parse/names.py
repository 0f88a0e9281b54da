"""Resolves short names and pronouns to the full names that their document gives."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from kgbuild.grammar.clauses import SUBJECTS
from kgbuild.grammar.referents import RELATIVE_TAGS, antecedent
from kgbuild.parse.profiles import ACRONYM, short_form
from kgbuild.text import Mention, Sentence, entity_key, name_key

PERSONAL_PRONOUNS = {
    "en": ("he", "him", "his", "she", "her", "who", "whom", "whose"),
    "de": ("er", "ihn", "ihm", "sein", "seine", "seiner", "seinem", "seinen", "sie", "ihr", "ihre", "ihrer", "ihrem"),
}
_GENDERS = {
    **dict.fromkeys("he him his mr mr. er ihn ihm sein seine seiner seinem seinen herr".split(), "m"),
    **dict.fromkeys("she her mrs mrs. ms ms. miss sie ihr ihre ihrer ihrem ihren frau".split(), "f"),
}
_SPEAKERS = set("i me my we us our you your they them their ich mich mir mein meine wir uns unser unsere".split())
_PEOPLE = ("PERSON", "PER")
_MEMORY = 30  # earlier mentions among which a pronoun's is sought
# Priors, not measurements: how far a resolution is trusted with one name to choose from, and with several.
SOLE_CHOICE, BEST_CHOICE = 0.95, 0.75


def resolve_names(sentences: Sequence[Sentence], kinds: Mapping[str, str | None]) -> None:
    by_type = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for mention in sentence.mentions:
            by_type[mention.type].append((number, mention))
    for type, numbered in by_type.items():
        written = [mention for _, mention in numbered if mention.source.isupper() or mention.source == "given"]
        _uninflect(written)
        if kinds.get(type) == "organization":
            _spell_out([mention for mention in written if mention.source != "given"])
        if any(mention.source in _PEOPLE for _, mention in numbered):
            _lengthen([mention for _, mention in numbered if mention.name and mention.source != "dictionary"])
        _resolve_pronouns(numbered)


def _uninflect(mentions: list[Mention]) -> None:
    """A hashtag loses its sign, and a German name its case: "Merkels", "der Deutschen Bank"."""
    last_words = {(mention.name or " ").rpartition(" ")[2] for mention in mentions}
    for mention in mentions:
        sentence, name = mention.sentence, re.sub(r"^#\s*(?=[^\W\d])", "", mention.name or "")
        if sentence.language == "de" and name.endswith("s"):
            stem, token = name[:-1].rpartition(" ")[2], mention.stop - 1
            if stem in last_words or sentence.deps[mention.head] == "ag" and sentence.lemmas[token] == stem:
                name = name[:-1]
        if sentence.language == "de" and sentence.tags[mention.first] == "ADJA":
            name = re.sub(r"^(\w{3,}e)[nm](?= )", r"\1", name)
        mention.name = name


def _spell_out(mentions: list[Mention]) -> None:
    """An acronym, or a name without its "Group", means the one organisation in the document that it fits."""
    full: dict[str | None, dict[str, str]] = defaultdict(dict)
    for mention in mentions:
        key = entity_key(mention.name or "")
        full[short_form(key, "organization")].setdefault(key, mention.name or "")
    for mention in mentions:
        key = entity_key(mention.name or "")
        if len(names := full.get(key) or full.get(ACRONYM + key if mention.text.isupper() else "", {})) == 1:
            mention.name = next(iter(names.values()))


def _lengthen(mentions: list[Mention]) -> None:
    """A lone first name or surname means the full name last seen with it, else the first one to come."""
    parts = [name_key(mention.name or "").split() for mention in mentions]
    bearers: dict[str, list[Mention]] = defaultdict(list)
    for mention, words in zip(mentions, parts, strict=True):
        for word in {words[0], words[-1]} if len(words) > 1 else ():
            bearers[word].append(mention)
    sole = {word: len({name_key(one.name or "") for one in full}) == 1 for word, full in bearers.items()}
    latest = {word: full[0] for word, full in bearers.items()}
    for mention, words in zip(mentions, parts, strict=True):
        if len(words) > 1:
            latest[words[0]] = latest[words[-1]] = mention
        elif words and words[0] in latest:
            mention.name, mention.confidence = latest[words[0]].name, 1.0 if sole[words[0]] else BEST_CHOICE


def _resolve_pronouns(numbered: list[tuple[int, Mention]]) -> None:
    genders: dict[str, str] = {}
    earlier: list[tuple[int, Mention]] = []
    for number, mention in numbered:
        sentence, word = mention.sentence, mention.sentence.words[mention.first]
        if mention.source != "pronoun":
            if mention.first and sentence.words[mention.first - 1].rstrip(".") in ("mr", "mrs", "ms", "herr", "frau"):
                genders[mention.name or ""] = _GENDERS[sentence.words[mention.first - 1]]
        elif sentence.tags[mention.first] in RELATIVE_TAGS:
            if (meant := antecedent(mention)) and meant.name:
                mention.name, mention.confidence = meant.name, min(meant.confidence, SOLE_CHOICE)
        elif word not in _SPEAKERS:
            gender = _GENDERS.get(word)
            options = [
                (at, one)
                for at, one in earlier[-_MEMORY:]
                if genders.get(one.name or "", gender) == gender and not _same_clause_rival(one, mention)
            ]
            if options:
                best = max(options, key=lambda option: (_salience(option[1]) + option[0], -option[1].start))[1]
                recent = {one.name for at, one in options if at >= number - 2} | {best.name}
                mention.name = best.name
                mention.confidence = min(best.confidence, SOLE_CHOICE if len(recent) == 1 else BEST_CHOICE)
                if gender:
                    genders.setdefault(best.name or "", gender)
        if mention.name:
            earlier.append((number, mention))


def _same_clause_rival(mention: Mention, pronoun: Mention) -> bool:
    """In "Ann married her", the pronoun is not Ann."""
    sentence = pronoun.sentence
    return mention.sentence is sentence and sentence.heads[mention.head] == sentence.heads[pronoun.first]


def _salience(mention: Mention) -> float:
    """In sentences of recency: a subject stays in mind for longer."""
    return 1.5 if mention.sentence.deps[mention.head] in SUBJECTS else 0.5 if mention.source == "pronoun" else 0.0
