"""Messages and progress bars, all on standard error."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

log = logging.getLogger("kgbuild")


@contextmanager
def progress_bar(title: str, total: int | None = None) -> Iterator[Callable[[float], None]]:
    """Gives a function that advances the bar. It is drawn only on a terminal, and only where messages are shown."""
    if not (log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich import console, progress

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    with progress.Progress(title, *columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=total)
        yield lambda steps: bar.advance(task, steps)


def batches[Item](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def sized_batches[Item](
    items: Iterable[Item], size_of: Callable[[Item], int], full: int, most: int | None = None
) -> Iterator[list[Item]]:
    """A batch ends once its sizes add up to `full`, or it has `most` items."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size_of(item)
        if total >= full or len(batch) == most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
