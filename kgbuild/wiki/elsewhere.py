"""How far the sentences of the pages that a search found are trusted to be about an article's topic."""

from collections.abc import Iterator

import numpy as np

from kgbuild.text import Sentence
from kgbuild.wiki.articles import Article
from kgbuild.wiki.features import Passage
from kgbuild.wiki.predicates import topic_mentions
from kgbuild.wiki.values import key_of

RANK_FADING = 0.35  # with each place further down the results
# With each sentence since a mention of the topic, on a page about something else and on one about it.
DISTANCE_FADING = 0.4, 0.98
_IN_PASSING = 0.3  # of a sentence with the title, on a page about something else
_LEAST_TRUST = 0.1
_OFTEN = 10  # one in this many sentences names the topic of a page that is about it


def passages_about(article: Article) -> Iterator[Passage]:
    title = f" {' '.join(article.name_words)} "
    for rank, page in article.hits:
        in_full = np.array([title in f" {key_of(one.text)} " for one in page.sentences], bool)
        # A wiki's page is about its own title. Elsewhere a surname may be anyone's, unless it keeps coming.
        short = [page.markup.kind == "document" and _names(article, one) for one in page.sentences]
        if not len(named := np.flatnonzero(in_full | np.array(short, bool))):
            continue
        has_title, numbers = bool(in_full.any()), np.arange(len(page.sentences))
        about = float(np.clip(_OFTEN * (sum(short) - (not has_title)) / len(numbers), 0, 1))
        after = np.searchsorted(named, numbers)
        gaps = numbers - named[np.stack([np.maximum(after - 1, 0), np.minimum(after, len(named) - 1)])]
        distances = np.maximum(gaps, -2 * gaps).min(0)  # a sentence before the mention is twice as far
        trust = RANK_FADING ** (rank - 1) * np.interp(about, (0, 1), DISTANCE_FADING) ** distances
        trust *= max(about, _IN_PASSING * has_title)
        if (kept := trust >= _LEAST_TRUST).any():
            yield Passage(page, numbers[kept].tolist(), trust[kept].tolist())


def _names(article: Article, sentence: Sentence) -> bool:
    """Whether words of the title stand in the sentence, and not as a part of another name."""
    for mention in topic_mentions(article, sentence, pronouns=False):
        beside = (
            sentence.tokens[max(mention.first - 1, 1) : mention.first]
            + sentence.tokens[mention.stop : mention.stop + 1]
        )
        if not any(one[0].isupper() for one in beside):
            return True
    return False
