"""What the sentence classifiers and the CRFs see. Features are hashed, and made for a whole text at once."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgbuild.inference.arrays import Flags, Ints, starts_of
from kgbuild.inference.segments import BITS, Lattice, runs
from kgbuild.text import Sentence
from kgbuild.wiki.articles import Article
from kgbuild.wiki.lexicon import Lexicon
from kgbuild.wiki.phrases import Kind, phrases_in
from kgbuild.wiki.values import key_of

_MARGIN = 3  # blank tokens around each sentence
_STEPS = np.array([1, 2, 3, 5, 9, 17, 40])
_GLUE = frozenset("and or und oder sowie the a an as well , ; & / - – ' \" 's ( ) .".split())
PRONOUNS = frozenset("he she it they his her its their er sie es sein seine ihr ihre".split())
_LONGEST_IN_CATEGORY = 6  # words
_FURTHER_WORDS = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Passage(NamedTuple):
    """Sentences of one document that are read as being about an article's topic."""

    document: Article
    numbers: Sequence[int]
    trust: Sequence[float]


class Described(NamedTuple):
    """Arrays hold one item a phrase, but for the last two."""

    keys: list[str]
    sentences: Ints  # within the passage
    starts: Ints
    ends: Ints
    firsts: Ints
    stops: Ints
    kinds: Ints
    in_category: Flags
    in_title: Ints
    features: Ints
    sentence_sizes: Ints
    sentence_features: Ints


def hashed(text: str) -> int:
    return zlib.crc32(text.encode())


def hashes(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(hashed, texts), np.int64)


def _mixed(*parts: Ints | Flags | int) -> Ints:
    mixed = np.zeros(1, np.uint64)
    for part in parts:
        mixed = ((mixed ^ (mixed >> np.uint64(29))) + np.asarray(part).astype(np.uint64) + np.uint64(1)) * _MIXER
    return mixed


def _indexed(columns: Sequence[tuple[Ints | Flags | int, ...]], count: int) -> Ints:
    table = np.empty((count, len(columns)), np.int32)
    for number, parts in enumerate(columns):
        table[:, number] = _mixed(number, *parts) >> np.uint64(64 - BITS)
    return table


@lru_cache(maxsize=2**19)
def _token(token: str) -> tuple[int, int, bool]:
    """Its word, its shape, and whether it is a plain word, such as introduces a list of values."""
    word, shape = re.sub(r"\d", "0", token.lower()), re.sub(r"\d", "0", token[:4])
    if token[0].isalpha():
        shape = "a" if token[0].islower() else "A" if token.isupper() else "Aa"
    return hashed(word), hashed(shape), shape == "a" and word not in _GLUE or token in (":", "*", "†")


class _Tokens:
    """Of all of a passage's sentences in one row."""

    def __init__(self, topic: Article, sentences: Sequence[Sentence], lexicon: Lexicon) -> None:
        sizes = np.array([len(one.tokens) for one in sentences])
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)
        self.places = np.arange(sizes.sum()) + _MARGIN * (self.sentence + 1)
        self.beginnings, self.sizes = self.places[starts_of(sizes)[:-1]], sizes
        offsets = np.fromiter(chain.from_iterable(one.offsets for one in sentences), np.int64)
        self.starts = offsets + np.array([one.start for one in sentences])[self.sentence]
        tokens = list(chain.from_iterable(one.tokens for one in sentences))
        words, shapes, plain = np.array(list(map(_token, tokens)), np.int64).T
        own = hashes(word for word in topic.name_words if len(word) > 2 and word not in ("the", "and", "for"))
        self.words = self._spread(np.where(np.isin(words, own) & ~plain.astype(bool), 1, words))
        self.shapes = self._spread(shapes)
        self.tags = self._spread(hashes(map(lexicon.tags.get, tokens, repeat(""))))
        self.tags = np.where(self.tags, self.tags, self.shapes)
        self.usual_tags, (self.roles, self.heads) = self.tags.copy(), np.zeros((2, len(self.words)), np.int64)
        for sentence, at in zip(sentences, self.beginnings.tolist(), strict=True):
            if sentence.is_parsed:
                run, heads = slice(at, at + len(sentence.tokens)), sentence.heads
                self.tags[run] = hashes(
                    label[2:] or tag for label, tag in zip(sentence.ner, sentence.tags, strict=True)
                )
                self.roles[run] = hashes(sentence.deps)
                self.heads[run] = hashes(f"{sentence.words[one]} {sentence.lemmas[heads[one]]}" for one in heads)
        # The last plain word at or before each token, and the next; a margin counts as one.
        is_plain, positions = self._spread(1 - plain) == 0, np.arange(len(self.words))
        self.last_plain = np.maximum.accumulate(np.where(is_plain, positions, 0))
        self.next_plain = np.minimum.accumulate(np.where(is_plain, positions, positions[-1])[::-1])[::-1]
        depth = np.cumsum((self.words == hashed("(")).astype(int) - (self.words == hashed(")")))
        self.bracketed = self._spread(depth[self.places] > depth[self.beginnings - 1][self.sentence])
        opening = self.words[self.beginnings[:, None] + np.arange(3)]
        self.on_topic = (opening == 1).any(1) + 2 * np.isin(opening, hashes(PRONOUNS)).any(1)

    def _spread(self, values: Ints | Flags) -> Ints:
        spread = np.zeros(self.places[-1] + _MARGIN + 1, np.int64)
        spread[self.places] = values
        return spread


def _category_patterns(categories: Iterable[str]) -> dict[str, list[int]]:
    """Each run of words in a category's name, with what stands around it: "people from _"."""
    patterns: dict[str, list[int]] = {}
    for words in (key_of(one).split() for one in categories):
        for first in range(len(words)):
            for stop in range(first + 1, min(first + _LONGEST_IN_CATEGORY, len(words)) + 1):
                around = " ".join([*words[max(0, first - 2) : first], "_", *words[stop : stop + 1]])
                patterns.setdefault(" ".join(words[first:stop]), []).append(hashed(around))
    return patterns


def _ordinals(groups: Ints) -> tuple[Ints, Ints]:
    """How many of each item's group come before it, and how many there are."""
    _, numbers, counts = np.unique(groups, return_inverse=True, return_counts=True)
    ordinals = np.empty(len(groups), np.int64)
    ordinals[np.argsort(numbers, kind="stable")] = np.arange(len(groups)) - np.repeat(starts_of(counts)[:-1], counts)
    return ordinals, counts[numbers]


def _stepped(counts: Ints) -> Ints:
    return np.searchsorted(_STEPS, counts, "right")


def _settings(topic: Article, passage: Passage) -> tuple[Ints, Ints, Ints]:
    """Each sentence's place in the article, its section, and its place in that."""
    markup, numbers = passage.document.markup, np.array(passage.numbers)
    starts = np.array([one.start for one in passage.document.sentences])
    sections = np.searchsorted([start for start, _ in markup.headings], starts, "right")
    names = hashes(["", *(key_of(passage.document.text[start:end]) for start, end in markup.headings)])
    within = 2 * _stepped(_ordinals(sections)[0]) + np.isin(starts, markup.items)
    is_own = passage.document is topic
    return _stepped(numbers + (0 if is_own else len(topic.sentences))), names[sections][numbers], within[numbers]


def describe(topic: Article, passage: Passage, lexicon: Lexicon) -> Described:
    document, sentences = passage.document, [passage.document.sentences[number] for number in passage.numbers]
    tokens, found = _Tokens(topic, sentences, lexicon), phrases_in(document, sentences, lexicon.known)
    starts, ends, kinds = np.array([(*span, bits) for span, bits in sorted(found.items())], np.int64).reshape(-1, 3).T
    firsts, lasts = (np.searchsorted(tokens.starts, at, "right") - 1 for at in (starts, ends - 1))
    limits = np.array([one.start + len(one.text) for one in sentences])
    kept = (firsts >= 0) & (ends <= limits[tokens.sentence[firsts]])
    keys = [
        key_of(document.text[start:end]) for start, end in zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)
    ]
    kept[kept] = list(map(bool, keys))
    starts, ends, kinds, firsts, lasts = (one[kept] for one in (starts, ends, kinds, firsts, lasts))
    keys, of, first, last = (
        list(filter(None, keys)),
        tokens.sentence[firsts],
        tokens.places[firsts],
        tokens.places[lasts],
    )
    places, sections, within = _settings(topic, passage)

    patterns, name = _category_patterns(topic.markup.categories), set(topic.name_words)
    kind, value = np.log2(kinds & -kinds).astype(np.int64), hashes(keys)
    around = [
        patterns.get(key[:4] if its == Kind.DATE else key, (0,)) for key, its in zip(keys, kind.tolist(), strict=True)
    ]
    category, other_category = (np.array([its[at] for its in around], np.int64) for at in (0, -1))
    title = np.array(
        [(not name.isdisjoint(its)) + name.issuperset(its) + 2 * name.issubset(its) for its in map(str.split, keys)],
        np.int64,
    )
    targets = {(start, end): target for start, end, target in document.markup.links}
    linked = [targets.get(span, "") for span in zip(starts.tolist(), ends.tolist(), strict=True)]
    qualifier = hashes(one[one.rfind("(") :] if one[-1:] == ")" else ", " * (", " in one) for one in linked)
    earlier, count = map(_stepped, _ordinals(value))
    ordinal, peers = map(_stepped, _ordinals(_mixed(of, kind)))
    overall = _stepped(_ordinals(kind)[0])
    word, shape, tag, place, section = tokens.words, tokens.shapes, tokens.tags, places[of], sections[of]
    lead, trail, length = tokens.last_plain[first - 1], tokens.next_plain[last + 1], np.minimum(last - first, 5)
    second = tokens.last_plain[np.maximum(lead - 1, 0)]
    third, gap = tokens.last_plain[np.maximum(second - 1, 0)], _stepped(first - lead - 1)
    before, after = word[first - 1], word[last + 1]
    role, later = hashes(map(lexicon.roles.get, keys, repeat(""))), _stepped(_ordinals(kind[::-1])[0][::-1])
    dated = np.zeros(len(sentences), np.int64)  # a sentence with the year of "1946 deaths" is about the death
    np.maximum.at(dated, of, category * (kind <= Kind.YEAR))
    dated = dated[of]
    is_linked = np.isin(value, value[kinds & 1 << Kind.LINK > 0])
    columns: list[tuple[Ints | Flags | int, ...]] = [
        *((), (kinds,), (kind, length), (value,), (word[first],), (word[last],), (shape[first], shape[last], length)),
        *((before,), (before, kind), (before, word[first - 2]), (before, word[first - 2], word[first - 3])),
        *((word[first - 2],), (word[first - 3],), (after,), (after, word[last + 2]), (word[last + 2],)),
        *((before, after, kind), (tag[first - 1], tag[last + 1], kind), (tag[first - 2], tag[first - 1], tag[last])),
        *((word[lead], gap), (word[lead], kind), (word[lead], word[second]), (word[second],)),
        *((word[lead], word[lead - 1], kind), (word[trail],), (word[trail], word[lead]), (word[lead], place)),
        *((place, kind), (place, kind, ordinal, peers), (kind, overall), (place, tokens.bracketed[first], kind)),
        *((section, kind), (section, within[of], first == tokens.beginnings[of]), (tokens.on_topic[of], word[lead])),
        *((category,), (other_category, kind), (category > 0, earlier), (earlier, count), (title, kind, length)),
        *((qualifier,), (is_linked, kind, earlier), (tag[first], tag[last]), (tag[last], word[lead])),
        *((tokens.usual_tags[first], tokens.usual_tags[last]), (role,), (role, word[lead]), (dated,), (dated, before)),
        *((overall, tag[last]), (later, kind), (word[lead], tag[last + 1]), (kind, word[first], word[last], length)),
        *((tokens.heads[last], tokens.roles[last]), (tokens.roles[last], tag[last]), (value, place)),
    ]
    nearby = [lead, second, third]
    for _ in range(_FURTHER_WORDS):
        nearby.append(tokens.last_plain[np.maximum(nearby[-1] - 1, 0)])
    beginnings = tokens.beginnings[of]
    # These columns share their weights: a word counts wherever it stands before the phrase.
    bag = [
        _indexed([(np.where(at >= beginnings, word[at], count), tag[last] * typed, 0)], len(keys))
        for count, at in enumerate(nearby)
        for typed in (0, 1)
    ]
    return Described(
        *(keys, of, starts, ends, first - beginnings, last + 1 - beginnings, kinds, category > 0, title),
        *(np.hstack([_indexed(columns, len(keys)), *bag]), *_sentence_features(tokens, places, sections, within)),
    )


def usage(phrases: Lattice, groups: Sequence[Sequence[int]]) -> sparse.csr_array:
    """For each group of phrases, a vector of length 1 or 0 of the features that set it apart from the others."""
    chosen = np.fromiter(chain.from_iterable(groups), np.int64)
    rows = np.repeat(np.repeat(np.arange(len(groups)), list(map(len, groups))), np.diff(phrases.feature_starts)[chosen])
    columns = phrases.features[runs(phrases.feature_starts, chosen)]
    counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(groups), 2**BITS))
    counts.data *= np.log((1 + len(groups)) / np.bincount(counts.indices)[counts.indices])
    return sparse.csr_array(sparse.diags_array(1 / (np.sqrt((counts * counts).sum(1)) + 1e-9)) @ counts)


def _sentence_features(tokens: _Tokens, places: Ints, sections: Ints, within: Ints) -> tuple[Ints, Ints]:
    """Each sentence's distinct words and tags, and where it stands."""
    at, count = tokens.places, len(places)
    own = _indexed([(tokens.words[at],), (tokens.tags[at],)], len(at))
    whole = _indexed(
        [(), (places,), (sections,), (sections, within), (tokens.on_topic,), (places, tokens.on_topic)], count
    )
    pairs = [(tokens.sentence[:, None] << BITS | own).ravel(), (np.arange(count)[:, None] << BITS | whole).ravel()]
    sentences, features = np.divmod(np.unique(np.concatenate(pairs)), 2**BITS)
    return np.bincount(sentences, minlength=count), features.astype(np.int32)
