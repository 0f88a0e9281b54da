"""Files as people save them, and as nobody should."""

import datetime
import json
import zipfile

import openpyxl
import pytest
from helpers import PEOPLE, built, documents, facts, values, write
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuild import KgbuildError
from kgbuild.load.sources import read_source
from kgbuild.parse.sentences import split_sentences
from kgbuild.read import files
from kgbuild.read.documents import Problem, read_documents
from kgbuild.read.tables import read_terms
from kgbuild.schema.definition import read_schema
from kgbuild.schema.predicates import promote
from kgbuild.schema.settings import Settings, read_settings


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def read(path):
    return list(read_documents([path], path.parent))


def test_a_workbook_loads_like_a_csv_file(tmp_path, caplog):
    first = [["Cities, May"], [], [None, "ID", " Name", "Popularity"], [None, 7, "Köln", 1.234], [], [None, 8, 1984]]
    more = [["name", "id"], ["'=Bonn", "9"]]
    path = workbook(tmp_path / "e.xlsx", notes=[["Ask Ann"]], north=first, south=more, old=[more[0], ["Trier", "1"]])
    rows = [row[:4] for row in read_source("entities", path, Settings())["entities"]]
    assert rows == [("7", "Köln", None, 1.234), ("8", "1984", None, None), ("9", "=Bonn", None, None)]
    assert "'notes' is not read" in caplog.text and "hidden sheet 'old'" in caplog.text


def test_documents_labels_and_dictionaries_in_workbooks(tmp_path):
    rows = [["id", "Text", "date"], [1, "One.\nTwo.", datetime.date(2020, 4, 3)]]
    (document,) = read(workbook(tmp_path / "d.xlsx", news=rows))
    assert (document.id, document.text, document.metadata) == ("1", "One.\nTwo.", {"date": "2020-04-03"})
    schema = read_settings(write(tmp_path, {"kgbuild.yaml": PEOPLE}).parent)[0]
    rows = [["doc", "relation", "subject", "object", "label"], [1, "spouse", "[0, 3]", "[5, 8]", True]]
    assert read_source("labels", workbook(tmp_path / "l.xlsx", one=rows), schema)["labels"][0]["label"] is True
    with pytest.raises(KgbuildError, match="l.xlsx, sheet 'one', row 3: expected true or false"):
        read_source("labels", workbook(tmp_path / "l.xlsx", one=[*rows, [*rows[1][:4], "perhaps"]]), schema)
    for rows in ([["Aspirin"], [], ["Café"]], [["no", "Name"], [1, "Aspirin"], [2, "Café"]]):
        assert list(read_terms(workbook(tmp_path / "t.xlsx", one=rows))) == ["Aspirin", "Café"]


def test_a_table_with_no_name_column_is_not_taken_for_a_list_of_terms(tmp_path):
    assert list(read_terms(write(tmp_path, {"t.csv": "Berg, Anna\nKahn, Boris\n"}))) == ["Berg, Anna", "Kahn, Boris"]
    with pytest.raises(KgbuildError, match="t.csv, line 1: there are several columns"):
        read_terms(write(tmp_path, {"t.csv": "drug;dose\nAspirin;100\n"}))


def test_a_damaged_or_bloated_workbook_is_refused_by_name(tmp_path, monkeypatch):
    assert "cut.xlsx: cannot be read as a workbook" in read(write(tmp_path, {"cut.xlsx": b"PK\3\4"}))[0].message
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 5 * 2**20)
    monkeypatch.setattr(files, "LARGEST_FILE", 2**20)
    assert "big.xlsx: larger than 4 MiB when unpacked" in read(tmp_path / "big.xlsx")[0].message


def test_a_stray_cell_far_from_the_table_costs_no_memory(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "far.xlsx", one=[["text"], ["Hello."]]))
    book["one"]["XFD1048576"] = "oops"
    book.save(tmp_path / "far.xlsx")
    (item,) = read(tmp_path / "far.xlsx")
    assert "far.xlsx" in item.message and "limit exceeded" in item.message


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", f"<p>First.</p>{'<div>' * 300}Deep.{'</div>' * 300}<p>Last.</p>"),
        ("a.html", "<html><body><p>First.</p><p>Deep.</p></body></html><p>Last.</p>"),
        ("a.md", f"First.\n\n{'>' * 30} Deep.\n\nLast."),
    ],
)
def test_no_text_is_lost_to_nesting(tmp_path, name, content):
    assert read(write(tmp_path, {name: content}))[0].text == "First.\n\nDeep.\n\nLast."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.html", "<div>" * 3000 + "Deep.", "a.html: nested over 2,048 levels"),
        ("a.md", f"First.\n\n{'>' * 5000} Deep.", "a.md, line 3: nested over 100 levels"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 200 + "]" * 200 + "}", "a.jsonl, line 1: nested more than 100"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 10**5, "a.jsonl, line 1: nested more than 100"),
    ],
    ids=["html", "markdown", "json", "endless json"],
)
def test_deeper_nesting_is_refused_by_name(tmp_path, name, content, message):
    assert message in read(write(tmp_path, {name: content}))[0].message


def test_settings_in_any_case_and_encoding(tmp_path):
    typed = PEOPLE.replace("language: en", "Language: EN").replace("subject: person", "Subject: Person")
    typed = (
        typed.replace("symmetric", "SYMMETRIC")
        .replace("terms", "Terms")
        .replace(": true", ":\xa0true")
        .replace("\n", "\r\n")
    )
    clean = read_settings(write(tmp_path, {"kgbuild.yaml": PEOPLE}).parent)[0]
    assert read_settings(write(tmp_path, {"kgbuild.yaml": typed.encode("utf-16")}).parent)[0] == clean
    write(tmp_path, {"kgbuild.yaml": PEOPLE.replace("relations", "Relations")})
    promote(tmp_path, "visit", "visits", [["person", "person"]])
    assert list(read_settings(tmp_path)[0].relations) == ["spouse", "visits"]
    with pytest.raises(KgbuildError, match="line 3: .*not tabs"):
        read_settings(write(tmp_path, {"kgbuild.yaml": PEOPLE.replace("  person", "\tperson")}).parent)


def test_odd_documents_and_names(new_project):
    names = ['Ann "Q" Lee', "=Bo`b", "O'Neil}) DETACH DELETE (n"]
    project = new_project(PEOPLE.replace('["Anna', json.dumps(names)[:-1] + ', "Anna'))
    texts = {"empty": "", "blank": " \n\t", "one": f"👩‍👩‍👧 {names[0]} married {names[1]}.", "copy": "Anna Berg."}
    built(project, **texts, same="Anna Berg.", odd=f"{names[2]} married Anna Berg.")
    assert {frozenset(fact[1:]) for fact in facts(project)} == {
        frozenset(names[:2]),
        frozenset([names[2], "Anna Berg"]),
    }
    (row,) = [row for row in project.mentions() if row["doc"] == "one"]
    assert texts["one"][slice(*row["subject"])] == names[0] and project.status()["documents"] == 6
    project.export("facts", project.folder / "facts.csv")
    assert ",=Bo" not in (project.folder / "facts.csv").read_text("utf-8-sig") and project.check() == []
    assert "no spaCy model for the language 'xx'" in project.ingest({"id": "x", "text": "a", "lang": "xx"}).problems[0]


def test_a_sentence_with_too_many_candidates_is_refused_and_the_rest_stored(new_project):
    schema = "mentions:\n  code: {patterns: ['N\\d+']}\nrelations:\n  near: {a: code, b: code, max_distance: 3}\n"
    triples = schema + "  meet: {a: code, b: code, c: code}\n"
    project, crowd = new_project(schema), ", ".join(f"N{number}" for number in range(500))
    built(project, crowd)
    assert values(project, "MATCH (m:Mention) RETURN count(m)") == [500]
    write(project.folder, {"kgbuild.yaml": triples})
    with pytest.raises(KgbuildError, match="document d0: the sentence at character .* over 50,000 candidates"):
        project.infer()
    project.remove("d0")
    report = project.ingest(documents(crowd, "N1 N2 N3."))
    assert report.added == 1 and "(d0): the sentence at character 0 has 125 mentions" in report.problems[0]
    project.infer()
    assert project.check() == []


PIECES = [*'{}[]",;:|\t\n\r\\ <>#*-`&=\0é😀', "text", "id", "name", "null", "1e999", "<p>", "</p>", "---\n", "mentions"]
scraps = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(max_examples=400)
@given(st.sampled_from(["csv", "jsonl", "json", "md", "html"]), st.sampled_from(["", "id,text\n", '{"text":']), scraps)
def test_any_file_gives_documents_or_a_message_of_ours(tmp_path_factory, format, start, scrap):
    for item in read(write(tmp_path_factory.getbasetemp(), {f"fuzz.{format}": start + scrap})):
        if isinstance(item, Problem):
            assert f"fuzz.{format}" in item.message and "cannot be read as" not in item.message
        else:
            assert item.id and item.checksum()


@settings(max_examples=300)
@given(st.sampled_from(["labels", "facts", "entities", "aliases", "links", "model", "rdf"]), scraps)
def test_any_loaded_file_gives_rows_or_a_message_of_ours(tmp_path_factory, kind, scrap):
    header = "doc,relation,subject,object,label,id,name,entity,alias,count,popularity,span,feature,value\n"
    path = write(tmp_path_factory.getbasetemp(), {"rows.csv": header + ",".join([scrap] * 14)})
    try:
        assert isinstance(read_source(kind, path, Settings()), dict)
    except KgbuildError as error:
        assert "rows.csv" in str(error)


@settings(max_examples=300)
@given(
    st.integers(0, len(PEOPLE)), st.lists(st.sampled_from([*PIECES, "{subject}", "...", "?", "!!", "*a"]), max_size=5)
)
def test_any_edit_of_the_settings_gives_a_schema_or_a_message_of_ours(tmp_path_factory, place, typed):
    text = PEOPLE + "    patterns: ['{subject} wed {object}']\n"
    path = write(
        tmp_path_factory.getbasetemp(), {"fuzz/kgbuild.yaml": text[: place + 30] + "".join(typed) + text[place + 30 :]}
    )
    try:
        assert read_schema(path.parent).checksum()
    except KgbuildError as error:
        assert "kgbuild.yaml" in str(error)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from([*'.!?")-', "Gen", "The", "a"]), st.sampled_from(["", " ", "\n", "\n\n"]))))
def test_sentences_hold_every_token_once(parts):
    text, tokens = "", []
    for word, gap in parts:
        tokens.append((len(text), word))
        text += word + gap
    sentences = list(split_sentences(text, tokens))
    assert all(sentences) and [token for sentence in sentences for token in sentence] == tokens
