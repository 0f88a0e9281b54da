"""Names that the German model misses, or takes for something else."""

import re
from collections.abc import Iterator

from kgbuild.plugin import Sentence, mentions

_LEGAL_FORM = re.compile(r"AG|GmbH|SE|KG|KGaA|Inc\.?|Ltd\.?|Limited|Corp\.?|Holding|Group")
_KIND = re.compile(
    r"(?i).*(konzern|unternehmen|firma|hersteller|anbieter|tochter\w*|konkurrent|rivale|startup|start-up|dienst|betreiber|gewerkschaft|ableger"
    r"|kette|riese|händler|spezialist|bauer|gigant|airline|brauer)(e?s|e?n)?"
)
_TITLE = re.compile(r"(?i).*(chef(in)?|vorsitzende[nr]?|geschäftsführer(in)?|leiter(in)?|ceo)")
_FIRM = re.compile(r"\w{3,}(bank|werke|kasse|bahn|versicherung|brauerei)")
_DEAL = re.compile(
    r"übernimmt|übernahm|übernommen|kauft|kaufte|gekauft|erwirbt|schluckt|spaltet|abgespalten|übernahme|akquisition"
)


def _is_name(sentence: Sentence, token: int) -> bool:
    return sentence.tokens[token][0].isupper() and (sentence.pos[token] in ("PROPN", "X") or bool(sentence.ner[token]))


def _runs(sentence: Sentence) -> Iterator[tuple[int, int]]:
    first = None
    for token in range(len(sentence.tokens) + 1):
        inside = (
            token < len(sentence.tokens) and _is_name(sentence, token) and not _KIND.fullmatch(sentence.tokens[token])
        )
        if first is not None and (not inside or sentence.ner[token][:1] == "B" and sentence.ner[token - 1]):
            yield first, token
            first = None
        if inside and first is None:
            first = token


@mentions("company")
def companies(sentence: Sentence) -> Iterator[tuple[int, int]]:
    for token, word in enumerate(sentence.tokens[1:-1], 1):  # "Kaiser's Tengelmann", "RYU CEO Marcello Leone"
        if re.fullmatch(r"[A-ZÄÖÜ]\w+['’´]s", word) and sentence.tokens[token + 1][0].isupper():
            yield token, token + 2
        elif word.isupper() and word.isalpha() and not sentence.ner[token] and sentence.tokens[token + 1] == "CEO":
            yield token, token + 1
    is_deal = any(map(_DEAL.fullmatch, sentence.words))
    for first, stop in _runs(sentence):
        labels, before = {tag[2:] for tag in sentence.ner[first:stop]}, sentence.tokens[first - 1] if first else ""
        if labels == {"ORG"} or re.search(r"-[A-ZÄÖÜ][a-zäöüß]{3,}$", sentence.tokens[stop - 1]):
            continue
        is_argument = sentence.deps[stop - 1] in ("sb", "oa") or before.lower() in ("von", "durch", "mit", "und")
        is_full_name = labels == {"PER"} and stop - first > 1
        if (
            stop - first > 1
            and _LEGAL_FORM.fullmatch(sentence.tokens[stop - 1])
            or not is_full_name
            and (_KIND.fullmatch(before) or is_deal and is_argument)
        ):
            yield first, stop
    for token in range(2, len(sentence.tokens)):
        word, before = sentence.tokens[token], sentence.tokens[token - 1]
        is_led = (
            before in ("der", "des", "von") and _TITLE.fullmatch(sentence.tokens[token - 2]) and _FIRM.fullmatch(word)
        )
        if not sentence.ner[token] and sentence.pos[token] == "NOUN" and (is_led or _KIND.fullmatch(before)):
            yield token, token + 1


@mentions("person")
def title_holders(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Two capitalised words after "Konzernchefin", or after "der Chef von X,"."""
    tokens = sentence.tokens
    for first in range(1, len(tokens) - 1):
        is_set_off = tokens[first - 1] == "," and tokens[first + 2 : first + 3] in ([","], ["."], [])
        titles = tokens[max(0, first - 7) : first] if is_set_off else tokens[first - 1 : first]
        is_name = all(re.fullmatch(r"[A-ZÄÖÜ][a-zäöüß-]+", word) for word in tokens[first : first + 2])
        if is_name and any(map(_TITLE.fullmatch, titles)) and sentence.pos[first] in ("PROPN", "NOUN", "X"):
            yield first, first + 2 + (sentence.ner[first + 2 : first + 3] == ["I-PER"])
