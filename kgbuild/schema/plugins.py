"""Loads plugin files, and reports their faults by file and line."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from kgbuild.errors import KgbuildError, error_at
from kgbuild.plugin import Hook
from kgbuild.resources import digest
from kgbuild.schema.settings import Settings, suggestion


@dataclass(frozen=True)
class PluginFunction:
    name: str
    hook: Hook
    call: Callable[[Any], Any]
    checksum: str
    file: Path
    line: int | None = None

    @contextmanager
    def blamed(self, document: str | None) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            place = f", on document {document}" if document is not None else ""
            raise _fault(self.file, error, self.line, f" (in {self.name}{place})") from error


def load_plugin(path: Path, source: str, prefix: str, settings: Settings) -> list[PluginFunction]:
    module = ModuleType(f"kgbuild_plugin_{digest(str(path))}")
    module.__file__, sys.modules[module.__name__] = str(path), module  # dataclasses look a module up by name
    try:
        # Not imported: the bytecode cache would miss an edit made within a second.
        exec(compile(source, str(path), "exec"), vars(module))
    except Exception as error:
        raise _fault(path, error, getattr(error, "lineno", None)) from error
    found = []
    for name, function in vars(module).items():
        hooks: list[Hook] = vars(function).get("kgbuild_hooks", []) if hasattr(function, "__dict__") else []
        for hook in hooks:
            line = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
            known = list(settings.mentions if hook.kind == "mentions" else settings.relations)
            for target in hook.targets if hook.kind != "search" else ():
                if target not in known:
                    raise error_at(path, line, f"kgbuild.yaml has no '{target}'. {suggestion(target, known)}")
            full_name = ":".join([f"{prefix}{path.stem}.{name}", *(hook.targets if len(hooks) > 1 else ())])
            found.append(PluginFunction(full_name, hook, function, digest(source), path, line))
    return found


def _fault(path: Path, error: Exception, line: int | None, context: str = "") -> KgbuildError:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    cause = error.msg if isinstance(error, SyntaxError) else error
    return error_at(path, lines[-1] if lines else line, f"{type(error).__name__}: {cause}{context}")
