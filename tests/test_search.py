import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from helpers import cli, write
from smallwiki import light
from test_wiki import infoboxes, taught

from kgbuild import KgbuildError
from kgbuild.web import fetch

TITLE, TEXT, VALUES = light(86)
STUB = TEXT.partition(". ")[0] + ".\n[[Category:Lighthouses]]"
REST = f"The {TITLE} is old. It was designed by {VALUES['designer']}. The tower is {VALUES['height']} tall."
HTML = {"Content-Type": "text/html"}


@pytest.fixture
def site(monkeypatch):
    """A server on loopback. `pages` has each path's status, headers and body, or the parts of a slow body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append((self.path, time.monotonic()))
            status, headers, body = server.pages.get(urlsplit(self.path).path, (404, {}, ""))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            for part in [body] if isinstance(body, str) else body:
                self.wfile.write(part.encode())
                time.sleep(0 if part is body else 0.1)

        def log_message(self, *_):
            pass

    monkeypatch.setattr(fetch, "PAUSE", 0.0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.asked, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # a client that hangs up
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_projects_own_documents_fill_what_an_article_does_not_say(new_project):
    project = taught(new_project, {TITLE: STUB})
    project.ingest(
        {"id": "guide", "text": REST},
        {"id": "other", "text": REST.replace(TITLE, "Pharos").replace(VALUES["height"], "7 m")},
    )
    project.infer()
    assert infoboxes(project)[TITLE, "lighthouse"].keys() == {"coast"}
    assert "for 1 articles" in cli(project.folder, "search").stdout
    project.infer()
    assert infoboxes(project)[TITLE, "lighthouse"] == {name: {VALUES[name]} for name in ("coast", "designer", "height")}
    assert {row["source"] for row in project.rows("infoboxes") if row["attribute"] == "height"} == {"guide"}

    project.ingest({"id": "guide", "text": REST.replace(VALUES["height"], "99 m")})
    project.infer()
    assert infoboxes(project)[TITLE, "lighthouse"]["height"] == {"99 m"}
    project.remove("guide")
    project.infer()
    assert infoboxes(project)[TITLE, "lighthouse"].keys() == {"coast"} and project.check() == []
    with pytest.raises(KgbuildError, match="no article 'Atlantis'"):
        project.search("Atlantis")


def test_searxng_finds_pages_which_are_fetched_only_where_that_is_allowed(new_project, site):
    results = [{"url": f"{site.url}/{path}"} for path in ("secret", "moved", "photo")]
    site.pages |= {
        "/search": (200, {}, json.dumps({"results": results, "unresponsive_engines": []})),
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /sec*\n"),
        "/moved": (302, {"Location": "/guide"}, ""),
        "/guide": (200, HTML, f"<html><body><nav>Menu</nav><p>{REST}</p></body></html>"),
        "/photo": (200, {"Content-Type": "image/png"}, "x"),
    }
    project = taught(new_project, {TITLE: STUB}, f"search: searxng\n  search_url: {site.url}")
    assert not site.asked
    assert all("is private" in one for one in project.search(TITLE).skipped)
    assert {urlsplit(path).path for path, _ in site.asked} == {"/search"}
    queries = [parse_qs(urlsplit(path).query) for path, _ in site.asked]
    assert f'"{TITLE}" design' in [one["q"][0] for one in queries] and queries[0]["format"] == ["json"]

    settings = (project.folder / "kgbuild.yaml").read_text()
    write(project.folder, {"kgbuild.yaml": f"{settings}  allow_private_addresses: true\n"})
    report = project.search(TITLE)
    assert report.pages == 1 and "robots.txt forbids" in report.skipped[0] and "image/png" in report.skipped[1]
    project.infer()
    sources = {row["attribute"]: row["source"] for row in project.rows("infoboxes")}
    assert sources["designer"] == f"{site.url}/guide" and "/secret" not in dict(site.asked)

    site.pages["/search"] = 403, {}, ""
    with pytest.raises(KgbuildError, match="answered 403"):
        project.search(TITLE)


@pytest.mark.parametrize(
    "pages, cause",
    [
        ({"/a": (200, HTML, "x" * 3000)}, "larger than"),
        ({"/a": (200, HTML, ["x"] * 50)}, "took more than"),
        ({"/a": (302, {"Location": "/a"}, "")}, "redirects more than"),
        ({"/a": (302, {"Location": "ftp:///a"}, "")}, "only http"),
        (
            {"/a": (302, {"Location": "/b"}, ""), "/robots.txt": (200, {}, "User-agent: kgbuild\nDisallow: /b")},
            "forbids",
        ),
        ({"/a": (200, HTML, "x"), "/robots.txt": (503, {}, "")}, "robots.txt answered 503"),
        ({"/a": (200, {"Content-Encoding": "gzip"}, "x")}, "compressed"),
        ({}, "answered 404"),
    ],
)
def test_fetching_has_limits(site, monkeypatch, pages, cause):
    monkeypatch.setattr(fetch, "LARGEST_PAGE", 2000)
    monkeypatch.setattr(fetch, "LONGEST_WAIT", 1.0 if "took" in cause else 20.0)
    site.pages |= pages
    with pytest.raises(fetch.Refused, match=cause):
        fetch.Fetcher(allow_private=True).page(f"{site.url}/a")


def test_a_site_is_asked_no_faster_than_it_wants(site):
    site.pages |= {"/a": (200, HTML, "x"), "/robots.txt": (200, {}, "User-agent: *\nCrawl-delay: 0.3")}
    fetcher = fetch.Fetcher(allow_private=True)
    assert [fetcher.page(f"{site.url}/a").body for _ in range(2)] == [b"x", b"x"]
    assert [path for path, _ in site.asked] == ["/robots.txt", "/a", "/a"] and site.asked[2][1] - site.asked[1][
        1
    ] >= 0.3


def test_which_addresses_are_public():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1"
    assert not any(map(fetch.is_public, [*private.split(), "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]))
    assert all(map(fetch.is_public, ["1.2.3.4", "2a00::1", "::ffff:1.2.3.4"]))
