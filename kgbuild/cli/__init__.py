"""The command line."""

import atexit
import gc
import io
import logging
import os
import sys

from kgbuild.errors import KgbuildError
from kgbuild.progress import log
from kgbuild.workers import GC_THRESHOLDS


def main() -> None:
    gc.set_threshold(*GC_THRESHOLDS)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # and the last collection would walk them all again
    from kgbuild.cli.commands import app
    from kgbuild.cli.output import printable

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # exports are UTF-8 in any locale
    log.addHandler(logging.StreamHandler())
    try:
        app(prog_name="kgbuild")
    except KgbuildError as error:
        if isinstance(error.__cause__, BrokenPipeError):
            os._exit(0)  # as in `kgbuild export facts | head`
        sys.exit(f"Error: {printable(str(error))}")
