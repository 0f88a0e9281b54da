import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from smallwiki import box

from kgbuild.inference.segments import Lattice, marginals
from kgbuild.read.hierarchy import Hierarchy
from kgbuild.read.wikitext import NAMESPACES, Site, read_wikitext
from kgbuild.text import Sentence
from kgbuild.wiki import hierarchy
from kgbuild.wiki.articles import Article
from kgbuild.wiki.lexicon import Lexicon
from kgbuild.wiki.matching import Matcher
from kgbuild.wiki.refine import Attribute, Class, refine
from kgbuild.wiki.sheet import Sheet


def article(source, title="Wick", language="en"):
    """A sentence a paragraph, and a token a word."""
    text, markup = read_wikitext(source, Site(NAMESPACES))
    sentences = []
    for part in filter(None, text.split("\n\n")):
        words = part.split(" ")
        offsets = list(itertools.accumulate((len(word) + 1 for word in words[:-1]), initial=0))
        sentences.append(Sentence.unparsed(text.index(part), part, language, words, offsets))
    return Article(title, text, language, markup, sentences)


@given(st.dictionaries(st.tuples(st.integers(0, 5), st.integers(1, 3)), st.floats(-4, 4), min_size=1, max_size=7))
def test_the_crfs_marginals_are_those_of_all_choices_that_do_not_overlap(scored):
    spans, weights = sorted(scored), np.array([scored[span] for span in sorted(scored)], np.float32)
    firsts, sizes = np.array(spans).T
    lattice = Lattice(
        np.array([0, len(spans)]),
        firsts.copy(),
        firsts + sizes,
        np.arange(len(spans) + 1),
        np.arange(len(spans), dtype=np.int32),
    )
    covered = np.array([[first <= token < first + size for token in range(9)] for first, size in spans], int)
    worlds = np.array([one for one in itertools.product((0, 1), repeat=len(spans)) if (one @ covered).max() <= 1])
    odds = np.exp(worlds @ weights)
    assert marginals(lattice, np.array([0]), weights) == pytest.approx(odds @ worlds / odds.sum(), abs=1e-5)


def test_templates_and_attributes_are_merged_and_rare_ones_dropped():
    def county(template, number):
        year = "Census Yr" if number % 3 == 0 else "Census Year"
        fields = {year: "1990", "seat": "[[Wick]]", "area_km2": "1,200", "motto": "Onward", "name1": "a", "name2": "b"}
        return article(box(f"Infobox {template}", fields | ({"flag": "x"} if number < 3 else {})), f"c{number}")

    counties = [
        county(template, number)
        for number, template in enumerate(["U.S. County"] * 12 + ["US County", "Counties", "Shire"] * 3)
    ]
    courts = [article(box("Infobox county court", {"judge": "x", "seat": "y"}), f"d{number}") for number in range(3)]
    (kind, members), (other, _) = refine(counties + courts, {"Infobox Shire": "Infobox US County"})
    assert (kind.name, len(members), other.name) == ("u.s. county", 21, "county court")
    assert {one.name: (one.type, one.unit, one.use) for one in kind.attributes} == {
        "Census Year": ("date", None, 1),
        "seat": ("entity", None, 1),
        "area_km2": ("number", "km2", 1),
        **dict.fromkeys(("motto", "name1", "name2"), ("text", None, 1)),
    }


@pytest.mark.parametrize(
    "value, text, stated, language",
    [
        ("{{birth date|1911|6|28}}", "Born 28 June 1911 , not in May 1911", ["28 June 1911"], "en"),
        ("June 28, 1911", "Geboren am 28. Juni 1911 in Ulm", ["28. Juni 1911"], "de"),
        ("12,345,678", "It has 12.3 million people and 15 million sheep", ["12.3 million"], "en"),
        ("12345", "Es hat 12.345 Einwohner und 12,3 Hektar", ["12.345"], "de"),
        ("355 m", "It lies at 1,165 ft or 355 acres above 1,500 ft", ["1,165 ft", "355"], "en"),
        ("[[NYC]]", "She lives in [[New York City|the Big Apple]] and [[York]]", ["the Big Apple"], "en"),
        ("[[Ann Gunn]]<br>Tom Reid (1990)", "Tom Reid and Ann Gunn met Sam Reid", ["Tom Reid", "Ann Gunn"], "en"),
    ],
)
def test_values_are_matched_however_a_sentence_writes_them(value, text, stated, language):
    page = article(box("Infobox x", {"a": value}) + text, language=language)
    sheet, given = Sheet([page], Lexicon({}, {}), {}), page.fields["a"]
    match = Matcher(sheet, 0, {"NYC": "New York City"}).match(
        Attribute("a", ["a"], 1, given.type(language), None), given
    )
    assert list(map(sheet.text_of, match.chosen)) == stated


def test_of_several_sentences_with_a_value_the_one_that_names_the_attribute_counts_most():
    page = article(
        box("Infobox x", {"founder": "Ann Gunn"})
        + "So Ann Gunn sang\n\nIt was founded by Ann Gunn\n\nThen Ann Gunn left"
    )
    attribute = Attribute("founder", ["founder"], 1, "text", None)
    shares = Matcher(Sheet([page], Lexicon({}, {}), {}), 0, {}).match(attribute, page.fields["founder"]).shares
    assert shares[1] > shares[0] > shares[2] and sum(shares) == pytest.approx(1)


def test_a_given_hierarchy_has_no_path_through_its_top():
    classes = [Class(name, [], 3, []) for name in ("actor", "writers", "person", "town")]
    parents = {"actor": "artist", "artist": "person", "author": "person", "person": "thing", "town": "thing"}
    distances = hierarchy.distances(classes, *hierarchy.tree_of(Hierarchy(parents, {"infobox writer": "author"})))
    assert distances[0].tolist() == [0, 3, 2, np.inf]
