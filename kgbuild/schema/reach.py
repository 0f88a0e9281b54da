"""How far from its scope a Cypher rule can see, which decides the changes that must rerun it.

The rule's patterns are walked outward from the scope's variable. Whatever the walk cannot account for makes the
rule global, so a doubt costs time and not correctness.
"""

import re
from enum import Enum

_ARGUMENT = "SUBJECT"
# (kind of node, relationship type) -> (the kind at the other end, whether that leads into other documents)
_STEPS = {
    ("document", "HAS_SENTENCE"): ("sentence", 0),
    ("sentence", "HAS_SENTENCE"): ("document", 0),
    ("sentence", "HAS_MENTION"): ("mention", 0),
    ("mention", "HAS_MENTION"): ("sentence", 0),
    ("mention", "REFERS_TO"): ("entity", 0),
    ("mention", _ARGUMENT): ("candidate", 0),
    ("candidate", _ARGUMENT): ("mention", 0),
    ("candidate", "SUPPORTS"): ("fact", 0),
    ("candidate", "VOTES_ON"): ("vote", 0),
    ("candidate", "LABELS"): ("label", 0),
    ("vote", "VOTES_ON"): ("candidate", 0),
    ("fact", _ARGUMENT): ("entity", 0),
    ("fact", "SUPPORTS"): ("candidate", 1),
    ("entity", "REFERS_TO"): ("mention", 1),
    ("entity", _ARGUMENT): ("fact", 1),
    # Loaded facts are part of a rule's checksum.
    ("entity", "LOADED_FACT"): ("entity", 0),
}
_LITERALS = re.compile(r"//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\])*'|\"(?:\\.|[^\"\\])*\"", re.DOTALL)
_NODE = r"\(\s*(\w*)\s*(:[\w:|&\s]+)?(?:\{[^{}]*\})?\s*\)"
_HOP = re.compile(rf"{_NODE}\s*<?-\[\s*\w*\s*:([\w|\s]+)(?:\{{[^{{}}]*\}})?\s*\]->?\s*(?={_NODE})")
_MATCHED = re.compile(r"(?i)(?:\bMATCH\s*(?:\w+\s*=\s*)?|[,{]\s*)\(\s*(\w*)\s*(:\w+)?|\(\s*(\w*)\s*(:\w+)")
_UNBOUNDED = re.compile(r"(?i)\bCALL\s+[\w.]+\s*\(|\bLOAD\s+CSV|\)\s*(?:\{\s*\d*\s*,|[+*]\s*\()|`|\)\s*<?--|shortest")


class Reach(Enum):
    DOCUMENT = 0  # only its scope's own document
    ENTITY = 1  # also the documents and facts that share an entity with its scope
    GLOBAL = 2


def code_of(text: str) -> str:
    """A query with its comments and strings blanked out, and all else in its place."""
    return _LITERALS.sub(lambda match: re.sub(".", " ", match[0]), text)


def reach_of(text: str, scope: str | None) -> Reach:
    code = code_of(text)
    hops = list(_HOP.finditer(code))
    if scope is None or _UNBOUNDED.search(code) or len(hops) != len(re.findall(r"\)\s*<?-\s*\[", code)):
        return Reach.GLOBAL
    edges = []
    for hop in hops:
        one, other = hop[1] or f"@{hop.start()}", hop[4] or f"@{hop.end()}"
        types = {re.sub("OBJECT|ARGUMENT", _ARGUMENT, type.strip()) for type in hop[3].split("|")}
        if len(types) > 1:
            return Reach.GLOBAL
        edges += [(one, other, *types), (other, one, *types)]
    reached = {scope: (scope, 0)}
    for _ in edges:
        for one, other, type in edges:
            if one in reached:
                if not (step := _STEPS.get((reached[one][0], type))):
                    return Reach.GLOBAL
                crossings = reached[one][1] + step[1]
                if other not in reached or crossings < reached[other][1]:
                    reached[other] = step[0], crossings
    nodes = {one for one, _, _ in edges}
    for match in _MATCHED.finditer(code):
        # Known facts are part of a rule's checksum, so looking one up is no reach.
        if (match[2] or match[4]) != ":KnownFact":
            nodes.add(match[1] or match[3] or f"@{code.index('(', match.start())}")
    # A name that is bound again may stand for another node.
    rebound = set(re.findall(r"(?i)\bAS\s+(\w+)", re.split(r"(?i)\bRETURN\b(?!.*\bRETURN\b)", code, flags=re.S)[0]))
    if not nodes <= reached.keys() or nodes & rebound:
        return Reach.GLOBAL
    # Any document that mentions an entity may change its name.
    named = {node for node, (kind, _) in reached.items() if kind == "entity" and f"{node}.name" in code}
    return Reach(min(2, max(crossings + (node in named) for node, (_, crossings) in reached.items())))
