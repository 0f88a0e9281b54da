"""Learns anew when enough of the wiki has changed, and makes the values found in changed articles candidates."""

import gc
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

from kgbuild.corpus.nodes import INFOBOX_SOURCE, home_id, wording_of
from kgbuild.ground.derived import Argument, Derivation, Derived, add, candidate_row
from kgbuild.ground.grounder import INFOBOXES, Grounder
from kgbuild.learn.odds import logit
from kgbuild.parse.mentions import mention_at
from kgbuild.progress import batches, log, progress_bar
from kgbuild.resources import digest
from kgbuild.schema.definition import Schema, wiki_version
from kgbuild.schema.settings import plain_name
from kgbuild.store import cascade
from kgbuild.store.connection import BATCH, Store
from kgbuild.text import Mention, entity_key
from kgbuild.wiki.archive import save_model, stored_model
from kgbuild.wiki.articles import Article, read_articles, resolved
from kgbuild.wiki.elsewhere import passages_about
from kgbuild.wiki.findings import Finding
from kgbuild.wiki.model import Model
from kgbuild.wiki.predicates import topic_mentions
from kgbuild.wiki.values import key_of
from kgbuild.wiki.verdicts import Verdicts

PREFIX = "infobox:"  # of the relation
MOST_DRIFT = 0.05  # the share of the pages that may change before the extractors are trained again
_AT_ONCE = 400  # articles


def fill_infoboxes(store: Store, schema: Schema, grounder: Grounder, full: bool) -> None:
    if not schema.settings.wiki:
        cascade.retract(store, store.column("ground/all_derivations", rules=[INFOBOXES]))
        with store.transaction():
            save_model(store, None)
            store.remember(wiki_learned=None, wiki_model=None)
        return
    _learn_if_due(store, schema, full)
    grounder.done([INFOBOXES])
    everything = not store.state().get("wiki_applied")
    ids, verdicts = store.column("wiki/all_due" if everything else "wiki/pending_due"), Verdicts(store)
    with progress_bar("Reading articles", len(ids)) as advance:
        for batch in batches(ids, _AT_ONCE):
            articles = list(read_articles(store, batch, with_hits=True, with_nodes=True))
            _reconcile(grounder, articles, *derive(current_model(store), articles, verdicts))
            advance(len(batch))
    if everything:
        store.remember(wiki_applied=True)


def current_model(store: Store) -> Model | None:
    version = store.state().get("wiki_model", "")
    return stored_model(store, version) if version.startswith(wiki_version()) else None


def _learn_if_due(store: Store, schema: Schema, full: bool) -> None:
    settings, state, ((pages, untaught),) = schema.settings, store.state(), store.run("wiki/counts")
    options = settings.model_dump(include={"wiki": {"sentence_classifier", "path_length", "retraining"}})
    parsing = settings.language, settings.parsed_sentences, settings.models
    signature = digest(wiki_version(), options, schema.hierarchy, parsing, settings.seed)
    before = state.get("wiki_pages", 0)
    drift = max(untaught, before - (pages - untaught))
    if not (full or state.get("wiki_learned") != signature or drift > MOST_DRIFT * before):
        return
    from kgbuild.wiki.course import learn_from_store  # slow to import

    if pages:
        log.info("Learning from the infoboxes of %d pages.", pages)
    if not (model := learn_from_store(store, schema)):
        log.warning("No infobox is on three articles, so there is nothing to learn from. Ingest a MediaWiki dump.")
    store.remember(wiki_learned="unfinished", wiki_model=None, wiki_applied=None)
    save_model(store, model)
    while store.column("wiki/taught")[0]:
        pass
    store.remember(wiki_learned=signature, wiki_model=wiki_version() + secrets.token_hex(8), wiki_pages=pages)
    gc.collect()  # the teachers, before the articles are read again


def derive(
    model: Model | None, articles: Sequence[Article], verdicts: Verdicts
) -> tuple[Derived, dict[str, dict[str, Any]]]:
    """The candidates, and the mentions that they need. A row names its mentions by their ids."""
    derived, mentions = Derived(), dict[str, dict[str, Any]]()
    readable = [one for one in articles if one.markup.kind == "article" and one.sentences]
    if not (model and readable):
        return derived, mentions
    for finding in model.find(readable, {one.id: list(passages_about(one)) for one in readable}):
        ends = list(_arguments(finding, model))
        mentions |= {argument.id: row for argument, row in ends}
        name, given = finding.attribute.name, finding.attribute.value_in(finding.article)
        relation = PREFIX + plain_name(name).replace(":", "_")
        verdict = verdicts.of(finding.article.id, name, finding.value)
        id, row = candidate_row(relation, ["subject", "object"], False, [argument for argument, _ in ends])
        own = {
            **{"title": finding.article.id, "class": finding.kind.name, "template": finding.kind.templates[0]},
            **{"attribute": name, "value": finding.value, "status": finding.status},
            "given": "; ".join(given.lines) if given and finding.status == "contradicts" else None,
            "score": logit(round(finding.probability, 3) if verdict is None else float(verdict)),
            **{name: round(figure, 3) for name, figure in finding.figures.items()},
        }
        row["properties"] |= own
        derived[Derivation(INFOBOXES, finding.article.node, digest(id, own))] = row
    return derived, mentions


def _arguments(finding: Finding, model: Model) -> Iterator[tuple[Argument, dict[str, Any]]]:
    """Where the sentence does not name the topic, its mention is empty."""
    article, document, sentence = finding.article, finding.document, finding.sentence
    value = mention_at(sentence, *finding.span, "value", INFOBOX_SOURCE)
    named = (one for one in topic_mentions(article, sentence, pronouns=True) if not one.overlaps(value))
    topic = next(named, Mention(sentence, 0, 0, sentence.start, sentence.start, "topic", "", None))
    target = next((to for start, end, to in document.markup.links if (start, end) == finding.span), None)
    meant = ("page", resolved(target, model.redirects)) if target else ("value", finding.value)
    for mention, (type, name) in ((topic, ("page", article.id)), (value, meant)):
        entity = {
            "id": home_id(type, name if type == "page" else key_of(name)),
            "type": type,
            "name": name,
            "key": entity_key(name),
        }
        id = f"{document.id}:{mention.start}-{mention.end}:{mention.type}:{digest(entity['id'])[:8]}"
        own = {
            field: getattr(mention, field) for field in ("first", "stop", "start", "end", "type", "text", "confidence")
        }
        own |= {"id": id, "doc": document.id, "source": INFOBOX_SOURCE, "entity": entity["id"]}
        argument = Argument(
            id, id, document.id, mention.start, mention.end, entity["id"], entity["key"], 1.0, wording_of(sentence)
        )
        yield argument, {"sentence": document.sentence_nodes[sentence.start], "mention": own, "entity": entity}


def _reconcile(
    grounder: Grounder, articles: Sequence[Article], wanted: Derived, mentions: dict[str, dict[str, Any]]
) -> None:
    store, stored = grounder.store, grounder.derivations([INFOBOXES], [one.node for one in articles])
    for batch in batches((key for key in wanted if key not in stored), BATCH):
        needed = [mentions[id] for id in dict.fromkeys(id for key in batch for id in wanted[key]["mentions"])]
        entities = {(one["entity"]["id"], one["entity"]["name"]): one["entity"] for one in needed}
        with store.transaction():
            store.write("corpus/write_entities", (entities[key] for key in sorted(entities)))
            nodes = store.mapping("wiki/add_mentions", rows=[[one["sentence"], one["mention"]] for one in needed])
            rows = {key: wanted[key] | {"mentions": [nodes[id] for id in wanted[key]["mentions"]]} for key in batch}
            add(store, "candidates", rows)
    cascade.retract(store, [edge for key, edge in stored.items() if key not in wanted])
