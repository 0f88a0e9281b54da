"""Decides which documents are to be linked again."""

from collections.abc import Mapping

from kgbuild.link.decisions import Decisions
from kgbuild.link.growth import grow
from kgbuild.resources import digest
from kgbuild.schema.settings import Settings
from kgbuild.store import cascade
from kgbuild.store.connection import Store


def link(store: Store, settings: Settings, loaded: Mapping[str, str], full: bool) -> None:
    """`loaded` has the version of each kind of file."""
    state, decisions = store.state(), Decisions(store)
    has_entities, types = bool(state.get("entities")), [type for type in settings.mentions if settings.links(type)]
    basis, taught = digest(has_entities and loaded.get("knowledge"), loaded.get("links"), types, settings.seed), None
    if has_entities and "links" in loaded:
        # Listing the labelled documents for each small update would cost as much as there are labels.
        unsure = full or state.get("teachers") != basis or store.column("link/teachers_changed")[0]
        teachers = store.run("link/teachers") if unsure else []
        taught = (digest(basis, list(map(tuple, teachers))) if teachers else None) if unsure else state.get("taught")
        if teachers and (full or taught != state.get("taught")):
            from kgbuild.link.linker import teach  # slow to import, and many projects have nothing to link to

            store.remember(taught=None, teachers=None, linked=None)
            teach(store, settings, decisions, [id for id, *_ in teachers])
    if state.get("taught") and not taught:
        store.run("link/set_model", data=None)
    everything = full or state.get("linked") != digest(basis, taught)
    if everything or state.get("teachers") != basis:
        store.remember(taught=taught, teachers=basis, linked=None if everything else state["linked"])
    link_due(store, settings, decisions, everything)
    if everything:
        store.remember(linked=digest(basis, taught))
    cascade.sweep_entities(store)


def link_due(store: Store, settings: Settings, decisions: Decisions, everything: bool = False) -> None:
    """The documents that changed, or all, with the model as it is."""
    query = "link/all_due" if everything else "link/pending_due"
    if ids := store.column(query, pinned=list(decisions.pins)):
        from kgbuild.link.linker import link_documents

        link_documents(store, settings, decisions, ids)
    grow(store, decisions)
