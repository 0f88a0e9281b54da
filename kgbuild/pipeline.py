"""The stages of `infer`, in order."""

from kgbuild.corpus.ingest import refresh
from kgbuild.ground.grounder import Grounder, report_unused_labels
from kgbuild.learn.marginals import infer_facts, infer_readings
from kgbuild.learn.rule_weights import weigh_rules
from kgbuild.learn.scoring import score
from kgbuild.load.sources import versions
from kgbuild.publish.relationships import Changes, publish, take_changes
from kgbuild.resources import digest
from kgbuild.schema.definition import Schema
from kgbuild.store.connection import Store


def is_current(store: Store, schema: Schema) -> bool:
    state = store.state()
    return not state.get("dirty") and state.get("schema") == schema.checksum()


def infer(store: Store, schema: Schema, full: bool) -> Changes:
    if not full and is_current(store, schema):
        return Changes()
    loaded, seed = versions(store), schema.settings.seed
    grounder = Grounder(store, schema, loaded.get("facts"), full)
    store.remember(dirty=True)
    refresh(store, schema)
    grounder.ground()
    report_unused_labels(store)
    score(store, schema, digest(grounder.checksum_of("features", "supervision"), loaded.get("model")), full)
    weigh_rules(store, schema, grounder.checksum_of("inference"))
    store.run("learn/drop_snapshots", all=full)
    infer_readings(store, seed)
    conclude(store, schema)
    # The marks go last, so that a run that is killed leaves the next one all that it needs to know.
    for query in ("ground/done", "learn/done"):
        while store.column(query)[0]:
            pass
    with store.transaction():
        store.remember(dirty=False, schema=schema.checksum())
        return take_changes(store)


def conclude(store: Store, schema: Schema) -> None:
    """Brings facts and their relationships in line with the candidates that there are."""
    infer_facts(store, schema.settings.seed)
    publish(store, schema.settings.publish_at)
