import numpy as np
import pytest
from atlas import links, marked, told, with_atlas
from helpers import cli, facts, grounded, values, write
from hypothesis import given
from hypothesis import strategies as st

from kgbuild import KgbuildError
from kgbuild.inference.pairwise import Pairwise
from kgbuild.link.namesakes import Profile, people_among

TEXAS = "The road leads from [Dallas] past [Waco] to [Paris]."
FRANCE = "The train runs from [Lyon] to [Paris]."
VISITS = """\
mentions:
  person: {terms: [Anna Berg, Boris Kahn]}
  place: {entities: [GPE]}
relations:
  born_in: {subject: person, object: place, triggers: [bear]}
"""


def test_the_other_names_decide_between_namesakes(new_project):
    project = told(with_atlas(new_project("blank")), tx=TEXAS, fr=FRANCE, alone="We flew to [Paris].")
    assert [links(project)[doc, "Paris"] for doc in ("tx", "fr", "alone")] == ["paris-tx", "paris-fr", "paris-fr"]
    sure = links(project, "probability")
    assert 0.5 < sure["alone", "Paris"] < sure["fr", "Paris"] < 1
    assert values(project, "MATCH (:Mention {doc: 'alone'})-[:MAY_REFER_TO]->(e) RETURN e.id") == ["paris-tx"]
    assert project.check() == []


@pytest.mark.parametrize(
    ("language", "wanted"),
    [
        (
            "en",
            {
                "They met in [Nuremburg].": "nuremberg",
                "The [WHO] gave a warning.": "who",
                "The [Bulls] won in [Chicago].": "bulls",
                "Two [Texans] came.": "tx",
                "A [French] ship sank.": "fr",
                "Snow in [#WestVirginia] today.": "wv",
                "He lives in Charleston, [W.Va.], now.": "wv",
                "The [U.S.] agreed.": "us",
                "It rains in [Zyxwood].": None,
                'It rains in [a"b\\c AND (d~].': None,
            },
        ),
        (
            "de",
            {
                "[Münchens] Straßen sind voll.": "munich",
                "Der [Nürnberger] Zoo ist zu.": "nuremberg",
                "Ein Zug der [Deutschen Bahn] steht.": "bahn",
                "Stau bei [#BadTölz] heute.": "tolz",
                "Die [französische] Regierung tagt.": "fr",
            },
        ),
    ],
)
def test_a_name_is_found_in_its_other_forms(new_project, language, wanted):
    project = with_atlas(new_project("blank"))
    found = {text: project.extract(marked("d", text, lang=language))["links"][0]["entity"] for text in wanted}
    assert found == wanted


def test_a_name_that_does_not_belong_with_the_rest_is_nil(new_project):
    texts = {"tx": "[Dallas], [Austin] and [Waco] beat [Nice].", "fr": "[Lyon] beat [Nice].", "no": "We like [Nice]."}
    found = links(told(with_atlas(new_project("blank")), **texts))
    assert [found[doc, "Nice"] for doc in texts] == [None, "nice", "nice"]


def test_labelled_links_hold_and_teach(new_project):
    project = with_atlas(new_project("blank"))
    texts = {f"d{n}": f"A fire broke out in [Paris] on day {n}." for n in range(8)}
    rows = [{"doc": f"d{n}", "span": [20, 25], "entity": "paris-tx"} for n in range(6)]
    path = write(project.folder, {"links.jsonl": [*rows, {"doc": "d6", "span": [20, 25], "entity": "gone"}]})
    project.load("links", path)
    told(project, **texts)
    assert set(links(project).values()) == {"paris-tx"}
    assert links(project, "probability")["d0", "Paris"] == 1 > links(project, "probability")["d7", "Paris"]
    assert [row["problem"] for row in project.query("unused_labels")] == ["its entity is not loaded"]
    project.remove(*(f"d{n}" for n in range(6)))
    project.infer()
    assert set(links(project).values()) == {"paris-fr"}
    told(project, **texts).unload(path)
    project.infer()
    assert set(links(project).values()) == {"paris-fr"}


def test_a_doubtful_link_lowers_its_fact(new_project):
    project = with_atlas(new_project(VISITS))
    told(project, a="Anna Berg was born in [Paris|place].", b="Boris Kahn was born in [Dallas|place].")
    readings, found = {row["doc"]: row["probability"] for row in project.mentions(0)}, facts(project, 0)
    doubt = links(project, "probability")["a", "Paris"]
    assert doubt < 0.9 and found["born_in", "Anna Berg", "Paris"] == pytest.approx(readings["a"] * doubt, abs=1e-4)
    project.pin("a", "Paris", "paris-fr")
    project.infer()
    assert facts(project)["born_in", "Anna Berg", "Paris"] == pytest.approx(readings["a"], abs=0.01)


def test_distant_supervision_follows_links_and_not_names(new_project):
    project = with_atlas(new_project(VISITS))
    project.load("entities", write(project.folder, {"people.csv": "id,name\nanna,Anna Maria Berg\n"}))
    project.load("aliases", write(project.folder, {"also.csv": "entity,alias\nanna,Anna Berg\n"}))
    project.load("facts", write(project.folder, {"born.csv": "subject,relation,object\nanna,born_in,paris-tx\n"}))
    told(project, tx="Anna Berg hails from [Paris|place], [Texas].", fr="Anna Berg hails from [Paris|place].")
    project.pin("fr", "Paris", "paris-fr")
    project.infer()
    voted = "MATCH (:Vote {rule: 'born_in:known_fact'})-->()-[:SUPPORTS]->()-[:OBJECT]->(e) RETURN e.id"
    assert values(project, voted) == ["paris-tx"]


SMITHS = {
    "a": "[John Smith|person], a cardiologist at Mercy Hospital, spoke.",
    "b": "The quarterback [John Smith|person] was injured.",
    "c": "Surgeon [John Smith|person] retired.",
    "d": "[John Smith|person] scored a touchdown in the match.",
}


def test_namesakes_stay_apart_in_any_order_and_join_again(new_project):
    ids = links(told(new_project("blank"), **SMITHS), "id")
    a, b, c, d = (ids[doc, "John Smith"] for doc in SMITHS)
    assert a == c != b == d
    project = new_project("blank")
    for doc in reversed(SMITHS):
        told(project, **{doc: SMITHS[doc]})
    assert links(project, "id") == ids
    project.remove("a", "c")
    project.infer()
    assert values(project, "MATCH (e:Entity) RETURN e.id") == ["person:john smith"] and project.check() == []


def test_years_of_birth_tell_people_apart_and_a_second_career_does_not(new_project):
    texts = {
        "a": "[Ann Lee|person] (born 4 May 1950) spoke.",
        "b": "[Ann Lee|person] was born in 1982.",
        "c": "[Tom Fox|person], a lawyer, spoke.",
        "d": "Senator [Tom Fox|person] spoke.",
    }
    a, b, c, d = links(told(new_project("blank"), **texts), "id").values()
    assert a != b and c == d


def test_short_names_join_the_one_full_name_that_they_fit(new_project):
    project = told(new_project("blank"), a="[Zorblax|organization] and the [NRVA|organization] met [Quill|person].")
    alone = grounded(project)
    told(project, b="[Zorblax Industries Inc.|organization] hired [Ada Quill|person].")
    told(project, c="[Zorblax Industries|organization] left the [North River Valley Association|organization].")
    ids = links(project, "id")
    assert ids["a", "Zorblax"] == ids["b", "Zorblax Industries Inc."] == ids["c", "Zorblax Industries"]
    assert ids["a", "Quill"] == ids["b", "Ada Quill"] and ids["a", "NRVA"] == ids["c", "North River Valley Association"]
    assert links(told(project, d="[Bo Quill|person] left."), "id")["a", "Quill"] == "person:quill"
    project.remove("d")
    project.infer()
    assert links(project, "id") == ids
    project.remove("b", "c")
    project.infer()
    assert grounded(project) == alone


def test_a_name_of_no_known_type_joins_the_one_entity_that_has_it(new_project):
    project = told(new_project("blank"), a="[Zorblax|entity] grew.", b="[Zorblax|organization] shrank.")
    assert set(links(project, "id").values()) == {"organization:zorblax"}
    assert project.extract(marked("x", "[Zorblax|entity] won."))["links"][0]["id"] == "organization:zorblax"
    assert links(told(project, c="We flew to [Zorblax|place]."), "id")["a", "Zorblax"] == "entity:zorblax"
    project.remove("c")
    project.infer()
    assert values(project, "MATCH (e:Entity) RETURN e.id") == ["organization:zorblax"]


def test_decisions_survive_reruns_and_edits_until_they_are_revoked(new_project):
    texts = {"fr": FRANCE, "a": "[Ann Lee|person] sued [Big D|place].", "b": "[Ann Lee|person] left [Lyon|place]."}
    project = told(with_atlas(new_project("blank")), **texts)
    before = links(project, "id")
    pinned = cli(project.folder, "pin", "fr", "paris", "paris-tx").stdout.split()[1]
    decisions = [
        pinned,
        project.merge("Big D", "dallas"),
        project.split("Ann Lee", "b"),
        project.pin("b", "Lyon", None),
    ]
    project.remove("a")
    told(project, **{doc: f"It is Monday. {text}" for doc, text in texts.items()}).infer(full=True)
    ids = links(project, "id")
    assert (ids["fr", "Paris"], ids["a", "Big D"], links(project)["b", "Lyon"]) == ("paris-tx", "dallas", None)
    assert ids["a", "Ann Lee"] != ids["b", "Ann Lee"] and project.check() == []
    assert any(name == "Dallas" for _, _, name in facts(project, 0))
    for decision in decisions:
        project.revoke(decision)
    project.infer()
    assert links(project, "id") == before and project.query("decisions") == [] and project.check() == []


def test_a_merge_takes_the_short_names_along(new_project):
    project = told(
        with_atlas(new_project("blank")), a="[Zorblax Group|organization] won.", b="[Zorblax|organization] lost."
    )
    project.merge("Zorblax Group", "bulls")
    project.infer()
    assert set(links(project).values()) == {"bulls"}


def test_a_decision_about_nothing_is_refused(new_project):
    project = told(with_atlas(new_project("blank")), fr=FRANCE)
    project.merge("lyon", "nice")
    for call, message in [
        (lambda: project.pin("fr", "Rome", "lyon"), "It has: Lyon, Paris"),
        (lambda: project.pin("fr", "Paris", "Paris"), "Give an id: paris-fr, paris-tx"),
        (lambda: project.merge("nice", "lyon"), "one entity already"),
        (lambda: project.split("waco", "fr"), "No document fr mentions waco"),
        (lambda: project.revoke("x"), "no decision x"),
    ]:
        with pytest.raises(KgbuildError, match=message):
            call()


@given(st.lists(st.integers(1, 3), min_size=2, max_size=4), st.integers(0, 99))
def test_joint_marginals_are_those_of_all_worlds(sizes, seed):
    random, starts = np.random.default_rng(seed), np.cumsum([0, *sizes])
    owners = np.repeat(range(len(sizes)), sizes)
    couplings = np.triu(random.normal(size=(len(owners),) * 2) * (owners[:, None] != owners))
    field = Pairwise(starts, random.normal(size=len(owners)), couplings + couplings.T)
    wanted = np.zeros(len(owners))
    for world in (np.array(chosen) + starts[:-1] for chosen in np.ndindex(*sizes)):
        wanted[world] += np.exp(field.biases[world].sum() + couplings[np.ix_(world, world)].sum())
    assert field.marginals(0) == pytest.approx(wanted * len(sizes) / wanted.sum(), abs=0.04)


traits = st.lists(st.sampled_from(["born 1950", "born 1980", "field law", "field sport", "field arts"]), max_size=2)


@given(st.lists(st.tuples(traits, st.lists(st.sampled_from(["name a", "name b"]))), max_size=6), st.randoms())
def test_the_people_of_a_name_do_not_depend_on_order(described, random):
    profiles = [Profile(f"d{number}", *one) for number, one in enumerate(described)]
    groups = [sorted(person.docs) for person in people_among(profiles)]
    random.shuffle(profiles)
    assert [sorted(person.docs) for person in people_among(profiles)] == groups
