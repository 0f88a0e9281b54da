"""The stages of `infer`, in order."""

from collections.abc import Mapping
from functools import partial

from kgbuild.corpus.ingest import refresh
from kgbuild.encode import stage as encoder
from kgbuild.ground.grounder import Grounder, report_unused_labels
from kgbuild.knowledge import ranks
from kgbuild.knowledge.population import populate
from kgbuild.knowledge.settle import settle
from kgbuild.learn.marginals import infer_facts, infer_readings
from kgbuild.learn.rule_weights import weigh_rules
from kgbuild.learn.scoring import score
from kgbuild.link.stage import link
from kgbuild.load.sources import versions
from kgbuild.progress import batches
from kgbuild.publish.relationships import Changes, publish, take_changes
from kgbuild.resources import digest
from kgbuild.schema.definition import Schema
from kgbuild.store.connection import BATCH, Store


def is_current(store: Store, schema: Schema) -> bool:
    state = store.state()
    return not state.get("dirty") and state.get("schema") == schema.checksum()


def infer(store: Store, schema: Schema, full: bool) -> Changes:
    if not full and is_current(store, schema):
        return Changes()
    encoder.require_installed(schema)
    loaded = versions(store)
    grounder = Grounder(store, schema, loaded.get("knowledge"), full)
    store.remember(dirty=True)
    settle(store, loaded.get("knowledge"))
    if full or ranks.is_outdated(store):
        _rank(store)
    refresh(store, schema)
    if schema.settings.wiki or store.state().get("wiki_learned"):
        from kgbuild.wiki.stage import fill_infoboxes  # slow to import

        fill_infoboxes(store, schema, grounder, full)
    if encoder.train_if_due(
        store, schema, _supervision(grounder, loaded), full, partial(_round, store, schema, grounder, loaded, full)
    ):
        grounder = Grounder(store, schema, loaded.get("knowledge"))
    encoder.read_due(store, schema)
    # New facts bear on the links of other documents, so the order of arrival matters little. One more round is enough.
    if revisit(store, _round(store, schema, grounder, loaded, full)):
        _round(store, schema, Grounder(store, schema, loaded.get("knowledge")), loaded, False)
    report_unused_labels(store)
    if ranks.has_drifted(store):
        _rank(store)
    with store.transaction():
        store.remember(dirty=False, schema=schema.checksum())
        return take_changes(store)


def _supervision(grounder: Grounder, loaded: Mapping[str, str]) -> str:
    return digest(grounder.checksum_of("features", "supervision"), loaded.get("model"))


def _rank(store: Store) -> None:
    populate(store)  # of a run that was killed
    ranks.rank_all(store)
    populate(store)


def _round(
    store: Store, schema: Schema, grounder: Grounder, loaded: Mapping[str, str], full: bool
) -> list[tuple[str, str]]:
    link(store, schema.settings, loaded, full)
    grounder.ground()
    score(store, schema, _supervision(grounder, loaded), full)
    weigh_rules(store, schema, grounder.checksum_of("inference"))
    store.run("learn/drop_snapshots", all=full)
    infer_readings(store, schema.settings.seed)
    ties = conclude(store, schema)
    # The marks go last, so that a run that is killed leaves the next one all that it needs to know.
    for query in ("ground/done", "learn/done"):
        while store.column(query)[0]:
            pass
    return ties


def conclude(store: Store, schema: Schema) -> list[tuple[str, str]]:
    """Brings facts, their relationships and the entities' ties in line with the candidates. Gives the changed ties."""
    infer_facts(store, schema.settings.seed)
    publish(store, schema.settings)
    return populate(store)


def revisit(store: Store, ties: list[tuple[str, str]]) -> int:
    """Marks the documents whose links some changed ties may move."""
    if not ties or not store.state().get("entities"):
        return 0
    return sum(store.column("link/revisit", pairs=pairs)[0] for pairs in batches(ties, BATCH))
