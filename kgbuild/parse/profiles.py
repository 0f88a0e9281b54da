"""What a document says of its people and organisations that tells them from their namesakes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from kgbuild.text import KINDS, Mention, Sentence, entity_key, initials

BORN, FIELD, NAMED, ACRONYM = "born ", "field ", "name ", "^"
_GENERIC = frozenset(
    "group holding holdings industries systems technologies technology solutions international company co motors "
    "airlines airways labs partners capital energy software pharmaceuticals robotics gruppe konzern werke".split()
)
_SUFFIXES = ("jr", "sr", "ii", "iii", "iv")
_BIRTH = re.compile(
    r"\W{0,3}(?:(?:who )?was |wurde )?(?:born|b\.|geboren|geb\.|\*)[^.;)\d]{0,30}"
    r"(?:\d\d?\b\.?[^;)\d]{0,14}){0,2}(\d{4})\b"
)
_MOST_CONTEXT = 16


def short_form(key: str, kind: str | None) -> str | None:
    """The key under which a full name is likely to come again."""
    words = key.split()
    if kind == "person":
        return words[-1] if len(words) > 1 and words[-1] not in _SUFFIXES else None
    if kind != "organization" or len(words) < 2:
        return None
    if _GENERIC.issuperset(words[1:]):
        return words[0]
    letters = initials(words) or ""
    return ACRONYM + letters if len(letters) > 2 else None


def describe(sentences: Sequence[Sentence], kinds: dict[str, str | None]) -> None:
    """Fills `short`, `traits` and `context` on the first mention of each name. `kinds` has that of each type."""
    by_name: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in (one for sentence in sentences for one in sentence.mentions if one.name and kinds.get(one.type)):
        by_name[mention.type, entity_key(mention.name or "")].append(mention)
    for (type, key), mentions in by_name.items():
        first = mentions[0]
        first.short = short_form(key, kinds[type]) if first.source != "dictionary" else None
        if kinds[type] == "person":
            first.traits = sorted({trait for mention in mentions for trait in _traits(mention)}) or None
            near = (item for sentence in dict.fromkeys(one.sentence for one in mentions) for item in _context(sentence))
            others = (item for item in dict.fromkeys(near) if not set(item.split()[1:]) <= set(key.split()))
            first.context = list(others)[:_MOST_CONTEXT] or None


@cache
def _lexicon() -> tuple[dict[str, str], dict[str, str]]:
    """The field of each occupation, and of each word that is a topic of one."""
    tables: dict[str, dict[str, str]] = {"occupations": {}, "topics": {}}
    for line in Path(__file__).with_name("occupations.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            field, table, *words = line.replace(":", "").split()
            tables[table] |= dict.fromkeys(words, FIELD + field)
    return tables["occupations"], tables["occupations"] | tables["topics"]


def _field(table: dict[str, str], sentence: Sentence, token: int) -> str | None:
    word = sentence.lemmas[token].lower().rpartition("-")[2]
    if sentence.language != "de":
        return table.get(word)
    # "Herzchirurgin" is a "Chirurg".
    stems = (word, word.removesuffix("in"))
    return next(
        (table[stem[cut:]] for stem in stems for cut in (0, *range(3, len(stem) - 4)) if stem[cut:] in table), None
    )


def _traits(mention: Mention) -> Iterator[str]:
    sentence, (occupations, topics) = mention.sentence, _lexicon()
    if born := _BIRTH.match(sentence.text, mention.end - sentence.start):
        yield BORN + born[1]
    for noun in _descriptions(mention):
        # "player" says little, and "basketball player" enough.
        field = _field(occupations, sentence, noun)
        if not field and noun and sentence.words[noun] in ("player", "star", "legend", "champion", "manager"):
            field = _field(topics, sentence, noun - 1)
        if field:
            yield field


def _descriptions(mention: Mention) -> set[int]:
    """The nouns that say what a person is: a title before the name, an apposition, or what follows "is"."""
    sentence, head = mention.sentence, mention.head
    above, relation = sentence.heads[head], sentence.deps[head]
    nouns = {mention.first - 1} if mention.first and mention.source != "pronoun" else set()
    nouns |= {child for child in sentence.children[head] if sentence.deps[child] in ("appos", "app")}
    if relation in ("appos", "app"):
        nouns.add(above)
    if relation in ("nsubj", "sb") and sentence.lemmas[above] in ("be", "sein"):
        nouns |= {child for child in sentence.children[above] if sentence.deps[child] in ("attr", "pd")}
    nouns |= {
        child for noun in nouns for child in sentence.children[noun] if sentence.deps[child] == "conj" and child > head
    }
    return {
        noun for noun in nouns if sentence.pos[noun] in ("NOUN", "PROPN") and not mention.first <= noun < mention.stop
    }


def _context(sentence: Sentence) -> Iterator[str]:
    for first, stop, label in sentence.entities:
        if kind := KINDS.get(label):
            mark = NAMED if kind in ("person", "organization") else "place "
            yield mark + entity_key(" ".join(sentence.tokens[first:stop]))
    for token, pos in enumerate(sentence.pos):
        if pos == "NOUN" and (field := _field(_lexicon()[1], sentence, token)):
            yield field
