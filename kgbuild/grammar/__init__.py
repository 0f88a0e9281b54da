"""What a parsed sentence states, in spaCy's English (ClearNLP) and German (TIGER) dependency labels."""

from functools import cache
from pathlib import Path

from kgbuild.resources import digest


@cache
def source_checksum() -> str:
    """What was derived by another version of these rules is derived again."""
    return digest([path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))])
