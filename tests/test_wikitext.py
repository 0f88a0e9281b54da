import bz2
import gzip

import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st
from smallwiki import box, dump

from kgbuild.read.documents import MARKUP, Document, read_documents
from kgbuild.read.wikitext import NAMESPACES, Site, read_wikitext

SITE = Site(NAMESPACES)
PAGE = """{{About|the town|the river|Wick River}}
{{Infobox town <!-- | old = 1 -->
| founded = {{start date|1589|9|25}}<ref name="a">{{cite web|title=Charter}}</ref>
| twins = {{ubl|[[Klaksvík]]|[[Oban, Argyll|Oban]]}}
| motto =
| module = {{Infobox port|embed=yes|berths=12}}
}}
[[File:Wick.jpg|thumb|The [[harbour]]]]
'''Wick''' ({{IPA|wɪk}}; ''Inbhir Ùige'') is a [[royal_burgh|burgh]] of {{convert|4|km2}} with [[pier]]s &amp; a bay.
== People ==
* [[ann Gunn#Life|Ann]]
* Tom
[[Category:Ports| Wick]] [[de:Wick (Schottland)]]"""


def read(path):
    items = list(read_documents([path], path.parent))
    return {one.id: one for one in items if isinstance(one, Document)}, [
        one.message for one in items if not isinstance(one, Document)
    ]


def test_a_page_gives_its_text_links_categories_and_nested_infoboxes():
    text, markup = read_wikitext(PAGE, SITE)
    assert text == "Wick (Inbhir Ùige) is a burgh of 4 km2 with piers & a bay.\n\nPeople\n\nAnn\n\nTom"
    assert [(text[start:end], to) for start, end, to in markup.links] == [
        ("burgh", "Royal burgh"),
        ("piers", "Pier"),
        ("Ann", "Ann Gunn"),
    ]
    assert [text[start:end] for start, end in markup.headings] == ["People"]
    assert [text[start:][:3] for start in markup.items] == ["Ann", "Tom"] and markup.categories == ["Ports"]
    town, port = markup.infoboxes
    assert town["fields"] == {
        "founded": ["1589-09-25", []],
        "twins": ["Klaksvík\n\nOban", [(0, 8, "Klaksvík"), (10, 14, "Oban, Argyll")]],
    }
    assert (port["template"], port["nested"], port["fields"]["berths"][0]) == ("Infobox port", True, "12")


def test_a_form_above_the_text_is_an_infobox_whatever_its_name():
    fields = dict.fromkeys(("race", "home", "age", "weapon"), "x")
    _, markup = read_wikitext(
        box("Cite book", fields) + box("Character", fields) + "Text." + box("Footer", fields), SITE
    )
    assert [one["template"] for one in markup.infoboxes] == ["Character"]


@pytest.mark.parametrize(
    "name, pack", [("a.xml", bytes), ("a.xml.gz", gzip.compress), ("wiki-pages1.xml-p1p99.bz2", bz2.compress)]
)
def test_a_dump_has_articles_redirects_lists_and_disambiguation_pages(tmp_path, name, pack):
    pages = {
        "Wick": "Text. [[Flokkur:Ports]]",
        "Weick": "#redirect [[wick#History]]",
        "Template:Town": "#REDIRECT [[Template:Infobox town]]",
        "Template:Infobox town": "{{{name}}}",
        "List of ports": "* [[Wick]]",
        "Wik": "* [[Wick]]\n{{disambiguation}}",
    }
    header = '<siteinfo><namespaces><namespace key="14" case="first-letter">Flokkur</namespace></namespaces></siteinfo>'
    write(tmp_path, {f"in/{name}": pack(dump(pages, "de", header).encode()), "in/sitemap.xml": "<urlset/>"})
    documents, problems = read(tmp_path / "in")
    assert not problems and {
        id: (one.metadata[MARKUP]["kind"], one.metadata[MARKUP]["target"]) for id, one in documents.items()
    } == {
        "Wick": ("article", ""),
        "Weick": ("redirect", "Wick"),
        "Template:Town": ("template redirect", "Infobox town"),
        "List of ports": ("list", ""),
        "Wik": ("disambiguation", ""),
    }
    assert (documents["Wick"].language, documents["Wick"].metadata[MARKUP]["categories"]) == ("de", ["Ports"])


def test_what_is_broken_costs_one_page_at_most(tmp_path):
    pages = {
        "A": "Fine.",
        "B": "{{a|[[b|<i>" * 3000 + " Still read.",
        "C": "BROKEN",
        "D": "x" * 2_200_000,
        "E": "Fine.",
        "F": "Cut.",
    }
    documents, problems = read(write(tmp_path, {"a.xml": dump(pages).replace("BROKEN", "<b & c")[:-40]}))
    assert list(documents) == ["A", "B", "E"] and documents["B"].text.endswith("Still read.")
    assert "a.xml, line 4: page C" in problems[0] and "page D: the page is longer" in problems[1]
    assert "cut short" in problems[-1]
    assert "no MediaWiki export" in read(write(tmp_path, {"b.xml": "<rss></rss>"}))[1][0]


def test_of_several_revisions_the_latest_is_read(tmp_path):
    old = "</revision><revision><timestamp>2001-01-01T00:00:00Z</timestamp><text>Old.</text></revision>"
    source = dump({"A": "New."}).replace("</revision>", f"<timestamp>2020-01-01T00:00:00Z</timestamp>{old}")
    assert read(write(tmp_path, {"a.xml": source}))[0]["A"].text == "New."


PIECES = (
    "{{ }} [[ ]] | = '' ''' == * <ref> </ref> <b> </b> <br> <!-- --> {| |} ( ; Infobox File: a B &amp; <nowiki>".split()
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "\n", " ", "\n\n"]), max_size=30).map("".join))
def test_any_wikitext_gives_spans_that_lie_in_its_text(source):
    text, markup = read_wikitext(source, SITE)
    assert all(0 <= one[0] < one[1] <= len(text) for one in (*markup.links, *markup.headings, *markup.emphases))
