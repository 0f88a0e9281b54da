"""Stored documents as texts to link, with what labels and pins give their mentions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kgbuild.corpus.nodes import Properties, with_mentions
from kgbuild.link.decisions import Decisions
from kgbuild.link.lookup import Text
from kgbuild.link.names import NIL, names_of
from kgbuild.load.anchors import located
from kgbuild.schema.settings import Settings
from kgbuild.store.connection import Store
from kgbuild.text import Mention, entity_key


class StoredTexts(NamedTuple):
    texts: list[Text]
    nodes: dict[Mention, Properties]  # every named mention, also of a type that is not linked
    problems: list[dict[str, Any]]  # the labels whose problem has changed


def read_texts(store: Store, ids: Sequence[str], settings: Settings, decisions: Decisions) -> StoredTexts:
    found = StoredTexts([], {}, [])
    for doc, language, text, parts, labels in store.run("link/texts", ids=ids):
        sentences, nodes = with_mentions(parts, language)
        found.nodes.update((one, own) for one, own in nodes.items() if one.name)
        given: dict[Mention, str] = {}
        for label in labels:
            problem, mentions = _labelled(label, text, [one for one in nodes if one.name])
            given |= dict.fromkeys(mentions, label["entity"] or NIL)
            if problem != label["problem"]:
                found.problems.append({"node": label["node"], "values": {"problem": problem}})
        pins = decisions.pins.get(doc, {})
        given |= {one: pins[key] for one in nodes if pins and (key := entity_key(one.name or "")) in pins}
        linked = (one for one in nodes if one.name and (settings.links(one.type) or one in given))
        found.texts.append(Text(sentences, names_of(linked, given)))
    return found


def _labelled(label: Properties, text: str, mentions: list[Mention]) -> tuple[str | None, list[Mention]]:
    """Why a label is not used, or the mentions that fit it best."""
    places = located(label["anchors"] or "[]", text)
    if not places:
        return "it does not fit its document's text", []
    if not places[0]:
        return "its sentence was edited or deleted", []
    if label["entity"] and not label["loaded"]:
        return "its entity is not loaded", []
    start, end = places[0]
    gaps = {one: abs(one.start - start) + abs(one.end - end) for one in mentions if one.start < end and start < one.end}
    return None if gaps else "no mention is there", [one for one, gap in gaps.items() if gap == min(gaps.values())]
