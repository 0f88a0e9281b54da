"""The weights of linking, and what labelled links teach beyond them."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from kgbuild.link.cards import Card
from kgbuild.link.names import Name
from kgbuild.link.options import Features, Option

# Set by hand, in log-odds. A feature that is not here counts only once `load links` has given it a weight.
DEFAULT_WEIGHTS = {
    # The way from the name to the entity.
    **{"exact": 0.5, "bare": 0.0, "spelling": 0.0},
    **{"demonym": -1.0, "longer": -0.5, "untitled": -1.5, "abbreviation": -1.5, "inflected": -2.0},
    **{"initials": -2.0, "part": -2.5, "shorter": -6.0, "labelled": -3.0, "fuzzy": -2.0, "edits": -1.0},
    **{"sole initials": 2.0, "also longer": 2.0, "also demonym": 1.0},
    **{"own name": 0.5, "same letters": 1.0, "similarity": 0.5},
    # The prior.
    **{"share of name": 0.6, "share of entity": 0.2, "count": 0.2, "rivals": -0.2, "named after a part": -1.5},
    **{"popularity behind": 0.4, "rank behind": 0.1, "prominence": 0.3},
    **{"seen": 0.5, "seen before": 1.0},
    # Type and context.
    **{"kind fits": 0.5, "kind differs": -0.5, "person differs": -2.0, "person guessed": -1.0},
    **{"name in text": 1.5, "name beside": 1.0, "description in text": 2.0},
    **{"nil": -1.0, "nil person": 0.5, "outsider": -5.0},
    # Pairs of options.
    **{"embedding": 0.5, "related": 1.0, "related rarely": 0.5, "neighbour shared": 1.0, "same entity": 1.5},
    **{"related by documents": 1.5, "same sentence": 0.3, "side by side": 2.0, "strangers": -0.2},
}


@dataclass
class LinkModel:
    weights: dict[str, float] = field(default_factory=DEFAULT_WEIGHTS.copy)
    seen: Counter[str] = field(default_factory=Counter)  # in how many labelled documents each of `sightings` was

    def to_json(self) -> str:
        return json.dumps([self.weights, self.seen], sort_keys=True)

    @staticmethod
    def from_json(text: str) -> LinkModel:
        weights, seen = json.loads(text)
        return LinkModel(weights, Counter(seen))

    @cached_property
    def entities_by_key(self) -> dict[str, list[str]]:
        entities = defaultdict(list)
        for sighting in sorted(self.seen):
            key, _, entity = sighting.partition("=")
            if key and entity:
                entities[key].append(entity)
        return dict(entities)

    def score(self, features: Features) -> float:
        weights = self.weights
        return sum(weights[name] * value for name, value in features.items() if name in weights)

    def familiarity(self, name: Name, option: Option, own: set[str]) -> Features:
        """Labels are a prior too: a newsroom's Paris is the one that it always writes about.

        `own` are the sightings in the document itself, which must not vouch for themselves in training.
        """

        def count(sighting: str) -> int:
            return self.seen.get(sighting, 0) - (sighting in own)

        times = count(f"{name.key}={option.entity}")
        features = {"seen": math.log1p(times), "seen before": float(times > 0)}
        if option.entity and (card := option.card):
            near = sum(count(str(number)) / degree for number, degree in card.around.items())
            features["seen entity"] = math.log1p(count(f"={card.id}"))
            features["seen beside"] = math.log1p(count(str(card.number)))
            features["seen neighbours"] = math.log1p(100 * near / max(len(card.around), 1))
        return features


def sightings(labelled: Iterable[tuple[Name, Card | None]]) -> set[str]:
    """Each name with its entity, each entity, and the numbers of the entity and its neighbours."""
    found = set[str]()
    for name, card in labelled:
        found.add(f"{name.key}={name.given}")
        if card:
            found.update((f"={card.id}",), map(str, (card.number, *card.around)))
    return found
