"""How far the sentences of the pages that a search found are trusted to be about an article's topic."""

from collections.abc import Iterator

import numpy as np

from kgbuild.wiki.articles import Article
from kgbuild.wiki.features import Passage
from kgbuild.wiki.predicates import topic_mentions
from kgbuild.wiki.values import key_of

RANK_FADING = 0.5  # with each place further down the results
DISTANCE_FADING = 0.95  # with each sentence since a mention of the topic; one that comes before counts double
_LEAST_TRUST = 0.1
_OFTEN = 10  # one in this many sentences names the topic of a page that is about it


def passages_about(article: Article) -> Iterator[Passage]:
    for rank, page in article.hits:
        named = np.flatnonzero([bool(topic_mentions(article, one, pronouns=False)) for one in page.sentences])
        if not len(named):
            continue
        # A surname alone may be anyone's, unless the page keeps using it.
        has_title = f" {' '.join(article.name_words)} " in f" {key_of(page.text)} "
        about = 1.0 if has_title else min(1.0, _OFTEN * (len(named) - 1) / len(page.sentences))
        numbers = np.arange(len(page.sentences))
        after = np.searchsorted(named, numbers)
        gaps = numbers - named[np.stack([np.maximum(after - 1, 0), np.minimum(after, len(named) - 1)])]
        trust = about * RANK_FADING ** (rank - 1) * DISTANCE_FADING ** np.maximum(gaps, -2 * gaps).min(0)
        if (kept := trust >= _LEAST_TRUST).any():
            yield Passage(page, numbers[kept].tolist(), trust[kept].tolist())
