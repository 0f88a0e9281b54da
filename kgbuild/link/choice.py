"""The joint choice among the options of a document's names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Floats, starts_of
from kgbuild.inference.pairwise import Pairwise
from kgbuild.link.model import LinkModel
from kgbuild.link.names import Name
from kgbuild.link.options import Option
from kgbuild.link.pairs import pairs_of

MOST_NAMES = 60  # that are chosen together; a book's are chosen in runs, in order of first mention
MOST_OPTIONS = 50  # of one name
_ANYWHERE = 8  # the prominence of an entity that may turn up in any text


class Weighed(NamedTuple):
    option: Option
    probability: float


class Choice:
    def __init__(self, names: Sequence[Name], options: Sequence[list[Option]], model: LinkModel, degree: int) -> None:
        """`degree` is that of all loaded entities together."""
        self.names, scores = names, list[float]()
        self.options: list[Option] = []
        for its in options:
            own = [model.score(option.features) for option in its]
            best = [*sorted(range(len(its) - 1), key=lambda place: -own[place])[:MOST_OPTIONS], len(its) - 1]
            self.options += (its[place] for place in best)
            scores += (own[place] for place in best)
        starts = starts_of(np.array([min(len(its), MOST_OPTIONS + 1) for its in options]))
        owners = np.repeat(np.arange(len(names)), np.diff(starts))
        self.pairs = pairs_of(names, owners, [option.card for option in self.options], degree)
        couplings = sum(np.float32(model.weights.get(name, 0.0)) * one for name, one in self.pairs.features.items())
        self.field = Pairwise(starts, np.array(scores), np.asarray(couplings))
        for place, share in enumerate(self._outsiders(self.field.beliefs()).tolist() if len(names) > 2 else ()):
            if share:
                self.options[place].features["outsider"] = share
                self.field.biases[place] += model.weights["outsider"] * share

    def _outsiders(self, beliefs: Floats) -> Floats:
        """How far each option is a stranger in a document whose other names belong together."""
        owners, cards = self.field.owners, [option.card if option.entity else None for option in self.options]
        judged = np.array([bool(card and card.degree) for card in cards])
        obscurity = np.array(
            [max(0, 1 - card.prominence / _ANYWHERE) / (1 + card.uses) if card else 0 for card in cards]
        )
        fit = np.minimum(self.pairs.closeness @ beliefs, 1)
        fitting, present = (np.bincount(owners, beliefs * one) for one in (fit, judged))
        others = fitting.sum() - fitting
        cohesion = np.clip(others - 1, 0, 1) * np.minimum(others / np.maximum(present.sum() - present, 1), 1)
        # A name of many words is seldom someone else's.
        cohesion *= [name.key.count(" ") < 2 and "lower case" not in name.kinds for name in self.names]
        return np.asarray(cohesion[owners] * np.maximum(1 - 3 * fit, 0) * judged * obscurity)

    def weighed(self, seed: int) -> list[list[Weighed]]:
        """For each name."""
        weighed = list(map(Weighed, self.options, self.field.marginals(seed).tolist(), strict=True))
        return [weighed[first:stop] for first, stop in zip(self.field.starts, self.field.starts[1:], strict=False)]
