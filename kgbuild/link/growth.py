"""Gives the mentions that no loaded entity fits their entities, which grow from the documents."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kgbuild.corpus.nodes import home_id
from kgbuild.link.decisions import Decisions
from kgbuild.link.edges import Move, move
from kgbuild.link.namesakes import SOLE_BEARER, Person, Profile, ids_of, likeliest, people_among
from kgbuild.parse.mentions import UNTYPED
from kgbuild.parse.profiles import ACRONYM
from kgbuild.progress import batches
from kgbuild.store.connection import Store

VAGUE_SOURCES = ["PROPN", "MISC"]
_AT_ONCE = 1000  # names


@dataclass
class Block:
    """All that the documents say of one name of one type."""

    key: str
    type: str
    has_moved: bool = False  # whether any mention is away from the entity of that name
    is_vague: bool = False  # whether its mentions say only that it is a name, and not of what
    twin: Block | None = None  # of a vague one: the only other type that has the name
    profiles: list[Profile] = field(default_factory=list)
    bearers: dict[str, list[str | None]] = field(default_factory=dict)  # by short form; None is a loaded entity

    def __post_init__(self) -> None:
        self.home = home_id(self.type, self.key)
        self.people: list[Person] = people_among(self.profiles)

    def entity_of(
        self, doc: str, name: str, context: Sequence[str], may_be_short: bool, decisions: Decisions
    ) -> tuple[str, float]:
        """The entity that a document means by the name, and how surely."""
        if self.twin and self.home not in decisions.merges:
            entity, share = self.twin.entity_of(doc, name, context, may_be_short, decisions)
            return entity, round(share * SOLE_BEARER, 4)
        # The user's word beats a guess at the full name.
        entity, share = self._guess(doc, name, context, may_be_short and self.home not in decisions.merges)
        return decisions.merged(entity), share

    def _guess(self, doc: str, name: str, context: Sequence[str], may_be_short: bool) -> tuple[str, float]:
        bearers = self.bearers.get(ACRONYM + self.key if name.isupper() else self.key) or self.bearers.get(self.key, [])
        if may_be_short and len(bearers) == 1 and bearers[0] and len(self.people) < 2:
            return bearers[0], SOLE_BEARER
        if len(self.people) < 2:
            return self.home, 1.0
        number, share = likeliest(self.people, doc, context)
        return ids_of(self.home, self.people)[number], share


def read_blocks(
    store: Store, keys: Sequence[str], extra: Mapping[str, Profile] | None = None, vague: Sequence[tuple[str, str]] = ()
) -> dict[str, Block]:
    """By each name's own id. For a text that is not stored, `extra` has its profiles and `vague` its vague names."""
    fields: dict[tuple[str, str], dict[str, Any]] = {}
    for key, type, has_moved, is_vague, profiles in store.run(
        "link/blocks", keys=keys, vagueSources=VAGUE_SOURCES, untyped=UNTYPED
    ):
        own = [extra[home] for home in [home_id(type, key)] if extra and home in extra]
        fields[key, type] = {
            "has_moved": has_moved,
            "is_vague": is_vague,
            "profiles": [*(Profile(*one) for one in profiles), *own],
        }
    typed: dict[str, list[str]] = defaultdict(list)
    for (key, type), its in fields.items():
        typed[key] += [] if its["is_vague"] else [type]
    for type, key in vague:
        fields.setdefault((key, type), {"is_vague": True})
    shorts = [mark + key for key in keys if " " not in key for mark in ("", ACRONYM)]
    for short, type, entities in store.run("link/bearers", shorts=shorts) if shorts else ():
        bearers = fields.setdefault((short.removeprefix(ACRONYM), type), {}).setdefault("bearers", {})
        bearers[short] = [None if is_loaded else id for id, is_loaded in entities]
    blocks = {home_id(type, key): Block(key, type, **its) for (key, type), its in fields.items()}
    for block in blocks.values():
        if block.is_vague and len(typed[block.key]) == 1:
            block.twin = blocks[home_id(typed[block.key][0], block.key)]
    return blocks


def grow(store: Store, decisions: Decisions) -> None:
    keys = store.column("link/due_names")[0]
    # Where a short name goes depends on what became of the full ones.
    for part in ([key for key in keys if " " in key], [key for key in keys if " " not in key]):
        for batch in batches(part, _AT_ONCE):
            blocks = [
                block
                for block in read_blocks(store, batch).values()
                if block.has_moved
                or block.twin
                or block.bearers
                or len(block.people) > 1
                or block.home in decisions.merges
            ]
            if blocks:
                move(store, list(_moves(store, blocks, decisions)), decisions)
    store.run("link/names_done")


def _moves(store: Store, blocks: list[Block], decisions: Decisions) -> Iterator[Move]:
    names = [[block.key, block.type] for block in blocks]
    for number, doc, context, mentions in store.run("link/block_mentions", names=names):
        block = blocks[number]
        for node, name, may_be_short, old_entity, old_share in mentions:
            entity, share = block.entity_of(doc, name, context, may_be_short, decisions)
            if (entity, share) != (old_entity, old_share):
                own = entity.startswith(f"{block.home}|") or entity == block.home
                row = {"id": entity, "key": block.key, "type": block.type, "name": name} if own else None
                yield Move(node, entity, entity != old_entity, {"share": share if share < 1 else None}, row)
