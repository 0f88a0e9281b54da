"""Streams the pages of a MediaWiki export. Each is parsed alone, so a broken one costs no other."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from kgbuild.errors import KgbuildError, error_at
from kgbuild.read.files import LARGEST_FILE, read_lines
from kgbuild.read.wikitext import NAMESPACES, TEMPLATE, Markup, Site, read_wikitext

_REDIRECT = re.compile(r"\s*#(?:REDIRECT|WEITERLEITUNG)\s*:?\s*\[\[:?([^\]|]+)", re.IGNORECASE)
_DISAMBIGUATION = re.compile(
    r"(?i).*disambig(?:uation)?(?: cleanup| pages)?\)?|dab|disamb|geodis|hndis|.*begriffsklärung\)?"
)
_LIST = re.compile(r"(?i)(?:lists? of|index of|liste) .+")
_PAGE_EDGE = re.compile(r"(?=<page[ >])|(?<=</page>)")


def read_dump(path: Path, key: str) -> Iterator[tuple[int, dict[str, Any] | KgbuildError]]:
    """Articles and redirects as rows, each with its line. A row has its Markup under `key`."""
    parts = _parts(path)
    header = next(parts)[1]
    if not (root := re.search(r"<mediawiki\b[^>]*>", header)):
        raise error_at(path, 1, "this is no MediaWiki export; other XML can be read as text with --format txt")
    named = re.findall(r'<namespace key="(-?\d+)"[^>/]*>([^<]+)<', header)
    site = Site(NAMESPACES | {unescape(name).lower(): int(key) for key, name in named}, "<case>case-s" not in header)
    language = re.search(r'xml:lang="([\w-]+)"', root[0])
    line, part = 1, header
    for line, part in parts:
        if not part.startswith("<page"):
            continue
        try:
            if page := _page(ElementTree.fromstring(part), site):
                yield line, {"id": page[0], "text": page[1], key: page[2], "lang": language and language[1]}
        except (ElementTree.ParseError, ValueError, RecursionError) as error:
            title = re.search("<title>([^<]*)", part)
            cause = re.sub(r": line \d+, column \d+", " in its XML", str(error))
            yield line, error_at(path, line, f"page {unescape(title[1]) if title else 'without a title'}: {cause}")
    if "</mediawiki>" not in part:
        raise error_at(path, line, "the export is cut short here")


def _parts(path: Path) -> Iterator[tuple[int, str]]:
    """The header, and then each page and what stands between them."""
    held, size, first = list[str](), 0, 1
    for number, line in enumerate(read_lines(path), 1):
        for position, piece in enumerate(_PAGE_EDGE.split(line) if "page" in line else [line]):
            if position:
                yield first, "".join(held)
                held, size, first = [], 0, number
            held.append(piece)
            if (size := size + len(piece)) > LARGEST_FILE:
                raise error_at(path, first, f"a page is over {LARGEST_FILE >> 20} MiB; export only current revisions")
    yield first, "".join(held)


def _page(page: ElementTree.Element, site: Site) -> tuple[str, str, Markup] | None:
    title = (page.findtext("title") or "").strip()
    namespace = int(page.findtext("ns") or site.split(title)[0])
    revision = max(reversed(page.findall("revision")), key=lambda one: one.findtext("timestamp") or "", default=page)
    source, redirect = revision.findtext("text") or "", page.find("redirect")
    if not title:
        raise ValueError("it has no title")
    written = _REDIRECT.match(source)
    target = written[1] if written else redirect.get("title") if redirect is not None else None
    if target and namespace in (0, TEMPLATE):
        text, markup = "", Markup("template redirect" if namespace else "redirect", site.split(target)[1])
    elif namespace or (revision.findtext("model") or "wikitext") != "wikitext":
        return None
    else:
        text, markup = read_wikitext(source, site)
        if "__DISAMBIG__" in source or any(
            map(_DISAMBIGUATION.fullmatch, (title, *markup.templates, *markup.categories))
        ):
            markup.kind = "disambiguation"
        elif _LIST.fullmatch(title):
            markup.kind = "list"
    return title, text, markup
