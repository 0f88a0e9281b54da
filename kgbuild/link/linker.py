"""Links the stored documents that a change reaches, after learning anew where the labels have changed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kgbuild.corpus.nodes import home_of
from kgbuild.link.decisions import Decisions
from kgbuild.link.edges import Move, move
from kgbuild.link.lookup import Text
from kgbuild.link.model import LinkModel
from kgbuild.link.names import NIL
from kgbuild.link.stored import StoredTexts, read_texts
from kgbuild.link.verdicts import Judge, Verdict, stored_model
from kgbuild.progress import batches, log, progress_bar
from kgbuild.schema.settings import Settings
from kgbuild.store.connection import Store
from kgbuild.text import Mention

_AT_ONCE = 60  # documents


def teach(store: Store, settings: Settings, decisions: Decisions, ids: Sequence[str]) -> None:
    """Learns from the labelled documents, which are read twice so that they need not all be in memory."""
    from kgbuild.link.training import learn_weights

    log.info("Learning to link from %d documents.", len(ids))
    judge, own = Judge(store, decisions, settings.seed), list[set[str]]()

    def parts() -> Iterator[list[Text]]:
        return (read_texts(store, batch, settings, decisions).texts for batch in batches(ids, _AT_ONCE))

    for texts in parts():
        own += judge.sightings(texts)
    judge.model, remaining = LinkModel(seen=Counter(one for its in own for one in its)), iter(own)
    choices = (
        choice
        for texts in parts()
        for choice in judge.choices([Text(one.sentences, one.names, next(remaining)) for one in texts], clamp=False)
    )
    store.run("link/set_model", data=LinkModel(learn_weights(choices, settings.seed), judge.model.seen).to_json())
    stored_model.cache_clear()


def link_documents(store: Store, settings: Settings, decisions: Decisions, ids: Sequence[str]) -> None:
    judge = Judge(store, decisions, settings.seed)
    with progress_bar("Linking", len(ids)) as advance:
        for batch in batches(ids, _AT_ONCE):
            stored = read_texts(store, batch, settings, decisions)
            verdicts = judge.verdicts(stored.texts)
            by_mention = {mention: verdict for name, verdict in verdicts.items() for mention in name.mentions}
            move(store, list(_moves(stored, by_mention)), decisions)
            store.write("load/update_labels", stored.problems)
            advance(len(batch))


def _moves(stored: StoredTexts, verdicts: Mapping[Mention, Verdict]) -> Iterator[Move]:
    for mention, old in stored.nodes.items():
        entity, probability, others = verdicts.get(mention) or Verdict(NIL, 1.0, [])
        values = {"decided": bool(entity) or None, "chance": probability if probability < 1 else None}
        # A mention that was NIL and still is stays with the entity that it has grown into.
        target = entity or (home_of(mention) if old.get("decided") else old["entity"])
        values["share"] = None if entity else old.get("share")
        before = old["entity"], sorted(map(tuple, old["others"])), {name: old.get(name) for name in values}
        if (target, sorted(others), values) != before:
            own = None if entity else {"id": target, "key": old["key"], "type": mention.type, "name": mention.name}
            yield Move(old["node"], target, target != old["entity"], values, own, others)
