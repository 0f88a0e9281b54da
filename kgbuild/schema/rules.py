"""Cypher rules: the user's files in rules/, and those that kgbuild.yaml implies."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from kgbuild.errors import error_at
from kgbuild.plugin import DEFAULT_ACCURACY
from kgbuild.read.files import read_text
from kgbuild.resources import CYPHER, digest
from kgbuild.schema.reach import Reach, code_of, reach_of
from kgbuild.schema.settings import Relation, Settings, suggestion

SCOPES = ("sentence", "document", "candidate", "entity", "fact")
FUNCTIONS = ("and", "or", "imply", "equal", "linear", "ratio", "logical", "at_most_one")
_HEADERS = {
    "candidates": ("kind", "scope", "relation"),
    "supervision": ("kind", "scope", "relation", "accuracy"),
    "inference": ("kind", "scope", "function", "weight"),
}
_INFERRED = r":\s*(?:Factor|Features|Weight|OVER|DERIVED_FROM)\b|\.(?:probability|reading|score|support)\b"
_VOTES = r":\s*(?:Vote|VOTES_ON)\b"
# A rule that read a later stage's output would give different results in an update and in a fresh build.
_LATER_OUTPUT = {
    "candidates": rf"{_INFERRED}|{_VOTES}|:\s*LABELS\b|\.label\b",
    "supervision": _INFERRED,
    "inference": _INFERRED,
}
_OWN_OUTPUT = {"candidates": r":\s*(?:Candidate|Fact|SUBJECT|OBJECT|ARGUMENT|SUPPORTS)\b", "supervision": _VOTES}
_reach_of = lru_cache(maxsize=512)(reach_of)


@dataclass(frozen=True)
class Rule:
    name: str
    file: Path
    text: str
    kind: str
    scope: str | None
    relation: str | None = None
    accuracy: float = DEFAULT_ACCURACY
    function: str = "imply"
    weight: float | None = None  # None is learned
    parameters: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def checksum(self) -> str:
        return digest(self.text, self.relation, self.parameters, self.weight is None)

    @property
    def reach(self) -> Reach:
        return _reach_of(self.text, self.scope)

    @property
    def reads_own_stage(self) -> bool:
        if self.kind == "candidates" and self.scope in ("candidate", "fact"):
            return True
        return self.kind in _OWN_OUTPUT and bool(re.search(_OWN_OUTPUT[self.kind], code_of(self.text)))

    @property
    def is_implied(self) -> bool:
        return self.file.parent == CYPHER / "rules"

    @property
    def reads_known_facts(self) -> bool:
        return bool(re.search("KnownFact|LOADED_FACT|LoadedEntity", code_of(self.text)))


def read_rule(path: Path, name: str, settings: Settings, relation: str | None = None) -> Rule:
    text = (_shipped(path) if relation else read_text(path)).rstrip().removesuffix(";")
    header, lines = _header(text)

    def choice(key: str, options: tuple[str, ...], required: bool = True) -> str | None:
        if key not in header:
            if required:
                raise error_at(path, 1, f"add a line `// {key}: ...` at the top, with one of {', '.join(options)}")
            return None
        if chosen := next((option for option in options if option.lower() == header[key].lower()), None):
            return chosen
        raise error_at(path, lines[key], f"unknown {key} '{header[key]}'. {suggestion(header[key], options)}")

    def number(key: str, low: float, high: float, wanted: str) -> float:
        value = float(header[key]) if re.fullmatch(r"[-+]?\d*\.?\d+", header[key]) else math.nan
        if not low < value < high:
            raise error_at(path, lines[key], f"{key} must be {wanted}")
        return value

    kind = str(choice("kind", tuple(_HEADERS)))
    for key in header.keys() - set(_HEADERS[kind]):
        raise error_at(path, lines[key], f"a rule of this kind has no '{key}'. {suggestion(key, _HEADERS[kind])}")
    if later := re.search(_LATER_OUTPUT[kind], code := code_of(text)):
        cause = f"a {kind} rule cannot read '{later[0]}', which is only derived after it has run"
        raise error_at(path, code.count("\n", 0, later.start()) + 1, cause)
    if kind != "inference":
        relation = relation or choice("relation", tuple(settings.relations))
    learned = header.get("weight", "learned").lower() == "learned"
    return Rule(
        name,
        path,
        text,
        kind,
        choice("scope", SCOPES, required=False),
        relation,
        number("accuracy", 0.5, 1, "above 0.5 and below 1") if "accuracy" in header else DEFAULT_ACCURACY,
        choice("function", FUNCTIONS, required=kind == "inference") or "imply",
        None if learned else number("weight", -1000, 1000, "`learned` or a number between -1000 and 1000"),
        _parameters(relation, settings.relations[relation], kind) if relation else {},
    )


def implied_rules(settings: Settings, written: list[Rule]) -> Iterator[Rule]:
    replaced = {rule.relation for rule in written if rule.kind == "candidates"}
    for name, relation in settings.relations.items():
        wanted = {
            "candidates": name not in replaced,
            "known_fact": True,
            "known_otherwise": len(relation.roles) == 2,
            "same_entity": len(relation.roles) > 1,
            "functional": relation.functional,
        }
        for rule in filter(wanted.__getitem__, wanted):
            yield read_rule(CYPHER / "rules" / f"{rule}.cypher", f"{name}:{rule}", settings, name)


@lru_cache
def _shipped(path: Path) -> str:
    return path.read_text("utf-8")


def _parameters(name: str, relation: Relation, kind: str) -> dict[str, Any]:
    shared = {"relation": name, "roles": relation.roles, "symmetric": relation.symmetric}
    if kind == "candidates":
        return shared | {"types": list(relation.arguments.values()), "maxDistance": relation.max_distance}
    return shared


def _header(text: str) -> tuple[dict[str, str], dict[str, int]]:
    """The `// key: value` lines among the comments at the top."""
    values, lines = {}, {}
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("//"):
            break
        if match := re.fullmatch(r"\s*//\s*(\w+)\s*:\s*(\S+)\s*(?://.*)?", line):
            values[match[1].lower()], lines[match[1].lower()] = match[2], number
    return values, lines
