"""The text of files that are one document each. A blank line parts blocks, so that no sentence runs across two."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from kgbuild.errors import error_at
from kgbuild.progress import log
from kgbuild.read.files import read_archive, read_bytes, read_text

DEEPEST_HTML, DEEPEST_MARKDOWN = 2048, 100  # the first is that of libxml2
_BLOCKS = "p div li tr dt dd h1 h2 h3 h4 h5 h6 pre blockquote section article table ul ol figcaption".split()


class Extracted(NamedTuple):
    text: str
    page_starts: tuple[int, ...] = ()
    url: str | None = None
    date: str | None = None


def _plain(path: Path) -> Extracted:
    return Extracted(read_text(path))


def _markdown(path: Path) -> Extracted:
    from markdown_it import MarkdownIt

    front, source = re.findall(r"(?s)\A(---[ \t]*\n[\w-]+:.*?\n---[ \t]*\n)?(.*)", read_text(path))[0]
    date = re.search(r"(?mi)^date:[ \t'\"]*(\w[^'\"\n]*)", front)
    source = re.sub("[\x01-\x08\x0b\x0c\x0e-\x1f]", " ", source)  # lxml refuses control characters
    markdown = MarkdownIt("commonmark", {"maxNesting": DEEPEST_MARKDOWN + 2}).enable(["table", "strikethrough"])
    tokens = markdown.parse(source)
    if deep := next((token for token in tokens if token.level > DEEPEST_MARKDOWN and token.map), None):
        raise error_at(
            path, front.count("\n") + (deep.map or [0])[0] + 1, f"nested over {DEEPEST_MARKDOWN} levels deep"
        )
    rendered = markdown.renderer.render(tokens, markdown.options, {})
    return Extracted(_blocks_of(_tree(path, rendered)), date=date[1] if date else None)


def _tree(path: Path, source: str) -> Any:
    """Past its limits, and after a closing </html>, libxml2 drops text without raising anything."""
    from lxml import etree, html

    parser = html.HTMLParser(huge_tree=True)
    page = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", source) + "<p></p>", parser)
    if fatal := parser.error_log.filter_from_fatals():
        cause = f"nested over {DEEPEST_HTML:,} levels deep" if "depth" in fatal[0].message else fatal[0].message.strip()
        raise error_at(path, None, cause)
    return html.Element("html") if page is None else page


def _html(path: Path) -> Extracted:
    import trafilatura
    from lxml import html

    source = re.sub(r"\A\s*<\?xml.*?\?>", "", read_text(path))
    page = _tree(path, source)
    urls = page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    dates = page.xpath(
        "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content"
    )
    dates += re.findall(r'"datePublished"\s*:\s*"([^"]+)"', source)
    for furniture in page.xpath("//nav | //aside | //footer | //script | //style | //head | //body/header"):
        furniture.drop_tree()
    # trafilatura gives up on very short pages, which have no menus left by now, and cuts deep or huge ones short.
    is_usual = len(whole := html.tostring(page, encoding="unicode")) < 10**7 and not page.xpath("/*" * 200)
    article = trafilatura.extract(whole, include_comments=False) if is_usual else None
    text = re.sub(r"\n+", "\n\n", article) if article and len(article) > 500 else _blocks_of(page)
    return Extracted(
        text, url=next((str(url) for url in urls if url.startswith("http")), None), date=next(map(str, dates), None)
    )


def _blocks_of(root: Any) -> str:
    for element in root.iter(*_BLOCKS):
        element.text, element.tail = "\u2029" + (element.text or ""), "\u2029" + (element.tail or "")
    for element in root.iter("td", "th", "br"):
        element.tail = " " + (element.tail or "")
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in root.text_content().split("\u2029"))))


def _pdf(path: Path) -> Extracted:
    import pypdfium2

    with pypdfium2.PdfDocument(read_bytes(path)) as pdf:
        # PDFium puts U+FFFE or U+0002 where a hyphen broke a word at the end of a line.
        pages = [re.sub("[\ufffe\x02\r]", "", page.get_textpage().get_text_range()) + "\n" for page in pdf]
    if not "".join(pages).strip():
        raise error_at(path, None, "the PDF holds no text; if it is a scan, run OCR on it first")
    if blank := [str(number) for number, page in enumerate(pages, 1) if not page.strip()]:
        log.warning("%s: no text on %d pages, such as %s. If they are scans, run OCR.", path, len(blank), blank[0])
    return Extracted("".join(pages), tuple(accumulate(map(len, pages[:-1]), initial=0)))


def _word(path: Path) -> Extracted:
    import docx

    def paragraphs(body: Any) -> Iterator[str]:
        for element in body.xpath(".//w:p[not(ancestor::w:p)]"):  # in tables and content controls too
            # Word's own text of a paragraph would leave out tracked insertions.
            yield "".join(run.text for run in element.xpath(".//w:r[not(ancestor::w:del or ancestor::w:r)]"))

    return Extracted("\n\n".join(filter(str.strip, paragraphs(docx.Document(read_archive(path)).element.body))))


EXTRACTORS: dict[str, Callable[[Path], Extracted]] = {
    "": _plain,
    "txt": _plain,
    "text": _plain,
    "md": _markdown,
    "markdown": _markdown,
    "html": _html,
    "htm": _html,
    "xhtml": _html,
    "pdf": _pdf,
    "docx": _word,
}
