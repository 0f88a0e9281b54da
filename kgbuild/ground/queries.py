"""Runs a Cypher rule as a subquery, with its scope bound."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from kgbuild.errors import error_at
from kgbuild.schema.reach import code_of
from kgbuild.schema.rules import Rule
from kgbuild.store.connection import QueryError, Row, Store, query_text


def checked_columns(store: Store, rule: Rule) -> list[str]:
    """Has the server plan the rule, without running it."""
    with _blamed(rule, 0):
        columns, only_reads = store.explain(_bound(rule, f"MATCH ({rule.scope})"), rule.parameters)
    if not only_reads:
        raise error_at(rule.file, 1, "a rule only reads; kgbuild writes what it returns")
    if unknown := re.search(rf"\$(?!(?:{'|'.join(rule.parameters) or '-'})\b)\w+", code_of(rule.text)):
        line = rule.text.count("\n", 0, unknown.start()) + 1
        raise error_at(rule.file, line, f"there is no parameter {unknown[0]}")
    allowed = _allowed_columns(rule)
    if not any(required <= set(columns) <= required | optional for required, optional in allowed):
        wanted = ", or ".join(" and ".join(f"`{name}`" for name in sorted(required)) for required, _ in allowed)
        extra = f" It may add {', '.join(sorted(allowed[0][1]))}." if allowed[0][1] else ""
        cause = f"the rule must return {wanted}, but returns {', '.join(columns) or 'nothing'}.{extra}"
        raise error_at(rule.file, last_return(rule), cause)
    return columns


def run_rule(store: Store, rule: Rule, projection: str, origins: Sequence[str], relations: Sequence[str]) -> list[Row]:
    """Rows of the origin followed by `projection`, which is an expression list over the rule's columns."""
    scope = query_text(f"scopes/{rule.scope if rule.scope in ('sentence', 'candidate') else 'document'}")
    head = f"MATCH (_origin) WHERE elementId(_origin) IN $origins\n{scope}CALL (_scoped) {{\n"
    text = f"{head}{_bound(rule, f'WITH _scoped AS {rule.scope}')}\n}}\nRETURN elementId(_origin), {projection}"
    # A candidate rule builds on the candidates of other relations.
    scoped = [rule.relation] if rule.kind == "supervision" else relations
    with _blamed(rule, head.count("\n")):
        return store.run_text(rule.name, text, rule.parameters | {"origins": origins, "scopeRelations": scoped})


def last_return(rule: Rule) -> int:
    ends = [match.start() for match in re.finditer(r"(?i)\bRETURN\b", code_of(rule.text))]
    return rule.text.count("\n", 0, ends[-1] if ends else len(rule.text)) + 1


def _allowed_columns(rule: Rule) -> list[tuple[set[str], set[str]]]:
    if rule.kind == "candidates":
        return [(set(rule.parameters["roles"]), set()), ({"arguments"}, set())]
    if rule.kind == "supervision":
        return [({"candidate", "label"}, {"trigger"})]
    optional = {"feature", "strength", "negated"}
    return [({"variables"}, optional), ({"body", "head"}, optional)]


def _bound(rule: Rule, binding: str) -> str:
    """The rule with the binding before each of its branches, and every line at its own number."""
    if rule.scope is None:
        return rule.text
    depth, cuts = 0, [0]
    for match in re.finditer(r"(?i)[{}]|(?<![.\w])UNION(?:\s+(?:ALL|DISTINCT))?\b", code_of(rule.text)):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0 and match[0] != "}":
            cuts.append(match.end())
    return "".join(f" {binding} WITH * {rule.text[a:b]}" for a, b in zip(cuts, [*cuts[1:], None], strict=True))


@contextmanager
def _blamed(rule: Rule, lines_before: int) -> Iterator[None]:
    try:
        yield
    except QueryError as error:
        line = min(error.line - lines_before, rule.text.count("\n") + 1) if error.line else last_return(rule)
        raise error_at(rule.file, max(line, 1), error.cause) from None
