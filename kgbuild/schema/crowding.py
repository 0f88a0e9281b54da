"""The limit on the default candidates of one sentence, whose number grows with a power of its mentions."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from kgbuild.schema.definition import Schema

MOST_CANDIDATES = 50_000


def crowding(schema: Schema, mentions: Sequence[Mapping[str, Any]]) -> str | None:
    """Why a sentence with these mentions is refused, if it is."""
    relations = schema.default_relations
    if sum(len(mentions) ** len(one.arguments) for one in relations) <= MOST_CANDIDATES:
        return None
    count = 0
    for relation in relations:
        firsts, *others = ([one for one in mentions if one["type"] in types] for types in relation.arguments.values())
        for first in firsts:
            low, high = first["first"] - relation.max_distance, first["stop"] + relation.max_distance
            ways = math.prod(sum(one["stop"] >= low and one["first"] <= high for one in its) for its in others)
            count += ways // (1 + relation.symmetric)
            if count > MOST_CANDIDATES:
                return (
                    f"the sentence at character {mentions[0]['start']:,} has {len(mentions)} mentions, which make over "
                    f"{MOST_CANDIDATES:,} candidates. Split it, or lower max_distance in kgbuild.yaml."
                )
    return None
