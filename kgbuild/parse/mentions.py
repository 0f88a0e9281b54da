"""Finds a document's mentions in its parsed sentences. It needs no spaCy, so a new dictionary needs no new parse."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kgbuild.parse.names import PERSONAL_PRONOUNS, resolve_names
from kgbuild.parse.profiles import describe
from kgbuild.read.documents import Document
from kgbuild.schema import claims
from kgbuild.schema.definition import Schema
from kgbuild.text import Mention, Sentence

UNTYPED = "entity"  # of a given mention that names no type, and that nothing else finds
PROPOSED_AT = 0.3  # the probability of a claim of the encoder from which its arguments become mentions
_LONGEST_TERM = 24  # tokens
_TRIMMED = {"'s", "’s", "'", "’", '"', "“", "”", "-", "–", "—", ",", "(", ":"}
# German writes an organisation and its role as one word: "VW" in "VW-Chef".
_OWNER = re.compile(
    r"(?:Ex-)?+(?!(?:Vize|Co|Interims|Noch|US|IT|Finanz|Konzern|Sparten|Marketing|Europa|Deutschland)-)([A-ZÄÖÜ][\w&.-]{0,40}?\w)(?<!ungs)(?<!ions)-"
    r"(?:\w{0,20}(?:[Cc]hef|[Vv]orsitzende|[Vv]orstand|[Ss]precher)|CEO|Boss|Gründer|Geschäftsführer|Präsident|Leiter"
    r"|Tochter\w{0,15}|Ableger|Übernahme|Abspaltung|Aktie|Mitarbeiter|Politiker)(?:in|s|n|r)?"
)
# English and German models call the same kinds of name by different labels.
_SAME_LABEL = {"PER": ("PER", "PERSON"), "PERSON": ("PERSON", "PER")}


def _squeezed(text: str) -> str:
    """A term without case and spaces, so that it matches however it is tokenised."""
    return "".join(text.casefold().replace("’", "'").split())


class MentionFinder:
    def __init__(self, schema: Schema) -> None:
        self.types, self.functions = schema.settings.mentions, schema.functions_of("mentions")
        self.checksum, self.terms = schema.mentions_checksum(), dict[str, dict[str, tuple[str, str]]]()
        self.relations = schema.settings.relations
        self.kinds = {type: schema.settings.kind_of(type) for type in self.types}
        for type, terms in schema.dictionaries.items():
            self.terms[type] = {_squeezed(term): (term, name) for term, name in terms.items()}
        self.longest = {type: max(map(len, terms), default=0) for type, terms in self.terms.items()}

    def find(self, document: Document, sentences: Sequence[Sentence]) -> None:
        """Fills each sentence's `mentions`."""
        for sentence in sentences:
            sentence.mentions = [one for type in self.types for one in self._of_type(document, sentence, type)]
        if document.mentions is not None:
            _keep_given(document, sentences, list(self.types))
        for sentence in sentences:
            if sentence.claims and document.mentions is None:
                self._add_proposed(sentence)
            sentence.mentions.sort(key=lambda mention: (mention.start, mention.end, mention.type))
        resolve_names(sentences, self.kinds)
        describe(sentences, self.kinds)

    def find_unaided(self, document: Document, sentences: Sequence[Sentence]) -> None:
        """As the encoder is given them: without what it has claimed before."""
        for sentence in sentences:
            sentence.claims = None
        self.find(document, sentences)

    def _add_proposed(self, sentence: Sentence) -> None:
        for relation, runs, probability in sorted(sentence.claims or (), key=lambda claim: -claim.probability):
            if probability < PROPOSED_AT or relation not in self.relations:
                continue
            for (first, stop), types in zip(runs, self.relations[relation].arguments.values(), strict=False):
                new = sentence.mention(first, stop, types[0], claims.NAME)
                if stop - first == 1 and sentence.tags[first].startswith(("PR", "PP", "W")):
                    new.source, new.name = "pronoun", None
                if not any(one.type in types and one.overlaps(new) for one in sentence.mentions):
                    sentence.mentions.append(new)

    def _of_type(self, document: Document, sentence: Sentence, type: str) -> list[Mention]:
        """Of mentions that overlap, a plugin's is kept first; else the longest."""
        found: list[Mention] = []
        for function in self.functions:
            if function.hook.targets == (type,):
                with function.blamed(document.id):
                    for first, stop, *name in function.call(sentence) or ():
                        if not 0 <= first < stop <= len(sentence.tokens):
                            raise ValueError(f"({first}, {stop}) is not a run of the sentence's tokens")
                        found.append(sentence.mention(first, stop, type, function.call.__name__, *map(str, name)))
        others = [*self._listed(sentence, type), *self._recognised(sentence, type)]
        kept: list[Mention] = []
        for mention in found + sorted(others, key=lambda mention: mention.start - mention.end):
            if not any(map(mention.overlaps, kept)):
                kept.append(mention)
        return kept

    def _listed(self, sentence: Sentence, type: str) -> Iterator[Mention]:
        terms, longest = self.terms[type], self.longest[type]
        words = list(map(_squeezed, sentence.tokens)) if terms else []
        for first in range(len(words)):
            before = ""
            for stop in range(first + 1, min(len(words), first + _LONGEST_TERM) + 1):
                if entry := terms.get(before + words[stop - 1]) or terms.get(
                    before + sentence.lemmas[stop - 1].lower()
                ):
                    mention = sentence.mention(first, stop, type, "dictionary", entry[1])
                    # "WHO" in a dictionary does not mean "who".
                    if not (len(entry[0]) <= 4 and entry[0].isupper()) or mention.text.isupper():
                        yield mention
                before += words[stop - 1]
                if len(before) >= longest:
                    break

    def _recognised(self, sentence: Sentence, type: str) -> Iterator[Mention]:
        options = self.types[type]
        labels = {same for label in options.entities for same in _SAME_LABEL.get(label.upper(), (label.upper(),))}
        owners = {
            token: found
            for token, word in enumerate(sentence.tokens if sentence.language == "de" else ())
            if "-" in word and (found := _OWNER.fullmatch(word))
        }
        for token, owner in owners.items() if "ORG" in labels else ():
            start = sentence.start + sentence.offsets[token]
            first = max(at for at in range(token + 1) if at == 0 or sentence.ner[at] != "I-ORG")  # "Deutsche Bank-Chef"
            begin = start + owner.start(1) if first == token else sentence.start + sentence.offsets[first]
            yield mention_at(sentence, begin, start + owner.end(1), type, "ORG")
        for first, stop, label in (*sentence.entities, *(_missed(sentence) if "PROPN" in labels else ())):
            if inside := [token for token in owners if first <= token < stop]:
                first = inside[-1] + 1
            while stop > first and (sentence.tokens[stop - 1] in _TRIMMED or _is_stray_verb(sentence, stop - 1, label)):
                stop -= 1
            while stop > first and sentence.tokens[first] in _TRIMMED:
                first += 1
            if label.upper() in labels and stop > first:
                yield sentence.mention(first, stop, type, label)
        for pattern in options.patterns:
            for match in re.finditer(pattern, sentence.text):
                if match[0].strip():
                    yield mention_at(
                        sentence, sentence.start + match.start(), sentence.start + match.end(), type, "pattern"
                    )
        listed = PERSONAL_PRONOUNS.get(sentence.language, ()) if options.pronouns is True else options.pronouns or ()
        pronouns = {pronoun.lower() for pronoun in listed}
        for token, word in enumerate(sentence.words if pronouns else ()):
            is_other_word = sentence.pos[token] in ("PROPN", "NOUN", "AUX", "VERB") or sentence.tags[token] == "IN"
            if word in pronouns and not is_other_word:
                yield replace(sentence.mention(token, token + 1, type, "pronoun"), name=None)


def _is_stray_verb(sentence: Sentence, token: int, label: str) -> bool:
    """The recogniser at times runs on: "Susan live"."""
    return label in _SAME_LABEL and sentence.pos[token] == "VERB" and sentence.tokens[token].islower()


def _missed(sentence: Sentence) -> Iterator[tuple[int, int, str]]:
    """Proper nouns that are a subject or an object, and that the entity recogniser has passed over."""
    is_name = [
        pos == "PROPN" and not tag and word != word.lower()
        for pos, tag, word in zip(sentence.pos, sentence.ner, sentence.tokens, strict=True)
    ]
    for named, run in groupby(range(len(is_name)), is_name.__getitem__):
        tokens = list(run)
        has_article = tokens[0] > 0 and sentence.words[tokens[0] - 1] in ("the", "a", "an")
        if (
            named
            and not has_article
            and sentence.deps[tokens[-1]] in ("nsubj", "nsubjpass", "dobj", "pobj", "sb", "oa")
        ):
            yield tokens[0], tokens[-1] + 1, "PROPN"


def mention_at(sentence: Sentence, start: int, end: int, type: str, source: str) -> Mention:
    """A mention of exactly these characters, which may begin or end inside a token."""
    first = max(0, bisect_right(sentence.offsets, start - sentence.start) - 1)
    stop = max(first + 1, bisect_left(sentence.offsets, end - sentence.start))
    name = " ".join(sentence.text[start - sentence.start : end - sentence.start].split())
    return Mention(sentence, first, stop, start, end, type, source, name)


def _keep_given(document: Document, sentences: Sequence[Sentence], types: list[str]) -> None:
    """Given mentions replace NER's. One with no type takes that of what was found in its place."""
    starts, found = [sentence.start for sentence in sentences], [sentence.mentions for sentence in sentences]
    by_name = {type.lower(): type for type in types}
    given: dict[tuple[int, int, str], Mention] = {}
    for start, end, type in document.mentions or ():
        text = document.text[start:end]
        start, end = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        position = bisect_right(starts, start) - 1
        mention = mention_at(sentences[position], start, end, UNTYPED, "given")
        guess = next((one.type for one in found[position] if one.overlaps(mention)), None)
        mention.type = by_name.get(type.lower(), type) if type else guess or (types[0] if len(types) == 1 else UNTYPED)
        given[start, end, mention.type] = mention
    for sentence in sentences:
        sentence.mentions = [one for one in sentence.mentions if not one.source.isupper()]
    for mention in given.values():
        others = mention.sentence.mentions
        others[:] = [*(one for one in others if one.source == "given" or not one.overlaps(mention)), mention]
