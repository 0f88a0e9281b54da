"""The entities that a name may mean, each with the features that it has on its own."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, LCSseq

from kgbuild.knowledge.kinds import KINDS, kind_of
from kgbuild.link.cards import Card
from kgbuild.link.names import NIL, Name
from kgbuild.text import Sentence

Features = dict[str, float]

SURE_WAYS = ("exact", "spelling", "bare")  # they lead to one of the entity's own names; the others are guesses


class Option(NamedTuple):
    entity: str  # or NIL
    card: Card | None  # NIL has that of the entity that its name grew into, if there is one
    features: Features


def content_words(sentences: Sequence[Sentence]) -> set[str]:
    return {
        word.lower()
        for sentence in sentences
        for token, lemma, pos in zip(sentence.tokens, sentence.lemmas, sentence.pos, strict=True)
        if pos in ("NOUN", "PROPN", "ADJ", "NUM")
        for word in (token, lemma)
    }


def by_term(cards: Iterable[Card], wanted: set[str]) -> dict[str, list[Card]]:
    bearers = defaultdict(list)
    for card in sorted(cards, key=lambda card: card.id):
        for term in card.term_counts.keys() & wanted:
            bearers[term].append(card)
    return bearers


def options_of(
    name: Name, forms: Mapping[str, str], bearers: Mapping[str, list[Card]], labelled: list[Card], words: set[str]
) -> list[Option]:
    """`labelled` are those that labels give this name elsewhere, and `words` the document's. The last option is NIL."""
    found: dict[Card, Features] = {}
    for term, way, cards in [
        *((term, way, bearers.get(term, [])) for term, way in forms.items()),
        ("", "labelled", labelled),
    ]:
        cards = [card for card in cards if way != "abbreviation" or _abbreviates(name, card)]
        total = sum(card.term_counts.get(term, 0) for card in cards)
        for card in cards:
            if card not in found:
                found[card] = _match(name, term, way, card, total, len(cards)) | _fit(name, card, words)
            elif way in ("longer", "demonym", "initials", "abbreviation"):
                found[card][f"also {way}"] = 1.0
    # Standing counts against the other options: its scale differs from one knowledge base to the next.
    for feature in ("popularity", "rank", "uses"):
        top = max((features[feature] for features in found.values()), default=0.0)
        for features in found.values():
            features[f"{feature} behind"] = features[feature] - top
    namesakes = {card.number: card for card, features in found.items() if "own name" in features}
    for card in namesakes.values():
        # A district that is named after its seat is seldom what the bare name means.
        for larger in (namesakes[number] for number in card.around.keys() & namesakes.keys()):
            if larger.degree > card.degree:
                found[larger]["named after a part"] = 1.0
    nil = {f"nil {kind}": share for kind, share in name.kinds.items()}
    nil |= {"nil": 1.0, "nil several words": float(" " in name.key)}
    return [*(Option(card.id, card, features) for card, features in found.items()), Option(NIL, None, nil)]


def _match(name: Name, term: str, way: str, card: Card, total: float, rivals: int) -> Features:
    count, similarity = card.term_counts.get(term, 0), fuzz.ratio(name.key.replace(" ", "_"), card.term) / 100
    features = {way: 1.0, "similarity": similarity, "rivals": math.log(rivals)}
    if term == card.term:
        features["own name"], features["same letters"] = 1.0, float(name.text[1:] == card.name[1:])
    if way == "initials" and rivals == 1:
        features["sole initials"] = 1.0
    if way == "fuzzy":
        features["edits"] = 10 * OSA.normalized_distance(name.key, term.replace("_", " "))
    if total:
        features["share of name"] = math.log((count + 0.5) / (total + 0.5))
        features["count"], features["never counted"] = math.log1p(count), float(not count)
    if count:
        features["share of entity"] = math.log(count / card.uses)
    if way not in SURE_WAYS:
        features["person guessed"] = name.kinds.get("person", 0.0)
    return features


def _fit(name: Name, card: Card, words: set[str]) -> Features:
    features = {
        "popularity": math.log1p(max(card.popularity, 0.0)),
        "rank": math.log(card.rank),
        "uses": math.log1p(card.uses),
        "prominence": card.prominence / 4,
    }
    kind, own = next(iter(name.kinds)), name.key.split()
    if card.type:
        features[f"type {card.type}"], features[f"type {card.type} for {kind}"] = 1.0, 0.5
        if its := kind_of(card.type):
            features["kind fits"] = name.kinds.get(its, 0.0)
            features["kind differs"] = sum(name.kinds.get(other, 0.0) for other in KINDS if other != its)
            features["person differs"] = name.kinds.get("person", 0.0) * (its != "person" and len(own) == 1)
    others = [word for word in _words(card.name) if word not in own]
    for word in others[-2:] or ["-"]:
        features |= {f"word {word}{where}": 0.5 for where in ("", f" for {kind}", f" before {name.following}")}
    if others:
        features["name in text"] = sum(word in words for word in others) / len(others)
        features["name beside"] = float(not name.surroundings.isdisjoint(word[:6] for word in others))
        features["qualified"] = float("(" in card.name)
    if card.description:
        features["description in text"] = math.log1p(len(words.intersection(_words(card.description)) - set(own)))
    return features


@lru_cache(maxsize=50_000)
def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if len(word) > 2 and word not in ("the", "and", "for")]


def _abbreviates(name: Name, card: Card) -> bool:
    """Each part is drawn from one word of the name, as in "Calif." and "W.Va."."""
    parts, words = name.key.split(), card.term.split("_")
    return len(parts) == len(words) and all(
        part != word and part[0] == word[:1] and LCSseq.similarity(part, word) == len(part)
        for part, word in zip(parts, words, strict=True)
    )
