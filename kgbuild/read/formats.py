"""The text of files that are one document each. A blank line parts blocks, so that no sentence runs across two."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from kgbuild.errors import error_at
from kgbuild.read.files import LARGEST_FILE, read_bytes, read_text

_BLOCKS = "p div li tr dt dd h1 h2 h3 h4 h5 h6 pre blockquote section article table ul ol figcaption".split()


class Extracted(NamedTuple):
    text: str
    page_starts: tuple[int, ...] = ()
    url: str | None = None
    date: str | None = None


def _plain(path: Path) -> Extracted:
    return Extracted(read_text(path))


def _markdown(path: Path) -> Extracted:
    from lxml import html
    from markdown_it import MarkdownIt

    front, source = re.findall(r"(?s)\A(---\n[\w-]+:.*?\n---\n)?(.*)", read_text(path))[0]
    date = re.search(r"(?mi)^date:[ \t'\"]*(\w[^'\"\n]*)", front)
    source = re.sub("[\x01-\x08\x0b\x0c\x0e-\x1f]", " ", source)  # lxml refuses control characters
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)
    return Extracted(
        _blocks_of(html.fragment_fromstring(rendered, create_parent="div")), date=date[1] if date else None
    )


def _html(path: Path) -> Extracted:
    import trafilatura
    from lxml import html

    source = re.sub(r"\A\s*<\?xml.*?\?>", "", read_text(path))
    if not source.strip():
        return Extracted("")
    page = html.document_fromstring(source)
    urls = page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    dates = page.xpath(
        "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content"
    )
    dates += re.findall(r'"datePublished"\s*:\s*"([^"]+)"', source)
    for furniture in page.xpath("//nav | //aside | //footer | //script | //style | //head | //body/header"):
        furniture.drop_tree()
    # trafilatura gives up on very short pages, which have no menus left by now.
    article = trafilatura.extract(html.tostring(page, encoding="unicode"), include_comments=False)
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
    return Extracted("".join(pages), tuple(accumulate(map(len, pages[:-1]), initial=0)))


def _word(path: Path) -> Extracted:
    import zipfile

    import docx

    def paragraphs(body: Any) -> Iterator[str]:
        for element in body.xpath(".//w:p[not(ancestor::w:p)]"):  # in tables and content controls too
            # Word's own text of a paragraph would leave out tracked insertions.
            yield "".join(run.text for run in element.xpath(".//w:r[not(ancestor::w:del or ancestor::w:r)]"))

    data = io.BytesIO(read_bytes(path))
    if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > 4 * LARGEST_FILE:
        raise error_at(path, None, f"larger than {LARGEST_FILE >> 18} MiB when unpacked")
    return Extracted("\n\n".join(filter(str.strip, paragraphs(docx.Document(data).element.body))))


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
