import json

import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuild.load.sources import read_source
from kgbuild.parse.language import language_of
from kgbuild.read.files import read_text
from kgbuild.read.tables import guarded, read_terms, unguarded
from kgbuild.schema.settings import Settings

quick = settings(max_examples=150)


@quick
@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])))
def test_utf8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    text = f"# José Müller\n\n{text}"
    assert read_text(write(tmp_path_factory.getbasetemp(), {"text.txt": text})) == text


@quick
@given(st.text("'=+-@ \ta1"))
def test_a_guarded_cell_is_no_formula_and_reads_back(text):
    assert not guarded(text).lstrip().startswith(tuple("=+-@")) and unguarded(guarded(text)) == text


@pytest.mark.parametrize(
    "content",
    [
        b"entity,alias,count\nJos\xc3\xa9,Pepe,1200\n",
        b"Aliases, May\r\n\r\nAlias;Entity;COUNT\r\nPepe; Jos\xe9 ;1.200\r\n;;\r\n",
        'entity\talias\tcount\nJosé\tPepe\t"1,200"\n'.encode("utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    rows = read_source("aliases", write(tmp_path, {"aliases.csv": content}), Settings())
    assert rows == {"aliases": [("José", "Pepe", 1200)]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.txt", "Aspirin\n\nCafé noir\n"),
        ("d.csv", "id;Name\n1;Aspirin\n2;Café noir\n"),
        ("d.json", json.dumps([{"name": "Aspirin"}, {"name": "Café noir"}])),
    ],
)
def test_dictionaries(tmp_path, name, content):
    assert list(read_terms(write(tmp_path, {name: content}))) == ["Aspirin", "Café noir"]


@pytest.mark.parametrize(
    ("text", "default", "wanted"),
    [
        ("Ursula von der Leyen visited Nürnberg.", "en", "en"),
        ("Siemens spaltet Osram ab.", "en", "de"),
        ("Die Bank of England senkt die Zinsen.", "de", "de"),
        ("The bank has cut its rates.", "de", "en"),
        ("", "de", "de"),
    ],
)
def test_a_text_leaves_the_projects_language_only_on_clear_signs(text, default, wanted):
    assert language_of(text, default) == wanted
