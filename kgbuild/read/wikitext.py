"""A page's wikitext as plain text, with its links, headings, categories and infoboxes."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from kgbuild.read.templates import is_infobox, shown_by

LONGEST_PAGE = 2**21  # characters, as MediaWiki allows bytes
_DEEPEST = 30  # brackets and tags within each other
_HIDDEN = re.compile(
    r"<!--(?:[^-]|-(?!->))*+(?:-->)?|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:[^<]|<(?!/?ref\b))*+</ref\s*>|__[A-Z]+__"
    r"|\[(?=(?:\w{2,6}:)?//[^\[\]\n]{0,1000}+(?!\]))",  # the bracket of an external link that has no end
    re.IGNORECASE,
)
_BRACKETS = re.compile(
    r"<(?:nowiki|math)>[^<]*+</\w+>|(\{\{|\[\[|\{\|)|(\}\}|\]\]|\|\}(?!\}))|<(/?)([a-zA-Z]+)\b(?:[^<>]{0,500}+>)?"
)
_OPENERS = {"}}": "{{", "]]": "[[", "|}": "{|"}
_SILENT_TAGS = frozenset("ref references gallery math timeline imagemap score style script includeonly graph".split())
_BLOCK_TAGS = frozenset("br p div tr table ul ol blockquote hr center poem pre caption".split())
_ITEM_TAGS = frozenset(("li", "dt", "dd"))
_STRAY = re.compile(r"\{\{|\}\}|\[\[|\]\]|</?[a-zA-Z]{1,10}(?: [^<>]{0,200})?/?>|\{\||\|\}")
_OTHER_WIKI = re.compile(r"[a-z]{1,3}(?:-[a-z]+){0,2}|simple|(?i:wik[it]\w*|commons|meta)")
_TRAIL = re.compile("[a-zäöüß]*")


class Site(NamedTuple):
    namespaces: dict[str, int]  # by name, in lower case
    capitalises: bool = True

    def title(self, written: str) -> str:
        title = " ".join(written.partition("#")[0].replace("_", " ").split())
        return title[:1].upper() + title[1:] if self.capitalises else title

    def split(self, written: str) -> tuple[int, str]:
        """The namespace, and the title within it."""
        prefix, colon, rest = written.partition(":")
        number = self.namespaces.get(prefix.strip().replace("_", " ").lower(), 0) if colon else 0
        return number, self.title(rest if number else written)


FILE, TEMPLATE, CATEGORY = 6, 10, 14
# Every wiki knows the English names, and a dump lists no aliases.
NAMESPACES = {
    **dict.fromkeys(("file", "image", "media", "datei", "bild"), FILE),
    **dict.fromkeys(("template", "vorlage"), TEMPLATE),
    **dict.fromkeys(("category", "kategorie"), CATEGORY),
    **{"talk": 1, "user": 2, "project": 4, "wikipedia": 4, "help": 12, "portal": 100, "special": -1},
}


@dataclass
class Markup:
    """What a page holds beside its text. Spans are offsets into that text."""

    kind: str = "article"  # or redirect, template redirect, disambiguation or list
    target: str = ""  # of a redirect
    links: list[tuple[int, int, str]] = field(default_factory=list)
    emphases: list[tuple[int, int, bool]] = field(default_factory=list)  # bold, or else italic
    headings: list[tuple[int, int]] = field(default_factory=list)
    items: list[int] = field(default_factory=list)  # where list items and table rows start
    categories: list[str] = field(default_factory=list)
    templates: list[str] = field(default_factory=list)  # other than infoboxes and those inside them
    # Each has a template, whether it is `in_lead` and `nested`, and fields: each name with its text and links.
    infoboxes: list[dict[str, Any]] = field(default_factory=list)


def read_wikitext(source: str, site: Site) -> tuple[str, Markup]:
    if len(source) > LONGEST_PAGE:
        raise ValueError(f"the page is longer than {LONGEST_PAGE:,} characters")
    renderer = _Renderer(site, Markup())
    renderer.render(mwparserfromhell.parse(_without_unclosed(_HIDDEN.sub("", source)), skip_style_tags=True))
    return renderer.finish()


def _without_unclosed(source: str) -> str:
    """The parser would search the rest of the page for each missing end, and again for each that stands inside."""
    opened, unclosed = list[tuple[str, re.Match[str]]](), list[re.Match[str]]()
    for found in _BRACKETS.finditer(source):
        opener, closer, slash, tag = found.groups()
        name = (tag or opener or _OPENERS.get(closer, "")).lower()
        if not name or name in ("br", "hr", "wbr") or found[0].endswith("/>"):
            continue
        if not (closer or slash):
            opened.append((name, found))
            unclosed += [opened.pop(0)[1]] if len(opened) > _DEEPEST else []
            continue
        for depth in reversed(range(len(opened))):
            if opened[depth][0] == name:
                unclosed += (one for _, one in opened[depth + 1 :])
                del opened[depth:]
                break
            if tag and not opened[depth][0].isalpha():
                break
    pieces, done = [], 0
    for found in sorted([*unclosed, *(one for _, one in opened)], key=lambda one: one.start()):
        pieces += [source[done : found.start()], "<br>" * ((found[4] or "").lower() in _BLOCK_TAGS | _ITEM_TAGS)]
        done = found.end()
    return "".join([*pieces, source[done:]])


class _Renderer:
    def __init__(self, site: Site, markup: Markup, page: _Renderer | None = None) -> None:
        """One that has a `page` renders a value of that page's infobox."""
        self.site, self.markup, self.page = site, markup, page
        self.pieces, self.length, self.gap, self.in_item = list[str](), 0, "", False
        self.opened: dict[bool, int] = {}

    def finish(self) -> tuple[str, Markup]:
        text, markup = "".join(self.pieces), self.markup

        def trimmed(start: int, end: int) -> tuple[int, int]:
            return end - len(text[start:end].lstrip()), end

        def with_trail(end: int) -> int:
            return trail.end() if (trail := _TRAIL.match(text, end)) else end

        markup.links = [(*trimmed(start, with_trail(end)), to) for start, end, to in markup.links if end > start]
        markup.emphases = [(*trimmed(start, end), bold) for start, end, bold in markup.emphases if end > start]
        markup.headings = [trimmed(start, end) for start, end in markup.headings if end > start]
        markup.items = sorted({start + 2 * (start > 0) for start in markup.items})
        markup.categories, markup.templates = list(dict.fromkeys(markup.categories)), sorted(set(markup.templates))
        return text, markup

    def write(self, text: str) -> None:
        if text[:1].isspace():
            self.gap = self.gap or " "
        if words := " ".join(text.split()):
            if self.pieces and self.pieces[-1].endswith("(") and len(self.gap) < 2:  # a template stood here
                words, self.gap = words.lstrip(",; "), ""
            if words:
                self.pieces.append(self.gap * bool(self.length) + words)
                self.length += len(self.pieces[-1])
                self.gap = " " * text[-1].isspace()

    def new_block(self) -> None:
        self.gap, self.in_item = "\n\n", False
        self.opened.clear()

    def render(self, code: Wikicode) -> None:
        for node in code.nodes:
            if isinstance(node, Text):
                self.text(node.value)
            elif isinstance(node, Wikilink):
                self.link(node)
            elif isinstance(node, Template):
                self.template(node)
            elif isinstance(node, Tag):
                self.tag(node)
            elif isinstance(node, HTMLEntity):
                self.write(re.sub("[\ud800-\udfff]", "\ufffd", node.normalize()))
            elif isinstance(node, ExternalLink):
                self.render(node.title) if node.title else self.write("" if node.brackets else str(node.url))
            elif isinstance(node, Heading):
                self.new_block()
                start = self.length
                self.render(node.title)
                self.markup.headings.append((start, self.length))
                self.new_block()

    def text(self, value: str) -> None:
        for position, part in enumerate(re.split(r"('{2,}|\n\s*)", _STRAY.sub(" ", value))):
            if position % 2 == 0:
                self.write(part)
            elif part[0] == "'":
                self.write("'" * (len(part) == 4))
                for bold in {2: [False], 3: [True], 4: [True]}.get(len(part), [False, True]):
                    if bold in self.opened:
                        self.markup.emphases.append((self.opened.pop(bold), self.length, bold))
                    else:
                        self.opened[bold] = self.length
            elif self.in_item or self.page or part.count("\n") > 1:
                self.new_block()
            else:
                self.write(" ")

    def link(self, node: Wikilink) -> None:
        written = node.title.strip_code().strip()
        is_inline, written = written.startswith(":"), written.lstrip(":")
        namespace, title = self.site.split(written)
        is_foreign = not namespace and ":" in written and bool(_OTHER_WIKI.fullmatch(written.partition(":")[0]))
        if namespace == CATEGORY and not is_inline:
            (self.page or self).markup.categories.append(title)
        elif is_inline or not (namespace == FILE or is_foreign and not node.text):
            start = self.length
            self.render(node.text) if node.text else self.write(written)
            if title and not namespace and not is_foreign:
                self.markup.links.append((start, self.length, title))

    def tag(self, node: Tag) -> None:
        name = str(node.tag).strip().lower()
        if name in _BLOCK_TAGS or name in _ITEM_TAGS:
            self.new_block()
        if name in _ITEM_TAGS or name == "tr":
            self.in_item = name != "tr"
            self.markup.items.append(self.length)
        if name == "nowiki":
            self.write(str(node.contents))
        elif name not in _SILENT_TAGS and node.contents:
            if name in ("td", "th") and self.length and len(self.gap) < 2:
                self.write(" | ")
            self.render(node.contents)
            if name in _BLOCK_TAGS:
                self.new_block()

    def template(self, node: Template) -> None:
        name, page = self.site.split(node.name.strip_code().strip())[1], self.page or self
        if is_infobox(name, node, is_first=not page.length and not self.page):
            fields: dict[str, Any] = {}
            box = {"template": name, "in_lead": not page.markup.headings, "nested": bool(self.page), "fields": fields}
            page.markup.infoboxes.append(box)
            for parameter in node.params:
                value = _Renderer(self.site, Markup(), page)
                value.render(parameter.value)
                text, markup = value.finish()
                if text and parameter.showkey and (attribute := parameter.name.strip_code().strip()):
                    fields[attribute] = [text, markup.links]
            return
        self.markup.templates.append(name.partition(":")[0])
        for part in shown_by(name, node, in_infobox=bool(self.page)):
            self.text(part) if isinstance(part, str) else self.render(part)
