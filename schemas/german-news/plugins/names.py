"""Company names that the German model misses, or takes for a place or a person."""

import re
from collections.abc import Iterator

from kgbuild.plugin import Sentence, mentions

_LEGAL_FORM = re.compile(r"AG|GmbH|SE|KG|KGaA|Inc\.?|Ltd\.?|Limited|Corp\.?|Holding|Group")
_KIND = re.compile(
    r"(?i).*(konzern|unternehmen|firma|hersteller|anbieter|tochter\w*|konkurrent|rivale|startup|start-up|dienst|betreiber|gewerkschaft|ableger)(e?s|e?n)?"
)
_DEAL = re.compile(r"übernimmt|übernahm|übernommen|kauft|kaufte|gekauft|erwirbt|schluckt|spaltet|abgespalten|übernahme")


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
    is_deal = any(map(_DEAL.fullmatch, sentence.words))
    for first, stop in _runs(sentence):
        labels, before = {tag[2:] for tag in sentence.ner[first:stop]}, sentence.tokens[first - 1] if first else ""
        if labels == {"ORG"} or re.search(r"-[A-ZÄÖÜ][a-zäöüß]{3,}$", sentence.tokens[stop - 1]):
            continue
        is_argument = sentence.deps[stop - 1] in ("sb", "oa") or before.lower() in ("von", "durch")
        is_full_name = labels == {"PER"} and stop - first > 1
        if (
            stop - first > 1
            and _LEGAL_FORM.fullmatch(sentence.tokens[stop - 1])
            or not is_full_name
            and (_KIND.fullmatch(before) or is_deal and is_argument)
        ):
            yield first, stop
