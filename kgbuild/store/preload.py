"""A quicker import of the driver, for processes that are kgbuild's own."""

import sys


def import_driver_alone() -> None:
    """The driver imports these only to send their types, which takes longer than a whole small command."""
    hidden = [name for name in ("pandas", "pyarrow", "numpy") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
