import csv
import json

import mwparserfromhell
import pytest
from helpers import cli, grounded, values, write
from smallwiki import COASTS, NAMES, box, dump, light, pages, ship

from kgbuild import KgbuildError


def taught(new_project, extra, settings=""):
    project = new_project(
        f"parsed_sentences: 2\nopen_relations: false\nwiki:\n  {settings}\n" if settings else "wikipedia"
    )
    assert not project.ingest(write(project.folder, {"wiki.xml": dump(pages() | extra)})).problems
    project.infer()
    return project


def infoboxes(project, minimum=0.5):
    found = {}
    for row in project.rows("infoboxes", minimum):
        found.setdefault((row["title"], row["class"]), {}).setdefault(row["attribute"], set()).add(row["value"])
    return found


def test_a_wiki_teaches_its_missing_infoboxes_attributes_and_contradictions(new_project, tmp_path):
    (bare, text, its), (vessel, about, hers), (partial, more, all_of) = light(80), ship(81), light(82)
    wrong, story, true = light(83)
    project = taught(
        new_project,
        {
            bare: text,
            "Wordless": box("Infobox ship", {"builder": "x"}) + "...",
            vessel: box("Fleet sidebar", dict.fromkeys("abcd", "x")) + about.replace("by [[", "by [[The yard|"),
            partial: box("Infobox lighthouse", {"coast": all_of["coast"], "designer": all_of["designer"]}) + more,
            wrong: box("Infobox lighthouse", true | {"first_lit": "2 June 1702", "height": "1 m"}) + story,
        },
    )
    found = infoboxes(project)
    assert found.keys() == {(bare, "lighthouse"), (vessel, "ship"), (partial, "lighthouse")}
    assert found[bare, "lighthouse"] == {name: {value} for name, value in its.items()}
    assert found[vessel, "ship"] == {name: set(value.split("<br>")) for name, value in hers.items()}
    assert found[partial, "lighthouse"] == {name: {all_of[name]} for name in ("height", "first_lit")}
    assert not [key for key in infoboxes(project, 0) if key[0] == "Photosynthesis"]
    contradicted = {
        (row["title"], row["attribute"], row["given"], row["value"]) for row in project.rows("contradictions")
    }
    assert contradicted == {
        (wrong, "first_lit", "2 June 1702", true["first_lit"]),
        (wrong, "height", "1 m", true["height"]),
    }

    # They are facts like any other, with their sentences.
    (edge,) = project.query(
        "MATCH ({name: $name})-[r:COAST]->(to) RETURN to.id AS id, r.evidence AS evidence", {"name": bare}
    )
    assert edge == {
        "id": f"page:{its['coast']}",
        "evidence": [f"The {bare} is a lighthouse on the coast of {its['coast']}."],
    }
    assert {one["object"] for one in project.entity(light(1)[0])["facts"]} == set(light(1)[2].values())
    assert values(project, "MATCH (s:Sentence) RETURN DISTINCT s.deps IS NULL ORDER BY s.deps IS NULL") == [False, True]
    assert project.check() == [] and project.links() == []
    assert project.explain("builder", vessel, hers["builder"])["facts"][0]["object_id"] == "page:The yard"

    classes = {(row["class"], row["attribute"]): row for row in project.rows("classes")}
    assert (
        classes["lighthouse", "first_lit"]["spellings"] == ["first_lit", "First Lit"]
        and ("lighthouse", "ghost") not in classes
    )
    assert classes["lighthouse", "height"]["articles"] == 42 and classes["beacon", "height"]["parent"] == "lighthouse"
    assert "design" in classes["lighthouse", "designer"]["predicates"]

    cli(project.folder, "export", "infoboxes", "-o", tmp_path / "out.csv")
    assert next(csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig")))["class"] == "lighthouse"
    project.export("infoboxes", tmp_path / "out.wiki")
    blocks = mwparserfromhell.parse((tmp_path / "out.wiki").read_text("utf-8")).filter_tags(
        matches=lambda tag: tag.tag == "pre"
    )
    (template,) = mwparserfromhell.parse(str(blocks[1].contents)).filter_templates()
    assert (template.name.strip(), template.get("coast").value.strip()) == ("Infobox lighthouse", f"[[{its['coast']}]]")


def test_a_changed_page_is_read_alone_and_one_taken_back_leaves_nothing(new_project):
    project = taught(new_project, {})
    before, model = grounded(project), values(project, "MATCH (p:Kgbuild) RETURN p.wiki_model")
    title, text, its = light(84)
    for height in (its["height"], "77 m"):
        project.ingest(write(project.folder, {"new.xml": dump({title: text.replace(its["height"], height)})}))
        assert ["infobox:height", height] in [[one.relation, one.names[1]] for one in project.infer().gained]
        assert infoboxes(project)[title, "lighthouse"]["height"] == {height}
    project.ingest(
        write(project.folder, {"odd.xml": dump({"Wordless": box("Infobox ship", {"builder": "x"}) + "..."})})
    )
    project.infer()
    assert project.check() == []
    project.remove(title, "Wordless")
    project.infer()
    assert grounded(project) == before and values(project, "MATCH (p:Kgbuild) RETURN p.wiki_model") == model

    project.remove(*(ship(number)[0] for number in range(40, 70)))
    project.infer()
    assert {row["class"] for row in project.rows("classes")} == {"lighthouse", "beacon"}
    write(project.folder, {"kgbuild.yaml": "parsed_sentences: 5\nopen_relations: false\n"})
    project.infer()
    assert values(project, "RETURN COUNT { (:Mention|Entity|Variable|WikiModel) }") == [0]
    with pytest.raises(KgbuildError, match="add `wiki:`"):
        list(project.rows("infoboxes"))


def test_a_sparse_class_borrows_from_its_relatives(new_project):
    title, text, its = light(85, "beacon")
    project = taught(new_project, {title: box("Infobox beacon", {"coast": its["coast"]}) + text}, "path_length: 0")

    def designer(settings):
        write(project.folder, {"kgbuild.yaml": f"parsed_sentences: 2\nopen_relations: false\nwiki: {{{settings}}}\n"})
        project.infer()
        return infoboxes(project, 0.2).get((title, "beacon"), {}).get("designer")

    assert designer("path_length: 0") is None and designer("") == {its["designer"]}
    write(project.folder, {"tree.csv": "Class;Parent\nBeacon;Ship\n"})
    assert designer("hierarchy: tree.csv") is None
    with pytest.raises(KgbuildError, match="line 3: wiki.hierarchy: there is no file"):
        designer("hierarchy: other.csv")


def test_a_wiki_with_nothing_to_teach(new_project, caplog):
    project = new_project("wikipedia")
    project.ingest(
        write(project.folder, {"a.xml": dump({"A": "Some text.", "B": ""})}),
        {"id": "c", "text": "More.", "MediaWiki": {"x": 1}},
    )
    project.infer()
    assert "nothing to learn from" in caplog.text and infoboxes(project) == {}
    texts = {"D": "...", "E": "so", "F": "!", "G": ""}
    project.ingest(
        write(project.folder, {"b.xml": dump({id: box("Infobox x", {"a": "b"}) + texts[id] for id in texts})})
    )
    project.infer()
    assert [row["attribute"] for row in project.rows("classes")] == ["a"] and infoboxes(project, 0) == {}


def test_links_are_proposed_once_past_redirects_and_by_their_context(new_project):
    trips = {
        f"Trip {number}": f"We saw [[{one}]], then [[{other}|Mercury]] and the [[Old Kiln]]. It was a fine day."
        for number, (one, other) in enumerate([("Venus", "Mercury (planet)"), ("Sulphur", "Mercury (element)")] * 30)
    }
    extra = {
        "Old Kiln": "#REDIRECT [[Kiln]]",
        "Mercury": "* [[Mercury (planet)]]\n* [[Mercury (element)]]\n{{disambiguation}}",
        "Sky": "We saw Venus, then Mercury and the Old Kiln. It was a fine day for Venus.",
        "Mine": "We saw Sulphur, then Mercury and the [[Kiln|oven]], the Old Kiln. It was a fine day.",
    }
    project = new_project("wikipedia")
    project.ingest(write(project.folder, {"wiki.xml": dump(trips | extra)}))
    rows = [json.loads(line) for line in cli(project.folder, "export", "missing-links").stdout.splitlines()]
    assert [(row["title"], row["text"], row["target"]) for row in rows] == [
        *(("Mine", "Sulphur", "Sulphur"), ("Mine", "Mercury", "Mercury (element)")),
        *(("Sky", "Venus", "Venus"), ("Sky", "Mercury", "Mercury (planet)"), ("Sky", "Old Kiln", "Kiln")),
    ]
    assert project.missing_links("Sky") == rows[2:]


def test_a_wiki_shows_a_proposals_text_as_text():
    from kgbuild.publish.proposals import as_wikitext

    evil = "a|b=}}</pre>[[Category:X]] {{delete}} ~~~~ <!-- '''"
    row = dict.fromkeys(("title", "template", "attribute", "value", "sentence", "source"), evil)
    ((section, _),) = as_wikitext("infoboxes", [row | {"target": None, "probability": 0.9}])
    page = mwparserfromhell.parse(section)
    assert not page.filter_templates() and len(page.filter_wikilinks()) == 1 and "~" not in section
    (block,) = page.filter_tags(matches=lambda tag: tag.tag == "pre")
    (template,) = mwparserfromhell.parse(str(block.contents).replace("&amp;", "&")).filter_templates()
    assert [one.value.strip_code().strip() for one in template.params] == [evil]


def test_a_german_wiki(new_project):
    def town(number):
        name, day, people = NAMES[number], 1 + number % 28, 1000 + 137 * number
        text = (
            f"'''{name}''' ist eine Stadt im Landkreis [[{COASTS[number % 6]}]]. "
            f"Sie wurde am {day}. März {1200 + number} gegründet. Im Jahr {1900 + number} brannte die Kirche. "
            f"Die Stadt hat {people // 1000}.{people % 1000:03} Einwohner.\n[[Kategorie:Stadt]]"
        )
        return text, {"Landkreis": COASTS[number % 6], "Gründung": f"{day}.3.{1200 + number}", "Einwohner": people}

    towns = {NAMES[number]: box("Infobox Stadt", town(number)[1]) + town(number)[0] for number in range(30)}
    project = new_project("wikipedia")
    project.ingest(write(project.folder, {"de.xml": dump(towns | {NAMES[40]: town(40)[0]}, "de")}))
    project.infer()
    assert infoboxes(project) == {
        (NAMES[40], "stadt"): {"Landkreis": {"Fennick"}, "Gründung": {"13. März 1240"}, "Einwohner": {"6.480"}}
    }
