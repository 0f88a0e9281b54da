"""Compares the stored mentions, candidates, labels, features, votes and factors with what would be derived now."""

from collections import Counter
from collections.abc import Iterator

from kgbuild.corpus.nodes import stored_documents, stored_sentences
from kgbuild.corpus.writer import Writer
from kgbuild.ground import functions
from kgbuild.ground.derived import Derived
from kgbuild.ground.grounder import Grounder
from kgbuild.ground.labels import label_changes
from kgbuild.ground.open_relations import RULE, derive_open
from kgbuild.ground.regions import origins_in, region_of
from kgbuild.progress import batches
from kgbuild.resources import digest
from kgbuild.schema.reach import Reach


def grounding_faults(grounder: Grounder) -> Counter[str]:
    faults = Counter(_text_faults(grounder)) + Counter(_rule_faults(grounder)) + Counter(_function_faults(grounder))
    return faults + Counter(grounder.store.mapping("audit/structure"))


def _text_faults(grounder: Grounder) -> Iterator[str]:
    store, writer = grounder.store, Writer(grounder.store, grounder.schema)
    for ids in batches(store.column("corpus/outdated", settings="any"), 100):
        sentences = stored_sentences(store, ids)
        parsed = [(document, sentences[document.id]) for document, _ in stored_documents(store, ids)]
        for document, its in parsed:
            in_place = all(document.text.startswith(one.text, one.start) for one in its)
            if not in_place or "".join(document.text.split()) != "".join("".join(one.text for one in its).split()):
                yield "documents whose sentences are not their text"
        yield from ("documents whose mentions are not those that the schema finds" for _ in writer.differing(parsed))


def _rule_faults(grounder: Grounder) -> Iterator[str]:
    for rule in grounder.rules:
        for origins in origins_in(grounder.store, region_of(rule.scope, Reach.GLOBAL, True)):
            # A rule that reads its own stage may see, in the finished graph, a reason not to derive what it did.
            yield from _differences(
                grounder, [rule.name], origins, grounder.derive([rule], origins), rule.reads_own_stage
            )


def _function_faults(grounder: Grounder) -> Iterator[str]:
    store, schema = grounder.store, grounder.schema
    voters = schema.functions_of("supervision")
    for origins in origins_in(store, "all_documents"):
        yield from (
            "candidates with the wrong label" for _ in label_changes(store, schema.settings, origins).candidates
        )
        if schema.settings.finds_open_relations:
            yield from _differences(grounder, [RULE], origins, derive_open(store, schema.settings, origins))
        groups = functions.read_job(store, schema, schema.functions_of("features"), origins).groups()
        yield from _differences(grounder, [one.name for one in voters], origins, functions.votes(voters, groups))
        bare = [group._replace(nodes=[node._replace(versions=[]) for node in group.nodes]) for group in groups]
        wanted = {
            (id, row["id"], digest(row["features"]))
            for row in functions.missing_features(schema.functions_of("features"), bare)
            for id in row["candidates"]
        }
        rows = store.run("audit/features", ids=[node.id for group in groups for node in group.nodes])
        stored = {(candidate, id, digest(features)) for id, features, candidates in rows for candidate in candidates}
        yield from ("candidates with the wrong features" for _ in {id for id, _, _ in wanted ^ stored})


def _differences(
    grounder: Grounder, names: list[str], origins: list[str], wanted: Derived, allow_extra: bool = False
) -> Iterator[str]:
    stored = grounder.derivations(names, origins)
    yield from (f"rows of {key.rule} that are missing" for key in wanted.keys() - stored.keys())
    if not allow_extra:
        yield from (f"rows that {key.rule} no longer derives" for key in stored.keys() - wanted.keys())
