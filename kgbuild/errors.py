"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

Place = int | str  # a line, or a place in words


class KgbuildError(Exception):
    """A fault that the user can mend. The message names the place, the cause and the way out."""


class NotFound(KgbuildError):
    """There is no document or entity of that id."""


def error_at(file: str | PathLike[str], line: Place | None, cause: str) -> KgbuildError:
    place = f"line {line}" if isinstance(line, int) else line
    return KgbuildError(f"{file}, {place}: {cause}" if line else f"{file}: {cause}")


@contextmanager
def file_errors(name: str | PathLike[str] = "") -> Iterator[None]:
    """Turns what the operating system refuses (a missing file, a full disk) into a plain message."""
    try:
        yield
    except OSError as error:
        place = error.filename2 or error.filename or name
        raise KgbuildError(f"{place}: {error.strerror or error}" if place else str(error)) from error
