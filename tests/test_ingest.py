import gzip
import io
import json

import docx
import pytest
from helpers import PEOPLE, built, cli, documents, facts, span, values, write

from kgbuild import KgbuildError

SENTENCE = "Anna Berg married Boris Kahn."
COUPLE = ("spouse", "Anna Berg", "Boris Kahn")


def pdf(*pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for text in pages:
        stream = f"BT /F 12 Tf 50 700 Td ({text}) Tj ET"
        page = f"/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(stream)}>>stream\n{stream}\nendstream"]
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects), 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def word(*paragraphs):
    document, data = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(data)
    return data.getvalue()


def test_every_format_gives_the_same_sentence(new_project):
    page = f"<html><head><link rel=canonical href='https://example.org/a'></head><body><nav>Home Sport</nav><h1>News</h1><p>{SENTENCE}</p></body></html>"  # noqa: E501
    files = {
        "plain.txt": SENTENCE,
        "windows.TXT": f"Café\r\n\r\n{SENTENCE}\r\n".encode("utf-16"),
        "packed.txt.gz": gzip.compress(SENTENCE.encode()),
        "notes.md": "# News\n**Anna Berg** married [Boris Kahn](https://example.org).",
        "page.html": page,
        "report.pdf": pdf("Nothing on this page.", SENTENCE),
        "letter.docx": word("News", SENTENCE),
        "rows.jsonl": [{"id": 7, "text": SENTENCE, "year": 1999}],
        "deep/table.csv": f"Export of May\n\nID;Text\n\nc1;{SENTENCE}\n;\n",
    }
    project = new_project(files={f"in/{name}": content for name, content in files.items()})
    report = project.ingest(project.folder / "in")
    project.infer()
    assert (report.added, report.problems) == (len(files), [])
    evidence = project.facts()[0]["evidence"]
    assert [one["sentence"] for one in evidence] == [SENTENCE] * len(files)
    assert {("in/report.pdf", 2), ("https://example.org/a", None)} <= {(one["source"], one["page"]) for one in evidence}
    assert values(project, "MATCH (d:Document {year: 1999}) RETURN d.id") == ["7"]
    assert not values(project, "MATCH (d:Document) WHERE d.text CONTAINS 'Sport' RETURN d.id")


def test_offsets_point_into_the_text_past_emoji_and_odd_spaces(new_project):
    text = f"😀😀  Title\r\n\r\n\t{SENTENCE}\u00a0Then Clara\nDiaz left."
    project = built(new_project(), text)
    rows = project.query("MATCH (n:Sentence|Mention) RETURN n.start AS start, n.end AS end, n.text AS text")
    assert len(rows) == 6 and all(text[row["start"] : row["end"]] == row["text"] for row in rows)
    parsed = project.query("MATCH (s:Sentence) WHERE 'marry' IN s.lemmas RETURN s.deps[s.heads[1]] AS dep")
    assert parsed == [{"dep": "ROOT"}]


def test_a_bad_file_is_named_and_the_others_are_stored(new_project):
    rows = f'{json.dumps({"id": "a", "text": SENTENCE})}\n{{"id": \n{{"id": "b"}}\n'
    project = new_project(files={"in/broken.pdf": b"%PDF-1.4 cut", "in/good.txt": SENTENCE, "in/rows.jsonl": rows})
    result = cli(project.folder, "ingest", project.folder / "in", "missing.txt", status=1)
    for place in ("broken.pdf", "rows.jsonl, line 2", "rows.jsonl, line 3", "missing.txt"):
        assert place in result.stderr
    assert project.status()["documents"] == 2


def test_standard_input(new_project):
    project = new_project()
    cli(project.folder, "ingest", "-", stdin=SENTENCE)
    project.infer()
    assert COUPLE in facts(project)


def test_one_id_for_two_texts_is_reported_and_one_text_under_two_ids_is_two_documents(new_project):
    report = new_project().ingest(documents(SENTENCE, SENTENCE), {"id": "d0", "text": "Other."})
    assert report.added == 2 and "same id" in report.problems[0]


def test_mentions_come_from_every_source(new_project):
    schema = """
mentions:
  person: {entities: [PERSON], pronouns: true}
  drug: {dictionary: drugs.csv}
  dose: {patterns: ['\\d+ ?mg']}
  code:
"""
    plugin = "from kgbuild.plugin import mentions\n@mentions('code')\ndef code(s):\n    return [(n, n + 1) for n, t in enumerate(s.tokens) if t == 'X9']"  # noqa: E501
    project = new_project(schema, {"drugs.csv": "name,alias\nAspirin,ASA\n", "plugins/codes.py": plugin})
    given = {"id": "given", "text": "Zork took aspirin.", "mentions": [{"span": [0, 4], "type": "person"}]}
    project.ingest(documents("Barack Obama arrived. He took 20 mg of ASA for X9."), given)
    rows = project.query("MATCH (m:Mention)-[:REFERS_TO]->(e) RETURN m.text, m.source, e.name")
    assert {tuple(row.values()) for row in rows} == {
        ("Barack Obama", "PERSON", "Barack Obama"),
        ("He", "pronoun", "Barack Obama"),
        ("20 mg", "pattern", "20 mg"),
        ("ASA", "dictionary", "Aspirin"),
        ("aspirin", "dictionary", "Aspirin"),
        ("X9", "code", "X9"),
        ("Zork", "given", "Zork"),
    }


def test_german(new_project):
    schema = PEOPLE.replace("language: en", "language: de").replace("marry, wife, husband", "heiraten")
    project = built(new_project(schema), "Anna Berg hat am 3. Mai Boris Kahn geheiratet. Clara Diaz traf David Engel.")
    assert list(facts(project)) == [COUPLE]


def test_much_text_is_parsed_by_workers_with_the_same_result(new_project, monkeypatch):
    texts = [f"Note {number}. {SENTENCE}" for number in range(450)]
    monkeypatch.setenv("KGBUILD_WORKERS", "2")
    project = new_project()
    project.ingest(documents(*texts))
    project.ingest(documents(alone=texts[0]))
    parses = project.query("MATCH (s:Sentence {text: $text}) RETURN s.deps, count(*) AS copies", {"text": SENTENCE})
    assert [row["copies"] for row in parses] == [451]


def test_sync_takes_back_what_is_gone_but_not_what_could_not_be_read(new_project):
    files = {"in/a.txt": SENTENCE, "in/b.txt": "Text.", "in/c.jsonl": documents("One.", "Two."), "other.txt": "Kept."}
    project = new_project(files=files)
    project.ingest(project.folder / "in", project.folder / "other.txt")
    project.infer()
    write(project.folder, {"in/a.txt": None, "in/b.txt": b"\0\1\2\0\xff", "in/c.jsonl": documents("One.")})
    report = project.ingest(project.folder / "in", sync=True)
    assert (report.removed, report.unchanged, len(report.problems)) == (2, 1, 1)
    assert sorted(values(project, "MATCH (d:Document) RETURN d.id")) == ["d0", "in/b.txt", "other.txt"]
    assert not values(project, "MATCH ()-[r:SPOUSE]->() RETURN r")


def test_removing_an_unknown_document_removes_none(new_project):
    project = built(new_project(), SENTENCE)
    with pytest.raises(KgbuildError, match="no document nope"):
        project.remove("d0", "nope")
    assert project.mentions()[0]["subject"] == span(SENTENCE, "Anna Berg")
