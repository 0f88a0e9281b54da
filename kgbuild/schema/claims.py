"""The encoder's claims as a factor: a feature that names the log-odds, in steps."""

import math
from collections.abc import Iterator

from kgbuild.plugin import Hook
from kgbuild.resources import PLUGINS
from kgbuild.schema.plugins import PluginFunction
from kgbuild.text import Candidate

NAME = "encoder"  # of the factor's rule, and the source of the mentions that it proposes
PREFIX, PROPOSED, UNREAD = f"{NAME}:", f"{NAME}:proposed", f"{NAME}:unread"
LOWEST, HIGHEST, STEP = -6.0, 9.0, 0.25  # a candidate with no claim is at the lowest
LEVELS = [LOWEST + STEP * step for step in range(1, round((HIGHEST - LOWEST) / STEP) + 1)]


def claim_feature(relation: str, level: float) -> str:
    return f"{PREFIX}{relation} {level:+.2f}"


def _features(candidate: Candidate) -> Iterator[str]:
    if not candidate.in_one_sentence:
        yield UNREAD
        return
    if any(mention.source == NAME for mention in candidate.arguments):
        yield PROPOSED
    runs = tuple((mention.first, mention.stop) for mention in candidate.arguments)
    for relation, arguments, probability in candidate.sentence.claims or ():
        if arguments == runs and probability > 0:
            odds = math.log(probability / max(1 - probability, 1e-9))
            if (level := min(round(odds / STEP) * STEP + 0.0, HIGHEST)) > LOWEST:
                yield claim_feature(relation, level)


FUNCTION = PluginFunction(NAME, Hook("features", ()), _features, f"{LOWEST} {STEP}", PLUGINS / "encoder.py")
