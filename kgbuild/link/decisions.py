"""What the user has decided about links: pins, merges and splits. They are kept until they are revoked."""

from collections.abc import Sequence
from typing import Any

from kgbuild.errors import KgbuildError, NotFound
from kgbuild.knowledge.terms import quoted, term_of
from kgbuild.link.names import NIL
from kgbuild.read.documents import LONGEST_ID
from kgbuild.resources import digest
from kgbuild.store.connection import Store
from kgbuild.text import entity_key


class Decisions:
    def __init__(self, store: Store) -> None:
        self.pins: dict[str, dict[str, str]] = {}  # by document, by the key of a name
        self.merges: dict[str, str] = {}
        self.entities: dict[str, dict[str, Any]] = {}  # as they were, in case nothing else keeps them
        for one in store.column("link/decisions"):
            if "source" in one:
                self.merges[one["source"]] = one["entity"]
            else:
                self.pins.setdefault(one["doc"], {})[one["key"]] = one["entity"]
            if one["entity"]:
                fields = {"name": one["name"], "key": entity_key(one["name"]), "type": one.get("type")}
                self.entities[one["entity"]] = {"id": one["entity"], **fields}

    def merged(self, id: str) -> str:
        for _ in self.merges:
            if id not in self.merges:
                break
            id = self.merges[id]
        return id


def pin(store: Store, doc: str, name: str, entity: str | None) -> str:
    """Returns the decision's id, as the others do."""
    names = store.run("link/document_names", doc=doc)
    keys = {key for key, text, _ in names if entity_key(name) in (key, entity_key(text))}
    if not keys:
        known = f"It has: {', '.join(sorted({text for _, text, _ in names})[:20])}."
        advice = known if names else "`kgbuild query documents` lists the documents."
        raise KgbuildError(f"No document {doc} mentions '{name}'. {advice}")
    target = find_entity(store, entity) if entity is not None else {"id": NIL}
    return _record(store, "pin", target, [{"doc": doc, "key": key} for key in sorted(keys)])


def merge(store: Store, source: str, target: str) -> str:
    one, other = find_entity(store, source), find_entity(store, target)
    if Decisions(store).merged(other["id"]) == one["id"] or one["id"] == other["id"]:
        raise KgbuildError(f"{one['id']} and {other['id']} are one entity already.")
    return _record(store, "merge", other, [{"source": one["id"]}])


def split(store: Store, entity: str, docs: Sequence[str]) -> str:
    """What these documents say of an entity is about another one of the same name."""
    old, rows = find_entity(store, entity), []
    for doc in docs:
        if not (keys := {key for key, _, id in store.run("link/document_names", doc=doc) if id == old["id"]}):
            raise KgbuildError(f"No document {doc} mentions {old['id']}. `kgbuild entity` lists those that do.")
        rows += [{"doc": doc, "key": key} for key in sorted(keys)]
    if not rows:
        raise KgbuildError("Name the documents that are about the other entity.")
    return _record(store, "split", old | {"id": f"{old['id']}|{digest(sorted(docs))[:6]}"}, rows)


def revoke(store: Store, id: str) -> None:
    with store.transaction():
        if not store.column("link/touch_decided", id=id)[0]:
            raise KgbuildError(f"There is no decision {id}. `kgbuild query decisions` lists them.")
        store.run("link/revoke", id=id)


def find_entities(store: Store, given: str) -> list[dict[str, Any]]:
    """The one with this id, and the best known of those with this name; else of those with this alias."""
    given = given.encode(errors="replace").decode()[: LONGEST_ID * 2]
    found = store.column("link/find_entity", id=given, key=entity_key(given))
    if found or not store.state().get("entities"):
        return found
    return store.column("link/find_alias", query=quoted(term_of(given)))


def find_entity(store: Store, given: str) -> dict[str, Any]:
    """By its id, or by a name that it alone has."""
    found = find_entities(store, given)
    if len(exact := [one for one in found if one["id"] == given] or found) == 1:
        return dict(exact[0])
    if not found:
        raise NotFound(f"There is no entity with the id or name '{given}'. If it is new, run `kgbuild infer`.")
    raise KgbuildError(f"Several entities are named '{given}'. Give an id: {', '.join(one['id'] for one in found)}")


def _record(store: Store, kind: str, entity: dict[str, Any], rows: list[dict[str, str]]) -> str:
    id = digest(kind, entity["id"], rows)[:8]
    shared = {"id": id, "kind": kind, "entity": entity["id"], "name": entity.get("name"), "type": entity.get("type")}
    with store.transaction():
        # What an earlier decision moved has to move again.
        for earlier in store.column("link/replaced_decisions", rows=rows):
            store.run("link/touch_decided", id=earlier)
        store.run("link/decide", rows=[row | shared for row in rows])
        store.run("link/touch_decided", id=id)
    return id
