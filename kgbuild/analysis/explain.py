"""A fact's sentences, factors, labels and links; or the stage that lost it."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from kgbuild.analysis.review import pieces
from kgbuild.errors import KgbuildError, NotFound
from kgbuild.ground.derived import fact_id
from kgbuild.learn.examples import BIAS, read_examples
from kgbuild.learn.odds import logit
from kgbuild.learn.scoring import weights_for
from kgbuild.link.decisions import find_entities
from kgbuild.publish.export import fact_row
from kgbuild.read.tables import Fields
from kgbuild.schema.settings import Relation, Settings, plain_name, suggestion
from kgbuild.store.connection import Store, query_text
from kgbuild.text import entity_key

MOST_SENTENCES = 5  # of one fact
MOST_FACTORS = 12  # of one variable; the rest are summed
_MOST_JOINT = 200


def explain(store: Store, settings: Settings, relation: str, names: Sequence[str]) -> Fields:
    """`names` has each argument's name or id."""
    relation, own = _relation(settings, relation)
    if len(names) != len(own.roles):
        raise KgbuildError(f"{relation} has {len(own.roles)} arguments: {', '.join(own.roles)}. Name each.")
    entities = [_entities(store, name) for name in names]
    # An infobox's value may link to a page of another name.
    values = (
        store.mapping("explain/values", ids=entities[0], relation=relation) if relation.startswith("infobox:") else None
    )
    entities[-1] += (id for value, id in (values or {}).items() if entity_key(value) == entity_key(names[-1]))
    ids = {fact_id(relation, own.roles, own.symmetric, list(ends)) for ends in product(*entities)}
    facts = [
        _described(store, fact_row(row))
        for row in store.stream(query_text("explain/facts", "publish/fact_rows"), {"ids": list(ids)})
    ]
    answer: Fields = {"relation": relation, "arguments": list(names), "facts": facts, "lost": None}
    if not facts and values is not None:
        cause = f"no extractor gives this value a probability of 0.1. Found instead: {', '.join(values) or 'nothing'}"
        answer["lost"] = {"stage": "no candidate", "cause": cause, "sentences": []}
    elif not facts:
        answer["lost"] = _loss(store, own, names, entities)
    elif facts[0]["probability"] < settings.publish_at:
        cause = f"its probability is {facts[0]['probability']:.2f}, and facts are published from {settings.publish_at}"
        answer["lost"] = {"stage": "low probability", "cause": cause, "sentences": []}
    return answer


def _relation(settings: Settings, given: str) -> tuple[str, Relation]:
    if known := settings.relation_named(given):
        return known, settings.relations[known]
    prefix, colon, name = given.partition(":")
    if not colon:
        prefix, name = "infobox" if settings.wiki else "open" if settings.finds_open_relations else "", given
    if prefix not in ("infobox", "open"):
        raise NotFound(f"kgbuild.yaml has no relation '{given}'. {suggestion(given, list(settings.relations))}")
    return f"{prefix}:{plain_name(name)}", Relation.model_validate({"subject": [], "object": []})


def _entities(store: Store, name: str) -> list[str]:
    """Those of this id or name, and those that mentions of this name were linked to."""
    found = [one["id"] for one in find_entities(store, name)] + store.column("explain/linked", key=entity_key(name))
    return list(dict.fromkeys(found))


def marked(sentence: str, spans: Sequence[Sequence[int]]) -> str:
    """With brackets around each span."""
    parts = pieces(sentence, [span for span in spans if span[0] < span[1]])
    return " ".join("".join(f"[{part}]" if place % 2 else part for place, part in enumerate(parts)).split())


def _described(store: Store, fact: Fields) -> Fields:
    rows = store.stream(query_text("explain/candidates"), {"id": fact["id"], "most": MOST_SENTENCES})
    own = {name: value for name, value in fact.items() if name != "evidence"}
    return own | {
        "candidates": [_candidate(store, row) for row in rows],
        "factors": list(_joint(store, "fact", fact["id"])),
    }


def _candidate(store: Store, row: Fields) -> Fields:
    node, id, own = row.pop("node"), row.pop("id"), row.pop("own")
    row["sentence"] = " … ".join(marked(text, spans) for text, spans in row.pop("sentences"))
    if ":" in own["relation"]:
        about = ("way", "class", "status", "given", "crf", "precedent", "strength")
        factors = []
        row["figures"] = {name: own[name] for name in about if name in own}
    else:
        ((example,),) = read_examples(store, [node]).values()
        weights = weights_for(store, own["relation"], [example])
        factors = [
            {"factor": name, "contribution": weights[name]}
            for name in (BIAS, *example.features, *example.vote_features())
            if name in weights
        ]
    factors += (one for layer in ("candidate", "fact") for one in _joint(store, layer, id))
    factors.sort(key=lambda one: -abs(one["contribution"]))  # type: ignore[arg-type]
    if rest := factors[MOST_FACTORS:]:
        total = round(sum(one["contribution"] for one in rest), 4)  # type: ignore[misc]
        factors[MOST_FACTORS:] = [{"factor": f"{len(rest)} others", "contribution": total}]
    return row | {"factors": factors}


def _joint(store: Store, layer: str, id: str) -> Iterator[Fields]:
    """What each joint factor adds to a variable's log-odds, with the others as their own evidence has them."""
    if not (rows := store.column("learn/blankets", layer=layer, ids=[id])[0][:_MOST_JOINT]):
        return
    from kgbuild.inference.marginals import infer  # slow to import
    from kgbuild.learn.blankets import Blankets, StoredFactor, StoredVariable

    for _, *fields in rows:
        factor = StoredFactor(*fields)
        factor.arguments.sort()
        found = store.column("learn/variables", layer=layer, ids=[one for _, one, _ in factor.arguments])[0]
        variables = {one: StoredVariable(*own) for one, *own in found} | {
            id: StoredVariable(0.0, None, 0.5, 0.5, None, None)
        }
        chances = infer(Blankets(layer, variables, [factor]).own_graph(), 0).probabilities[1::2]
        others = store.column("explain/names", ids=sorted(variables.keys() - {id})[:5])
        name = f"{factor.rule} ({factor.function}){' with ' * bool(others)}{'; '.join(others)}"
        yield {"factor": name, "contribution": round(logit(chances[list(variables).index(id)]), 4)}


def _loss(store: Store, relation: Relation, names: Sequence[str], entities: Sequence[list[str]]) -> Fields:
    for name, ids, (role, wanted) in zip(names, entities, relation.arguments.items(), strict=True):
        types = store.column("explain/types", ids=ids)
        if not types or wanted and set(wanted).isdisjoint(types):
            sentences = _sentences_with(store, [name])
            cause = f"no {' or '.join(wanted) or 'mention'} is found for '{name}'"
            if types:
                cause += f", which is only taken for {', '.join(types)}; it is the {role}"
            advice = (
                "Add it to a dictionary, or write a mentions plugin." if sentences else "No document has these words."
            )
            return {"stage": "no mention", "cause": f"{cause}. {advice}", "sentences": sentences}
    if together := store.run("explain/together", entities=entities):
        sentences = [{"doc": doc, "sentence": marked(text, spans)} for doc, text, spans, _ in together]
        gap, cause = min(row["gap"] for row in together), "their mentions share a sentence, but no rule pairs them"
        if relation.arguments[relation.roles[0]] and gap > relation.max_distance:
            cause = f"their mentions are {gap} tokens apart, and max_distance is {relation.max_distance}"
        return {"stage": "no candidate", "cause": cause, "sentences": sentences}
    if sentences := _sentences_with(store, names):
        return {
            "stage": "no mention",
            "cause": "where a sentence has all the names, one is not found, or is linked elsewhere",
            "sentences": sentences,
        }
    return {
        "stage": "no candidate",
        "cause": "no sentence mentions them all. Try `pronouns: true`, or a candidate rule.",
        "sentences": [],
    }


def _sentences_with(store: Store, names: Sequence[str]) -> list[Fields]:
    rows, pattern = (
        store.run("explain/sentences", words=[name.lower() for name in names]),
        "|".join(map(re.escape, names)),
    )
    return [
        {"doc": doc, "sentence": marked(text, [one.span() for one in re.finditer(pattern, text, re.IGNORECASE)])}
        for doc, text in rows
    ]
