"""The spans of a text that may be values. Patterns find them, so they need no parse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

from kgbuild.text import Sentence
from kgbuild.wiki.articles import Article
from kgbuild.wiki.values import DATE, MONTH, QUANTITY

LONGEST_PHRASE = 120  # characters
_DEFINING = 2  # sentences, in which any few words may be a value
_LONGEST_KNOWN = 5  # tokens
_CAPITAL = "".join(letter for letter in map(chr, range(0x2000)) if letter.isupper())
_WORD = (
    rf"(?:[{_CAPITAL}]\.){{1,4}}|(?:St|Jr|Sr|Dr|Mr|Mrs|Co|Inc|Ltd|Mt|Bros)\.|"
    rf"[{_CAPITAL}]\w*+(?:(?:[&-]|['’](?!s\b))\w++){{0,4}}"
)
_NAME = rf"(?:{_WORD})(?: (?:{_WORD})){{0,9}}"
_JOINER = (
    r"(?:['’]s| of| of the| de| del| de la| la| da| di| du| van| von| der| den| van der| &| for| für| on| am| y| al)"
)
_NAMES = re.compile(rf"(?<![\w-]){_NAME}")
_LONG_NAMES = re.compile(rf"(?<![\w-]){_NAME}(?:{_JOINER} {_NAME}| \"\w+\" {_NAME}){{1,3}}")
_MONTH_OF_YEAR = re.compile(rf"\b{MONTH} \d{{4}}\b")
_PERIOD = re.compile(r"\b\d{1,4} ?[–-] ?(?:\d{1,4}|present|heute)\b")
_QUOTED = re.compile(r"(?<=[\"“„])\w[^\"“”„\n]{0,80}?(?=[,.]?[\"”“])")
_CODE = re.compile(r"(?<![\w.,-])(?=[\w-]{0,20}\d)(?=[\w-]{0,20}[A-Za-z-])\w{1,20}(?:-\w{1,20}){0,5}\b")


class Kind(IntEnum):
    """Of a phrase that is found in several ways, the first counts."""

    DATE = 0
    YEAR = 1
    NUMBER = 2
    QUANTITY = 3
    PERIOD = 4
    BOLD = 5
    LINK = 6
    ITALIC = 7
    CHAIN = 8  # as "Waco, Texas"
    NAME = 9
    QUOTED = 10
    PART = 11  # of a name
    CODE = 12
    WORDS = 13


def beginnings_of(keys: Iterable[str]) -> set[str]:
    """Each key's first word, its first two, and so on."""
    return {key[: gap.start()] for key in keys for gap in re.finditer(" |$", key)}


class Known:
    """Values that several infoboxes have, which are found however they are written."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = set(keys)
        self.beginnings = beginnings_of(self.keys)

    def found_in(self, sentence: Sentence) -> Iterator[tuple[int, int]]:
        words = list(map(str.lower, sentence.tokens))
        for first in (at for at, word in enumerate(words) if word in self.beginnings):
            key = ""
            for stop in range(first + 1, min(first + _LONGEST_KNOWN, len(words)) + 1):
                if words[stop - 1] != "-":
                    key = f"{key} {words[stop - 1]}".lstrip()
                    if key not in self.beginnings:
                        break
                    if key in self.keys:
                        yield first, stop


def phrases_in(document: Article, sentences: Sequence[Sentence], known: Known) -> dict[tuple[int, int], int]:
    """Each span with a bit for each of its kinds. Some may lie outside these sentences, or across two."""
    text, found = document.text, defaultdict[tuple[int, int], int](int)
    for span, kind in (*_marked(document), *_numbers(text), *_names(document), *_words(sentences, known, document)):
        if 0 < span[1] - span[0] <= LONGEST_PHRASE:
            found[span] |= 1 << kind
    return found


_Found = Iterator[tuple[tuple[int, int], Kind]]


def _marked(document: Article) -> _Found:
    yield from (((start, end), Kind.LINK) for start, end, _ in document.markup.links)
    yield from (((start, end), Kind.BOLD if bold else Kind.ITALIC) for start, end, bold in document.markup.emphases)
    yield from ((one.span(), Kind.QUOTED) for one in _QUOTED.finditer(document.text))


def _numbers(text: str) -> _Found:
    for pattern, kind in ((DATE, Kind.DATE), (_MONTH_OF_YEAR, Kind.PERIOD), (_PERIOD, Kind.PERIOD), (_CODE, Kind.CODE)):
        yield from ((one.span(), kind) for one in pattern.finditer(text))
    for one in QUANTITY.finditer(text):
        yield one.span("number"), Kind.YEAR if len(one[0]) == 4 and "1000" < one[0] < "2100" else Kind.NUMBER
        if one[0] != one["number"]:
            yield one.span(), Kind.QUANTITY


def _names(document: Article) -> _Found:
    text, ends = document.text, dict[int, int]()
    for one in _NAMES.finditer(text):
        (start, end), name = one.span(), one[0]
        ends[start] = end
        yield (start, end), Kind.NAME
        if " " in name:
            yield (start + name.index(" ") + 1, end), Kind.PART
            yield (start, start + name.rindex(" ")), Kind.PART
    yield from ((one.span(), Kind.NAME) for one in _LONG_NAMES.finditer(text))
    for start, end in ends.items():
        if end + 2 in ends and text[end] == ",":
            yield (start, ends[end + 2]), Kind.CHAIN


def _words(sentences: Sequence[Sentence], known: Known, document: Article) -> _Found:
    def span(sentence: Sentence, first: int, stop: int) -> tuple[int, int]:
        end = sentence.offsets[stop - 1] + len(sentence.tokens[stop - 1])
        return sentence.start + sentence.offsets[first], sentence.start + end

    for sentence in sentences:
        yield from ((span(sentence, *run), Kind.WORDS) for run in known.found_in(sentence))
        if sentence.is_parsed:
            yield from ((span(sentence, first, stop), Kind.NAME) for first, stop, _ in sentence.entities)
    for sentence in document.sentences[:_DEFINING]:
        content = [pos in ("NOUN", "ADJ", "PROPN", "NUM") for pos in sentence.pos]
        for first in (at for at, is_content in enumerate(content) if is_content):
            for stop in range(first + 1, min(first + 4, len(content)) + 1):
                if content[stop - 1]:
                    yield span(sentence, first, stop), Kind.WORDS
                elif sentence.tokens[stop - 1] != "-":
                    break
