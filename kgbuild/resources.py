"""Where the shipped queries, plugins and schemas lie, and how ids and checksums are made."""

from functools import cache
from hashlib import blake2b
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent
CYPHER, PLUGINS, SCHEMAS = _ROOT / "cypher", _ROOT / "plugins", _ROOT / "schemas"


def digest(*parts: object) -> str:
    # ascii(), unlike repr(), does not depend on the Unicode version.
    return blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


@cache
def source_checksum(*patterns: str) -> str:
    """Of some of the package's files. What another version of them derived is derived again."""
    return digest([path.read_text("utf-8") for pattern in patterns for path in sorted(_PACKAGE.glob(pattern))])
