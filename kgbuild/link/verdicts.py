"""Links the names of some documents to the knowledge base, without writing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgbuild.corpus.nodes import home_of
from kgbuild.link.choice import MOST_NAMES, Choice, Weighed
from kgbuild.link.decisions import Decisions
from kgbuild.link.lookup import Text, given_cards, look_up
from kgbuild.link.model import LinkModel, sightings
from kgbuild.link.names import NIL, Name
from kgbuild.link.options import Option
from kgbuild.progress import batches
from kgbuild.store.connection import Store

WORTH_KEEPING = 0.02  # the probability of an entity that was not chosen


class Verdict(NamedTuple):
    entity: str  # or NIL
    probability: float
    others: list[tuple[str, float]]


@lru_cache(maxsize=2)
def stored_model(store: Store, _version: str) -> LinkModel:
    return LinkModel.from_json(store.column("link/model")[0])


class Judge:
    def __init__(self, store: Store, decisions: Decisions, seed: int) -> None:
        self.store, self.decisions, self.seed, self.state = store, decisions, seed, store.state()
        self.model = stored_model(store, version) if (version := self.state.get("taught")) else LinkModel()

    def verdicts(self, texts: Sequence[Text]) -> dict[Name, Verdict]:
        found = {
            name: Verdict(self.decisions.merged(name.given or NIL), 1.0, []) for text in texts for name in text.names
        }
        for choice in self.choices(texts, clamp=True):
            for name, weighed in zip(choice.names, choice.weighed(self.seed), strict=True):
                if name.given is None:
                    found[name] = self._verdict(name, weighed)
        return found

    def choices(self, texts: Sequence[Text], clamp: bool) -> Iterator[Choice]:
        """With `clamp`, a name that is given has no other option."""
        if not self.state.get("entities"):
            return
        cards = given_cards(self.store, texts)
        for text, options in zip(texts, look_up(self.store, texts, self.model, self.state["kinds"]), strict=True):
            variables = [
                (name, [Option(name.given, cards.get(name.given), {})] if clamp and name.given is not None else its)
                for name, its in zip(text.names, options, strict=True)
            ]
            for run in batches(((name, its) for name, its in variables if its[0].card), MOST_NAMES):
                yield Choice([name for name, _ in run], [its for _, its in run], self.model, self.state["degree"])

    def sightings(self, texts: Sequence[Text]) -> list[set[str]]:
        loaded = {id: card for id, card in given_cards(self.store, texts).items() if card.terms}
        labelled = ([name for name in text.names if name.given == NIL or name.given in loaded] for text in texts)
        return [sightings((name, loaded.get(name.given or NIL)) for name in names) for names in labelled]

    def _verdict(self, name: Name, weighed: list[Weighed]) -> Verdict:
        answers: dict[str, float] = defaultdict(float)
        for option, probability in weighed:
            merged = self.decisions.merged(option.entity or home_of(name.mentions[0]))
            answers[merged if option.entity or merged in answers else NIL] += probability
        ranked = sorted(
            ((entity, min(round(share, 4), 1.0)) for entity, share in answers.items()), key=lambda one: -one[1]
        )
        return Verdict(*ranked[0], [one for one in ranked[1:] if one[0] and one[1] >= WORTH_KEEPING])
