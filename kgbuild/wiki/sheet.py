"""Many articles' sentences, phrases and values as arrays, so that an extractor reads them all in one call."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from kgbuild.inference.arrays import Ints, starts_of
from kgbuild.inference.segments import Lattice
from kgbuild.text import Sentence
from kgbuild.wiki.articles import Article
from kgbuild.wiki.features import Described, Passage, describe
from kgbuild.wiki.hashing import hashes
from kgbuild.wiki.lexicon import Lexicon


class Sheet:
    """A value is all of an article's phrases that share a key. Each level is sorted by article."""

    def __init__(self, articles: Sequence[Article], lexicon: Lexicon, others: Mapping[str, list[Passage]]) -> None:
        """Each article needs a sentence. `others` has passages from other documents, by the article's id."""
        self.articles, self.sentences = articles, list[tuple[Article, Sentence]]()
        self.values: list[dict[str, int]] = []  # of each article, by key
        self.keys: list[str] = []
        parts, owners, trust, values = list[Described](), list[int](), list[float](), list[Ints]()
        features = bytearray()  # it grows in place, and is most of the memory
        for number, article in enumerate(articles):
            numbers, first = dict[str, int](), len(self.keys)
            for passage in _passages(article, others):
                part = describe(article, passage, lexicon)
                values.append(np.array([numbers.setdefault(key, first + len(numbers)) for key in part.keys], np.int64))
                features += part.features.tobytes()
                parts.append(
                    part._replace(sentences=part.sentences + len(owners), keys=[], features=np.empty(0, np.int32))
                )
                self.sentences += ((passage.document, passage.document.sentences[at]) for at in passage.numbers)
                owners += [number] * len(passage.numbers)
                trust += passage.trust
            self.values.append(numbers)
            self.keys += numbers

        def joined(name: str) -> Ints:
            return np.concatenate([getattr(part, name) for part in parts])

        self.owners, self.trust = np.array(owners), np.array(trust)
        self.sentence_starts = starts_of(np.bincount(self.owners, minlength=len(articles)))
        self.sentence_of, self.value_of = joined("sentences"), np.concatenate(values)
        self.starts, self.ends, self.kinds = joined("starts"), joined("ends"), joined("kinds")
        self.in_category, self.in_title, count = joined("in_category"), joined("in_title"), len(owners)
        self.phrases = Lattice(
            starts_of(np.bincount(self.sentence_of, minlength=count)),
            *(joined("firsts"), joined("stops"), np.arange(len(self.kinds) + 1) * part.features.shape[1]),
            np.frombuffer(features, np.int32),
        )
        self.wholes = Lattice(
            *(np.arange(count + 1), np.zeros(count, np.int64), np.ones(count, np.int64)),
            *(starts_of(joined("sentence_sizes")), joined("sentence_features")),
        )
        self.phrase_starts = self.phrases.starts[self.sentence_starts]
        self.value_starts = starts_of(np.array(list(map(len, self.values))))
        self.hashes = hashes(self.keys)

    def overlap(self, one: int, other: int) -> bool:
        is_apart = self.ends[one] <= self.starts[other] or self.ends[other] <= self.starts[one]
        return bool(self.sentence_of[one] == self.sentence_of[other] and not is_apart)

    def text_of(self, phrase: int) -> str:
        return self.sentences[int(self.sentence_of[phrase])][0].text[self.starts[phrase] : self.ends[phrase]]


def _passages(article: Article, others: Mapping[str, list[Passage]]) -> Iterator[Passage]:
    yield Passage(article, range(len(article.sentences)), [1.0] * len(article.sentences))
    yield from others.get(article.id, ())
