"""The review page's files. They hold no data, so they need no token."""

from pathlib import Path

from starlette.responses import FileResponse

_HERE = Path(__file__).parent
_FILES = {
    "/": (_HERE / "review.html", "text/html"),
    "/review.js": (_HERE / "review.js", "text/javascript"),
    "/review.css": (_HERE / "review.css", "text/css"),
    "/style.css": (_HERE.parent / "analysis" / "style.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}


def page_file(path: str) -> FileResponse | None:
    return FileResponse(_FILES[path][0], headers=_HEADERS, media_type=_FILES[path][1]) if path in _FILES else None
