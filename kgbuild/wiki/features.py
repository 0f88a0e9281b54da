"""What the sentence classifiers and the CRFs see. Features are hashed, and made for a whole text at once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgbuild.inference.arrays import Flags, Ints, starts_of
from kgbuild.inference.segments import BITS, Lattice, runs
from kgbuild.wiki.articles import Article
from kgbuild.wiki.hashing import Column, hashed, hashes, indexed, mixed
from kgbuild.wiki.lexicon import Lexicon
from kgbuild.wiki.phrases import Kind, phrases_in
from kgbuild.wiki.tokens import Tokens
from kgbuild.wiki.values import key_of

_STEPS = np.array([1, 2, 3, 5, 9, 17, 40])
_LONGEST_IN_CATEGORY = 6  # words
_WORDS_BEFORE = 6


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
    tokens, found = Tokens(topic, sentences, lexicon), phrases_in(document, sentences, lexicon.known)
    table = np.array([(*span, bits) for span, bits in sorted(found.items())], np.int64).reshape(-1, 3)
    firsts, limits = (
        np.searchsorted(tokens.starts, table[:, 0], "right") - 1,
        [one.start + len(one.text) for one in sentences],
    )
    table = table[(firsts >= 0) & (table[:, 1] <= np.array(limits)[tokens.sentence[firsts]])]
    keys = [key_of(document.text[start:end]) for start, end, _ in table.tolist()]
    (starts, ends, kinds), keys = table[np.flatnonzero(list(map(bool, keys)))].T, list(filter(None, keys))
    firsts, lasts = (np.searchsorted(tokens.starts, at, "right") - 1 for at in (starts, ends - 1))
    of, first, last = tokens.sentence[firsts], tokens.places[firsts], tokens.places[lasts]
    kind, (places, sections, within) = np.log2(kinds & -kinds).astype(np.int64), _settings(topic, passage)

    patterns, name = _category_patterns(topic.markup.categories), set(topic.name_words)
    around = [
        patterns.get(key[:4] if its == Kind.DATE else key, (0,)) for key, its in zip(keys, kind.tolist(), strict=True)
    ]
    category, other_category = (np.array([its[at] for its in around], np.int64) for at in (0, -1))
    dated = np.zeros(len(sentences), np.int64)  # a sentence with the year of "1946 deaths" is about the death
    np.maximum.at(dated, of, category * (kind <= Kind.YEAR))
    overlaps = (
        (not name.isdisjoint(its)) + name.issuperset(its) + 2 * name.issubset(its) for its in map(str.split, keys)
    )
    title, targets = np.fromiter(overlaps, np.int64), {(start, end): to for start, end, to in document.markup.links}
    linked = [targets.get(span, "") for span in zip(starts.tolist(), ends.tolist(), strict=True)]
    qualifier = hashes(one[one.rfind("(") :] if one[-1:] == ")" else ", " * (", " in one) for one in linked)
    value, role = hashes(keys), hashes(map(lexicon.roles.get, keys, repeat("")))
    is_linked = np.isin(value, value[kinds & 1 << Kind.LINK > 0])
    earlier, count = map(_stepped, _ordinals(value))
    ordinal, peers = map(_stepped, _ordinals(mixed(of, kind)))
    overall, later = _stepped(_ordinals(kind)[0]), _stepped(_ordinals(kind[::-1])[0][::-1])
    lead, length = tokens.words[tokens.last_plain[first - 1]], np.minimum(last - first, 5)
    place, section, beginnings = places[of], sections[of], tokens.beginnings[of]
    columns: list[Column] = [
        *((), (kinds,), (kind, length), (value,), (value, place), (role,), (role, lead), (qualifier,)),
        *((place, kind), (place, kind, ordinal, peers), (place, tokens.bracketed[first], kind), (place, lead)),
        *((overall, kind), (overall, tokens.tags[last]), (later, kind), (earlier, count), (is_linked, kind, earlier)),
        *((section, kind), (section, within[of], first == beginnings), (tokens.on_topic[of], lead)),
        *((category,), (other_category, kind), (category > 0, earlier), (title, kind, length)),
        *((dated[of],), (dated[of], tokens.words[first - 1])),
        *_wording(tokens, first, last, kind),
    ]
    features = np.hstack([indexed(columns, len(keys)), *_words_before(tokens, first, last, beginnings)])
    return Described(
        *(keys, of, starts, ends, first - beginnings, last + 1 - beginnings, kinds, category > 0, title),
        *(features, *_sentence_features(tokens, places, sections, within)),
    )


def _wording(tokens: Tokens, first: Ints, last: Ints, kind: Ints) -> list[Column]:
    """Of the phrases themselves, and of what stands around them."""
    word, shape, tag = tokens.words, tokens.shapes, tokens.tags
    lead, trail, length = tokens.last_plain[first - 1], tokens.next_plain[last + 1], np.minimum(last - first, 5)
    second, before, after = tokens.last_plain[np.maximum(lead - 1, 0)], word[first - 1], word[last + 1]
    return [
        *((word[first],), (word[last],), (shape[first], shape[last], length), (kind, word[first], word[last], length)),
        *((tag[first], tag[last]), (tokens.usual_tags[first], tokens.usual_tags[last])),
        *((before,), (before, kind), (before, word[first - 2]), (before, word[first - 2], word[first - 3])),
        *((word[first - 2],), (word[first - 3],), (after,), (after, word[last + 2]), (word[last + 2],)),
        *((before, after, kind), (tag[first - 1], tag[last + 1], kind), (tag[first - 2], tag[first - 1], tag[last])),
        *((word[lead], _stepped(first - lead - 1)), (word[lead], kind), (word[lead], word[second]), (word[second],)),
        *((word[lead], word[lead - 1], kind), (word[lead], tag[last]), (word[lead], tag[last + 1])),
        *((word[trail],), (word[trail], word[lead])),
        *((tokens.governors[last],), (tokens.clauses[last], tag[last]), (tokens.clauses[last], tokens.subjects[last])),
    ]


def _words_before(tokens: Tokens, first: Ints, last: Ints, beginnings: Ints) -> Iterator[Ints]:
    """These columns share their weights: a plain word counts wherever it stands before the phrase."""
    for count in range(_WORDS_BEFORE):
        first = tokens.last_plain[np.maximum(first - 1, 0)]
        word = np.where(first >= beginnings, tokens.words[first], count)
        yield indexed([(word, 0), (word, tokens.tags[last], 0)], len(first))


def usage(phrases: Lattice, groups: Sequence[Sequence[int]]) -> sparse.csr_array:
    """For each group of phrases, a vector of length 1 or 0 of the features that set it apart from the others."""
    chosen = np.fromiter(chain.from_iterable(groups), np.int64)
    rows = np.repeat(np.repeat(np.arange(len(groups)), list(map(len, groups))), np.diff(phrases.feature_starts)[chosen])
    columns = phrases.features[runs(phrases.feature_starts, chosen)]
    counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(groups), 2**BITS))
    counts.data *= np.log((1 + len(groups)) / np.bincount(counts.indices)[counts.indices])
    return sparse.csr_array(sparse.diags_array(1 / (np.sqrt((counts * counts).sum(1)) + 1e-9)) @ counts)


def _sentence_features(tokens: Tokens, places: Ints, sections: Ints, within: Ints) -> tuple[Ints, Ints]:
    """Each sentence's distinct words and tags, and where it stands."""
    at, count = tokens.places, len(places)
    own = indexed([(tokens.words[at],), (tokens.tags[at],)], len(at))
    whole = indexed(
        [(), (places,), (sections,), (sections, within), (tokens.on_topic,), (places, tokens.on_topic)], count
    )
    pairs = [(tokens.sentence[:, None] << BITS | own).ravel(), (np.arange(count)[:, None] << BITS | whole).ravel()]
    sentences, features = np.divmod(np.unique(np.concatenate(pairs)), 2**BITS)
    return np.bincount(sentences, minlength=count), features.astype(np.int32)
