import itertools
import random

import pytest
from helpers import NAMES, PEOPLE, built, documents, facts, label, probabilities, values, write

from kgbuild import run_demo

PAIRS = list(itertools.combinations(NAMES, 2))
NO_TRIGGERS = PEOPLE.replace("[marry, wife, husband]", "[]")
GENERAL = {
    "Barack Obama is married to Michelle Obama.": ("spouse", "Barack Obama", "Michelle Obama"),
    "Chelsea Clinton is the daughter of Bill Clinton.": ("child_of", "Chelsea Clinton", "Bill Clinton"),
    "Alan Turing was born on 23 June 1912.": ("date_of_birth", "Alan Turing", "23 June 1912"),
    "Isaac Newton died in 1727.": ("date_of_death", "Isaac Newton", "1727"),
    "Angela Merkel was born in Hamburg.": ("place_of_birth", "Angela Merkel", "Hamburg"),
    "Stephen King lives in Maine.": ("place_of_residence", "Stephen King", "Maine"),
    "Roger Federer is a Swiss tennis player.": ("nationality", "Roger Federer", "Swiss"),
    "Larry Page studied at Stanford University.": ("educated_at", "Larry Page", "Stanford University"),
    "Jeff Dean works for Google.": ("employee_or_member_of", "Jeff Dean", "Google"),
    "Tony Blair is a member of the Labour Party.": ("political_affiliation", "Tony Blair", "the Labour Party"),
    "Tim Cook is the CEO of Apple.": ("ceo", "Apple", "Tim Cook"),
    "Amazon was founded by Jeff Bezos.": ("founded_by", "Amazon", "Jeff Bezos"),
    "Intel was founded in 1968.": ("date_founded", "Intel", "1968"),
    "Siemens is headquartered in Munich.": ("headquarters", "Siemens", "Munich"),
    "Audi is a subsidiary of Volkswagen.": ("subsidiary_of", "Audi", "Volkswagen"),
}


def test_the_general_schema_finds_each_relation_from_its_rules(new_project):
    found = facts(built(new_project("general"), *GENERAL))
    assert set(GENERAL.values()) <= set(found) and len(found) <= len(GENERAL) + 3


@pytest.mark.parametrize("schema", ["general", "spouses"])
def test_one_sentence_is_enough_and_does_not_make_a_fact_certain(new_project, schema):
    found = facts(built(new_project(schema), "Barack Obama and his wife Michelle Obama met Angela Merkel."))
    assert list(found) == [("spouse", "Barack Obama", "Michelle Obama")] and max(found.values()) < 0.96


def test_the_general_schema_follows_lists_appositions_and_pronouns(new_project):
    texts = (
        "John Carter (3 May 1901 – 4 June 1980) was an American lawyer who lived in Boston and Chicago.",
        "Mary Stone, the founder and CEO of Google, studied at Harvard University and Yale University.",
        "Paul Green and his wife Susan live in Denver with their children, Peter and Laura.",
    )
    assert set(facts(built(new_project("general"), *texts))) >= {
        ("date_of_birth", "John Carter", "3 May 1901"),
        ("date_of_death", "John Carter", "4 June 1980"),
        ("place_of_residence", "John Carter", "Chicago"),
        ("ceo", "Google", "Mary Stone"),
        ("founded_by", "Google", "Mary Stone"),
        ("educated_at", "Mary Stone", "Yale University"),
        ("place_of_residence", "Susan", "Denver"),
        ("child_of", "Laura", "Paul Green"),
    }


def test_the_general_schema_keeps_relatives_apart(new_project):
    texts = (
        "Paul Green arrived with his wife Susan and young son Peter.",
        "Mary Stone is the daughter of Ann Lee's lawyer.",
    )
    found = {(relation, *sorted(names)) for relation, *names in facts(built(new_project("general"), *texts))}
    assert found == {("spouse", "Paul Green", "Susan"), ("child_of", "Paul Green", "Peter")}


def test_the_general_schema_takes_no_denial_wish_or_rumour_for_a_fact(new_project):
    texts = (
        "Tim Cook is not the CEO of Google.",
        "Barack Obama never lived in Paris.",
        "Angela Merkel reportedly works for Siemens.",
        "Jeff Dean hopes to join Microsoft.",
        "If Stephen King moves to Texas, prices will rise.",
        "Paul Green will marry Susan Miller.",
        "Was Amazon founded by Bill Gates?",
        "Larry Page went on to found Google.",
    )
    assert list(facts(built(new_project("general"), *texts))) == [("founded_by", "Google", "Larry Page")]


def test_a_denial_is_no_fact(new_project):
    assert not facts(built(new_project("spouses"), "Barack Obama never married Angela Merkel."))


def test_the_demo(new_project, tmp_path):
    new_project()
    with run_demo(tmp_path / "demo") as project:
        found = facts(project)
    assert {("spouse", "Marie Curie", "Pierre Curie"), ("headquarters", "LinkedIn", "Sunnyvale")} <= set(found)
    assert not {("headquarters", "Microsoft", "Sunnyvale"), ("nationality", "Marie Curie", "French")} & set(found)


def test_a_bare_schema_takes_the_relations_name_as_its_trigger_for_any_number_of_arguments(new_project):
    schema = """
mentions:
  person: {entities: [PERSON]}
  drug: {dictionary: drugs.txt}
  company: {terms: [Acme, Initech]}
  money: {entities: [MONEY]}
relations:
  takes: {subject: person, object: drug}
  smokes: {who: person}
  deal: {buyer: company, target: company, price: money, patterns: "{buyer} buy {target} for $? {price}"}
"""
    project = new_project(schema, {"drugs.txt": "aspirin\nibuprofen\n"})
    built(project, "John Smith takes aspirin.", "Mary Jones smokes.", "Acme bought Initech for $5 million.")
    wanted = {("takes", "John Smith", "aspirin"), ("smokes", "Mary Jones"), ("deal", "Acme", "Initech", "$5 million")}
    assert set(facts(project)) == wanted
    assert sorted(values(project, "MATCH (:Entity {name: 'Acme'})-[r:DEAL]->() RETURN r.role")) == ["price", "target"]


def test_a_fact_is_published_with_its_evidence_and_short_names_are_resolved(new_project):
    project = built(new_project("spouses"), "Michelle Robinson is a lawyer. Robinson married Barack Obama in 1992.")
    (row,) = project.query("MATCH (a)-[r:SPOUSE]->(b) RETURN [a.name, b.name] AS names, r.evidence, r.probability")
    assert row["names"] == ["Barack Obama", "Michelle Robinson"] and row["r.probability"] > 0.5
    assert row["r.evidence"] == ["Robinson married Barack Obama in 1992."]


def test_copies_of_a_sentence_are_one_witness(new_project):
    sentence = "Anna Berg married Boris Kahn."
    one = facts(built(new_project(), sentence))
    assert facts(built(new_project(), *[sentence] * 10)) == one
    assert max(facts(built(new_project(), sentence, "Boris Kahn is the husband of Anna Berg.")).values()) > max(
        one.values()
    )


def reports(verb, pairs):
    return [f"{a} {verb} {b} in {1950 + number}." for number, (a, b) in enumerate(pairs)]


def test_labels_teach_a_wording_and_hold_for_their_own_candidates(new_project):
    texts = documents(*reports("wooed", PAIRS[:12]), *reports("sued", PAIRS[12:24]))
    labels = [label(text, *pair, "wooed" in text["text"]) for text, pair in zip(texts, PAIRS, strict=False)]
    project = new_project(NO_TRIGGERS)
    project.load("labels", write(project.folder, {"labels.jsonl": labels}))  # before their documents
    project.ingest(texts)
    found = facts(built(project, yes=reports("wooed", PAIRS[24:])[0], no=reports("sued", PAIRS[25:])[0]), 0)
    assert found["spouse", *PAIRS[24]] > 0.7 > 0.3 > found["spouse", *PAIRS[25]]
    assert (found["spouse", *PAIRS[0]], found["spouse", *PAIRS[12]]) == (1, 0)


def test_known_facts_teach_a_wording(new_project):
    couples = [(f"Kim{letter} Ash{letter}", f"Lee{letter} Oak{letter}") for letter in "abcdefghijklmnop"]
    project = new_project(NO_TRIGGERS.replace("{terms:", "{patterns: ['[KL]\\w+ [AO]\\w+'], terms:"))
    table = "subject,relation,object\n" + "".join(f"{b.upper()},Spouse,{a}\n" for a, b in couples) + "X,likes,Y\n"
    project.load("facts", write(project.folder, {"facts.csv": table}))
    strangers = [(a, b) for (a, _), (_, b) in zip(couples, couples[1:], strict=False)]
    built(project, *reports("wooed", [*couples, PAIRS[0]]), *reports("sued", [*strangers, PAIRS[1]]))
    found = facts(project, 0)
    assert found["spouse", *PAIRS[0]] > 0.5 > 0.1 > found["spouse", *PAIRS[1]]
    assert len(values(project, "MATCH (v:Vote {label: false}) RETURN v")) == len(strangers)


def test_learning_sees_past_a_rules_trigger(new_project):
    wedding = "{} {} {} at a lavish chapel ceremony in {}."
    texts = [wedding.format(a, "married", b, 1950 + n) for n, (a, b) in enumerate(PAIRS[:14])]
    texts += reports("sued", PAIRS[14:26]) + [wedding.format(PAIRS[26][0], "espoused", PAIRS[26][1], 1999)]
    found = facts(built(new_project(), *texts, *reports("espoused", PAIRS[27:])), 0)
    assert found["spouse", *PAIRS[26]] > found["spouse", *PAIRS[27]] + 0.15


def test_a_conflict_goes_to_the_rule_that_others_agree_with(new_project):
    plugin = """
from kgbuild.plugin import supervision

def says(word):
    @supervision("spouse", accuracy=0.8)
    def rule(candidate):
        words = candidate.sentence.words
        return True if word in words else False if f"un{word}" in words else None
    return rule

alpha, beta, gamma = says("alpha"), says("beta"), says("gamma")
"""
    project = new_project(NO_TRIGGERS, {"plugins/rules.py": plugin})
    built(project, *reports("alpha beta ungamma", PAIRS[:13]), *reports("unalpha unbeta gamma", PAIRS[13:26]))
    weights = {row["feature"]: row["value"] for row in project.rows("model")}
    assert weights["vote:plugins/rules.alpha=true"] > weights["vote:plugins/rules.gamma=true"] + 0.5


def test_the_same_input_gives_the_same_output_in_any_order(new_project):
    texts = documents(*reports("married", PAIRS[:9]), *reports("met", PAIRS[5:]))
    results = []
    for seed in range(2):
        random.Random(seed).shuffle(texts)
        project = new_project()
        project.ingest(texts)
        project.infer()
        results.append(probabilities(project))
    assert results[0] == results[1]


def test_aliases_join_entities(new_project):
    project = built(new_project(), "Anna Berg married Boris Kahn.", "Clara Diaz is the wife of Boris Kahn.")
    project.load("aliases", write(project.folder, {"aliases.csv": "entity,alias\nAnna Berg,clara diaz\n"}))
    assert [one.names for one in project.infer().lost] == [["Boris Kahn", "Clara Diaz"]]
    assert len(project.facts()[0]["evidence"]) == 2


def test_a_saved_model_works_without_its_training_data(new_project, tmp_path):
    texts = documents(*reports("wooed", PAIRS[:12]), *reports("sued", PAIRS[12:24]))
    labels = [label(text, *pair, "wooed" in text["text"]) for text, pair in zip(texts, PAIRS, strict=False)]
    unseen = reports("wooed", PAIRS[24:])[0]
    trained = new_project(NO_TRIGGERS)
    trained.ingest(texts)
    trained.load("labels", write(trained.folder, {"labels.jsonl": labels}))
    wanted = facts(built(trained, unseen=unseen))["spouse", *PAIRS[24]]
    for name in ("model.jsonl", "model.csv"):
        trained.export("model", tmp_path / name)
    for name in ("model.jsonl", "model.csv"):
        other = new_project(NO_TRIGGERS)
        other.load("model", tmp_path / name)
        assert facts(built(other, unseen)) == {("spouse", *PAIRS[24]): pytest.approx(wanted, abs=1e-3)}
