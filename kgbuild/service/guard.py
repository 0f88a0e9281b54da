"""Refuses a request before any route sees it: one without the token, from another site's page, or too large."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgbuild.service.page import page_file

LARGEST_BODY = 8 * 2**20
MOST_WAITING = 64  # requests; the project does one thing at a time
_TOO_LARGE = f"The body is larger than {LARGEST_BODY >> 20} MiB. Use `kgbuild ingest` for a text of that size."


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token, self.waiting = app, token, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if scope["method"] == "GET" and (file := page_file(scope["path"])):
            return await file(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope)):
            headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(refusal[0])
            return await JSONResponse({"detail": refusal[1]}, refusal[0], headers)(scope, receive, send)
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > LARGEST_BODY:  # a chunked body states no length
                raise HTTPException(413, _TOO_LARGE)
            return message

        self.waiting += 1
        try:
            return await self.app(scope, counted, send)
        finally:
            self.waiting -= 1

    def _refusal(self, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if self.token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.encode("latin-1"), self.token.encode()):
                return 401, "Send the header `Authorization: Bearer TOKEN`."
        elif not _is_loopback(host):  # another site's name can be made to point here
            return 403, "Without a token, the service answers only to localhost."
        origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
        if origin is not None and origin.partition("://")[2] != host or site not in ("none", "same-origin"):
            return 403, "Pages of other sites cannot call this service."
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return 413, _TOO_LARGE
        return (503, "Too many requests are waiting. Try again.") if self.waiting >= MOST_WAITING else None


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
