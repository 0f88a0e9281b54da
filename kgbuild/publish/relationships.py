"""Keeps the published relationships equal to the facts, and tells what changed."""

from dataclasses import dataclass, field

from kgbuild.grammar.statements import FORMER
from kgbuild.progress import batches
from kgbuild.publish.history import supersede
from kgbuild.schema.settings import Settings
from kgbuild.store.connection import BATCH, Store

NOTABLE_MOVE = 0.05
_OWN_TYPES = (
    "HAS_SENTENCE HAS_MENTION REFERS_TO SUBJECT OBJECT ARGUMENT SUPPORTS VOTES_ON OVER LABELS "
    "DERIVED_FROM FROM_SOURCE IN_SNAPSHOT MAY_REFER_TO LOADED_FACT SEARCH_HIT"
).split()


@dataclass(frozen=True)
class Change:
    relation: str
    names: list[str]
    before: float | None  # None where it was not published
    after: float | None


@dataclass(frozen=True)
class Changes:
    gained: list[Change] = field(default_factory=list)
    lost: list[Change] = field(default_factory=list)
    moved: list[Change] = field(default_factory=list)


def publish(store: Store, settings: Settings) -> None:
    state, threshold = store.state(), settings.publish_at
    changing = {name: one.changing for name, one in settings.relations.items() if one.changing}
    if (listed := [f"{name} {role}" for name, role in changing.items()]) != state.get("changing", []):
        with store.transaction():
            store.run(
                "publish/touch_relations", relations=[one.split()[0] for one in listed + state.get("changing", [])]
            )
            store.remember(changing=listed)
    if state.get("threshold") != threshold:
        with store.transaction():
            store.run("publish/touch_facts", threshold=threshold)
            store.remember(threshold=threshold)
    for nodes in batches(store.column("publish/due", threshold=threshold), BATCH):
        with store.transaction():
            store.run("store/unpublish", nodes=nodes)
            options = {"threshold": threshold, "reserved": _OWN_TYPES, "changing": list(changing), "former": FORMER}
            store.run("publish/publish", nodes=nodes, **options)
    supersede(store, settings)


def take_changes(store: Store) -> Changes:
    """All since the last call."""
    changes = [Change(*row) for row in store.run("publish/take_changes")]
    return Changes(
        [one for one in changes if one.after and not one.before],
        [one for one in changes if one.before and not one.after],
        [one for one in changes if one.before and one.after and abs(one.after - one.before) > NOTABLE_MOVE],
    )
