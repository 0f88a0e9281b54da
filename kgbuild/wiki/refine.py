"""The wiki's schema: duplicate templates and attributes are merged, and rare attributes dropped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from kgbuild.wiki.articles import Article, resolved
from kgbuild.wiki.values import Value, unit_of

FEWEST_ARTICLES = 3  # of a class
LEAST_USE = 0.15  # the share of a class that an attribute must exceed
_SELDOM = 0.2
_SAME_FORM = 0.7  # the share of two templates' attributes that they must have in common


@dataclass
class Attribute:
    name: str  # the commonest spelling
    spellings: list[str]
    use: float
    type: str  # date, number, entity or text
    unit: str | None
    is_single: bool = False  # whether its values are seldom lists
    predicates: list[str] = field(default_factory=list)
    borrows: list[tuple[str, str]] = field(default_factory=list)  # from these classes' attributes

    def value_in(self, article: Article) -> Value | None:
        return next((article.fields[one] for one in self.spellings if one in article.fields), None)


@dataclass
class Class:
    name: str
    templates: list[str]  # the commonest first
    articles: int
    attributes: list[Attribute]
    parent: str | None = None


def class_name(template: str) -> str:
    return " ".join(re.sub(r"(?i)\binfobox\b[ :/-]*", " ", template.replace("_", " ")).lower().split()) or "infobox"


@lru_cache(maxsize=2**14)
def words_of(name: str) -> tuple[str, ...]:
    """In the singular, without case and punctuation."""
    words = re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name.replace(".", "")).lower())
    return tuple(re.sub(r"(?<=\w\w)ies$", "y", re.sub(r"(?<=\w\w[^su])(?<!ie)s$", "", word)) for word in words) or (
        name,
    )


def form_of(name: str) -> str:
    """What is left of a name without case, punctuation, spaces and a plural."""
    return "".join(words_of(re.sub(r"[\W_]", "", name.lower()) or name))


def are_alike(one: str, other: str) -> bool:
    """Whether two attributes' names differ only in spelling, word order or an abbreviation."""
    ours, theirs = words_of(one), words_of(other)
    if form_of(one) == form_of(other) or sorted(ours) == sorted(theirs):
        return True
    return len(ours) == len(theirs) and all(
        _shortens(*sorted(pair, key=len)) for pair in zip(ours, theirs, strict=True)
    )


def _shortens(short: str, long: str) -> bool:
    if short == long or not short.isalpha() or len(short) < 2:
        return short == long
    is_skeleton = (
        short[0] == long[0] and LCSseq.similarity(short, long) == len(short) and not re.search("[aeiou]", short[1:])
    )
    return is_skeleton or long.startswith(short) and 3 <= len(short) <= min(4, len(long) / 2)


def refine(articles: Iterable[Article], template_redirects: Mapping[str, str]) -> list[tuple[Class, list[Article]]]:
    """The classes with their articles, the largest first."""
    by_form = defaultdict(list)
    for article in articles:
        if article.infobox and article.fields:
            by_form[form_of(class_name(resolved(article.infobox["template"], template_redirects)))].append(article)
    merged: list[tuple[set[str], set[str], list[Article]]] = []
    for _, members in sorted(by_form.items(), key=lambda item: (-len(item[1]), item[0])):
        words = set(words_of(class_name(resolved(_templates(members)[0], template_redirects))))
        uses = Counter(form_of(name) for one in members for name in one.fields)
        forms = {form for form, count in uses.items() if count > LEAST_USE * len(members)}
        for its_words, its_forms, its in merged:
            # "Counties" is "US county" if it asks the same questions.
            if (words <= its_words or its_words <= words) and len(forms & its_forms) >= _SAME_FORM * len(
                forms | its_forms
            ):
                its += members
                break
        else:
            merged.append((words, forms, members))
    classes = [
        (Class(class_name(_templates(its)[0]), _templates(its), len(its), _attributes(its)), its)
        for _, _, its in merged
        if len(its) >= FEWEST_ARTICLES
    ]
    return sorted(classes, key=lambda pair: (-pair[0].articles, pair[0].name))


def _commonest_first(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))


def _templates(members: Sequence[Article]) -> list[str]:
    return _commonest_first(Counter(one.infobox["template"] for one in members if one.infobox))


def _attributes(members: Sequence[Article]) -> list[Attribute]:
    users = defaultdict(set)
    for article in members:
        for name in article.fields:
            users[name].add(article.id)
    groups: list[tuple[list[str], set[str]]] = []
    for name in _commonest_first(Counter({name: len(its) for name, its in users.items()})):
        for spellings, its in groups:
            # Two names that one infobox has are two attributes.
            if are_alike(name, spellings[0]) and len(its & users[name]) <= len(users[name]) / 10:
                spellings.append(name)
                its |= users[name]
                break
        else:
            groups.append(([name], users[name]))
    attributes = [Attribute(names[0], names, len(its) / len(members), "", None) for names, its in groups]
    return [_typed(one, members) for one in attributes if one.use > LEAST_USE]


def _typed(attribute: Attribute, members: Sequence[Article]) -> Attribute:
    values = [(value, one.language) for one in members if (value := attribute.value_in(one))]
    attribute.type = _commonest_first(Counter(value.type(language) for value, language in values))[0]
    attribute.is_single = sum(value.is_list for value, _ in values) <= _SELDOM * len(values)
    if attribute.type == "number":
        units = Counter(one.unit or "" for value, language in values for one in value.quantities(language, None))
        attribute.unit = unit_of(attribute.name) or next(iter(_commonest_first(units)), None) or None
    return attribute
