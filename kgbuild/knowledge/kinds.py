"""Whether a knowledge base's own type is one of people, organisations or places."""

import re
from functools import lru_cache

from kgbuild.text import name_key

KINDS = {
    "person": "person people human mensch athlete politician artist player author employee customer",
    "organization": "organization organisation company business enterprise corporation firma unternehmen band team "
    "club party partei university agency bank institution verein",
    "place": "place location city town village country state region district county continent settlement "
    "municipality river mountain island lake ort stadt gemeinde land staat",
}
_KIND_OF = {word: kind for kind, words in KINDS.items() for word in words.split()}


@lru_cache(maxsize=1000)
def kind_of(type: str) -> str | None:
    words = name_key(re.sub("(?<=[a-z])(?=[A-Z])|_", " ", type)).split()
    return next((_KIND_OF[word] for word in reversed(words) if word in _KIND_OF), None)
