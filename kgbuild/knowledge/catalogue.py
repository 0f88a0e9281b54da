"""Works out, from the rows of all loaded files together, what the store must hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kgbuild.knowledge.terms import INITIALS, LETTER, PART, derived_terms, number_of, term_of
from kgbuild.load.pages import Row, Tables
from kgbuild.progress import log
from kgbuild.text import entity_key, name_key

# The most prominent bearers of a term are found by it, so that no lookup is long.
MOST_NAMESAKES = 200
_MOST_BEARERS = {PART: 25, INITIALS: 8, LETTER: 40}
MOST_NEAR = 120  # neighbours that an entity's node lists
_ID = re.compile(r"Q?\d+|\w+://\S+")
DEGREE_BITS = 5  # each is listed by its number, with the logarithm of its degree in these lowest bits


@dataclass(slots=True)
class _Entry:
    name: str
    guessed: bool  # its name, from an IRI
    type: str | None = None
    popularity: float | None = None
    description: str | None = None
    aliases: list[str] = field(default_factory=list)
    counts: dict[str, float] = field(default_factory=dict)  # by term; 0 where no count was given
    targets: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)


class Catalogue:
    """A row that names no loaded entity stays a row by name: an Alias or a KnownFact."""

    def __init__(self, sources: Mapping[str, Tables]) -> None:
        self.places: dict[str, int] = {}
        self.entries: list[_Entry] = []
        self.named: dict[str, list[tuple[str, dict[str, Any]]]] = {file: [] for file in sources}
        self._nodes: dict[str, int] = {}
        for tables in sources.values():
            self._add_entities(tables.get("entities", ()))
        self.terms = [term_of(entry.name) for entry in self.entries]
        self.numbers = list(map(number_of, self.places))
        self._by_term: dict[str, int | None] = {}
        for place, (entry, term) in enumerate(zip(self.entries, self.terms, strict=True)):
            entry.counts, self._by_term[term] = {term: 0, **entry.counts}, None if term in self._by_term else place
        for file, tables in sources.items():
            self.named[file] += (("Alias", row) for row in self._add_aliases(file, tables.get("aliases", [])))
            self.named[file] += (("KnownFact", row) for row in self._add_facts(tables.get("facts", ())))
            for relation, *ends in tables.get("relationships", ()):
                self._join(relation, *map(self._nodes.get, ends))

    def _add_entities(self, rows: Iterable[Row]) -> None:
        for id, name, type, popularity, description, guessed, node in rows:
            place = self.places.setdefault(id, len(self.entries))
            if node:
                self._nodes[node] = place
            if place == len(self.entries):
                self.entries.append(_Entry(name, guessed, type, popularity, description))
                continue
            entry = self.entries[place]
            if entry.guessed and not guessed:
                entry.name, entry.guessed = name, False
            elif not guessed and name != entry.name:
                entry.aliases.append(name)
                entry.counts[term_of(name)] = 0
            entry.type, entry.description = entry.type or type, entry.description or description
            entry.popularity = popularity if entry.popularity is None else entry.popularity

    def _place(self, given: str) -> int | None:
        """By id, or by a name that one entity alone has."""
        place = self.places.get(given)
        return self._by_term.get(term_of(given)) if place is None and self.entries else place

    def _add_aliases(self, file: str, rows: list[Row]) -> Iterator[dict[str, Any]]:
        # An id that is not loaded must not become the name of what its alias mentions.
        has_ids, lost = 2 * sum(row[0] in self.places for row in rows) > len(rows), []
        for entity, alias, count in rows:
            if (place := self._place(entity)) is None and (has_ids or _ID.fullmatch(entity)):
                lost.append(entity)
                continue
            if place is None:
                keys = {"key": name_key(alias), "ownKey": entity_key(alias), "entityKey": entity_key(entity)}
                yield {"entity": " ".join(entity.split()), "count": 1.0 if count is None else count, **keys}
                continue
            entry, term = self.entries[place], term_of(alias)
            entry.aliases.append(alias)
            entry.counts[term] = entry.counts.get(term, 0) + max(count or 0, 0)
        if lost:
            log.warning("%d aliases in %s wait for entities that are not loaded, such as %s.", len(lost), file, lost[0])

    def _add_facts(self, rows: Iterable[Row]) -> Iterator[dict[str, Any]]:
        for relation, *given in rows:
            places = list(map(self._place, given))
            if len(places) == 2 and self._join(relation, *places):
                continue
            names = [one if at is None else self.entries[at].name for one, at in zip(given, places, strict=True)]
            keys = list(map(entity_key, names))
            ends = {"subjectKey": keys[0], "objectKey": keys[1] if keys[1:] else None}
            subject = given[0] if given[0] in self.places else None
            yield {"relation": relation, "names": names, "keys": keys, "subject": subject, **ends}

    def _join(self, relation: str, subject: int | None = None, object: int | None = None) -> bool:
        if subject is None or object is None:
            return False
        self.entries[subject].targets.append(object)
        self.entries[subject].relations.append(relation)
        return True

    def entities(self) -> Iterator[tuple[dict[str, Any], list[tuple[str, str]]]]:
        """Each entity's properties, and its facts as (relation, object)."""
        if not self.entries:
            return
        ids, (degrees, near) = list(self.places), self._neighbours()
        for id, number, entry, term, (prominence, terms), degree, neighbours in zip(
            ids, self.numbers, self.entries, self.terms, self._indexed_terms(degrees), degrees, near, strict=True
        ):
            properties = {
                "id": id,
                "name": entry.name,
                "number": number,
                "key": entity_key(entry.name) if "_" in entry.name or term[0] == "_" else term.replace("_", " "),
                "type": entry.type,
                "popularity": entry.popularity,
                "description": entry.description,
                "aliases": "\n".join(dict.fromkeys(entry.aliases)) or None,
                "terms": " ".join(terms),
                "counts": [float(entry.counts[one]) for one in terms if one in entry.counts]
                if any(entry.counts.values())
                else None,
                "prominence": prominence,
                "degree": degree,
                "near": neighbours or None,
            }
            yield properties, sorted(set(zip(entry.relations, map(ids.__getitem__, entry.targets), strict=True)))

    def _neighbours(self) -> tuple[list[int], list[bytes]]:
        """Each entity's degree and neighbours. Of too many, those with the fewest others say the most."""
        count = len(self.entries)
        subjects = np.repeat(np.arange(count), [len(entry.targets) for entry in self.entries])
        objects = np.fromiter((target for entry in self.entries for target in entry.targets), np.int64)
        pairs = np.unique(np.concatenate([subjects * count + objects, objects * count + subjects]))
        ours, theirs = np.divmod(pairs[pairs // count != pairs % count], count)
        degrees = np.bincount(ours, minlength=count)
        numbers = (np.array(self.numbers) << DEGREE_BITS) + np.log2(1 + degrees).astype(np.int64)
        # A pair is listed by one of its ends at least: the one with the lower degree.
        order = np.lexsort((numbers[theirs], degrees[theirs], degrees[theirs] < degrees[ours], ours))
        packed, starts = numbers[theirs[order]].astype("<i8").tobytes(), 8 * (np.cumsum(degrees) - degrees)
        stops = starts + 8 * np.minimum(degrees, MOST_NEAR)
        return degrees.tolist(), [packed[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]

    def _indexed_terms(self, degrees: list[int]) -> list[tuple[int, list[str]]]:
        """Each entity's prominence and terms."""
        weights = [
            (1 + degree + sum(entry.counts.values())) * (1 + (entry.popularity or 0)) ** 0.5
            for entry, degree in zip(self.entries, degrees, strict=True)
        ]
        # Entities of equal weight share the last of their positions.
        positions = len(weights) - np.searchsorted(np.sort(weights), weights)
        indexed = [(tier, list[str]()) for tier in np.log2(len(weights) / positions).astype(int).tolist()]
        bearers: dict[str, int] = defaultdict(int)
        for place in np.lexsort((np.array(self.numbers), positions)).tolist():
            entry, term, terms = self.entries[place], self.terms[place], indexed[place][1]
            for one in (*entry.counts, *dict.fromkeys(derived_terms(entry.name, term))):
                bearers[one] += 1
                if bearers[one] <= _MOST_BEARERS.get(one[0], MOST_NAMESAKES) or not terms:
                    terms.append(one)
        return indexed
