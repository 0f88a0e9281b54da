"""Opens files, compressed or not, as bytes or as text."""

import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kgbuild.errors import error_at, file_errors

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
LARGEST_FILE = 256 * 2**20  # bytes, decompressed, of a file that is one document
LONGEST_LINE = 64 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAMPLE = 2**20


def format_of(path: Path) -> str:
    """The extension, without that of any compression."""
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path
    return plain.suffix.lower().removeprefix(".")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    from xopen import xopen

    try:
        with file_errors(path), xopen(path, "rb", threads=0) as stream:
            yield stream
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise error_at(path, None, f"the compressed data is damaged or cut short ({error})") from error


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as stream:
        data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise error_at(path, None, f"larger than {LARGEST_FILE >> 20} MiB; split it into several documents")
    return data


def read_archive(path: Path) -> io.BytesIO:
    """An office file, which as a rule is a zip file."""
    data = io.BytesIO(read_bytes(path))
    with suppress(zipfile.BadZipFile):
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > 4 * LARGEST_FILE:
            raise error_at(path, None, f"larger than {LARGEST_FILE >> 18} MiB when unpacked")
    data.seek(0)
    return data


def read_text(path: Path) -> str:
    data = read_bytes(path)
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data, path)).read()


def read_lines(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        sample = stream.read(_SAMPLE)
    # The sample must end on a whole character, in UTF-16 too.
    whole = len(sample) == _SAMPLE and re.match(rb"(?s)(?:..)+(?=[\n ])", sample)
    encoding = _encoding(whole[0] if whole else sample, path)
    with open_bytes(path) as stream:
        text, number = io.TextIOWrapper(stream, encoding, "surrogateescape", newline=""), 0
        while line := text.readline(LONGEST_LINE):
            number += 1
            if len(line) == LONGEST_LINE:
                raise error_at(path, number, f"the line is longer than {LONGEST_LINE >> 20} MiB")
            if not line.isascii() and re.search("[\udc80-\udcff]", line):
                raise error_at(path, number, "the encoding changes here; save the file as UTF-8")
            yield line


def _encoding(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    # In our order, not by its guess at the language, which takes short mixed UTF-8 for Windows-1252.
    match = min(matches, key=lambda one: _ENCODINGS.index(one.encoding), default=None)
    if match is None or "\0" in str(match):
        raise error_at(path, None, "this holds NUL bytes, or is not text in UTF-8, UTF-16 or Windows-1252")
    return "utf-8-sig" if match.encoding == "utf_8" else match.encoding
