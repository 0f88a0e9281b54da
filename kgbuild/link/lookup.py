"""Finds the options of names in the store."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kgbuild.corpus.nodes import home_of, wording_of
from kgbuild.knowledge.kinds import KINDS
from kgbuild.knowledge.terms import MARKS, quoted, term_of
from kgbuild.link.cards import Card
from kgbuild.link.forms import forms_of
from kgbuild.link.model import LinkModel
from kgbuild.link.names import Name
from kgbuild.link.options import Option, by_term, content_words, options_of
from kgbuild.progress import batches
from kgbuild.store.connection import Store
from kgbuild.text import Sentence

_CLAUSES = 1000  # Lucene allows 1,024 in a query
_FUZZY_CLAUSES = 20  # and expands each of these to at most 50
_EDITS = 1  # two take Lucene four times as long
_MAY_BE_MISSPELT = re.compile(r"\w{5,30}")


@dataclass(eq=False)
class Text:
    """A document's names."""

    sentences: Sequence[Sentence]
    names: list[Name]
    sightings: set[str] = field(default_factory=set)  # that its own labels gave the model

    @cached_property
    def wordings(self) -> set[str]:
        return set(map(wording_of, self.sentences))


def given_cards(store: Store, texts: Sequence[Text]) -> dict[str, Card]:
    """Of the entities that labels and pins name."""
    ids = {name.given for text in texts for name in text.names if name.given}
    return _cards(store, [], ids) if ids else {}


def look_up(store: Store, texts: Sequence[Text], model: LinkModel, kinds: Sequence[str]) -> list[list[list[Option]]]:
    """For each text, for each name. `kinds` are those that the knowledge base has."""
    forms = {name: forms_of(name) for text in texts for name in text.names}
    wanted = {term for its in forms.values() for term in its}
    ids = {id for name in forms for id in (home_of(name.mentions[0]), *model.entities_by_key.get(name.key, ()))}
    cards = _cards(store, [" ".join(batch) for batch in batches(map(quoted, sorted(wanted)), _CLAUSES)], ids)
    bearers = by_term(cards.values(), wanted)
    lost = {name: term_of(name.text) for name, its in forms.items() if not _is_found(its, bearers)}
    # A person is no misspelt town.
    lost = {
        name: term for name, term in lost.items() if "any" in kinds or name.kinds.keys() - (KINDS.keys() - set(kinds))
    }
    if typos := {term for term in lost.values() if _MAY_BE_MISSPELT.fullmatch(term)}:
        clauses = (f"{term}~{_EDITS}" for term in sorted(typos))
        similar = _cards(store, [" ".join(batch) for batch in batches(clauses, _FUZZY_CLAUSES)], set())
        terms = sorted({term for card in similar.values() for term in card.term_counts if term[0] not in MARKS})
        for name, term in lost.items():
            near = process.extract_iter(term, terms * (term in typos), scorer=OSA.distance, score_cutoff=_EDITS)
            forms[name] = {one: "fuzzy" for one, _, _ in near} | forms[name]
        cards = similar | cards
        bearers = by_term(cards.values(), {term for its in forms.values() for term in its})
    return [_options(text, forms, bearers, cards, model) for text in texts]


def _is_found(forms: dict[str, str], bearers: dict[str, list[Card]]) -> bool:
    return any(term in bearers for term, way in forms.items() if way not in ("part", "shorter", "abbreviation"))


def _cards(store: Store, queries: list[str], ids: set[str]) -> dict[str, Card]:
    return {fields["id"]: Card.of(fields) for fields in store.column("link/cards", queries=queries, ids=list(ids))[0]}


def _options(
    text: Text,
    forms: dict[Name, dict[str, str]],
    bearers: dict[str, list[Card]],
    cards: dict[str, Card],
    model: LinkModel,
) -> list[list[Option]]:
    def seen_from_here(option: Option) -> Option:
        """Without the ties that this text alone gave the entity."""
        if option.card and (own := [tie for tie in option.card.ties if tie.partition(" ")[0] in text.wordings]):
            others = [tie for tie in option.card.ties if tie not in own]
            return option._replace(card=replace(option.card, ties=others, localEmbedding=None))
        return option

    words, found = content_words(text.sentences), []
    for name in text.names:
        labelled = [
            cards[id]
            for id in model.entities_by_key.get(name.key, ())
            if id in cards and model.seen[f"{name.key}={id}"] > (f"{name.key}={id}" in text.sightings)
        ]
        grown = cards.get(home_of(name.mentions[0]))
        options = options_of(name, forms[name], bearers, labelled, words)
        if grown and not grown.terms and any(tie.partition(" ")[0] not in text.wordings for tie in grown.ties):
            options[-1] = options[-1]._replace(card=grown)
        for option in options if model.seen else ():
            option.features.update(model.familiarity(name, option, text.sightings))
        found.append(list(map(seen_from_here, options)))
    return found
