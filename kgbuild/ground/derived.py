"""What the rows of each kind of rule become: candidates with their facts, votes, or factors."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from kgbuild.errors import KgbuildError, error_at
from kgbuild.ground.queries import last_return, run_rule
from kgbuild.progress import batches
from kgbuild.resources import digest
from kgbuild.schema.rules import Rule
from kgbuild.schema.settings import Settings
from kgbuild.store.connection import BATCH, Store

LONGEST_FEATURE = 300  # characters; a weight's id is indexed
_UNORDERED = ("and", "or", "equal", "at_most_one")


class Derivation(NamedTuple):
    rule: str
    origin: str  # the element id of the document, entity or fact in whose scope the rule found it
    id: str


Derived = dict[Derivation, dict[str, Any]]


class Argument(NamedTuple):
    node: str
    id: str
    doc: str
    start: int
    end: int
    entity: str | None
    key: str | None
    confidence: float
    wording: str


def derive(
    store: Store, settings: Settings, rules: Sequence[tuple[Rule, list[str]]], origins: Sequence[str]
) -> Derived:
    """What some rules of one kind, each with its columns, say about some origins."""
    found = [
        (rule, run_rule(store, rule, _projection(rule, columns), origins, list(settings.relations)))
        for rule, columns in rules
    ]
    if rules[0][0].kind == "candidates":
        nodes = {node for _, rows in found for _, arguments in rows for node in arguments or () if node}
        details = (store.column("ground/mention_details", nodes=batch)[0] for batch in batches(nodes, 10 * BATCH))
        mentions = {fields[0]: Argument(*fields) for part in details for fields in part}
        return {key: row for rule, rows in found for key, row in _candidates(rule, rows, mentions)}
    convert = _votes if rules[0][0].kind == "supervision" else _factors
    return {key: row for rule, rows in found for key, row in convert(rule, rows)}


def add(store: Store, kind: str, derived: Derived) -> None:
    by_id: dict[str, dict[str, Any]] = {}  # a query does not see in one row what it wrote for another
    for (rule, origin, id), row in derived.items():
        by_id.setdefault(id, {"id": id, "derivations": [], **row})["derivations"].append([rule, origin])
    rows = by_id.values()
    if kind != "candidates":
        store.write("ground/add_votes" if kind == "supervision" else "ground/add_factors", rows)
        return
    for batch in batches(rows, BATCH):
        stated = [(row["id"], *claim) for row in batch if (claim := row.pop("claim"))]
        support = {id: {"candidate": id, "fact": fact["id"], "confidence": trust} for id, fact, trust in stated}
        with store.transaction():
            store.write("ground/add_candidates", batch)
            store.write("ground/add_facts", {fact["id"]: fact for _, fact, _ in stated}.values())
            store.write("ground/add_support", support.values())


def vote(rule: str, origin: str, candidate: str, label: bool, trigger: str) -> tuple[Derivation, dict[str, Any]]:
    row = {"candidate": candidate, "label": label, "trigger": trigger}
    return Derivation(rule, origin, digest(rule, candidate, label, trigger)), row


def _projection(rule: Rule, columns: list[str]) -> str:
    def optional(*names: str) -> str:
        return ", ".join(name if name in columns else f"null AS {name}" for name in names)

    if rule.kind == "candidates":
        roles = ", ".join(f"`{role}`" for role in rule.parameters["roles"])
        return f"[_one IN {'arguments' if 'arguments' in columns else f'[{roles}]'} | elementId(_one)]"
    if rule.kind == "supervision":
        return f"candidate.id, candidate:Candidate, candidate.relation, label, {optional('trigger')}"
    variables = "variables" if "variables" in columns else "[] + body + head"
    wrong = f"any(_one IN {variables} WHERE NOT _one:Variable)"
    extras = optional("feature", "strength", "negated")
    return f"{wrong}, [_one IN {variables} | [_one.id, elementId(_one), _one:Fact]], {extras}"


def _fault(rule: Rule, cause: str) -> KgbuildError:
    return error_at(rule.file, last_return(rule), cause)


def _candidates(
    rule: Rule, rows: Iterable[Any], mentions: dict[str, Argument]
) -> Iterator[tuple[Derivation, dict[str, Any]]]:
    roles = rule.parameters["roles"]
    for origin, nodes in rows:
        if nodes is None or None in nodes:
            continue  # from an OPTIONAL MATCH
        if len(nodes) != len(roles) or not all(node in mentions for node in nodes):
            raise _fault(rule, f"each of {', '.join(roles)} must be a Mention node")
        arguments = [mentions[node] for node in nodes]
        if any(one.doc != arguments[0].doc for one in arguments):
            raise _fault(rule, "a candidate's mentions must be in one document; join documents in an inference rule")
        if len(set(nodes)) == len(nodes):
            id, row = candidate_row(str(rule.relation), roles, rule.parameters["symmetric"], arguments)
            yield Derivation(rule.name, origin, id), row


def candidate_row(
    relation: str, roles: list[str], symmetric: bool, arguments: list[Argument]
) -> tuple[str, dict[str, Any]]:
    """A candidate's id, and the row that writes it with the fact that it claims."""
    edges = ["SUBJECT", "OBJECT"] if roles == ["subject", "object"] else ["ARGUMENT"] * len(roles)
    if symmetric:
        arguments.sort(key=lambda one: (one.start, one.id))
    ids, keys, claim = [one.id for one in arguments], {one.entity: one.key for one in arguments if one.entity}, None
    if len(keys) == len(roles):
        entities = sorted(keys) if symmetric else list(keys)
        fact = {"id": fact_id(relation, roles, symmetric, entities), "relation": relation, "entities": entities}
        fact |= {"keys": [keys[id] for id in entities], "edges": edges, "roles": roles}  # type: ignore[misc]
        claim = fact, math.prod(one.confidence for one in arguments)
    spans = [offset for one in arguments for offset in (one.start, one.end)]
    own = {
        "doc": arguments[0].doc,
        "relation": relation,
        "mentions": ids,
        "spans": spans,
        "wording": arguments[0].wording,
    }
    row = {
        "mentions": [one.node for one in arguments],
        "edges": edges,
        "roles": roles,
        "claim": claim,
        "properties": own,
    }
    return digest(_shape(relation, symmetric, *roles), ids), row


def fact_id(relation: str, roles: list[str], symmetric: bool, entities: list[str]) -> str:
    return digest(_shape(relation, symmetric, *roles), *(sorted(entities) if symmetric else entities))


@lru_cache(maxsize=1024)
def _shape(relation: str, symmetric: bool, *roles: str) -> str:
    return digest(relation, list(roles), symmetric)


def _votes(rule: Rule, rows: Iterable[Any]) -> Iterator[tuple[Derivation, dict[str, Any]]]:
    for origin, id, is_candidate, relation, label, trigger in rows:
        if is_candidate is False or not isinstance(label, bool | None):
            raise _fault(rule, "`candidate` must be a Candidate node, and `label` true, false or null")
        if relation == rule.relation and label is not None:
            yield vote(rule.name, origin, id, label, str(trigger or "").lower())


def _factors(rule: Rule, rows: Iterable[Any]) -> Iterator[tuple[Derivation, dict[str, Any]]]:
    for origin, is_wrong, variables, feature, strength, negated in rows:
        if not variables or any(node is None for _, node, _ in variables):
            continue
        if is_wrong:
            raise _fault(rule, "each variable must be a Candidate or a Fact node")
        strength, negated = 1.0 if strength is None else strength, negated or [False] * len(variables)
        if not isinstance(strength, int | float) or not math.isfinite(strength):
            raise _fault(rule, "`strength` must be a number")
        if not isinstance(negated, list) or [type(flag) for flag in negated] != [bool] * len(variables):
            raise _fault(rule, "`negated` must be a list with true or false for each variable")
        nodes = {id: node for id, node, _ in variables}
        *body, head = zip((id for id, _, _ in variables), negated, strict=True)
        # The order in which Neo4j collects rows must not make another factor.
        arguments = sorted([*body, head]) if rule.function in _UNORDERED else [*sorted(body), head]
        tied = "" if feature is None or rule.weight is not None else str(feature)[:LONGEST_FEATURE]
        own = {
            "rule": rule.name,
            "function": rule.function,
            "weight": f"{rule.name}|{tied}",
            "strength": float(strength),
        }
        own["layer"] = "fact" if any(is_fact for _, _, is_fact in variables) else "candidate"
        row = {"properties": own, "variables": [(nodes[id], flag) for id, flag in arguments]}
        yield Derivation(rule.name, origin, digest(own, arguments)), row
