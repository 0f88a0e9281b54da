import math

import pytest
from helpers import NAMES, PEOPLE, built, documents, facts, label, values, write

from kgbuild import KgbuildError
from kgbuild.schema.reach import Reach, reach_of

MARRIED = "Anna Berg married Boris Kahn."
SMOKERS = PEOPLE.partition("relations:")[0] + (
    "relations:\n  smokes: {who: person}\n  friend: {subject: person, object: person, symmetric: true}\n"
)
FRIENDS_ALIKE = """\
// kind: inference
// scope: fact
// function: equal
// weight: {weight}
MATCH (fact {{relation: 'friend'}})-[:SUBJECT]->()<-[:ARGUMENT]-(a {{relation: 'smokes'}}),
      (fact)-[:OBJECT]->()<-[:ARGUMENT]-(b {{relation: 'smokes'}})
RETURN [a, b] AS variables
"""


def test_a_candidate_rule_replaces_the_default_and_may_cross_sentences(new_project):
    rule = """\
// kind: candidates
// relation: spouse
// scope: document
MATCH (document)-[:HAS_SENTENCE]->(a)-[:HAS_MENTION]->(subject)
MATCH (document)-[:HAS_SENTENCE]->(b)-[:HAS_MENTION]->(object)
WHERE a.start < b.start
RETURN subject, object;
"""
    project = built(new_project(files={"rules/far.cypher": rule}), f"{MARRIED} Clara Diaz came.")
    assert [row["object_text"] for row in project.mentions(0)] == ["Clara Diaz"] * 2


def test_a_supervision_rule_may_be_a_union(new_project):
    rule = """\
// kind: supervision
// relation: spouse
// scope: candidate
// accuracy: 0.9
MATCH (candidate)-[:SUBJECT]->()<-[:HAS_MENTION]-(sentence) WHERE 'woo' IN sentence.lemmas
RETURN candidate, true AS label
UNION
MATCH (candidate)-[:SUBJECT]->()<-[:HAS_MENTION]-(sentence) WHERE sentence.text CONTAINS 'UNION'
RETURN candidate, false AS label
"""
    project = new_project(files={"rules/words.cypher": rule})
    built(project, "Anna Berg wooed Boris Kahn.", "Clara Diaz married David Engel at the UNION.")
    assert list(facts(project)) == [("spouse", "Anna Berg", "Boris Kahn")]


def test_a_feature_function_gets_tied_weights(new_project):
    plugin = "from kgbuild.plugin import features\nf = features('spouse')(lambda c: ['mood:' + c.sentence.text[-1]])"
    project = new_project(files={"plugins/mood.py": plugin})
    built(project, f"{MARRIED[:-1]}!", "Clara Diaz married David Engel!", "Eva Fuchs met Hugo Ito.")
    assert values(project, "MATCH (w:Weight {relation: 'spouse', feature: 'mood:!'}) RETURN w.value")[0] > 0


def test_functional_makes_rivals_share_their_probability(new_project):
    texts = MARRIED, "Anna Berg married David Engel.", "Eva Fuchs married Hugo Ito."
    found = facts(built(new_project(PEOPLE + "    functional: true\n"), *texts), 0)
    assert found["spouse", "Anna Berg", "Boris Kahn"] + found["spouse", "Anna Berg", "David Engel"] < 1.02
    assert found["spouse", "Eva Fuchs", "Hugo Ito"] > 0.7


@pytest.mark.parametrize(
    ("function", "shift"),
    [("imply", 1), ("and", 1), ("or", 0), ("equal", 1), ("linear", 3), ("ratio", 2), ("logical", 1)],
)
def test_each_function_moves_the_head_as_documented(new_project, function, shift):
    rule = f"""\
// kind: inference
// function: {function}
// weight: 0.4
MATCH (head:Candidate {{doc: 'd3'}}), (other:Candidate) WHERE other <> head
RETURN collect(other) AS body, head
"""
    project = new_project(files={"rules/support.cypher": rule})
    texts = documents(*(f"Anna Berg met {name}." for name in NAMES[1:5]))
    labels = [label(text, "Anna Berg", name, True) for text, name in zip(texts[:3], NAMES[1:], strict=False)]
    project.load("labels", write(project.folder, {"labels.jsonl": labels}))
    project.ingest(texts)
    project.infer()
    (head,) = project.query("MATCH (c:Candidate {doc: 'd3'}) RETURN c.score AS score, c.probability AS p")
    assert math.log(head["p"] / (1 - head["p"])) - head["score"] == pytest.approx(2 * 0.4 * shift, abs=1e-6)


def test_a_rule_carries_belief_across_documents_until_it_is_deleted(new_project):
    project = new_project(SMOKERS, {"rules/alike.cypher": FRIENDS_ALIKE.format(weight=2)})
    built(project, "Anna Berg smokes.", "Anna Berg is a friend of Boris Kahn.", "Boris Kahn walks.", "Eva Fuchs walks.")
    found = facts(project, 0)
    assert found["smokes", "Boris Kahn"] > 2 * found["smokes", "Eva Fuchs"] and not project.check()
    write(project.folder, {"rules/alike.cypher": None})
    project.infer()
    assert facts(project, 0)["smokes", "Boris Kahn"] < 0.6 * found["smokes", "Boris Kahn"] and not project.check()


@pytest.mark.parametrize("alike", [True, False])
def test_a_learned_weight_follows_the_labels(new_project, alike):
    schema = SMOKERS.replace("{terms:", "{patterns: ['P\\d+'], terms:")
    project = new_project(schema, {"rules/alike.cypher": FRIENDS_ALIKE.format(weight="learned")})
    texts, labels = [], []
    for pair in range(20):
        texts.append(f"P{100 + pair} is a friend of P{200 + pair}.")
        for start, smokes in ((0, pair % 2 == 0), (20, (pair % 2 == 0) == alike)):
            labels.append({"doc": f"d{pair}", "relation": "smokes", "who": [start, start + 4], "label": smokes})
    project.load("labels", write(project.folder, {"labels.jsonl": labels}))
    (weight,) = values(built(project, *texts), "MATCH (w:Weight {relation: 'rules/alike'}) RETURN w.value")
    assert weight > 1.1 if alike else weight < -0.5


HEAD = "// kind: supervision\n// relation: spouse\n// scope: candidate\n"
MISTAKES = [
    ("kgbuild.yaml", PEOPLE.replace("symmetric", "symetric"), "line 8.*Did you mean 'symmetric'"),
    ("kgbuild.yaml", PEOPLE.replace("object: person", "object: persn"), "line 7.*Did you mean 'person'"),
    ("kgbuild.yaml", PEOPLE + "    patterns: ['{subjet} x']\n", "line 10.*not an argument"),
    ("kgbuild.yaml", PEOPLE + "  - [\n", "line 10.*not valid YAML"),
    ("rules/r.cypher", HEAD + "MATCH (candidate)\nRETRN candidate", "line 5.*RETRN"),
    ("rules/r.cypher", HEAD + "WITH candidate\nRETURN candidate", "line 5.*must return `candidate` and `label`"),
    ("rules/r.cypher", HEAD + "SET candidate.x = 1 RETURN candidate, true AS label", "line 1.*only reads"),
    ("rules/r.cypher", HEAD + "RETURN candidate, $nope AS label", r"line 4.*no parameter \$nope"),
    ("rules/r.cypher", HEAD + "RETURN candidate, candidate.probability > 0 AS label", "line 4.*cannot read"),
    ("rules/r.cypher", HEAD.replace("spouse", "spose") + "RETURN 1", "line 2.*Did you mean 'spouse'"),
    ("plugins/p.py", "import kgbuild\ndef f(:\n", "line 2.*SyntaxError"),
    ("plugins/p.py", "from kgbuild.plugin import features\n@features('x')\ndef f(c): ...", "line 2.*no 'x'"),
]


@pytest.mark.parametrize(("file", "text", "message"), MISTAKES)
def test_a_mistake_is_reported_by_file_and_line_before_anything_is_written(new_project, file, text, message):
    project = new_project(files={file: text})
    with pytest.raises(KgbuildError, match=f"(?s){file}, {message}"):
        project.ingest(documents(MARRIED))
    assert values(project, "MATCH (n:!Kgbuild) RETURN count(n)") == [0]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("plugins/p.py", "from kgbuild.plugin import features\n@features()\ndef f(c):\n    yield 1 / 0", "line 4.*d0"),
        ("rules/r.cypher", HEAD + "RETURN candidate, 'yes' AS label", "line 4.*true, false or null"),
        ("rules/r.cypher", HEAD + "RETURN candidate, 1 / (size(candidate.spans) - 4) > 0 AS label", "line 4.*zero"),
    ],
)
def test_a_mistake_that_only_data_shows_leaves_the_facts_and_can_be_mended(new_project, file, text, message):
    project = built(new_project(), MARRIED)
    before = facts(project)
    write(project.folder, {file: text})
    with pytest.raises(KgbuildError, match=f"{file}, {message}"):
        project.infer()
    assert facts(project) == before
    write(project.folder, {file: None})
    project.infer()
    assert facts(project) == before and not project.check()


@pytest.mark.parametrize(
    ("scope", "text", "reach"),
    [
        (
            "sentence",
            "MATCH (sentence)-[:HAS_MENTION]->(a), (sentence)-[:HAS_MENTION]->(b) RETURN a, b",
            Reach.DOCUMENT,
        ),
        ("candidate", "MATCH (candidate)-[:SUPPORTS]->(f)<-[:SUPPORTS]-(other) RETURN other", Reach.ENTITY),
        ("sentence", "MATCH (sentence)-[:HAS_MENTION]->()-[:REFERS_TO]->(e) RETURN e.name", Reach.ENTITY),
        ("candidate", "MATCH (m:Mention {text: 'x'}) RETURN candidate", Reach.GLOBAL),
        ("entity", "MATCH (entity)-[*2]-(x) RETURN x", Reach.GLOBAL),
        ("entity", "MATCH (entity)<-[:SUBJECT]-()-[:OBJECT]->()<-[:SUBJECT]-(far) RETURN far", Reach.GLOBAL),
        (None, "MATCH (f:Fact) RETURN f", Reach.GLOBAL),
    ],
)
def test_reach(scope, text, reach):
    assert reach_of(text, scope) is reach
