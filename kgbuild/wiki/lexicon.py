"""What a wiki's parsed sentences and infoboxes say about words, which stands in for a parse of all other sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from kgbuild.wiki.articles import Article
from kgbuild.wiki.phrases import Known
from kgbuild.wiki.refine import form_of

_KNOWN_FROM = 3  # infoboxes that must have a value; with fewer, a teacher's own would give it away


@dataclass
class Lexicon:
    tags: dict[str, str]  # each token's commonest entity label, or else its commonest tag
    roles: dict[str, str]  # each known value's commonest attribute

    @staticmethod
    def of(teachers: Sequence[Article], others: Sequence[Article]) -> Lexicon:
        parsed = (one for article in (*teachers, *others) for one in article.sentences if one.is_parsed)
        tagged = (
            (token, label[2:] or tag)
            for one in parsed
            for token, label, tag in zip(one.tokens, one.ner, one.tags, strict=True)
        )
        listed = [
            [(key, form_of(name)) for name, value in one.fields.items() for key in value.readings] for one in teachers
        ]
        counts = Counter(key for its in listed for key in {key for key, _ in its})
        known = (pair for its in listed for pair in its if counts[pair[0]] >= _KNOWN_FROM)
        roles = _commonest(pair for pair in known if len(pair[0]) > 2 and not pair[0][0].isdigit())
        return Lexicon(_commonest(tagged), roles)

    @cached_property
    def known(self) -> Known:
        return Known(self.roles)


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return dict(pair for _, pair in sorted((count, pair) for pair, count in Counter(pairs).items()))
