"""The phrases that editors link, how often they do, and where they stand in an article."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Floats
from kgbuild.wiki.articles import Article, resolved
from kgbuild.wiki.phrases import beginnings_of

_WORD = re.compile(r"\w+")
_LONGEST = 10  # words
_RAREST = 0.01  # the share of the articles with a phrase that must link it


def anchor_key(text: str) -> str:
    return " ".join(map(str.lower, _WORD.findall(text)))


def targets_of(page: Article, redirects: Mapping[str, str]) -> set[str]:
    """What the page links to already, in its infoboxes too."""
    boxed = (link for box in page.markup.infoboxes for _, links in box["fields"].values() for link in links)
    return {resolved(target, redirects) for _, _, target in (*page.markup.links, *boxed)}


class Sighting(NamedTuple):
    key: str
    span: tuple[int, int]  # of the first, outside headings and links
    times: int


class Anchors:
    def __init__(self, pages: Sequence[Article], redirects: Mapping[str, str]) -> None:
        """A title, a redirect and a disambiguation page make a phrase known, though nobody has linked it."""
        self.redirects, self.vague = redirects, {one.id for one in pages if one.markup.kind == "disambiguation"}
        self.targets: dict[str, Counter[str]] = defaultdict(Counter)
        self.spellings, self.seen, self.incoming = Counter[str](), Counter[str](), Counter[str]()
        for page in pages:
            meanings = targets_of(page, redirects) if page.id in self.vague else {resolved(page.id, redirects)}
            name = anchor_key(page.id.partition(" (")[0])
            for target in meanings - self.vague if page.markup.kind != "template redirect" else ():
                if name and (page.id not in self.vague or name in anchor_key(target)):
                    self.targets[name][target] += 0
        articles = [one for one in pages if one.markup.kind == "article"]
        keys = {anchor_key(one.text[start:end]) for one in articles for start, end, _ in one.markup.links}
        self.keys = {key for key in keys.union(self.targets) if key and key.count(" ") < _LONGEST}
        self.beginnings = beginnings_of(self.keys)

    def count(self, articles: Sequence[Article]) -> None:
        """Each article counts once for a phrase."""
        for article in articles:
            links = {(article.text[start:end], resolved(to, self.redirects)) for start, end, to in article.markup.links}
            links = {link for link in links if link[1] not in self.vague and anchor_key(link[0]) in self.keys}
            for key, target in {(anchor_key(text), target) for text, target in links}:
                self.targets[key][target] += 1
            self.spellings.update({text for text, _ in links})
            self.incoming.update({target for _, target in links})
            self.seen.update({key for key, _, _ in self.occurrences(article.text)})

    def occurrences(self, text: str) -> Iterator[tuple[str, int, int]]:
        found = list(_WORD.finditer(text))
        words = [one[0].lower() for one in found]
        for first, key in enumerate(words):
            last = first
            while key in self.beginnings:
                if key in self.keys:
                    yield key, found[first].start(), found[last].end()
                if (last := last + 1) == len(words) or "\n" in text[found[last - 1].end() : found[last].start()]:
                    break
                key = f"{key} {words[last]}"

    def linked(self, key: str) -> int:
        return self.targets[key].total() if key in self.targets else 0

    def sightings(self, article: Article, taken: Sequence[Sequence[int]]) -> list[Sighting]:
        """The phrases that may be linked, outside some spans."""
        is_taken, firsts, times = np.zeros(len(article.text) + 1, bool), dict[str, tuple[int, int]](), Counter[str]()
        for span in taken:
            is_taken[span[0] : span[1]] = True
        for key, start, end in self.occurrences(article.text):
            if self.targets.get(key) and self.linked(key) + 0.1 >= _RAREST * self.seen[key]:
                times[key] += 1
                if key not in firsts and not is_taken[start:end].any():
                    firsts[key] = start, end
        return [Sighting(key, span, times[key]) for key, span in firsts.items()]

    def figures(self, article: Article, sightings: Sequence[Sighting]) -> Floats:
        """A row for each, of what tells whether an editor would link it. None comes from the article's own links."""
        text, own, items = article.text, set(article.name_words), set(article.markup.items)
        shares = np.array([(self.linked(one.key) + 0.1) / (self.seen[one.key] + 1) for one in sightings])
        spans = np.array([one.span for one in sightings]).reshape(-1, 2)
        emphases = {(start, end): bold for start, end, bold in article.markup.emphases}
        categories, rows = anchor_key(" ".join(article.markup.categories)), []
        for place, (key, (start, end), times) in enumerate(sightings):
            target, top = max(self.targets[key].items(), key=lambda item: item[::-1])
            written, linked, near = text[start:end], self.linked(key), slice(max(0, place - 12), place + 12)
            before, after, words = text[max(0, start - 30) : start], text[end : end + 3], key.split()
            covers = (spans[near, 0] <= start) & (spans[near, 1] >= end)
            within = (spans[near, 0] >= start) & (spans[near, 1] <= end)
            rows.append(
                [
                    *(shares[place], math.log(shares[place]) / 3, (top + 0.5) / (linked + 1), len(words) / 3),
                    *(
                        math.log1p(one) / 3
                        for one in (linked, self.seen[key], self.incoming[target], times, start, len(text))
                    ),
                    *(shares[near][ways & ~(covers & within)].max(initial=0) for ways in (covers, within)),
                    *(shares[near].mean(), self.spellings[written] / (linked + 1), start / len(text)),
                    *(written[0].isupper(), written.istitle(), written.isupper(), key[0].isdigit(), key.isdigit()),
                    *(target == written, anchor_key(target) == key, "(" in target, key in anchor_key(target)),
                    *(own.issuperset(words), own.isdisjoint(words), key in categories, start in items),
                    *(emphases.get((start, end)) is True, emphases.get((start, end)) is False),
                    *(bool(re.search(one, before)) for one in (r"\b[A-Z]\w*[ -]$", r"(?:[.!?] |\n)$", r", $", '["“]$')),
                    *(bool(re.match(one, after)) for one in (r"[ -][A-Z\d]", r"[,.;)\n]", r"-", r" of")),
                ]
            )
        return np.array(rows, np.float32)
