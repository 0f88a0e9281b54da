"""Fetches pages as a polite robot does, and never from a private address unless that is allowed."""

import asyncio
import ipaddress
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import httpx
from protego import Protego

from kgbuild.errors import KgbuildError

AGENT = "kgbuild"
LONGEST_WAIT = 20.0  # seconds, for one whole answer
LARGEST_PAGE = 5 * 2**20  # bytes
PAUSE = 1.0  # seconds between two requests to one host, unless its robots.txt asks for more
_LONGEST_PAUSE = 30.0
_MOST_REDIRECTS = 5
_LARGEST_RULES = 500 * 2**10  # bytes of robots.txt that RFC 9309 says must be read
_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")  # NAT64


class Refused(KgbuildError):
    """One page cannot or may not be had."""


class Answer(NamedTuple):
    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _TRANSLATED else ip)
    is_local = isinstance(ip, ipaddress.IPv6Address) and ip.is_site_local
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or is_local)


class Fetcher:
    def __init__(self, allow_private: bool) -> None:
        self.allow_private, self._tls = allow_private, httpx.create_ssl_context()
        self._rules: dict[httpx.URL, Protego | Refused] = {}
        self._asked: dict[str, float] = {}  # when each host last answered

    def page(self, address: str) -> Answer:
        answer = self._followed(_parsed(address), LARGEST_PAGE, obey=True)
        if answer.status != 200:
            raise Refused(f"the server answered {answer.status}")
        if len(answer.body) > LARGEST_PAGE:
            raise Refused(f"it is larger than {LARGEST_PAGE >> 20} MiB")
        return answer

    def service(self, url: httpx.URL) -> Answer:
        """For a service that the user has named, to which robots.txt does not speak."""
        return self._followed(url, LARGEST_PAGE, obey=False)

    def _followed(self, url: httpx.URL, most: int, obey: bool) -> Answer:
        for _ in range(_MOST_REDIRECTS + 1):
            answer = self._get(url, most, self._pause(url) if obey else PAUSE)
            if answer.status not in (301, 302, 303, 307, 308) or "location" not in answer.headers:
                return answer
            url = _parsed(answer.headers["location"], url)
        raise Refused(f"it redirects more than {_MOST_REDIRECTS} times")

    def _pause(self, url: httpx.URL) -> float:
        """That the site asks for, if it allows this page at all."""
        robots = url.copy_with(raw_path=b"/robots.txt", fragment=None)
        if robots not in self._rules:
            try:
                answer = self._followed(robots, _LARGEST_RULES, obey=False)
                # By RFC 9309 a missing file allows all, and a server's fault nothing.
                if answer.status >= 500 or answer.status == 429:
                    raise Refused(f"its robots.txt answered {answer.status}")
                self._rules[robots] = Protego.parse(answer.body.decode("utf-8-sig", "replace") * (answer.status == 200))
            except Refused as error:
                self._rules[robots] = error
        if isinstance(rules := self._rules[robots], Refused):
            raise rules
        if not rules.can_fetch(str(url), AGENT):
            raise Refused("its robots.txt forbids it")
        if (pause := max(rules.crawl_delay(AGENT) or 0, PAUSE)) > _LONGEST_PAUSE:
            raise Refused(f"its robots.txt asks for {pause:g} s between requests")
        return float(pause)

    def _get(self, url: httpx.URL, most: int, pause: float) -> Answer:
        try:
            found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
            addresses = list(dict.fromkeys(str(one[4][0]) for one in found))
            if not self.allow_private and not all(map(is_public, addresses)):
                raise Refused("its address is private; set allow_private_addresses under wiki to allow that")
            time.sleep(max(0.0, self._asked.get(url.host, -pause) + pause - time.monotonic()))
            # httpx limits each read, and only asyncio the whole. A thread, as the caller may run a loop of its own.
            with ThreadPoolExecutor(1) as pool:
                return pool.submit(
                    asyncio.run, asyncio.wait_for(self._read(url, addresses, most), LONGEST_WAIT)
                ).result()
        except TimeoutError:
            raise Refused(f"it took more than {LONGEST_WAIT:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise Refused(str(error) or type(error).__name__) from error
        finally:
            self._asked[url.host] = time.monotonic()

    async def _read(self, url: httpx.URL, addresses: list[str], most: int) -> Answer:
        """From an address that was checked, so that a second lookup cannot give another. Reads little past `most`."""
        # Uncompressed, as a small answer could unpack to any size.
        headers = {"Host": url.netloc.decode(), "User-Agent": AGENT, "Accept-Encoding": "identity"}
        request = httpx.Request(
            "GET", url.copy_with(host=addresses[0]), headers=headers, extensions={"sni_hostname": url.raw_host.decode()}
        )
        try:
            async with httpx.AsyncClient(verify=self._tls, trust_env=False, timeout=None) as client:
                response, body = await client.send(request, stream=True), bytearray()
                if response.headers.get("content-encoding", "identity") != "identity":
                    raise Refused("it is compressed, though that was not asked for")
                async for chunk in response.aiter_raw():
                    if len(body := body + chunk) > most:
                        break
                return Answer(url, response.status_code, response.headers, bytes(body))
        except httpx.ConnectError:
            if not addresses[1:]:
                raise
            return await self._read(url, addresses[1:], most)


def _parsed(address: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(address) if base else httpx.URL(address)
    except httpx.InvalidURL as error:
        raise Refused(f"it is no address ({error})") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise Refused("only http and https are fetched")
    return url
