"""A passage's tokens as arrays of hashes, with blank margins between the sentences."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat

import numpy as np

from kgbuild.grammar.clauses import SUBJECTS
from kgbuild.inference.arrays import Flags, Ints, starts_of
from kgbuild.text import Sentence
from kgbuild.wiki.articles import Article
from kgbuild.wiki.hashing import hashed, hashes
from kgbuild.wiki.lexicon import Lexicon

PRONOUNS = frozenset("he she it they his her its their er sie es sein seine ihr ihre".split())
_MARGIN = 3
_GLUE = frozenset("and or und oder sowie the a an as well , ; & / - – ' \" 's ( ) .".split())
_BESIDE = frozenset("conj appos compound nmod cj cd app pnc".split())  # such a word has the role of its head
_TOPIC = 1  # stands for each word of the title


@lru_cache(maxsize=2**19)
def _token(token: str) -> tuple[int, int, bool]:
    """Its word, its shape, and whether it is a plain word, such as introduces a list of values."""
    word, shape = re.sub(r"\d", "0", token.lower()), re.sub(r"\d", "0", token[:4])
    if token[0].isalpha():
        shape = "a" if token[0].islower() else "A" if token.isupper() else "Aa"
    return hashed(word), hashed(shape), shape == "a" and word not in _GLUE or token in (":", "*", "†")


def _syntax(sentence: Sentence, own: set[str]) -> list[tuple[int, int, int]]:
    """For each token: its role under its governor, its role under the nearest verb, and what that verb's subject is."""
    heads, deps, pos, lemmas = sentence.heads, sentence.deps, sentence.pos, sentence.lemmas
    subjects = {
        heads[at]: 1 + (word in own or word in PRONOUNS)
        for at, word in enumerate(map(str.lower, sentence.tokens))
        if deps[at] in SUBJECTS
    }
    rows = []
    for token in range(len(heads)):
        while deps[token] in _BESIDE and pos[token] != "VERB" and heads[token] != token:
            token = heads[token]
        head = heads[token]
        governor = f"{lemmas[head]} {lemmas[heads[head]] if pos[head] == 'ADP' else deps[token]}"
        while pos[heads[token]] not in ("VERB", "AUX") and heads[token] != token:
            token = heads[token]
        verb = heads[token]
        clause = f"{lemmas[verb]} {lemmas[token] if pos[token] == 'ADP' else deps[token]}"
        rows.append((hashed(governor), hashed(clause), 1 + subjects.get(verb, subjects.get(heads[verb], 0))))
    return rows


class Tokens:
    def __init__(self, topic: Article, sentences: Sequence[Sentence], lexicon: Lexicon) -> None:
        sizes = np.array([len(one.tokens) for one in sentences])
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)
        self.places = np.arange(sizes.sum()) + _MARGIN * (self.sentence + 1)
        self.beginnings = self.places[starts_of(sizes)[:-1]]
        offsets = np.fromiter(chain.from_iterable(one.offsets for one in sentences), np.int64)
        self.starts = offsets + np.array([one.start for one in sentences])[self.sentence]

        tokens = list(chain.from_iterable(one.tokens for one in sentences))
        words, shapes, plain = np.array(list(map(_token, tokens)), np.int64).T
        own = {word for word in topic.name_words if len(word) > 2 and word not in ("the", "and", "for")}
        self.words = self._spread(np.where(np.isin(words, hashes(own)) & (plain == 0), _TOPIC, words))
        self.shapes = self._spread(shapes)
        usual = hashes(map(lexicon.tags.get, tokens, repeat("")))
        self.usual_tags = self._spread(np.where(usual, usual, shapes))
        self.tags, syntax = self.usual_tags.copy(), np.zeros((len(self.words), 3), np.int64)
        for sentence, at in zip(sentences, self.beginnings.tolist(), strict=True):
            if sentence.is_parsed:
                run = slice(at, at + len(sentence.tokens))
                self.tags[run] = hashes(
                    label[2:] or tag for label, tag in zip(sentence.ner, sentence.tags, strict=True)
                )
                syntax[run] = _syntax(sentence, own)
        self.governors, self.clauses, self.subjects = syntax.T

        # The last plain word at or before each token, and the next; a margin counts as one.
        is_plain, positions = self._spread(1 - plain) == 0, np.arange(len(self.words))
        self.last_plain = np.maximum.accumulate(np.where(is_plain, positions, 0))
        self.next_plain = np.minimum.accumulate(np.where(is_plain, positions, positions[-1])[::-1])[::-1]
        depth = np.cumsum((self.words == hashed("(")).astype(int) - (self.words == hashed(")")))
        self.bracketed = self._spread(depth[self.places] > depth[self.beginnings - 1][self.sentence])
        opening = self.words[self.beginnings[:, None] + np.arange(_MARGIN)]
        self.on_topic = (opening == _TOPIC).any(1) + 2 * np.isin(opening, hashes(PRONOUNS)).any(1)

    def _spread(self, values: Ints | Flags) -> Ints:
        spread = np.zeros(self.places[-1] + _MARGIN + 1, np.int64)
        spread[self.places] = values
        return spread
