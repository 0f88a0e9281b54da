"""After any changes, a project equals a fresh build of what it then holds."""

import json
import shutil

import pytest
from helpers import NAMES, PEOPLE, built, facts, grounded, label, probabilities, values, write
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from kgbuild.learn import scoring
from kgbuild.parse.annotate import Annotator

SCHEMA = """\
mentions:
  person: {{dictionary: people.txt, pronouns: true}}
relations:
  spouse: {{subject: person, object: person, symmetric: {symmetric}, functional: {functional}, triggers: {triggers}}}
  kin: {{subject: person, object: person, triggers: [brother]}}
{extra}"""
CHOICES = {
    "symmetric": ["true", "false"],
    "functional": ["false", "true"],
    "triggers": ["[marry]", "[marry, wife]"],
    "extra": ["", "  smokes: {who: person}\n"],
}
FILES = {
    "people.txt": ["\n".join(NAMES[:4]), "\n".join(NAMES[1:5])],
    "plugins/size.py": [
        None,
        "from kgbuild.plugin import features\nf = features()(lambda c: [f'size:{len(c.sentence.tokens)}'])",
        "from kgbuild.plugin import supervision\nf = supervision('kin')(lambda c: 'met' in c.sentence.words or None)",
    ],
    # Two rules that derive some of the same candidates.
    "rules/near.cypher": [
        None,
        """// kind: candidates\n// relation: kin\n// scope: sentence
        MATCH (sentence)-[:HAS_MENTION]->(subject), (sentence)-[:HAS_MENTION]->(object) RETURN subject, object""",
    ],
    "rules/far.cypher": [
        None,
        """// kind: candidates\n// relation: kin\n// scope: document
        MATCH (document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(subject)
        MATCH (document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(object) WHERE 0 < object.start - subject.start < 40
        RETURN subject, object""",
    ],
    # It builds on its own output.
    "rules/chain.cypher": [
        None,
        """// kind: candidates\n// relation: kin\n// scope: candidate
        MATCH (subject)<-[:SUBJECT]-(candidate)-[:OBJECT]->()<-[:SUBJECT]-(next)-[:OBJECT]->(object)
        RETURN subject, object""",
    ],
    "rules/echo.cypher": [
        None,
        """// kind: supervision\n// relation: spouse\n// scope: candidate
        MATCH (candidate)-[:SUPPORTS]->(fact)<-[:SUPPORTS]-(other) WHERE other.doc <> candidate.doc
        RETURN candidate, true AS label""",
        """// kind: supervision\n// relation: spouse\n// scope: candidate
        MATCH (candidate)-[:SUPPORTS]->(fact)<-[:SUPPORTS]-(other)<-[:VOTES_ON]-({label: true})
        RETURN candidate, true AS label""",
    ],
    "rules/agree.cypher": [
        None,
        """// kind: inference\n// scope: fact\n// function: equal\n// weight: 0.3
        MATCH (a)-[:SUPPORTS]->(fact), (b)-[:SUPPORTS]->(fact) WHERE a.doc < b.doc RETURN [a, b] AS variables""",
        """// kind: inference\n// function: imply
        MATCH (a:Fact {relation: 'spouse'}), (b:Fact {relation: 'kin'}) WHERE a.keys = b.keys
        RETURN [a] AS body, b AS head, [false, true] AS negated""",
    ],
}
names = st.sampled_from(NAMES[:5])
wordings = st.sampled_from(["{} married {}.", "{} met {}.", "{} and his wife {} left.", "She is the brother of {1}."])
sentences = st.builds(str.format, wordings, names, names)
ids = st.sampled_from("abcd")
LABELLED = {"id": "fixed", "text": f"{NAMES[1]} wooed {NAMES[2]} and {NAMES[3]}."}
ROWS = {
    "facts": st.builds(lambda a, b: {"subject": a, "relation": "spouse", "object": b}, names, names),
    "aliases": st.builds(lambda a, b, n: {"entity": a, "alias": b, "count": n}, names, names, st.integers(1, 2)),
    "labels": st.builds(label, st.just(LABELLED), st.just(NAMES[1]), st.sampled_from(NAMES[2:4]), st.booleans()),
}


def test_any_sequence_of_changes_equals_a_fresh_build(new_project):
    class Changes(RuleBasedStateMachine):
        @initialize(texts=st.lists(sentences, min_size=4, max_size=4), data=st.data())
        def start(self, texts, data):
            self.choices = {name: options[0] for name, options in CHOICES.items()}
            files = {name: data.draw(st.sampled_from(options)) for name, options in FILES.items()}
            self.project, self.loaded = new_project(SCHEMA.format(**self.choices), files), set()
            self.documents = {"fixed": LABELLED["text"], "a": " ".join(texts[:2]), "b": " ".join(texts[1:])}
            built(self.project, **self.documents)

        @rule(id=ids, text=st.lists(sentences, max_size=3).map(" ".join), now=st.booleans())
        def put(self, id, text, now):
            self.documents[id] = text
            self.project.ingest({"id": id, "text": text})
            self.settle(now)

        @precondition(lambda self: len(self.documents) > 1)
        @rule(data=st.data(), now=st.booleans())
        def remove(self, data, now):
            id = data.draw(st.sampled_from(sorted(self.documents.keys() - {"fixed"})))
            self.project.remove(id)
            del self.documents[id]
            self.settle(now)

        @rule(kind=st.sampled_from(sorted(ROWS)), data=st.data(), now=st.booleans())
        def load_or_unload(self, kind, data, now):
            rows = data.draw(st.lists(ROWS[kind], min_size=kind not in self.loaded, max_size=3))
            path = write(self.project.folder, {f"{kind}.jsonl": rows})
            self.project.load(kind, path) if rows else self.project.unload(path)
            self.loaded = self.loaded | {kind} if rows else self.loaded - {kind}
            self.settle(now)

        @rule(name=st.sampled_from(sorted(FILES | CHOICES)), data=st.data(), now=st.booleans())
        def redefine(self, name, data, now):
            value = data.draw(st.sampled_from((FILES | CHOICES)[name]))
            self.choices[name] = value
            write(
                self.project.folder, {name: value} if name in FILES else {"kgbuild.yaml": SCHEMA.format(**self.choices)}
            )
            self.settle(now)

        def settle(self, now):
            if now:
                self.project.infer()

        def teardown(self):
            if not hasattr(self, "project"):
                return
            self.project.infer()
            assert self.project.check() == []
            updated, figures = grounded(self.project), probabilities(self.project)
            fresh = new_project()
            shutil.copytree(self.project.folder, fresh.folder, dirs_exist_ok=True)
            for kind in self.loaded:
                fresh.load(kind, fresh.folder / f"{kind}.jsonl")
            wanted = grounded(built(fresh, **self.documents))
            assert updated == wanted, "\n".join(["extra:", *(updated - wanted), "missing:", *(wanted - updated)])
            assert figures == pytest.approx(probabilities(fresh), abs=0.05)

    options = {"phases": [Phase.generate], "suppress_health_check": list(HealthCheck)}
    run_state_machine_as_test(Changes, settings=settings(max_examples=18, stateful_step_count=12, **options))


def test_no_sentence_is_parsed_twice(new_project, monkeypatch):
    parsed, annotate = [], Annotator.annotate
    monkeypatch.setattr(
        Annotator, "annotate", lambda nlp, some: annotate(nlp, some) or parsed.extend(one.text for one in some)
    )
    project = built(new_project(), "Anna Berg married Zed Young. It rained.")
    built(project, "Anna Berg married Zed Young. It rained.")
    built(project, "It snowed. Anna Berg married Zed Young.")
    write(project.folder, {"kgbuild.yaml": PEOPLE.replace("Hugo Ito", "Zed Young")})
    assert [one.names for one in project.infer().gained] == [["Anna Berg", "Zed Young"]]
    assert parsed == ["Anna Berg married Zed Young.", "It rained.", "It snowed."]


def test_a_large_relation_learns_from_a_sample_and_scores_every_candidate(new_project, monkeypatch, caplog):
    monkeypatch.setattr(scoring, "MOST_TEACHERS", 30)
    caplog.set_level("INFO", "kgbuild")
    texts = [f"Anna Berg {('married', 'met')[year % 2]} Boris Kahn in {year}." for year in range(1900, 2000)]
    project = built(new_project(), *texts)
    assert "Learning from 30 candidates" in caplog.text and project.check() == []
    assert sorted(row["sentence"] for row in project.mentions()) == texts[::2]


def test_infer_tells_what_was_gained_lost_and_moved(new_project):
    project = built(new_project(), "Anna Berg married Boris Kahn.", "Clara Diaz married David Engel.")
    project.remove("d1")
    assert list(facts(project, 0)) == [("spouse", "Anna Berg", "Boris Kahn")]
    project.ingest({"id": "x", "text": "Eva Fuchs married Hugo Ito. Boris Kahn is the husband of Anna Berg."})
    changes = project.infer()
    assert [[one.names[0] for one in part] for part in (changes.gained, changes.lost, changes.moved)] == [
        ["Eva Fuchs"],
        ["Clara Diaz"],
        ["Anna Berg"],
    ]
    assert project.infer().gained == []


def test_a_small_change_keeps_the_weights_and_a_large_one_does_not(new_project):
    texts = [f"{a} {'married' if n % 3 else 'met'} {b} in {1800 + n}." for n, (a, b) in enumerate([NAMES[:2]] * 300)]
    project = built(new_project(), *texts)
    weights = json.dumps(list(project.rows("model")))
    built(project, extra="Eva Fuchs married Hugo Ito at sea.")
    assert json.dumps(list(project.rows("model"))) == weights and ("spouse", "Eva Fuchs", "Hugo Ito") in facts(project)
    built(project, **{f"more{n}": f"Eva Fuchs married Hugo Ito at sea in {1900 + n}." for n in range(30)})
    assert json.dumps(list(project.rows("model"))) != weights


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("MATCH (v:Vote) WITH v LIMIT 1 DETACH DELETE v", "rows of spouse:triggers that are missing"),
        ("MATCH (c:Candidate) WITH c LIMIT 1 DETACH DELETE c", "facts that no candidate supports"),
        ("MATCH (m:Mention) SET m.name = 'x'", "mentions are not those"),
        ("MATCH (f:Features) SET f.features = f.features[1..]", "wrong features"),
        ("MATCH (w:Weight {feature: 'bias'}) SET w.value = 3", "not the sum of their weights"),
        ("MATCH (f:Fact) SET f.probability = f.probability + 0.01", "marginal is not what their factors give"),
        ("MATCH (f:Fact) SET f.published = 0.7", "not published as they should be"),
    ],
)
def test_check_finds_damage(new_project, damage, fault):
    project = new_project(PEOPLE + "    functional: true\n")
    built(project, "Anna Berg married Boris Kahn.", "Anna Berg married Hugo Ito.")
    assert project.check() == [] and values(project, "MATCH (f:Factor {layer: 'fact'}) RETURN count(f)") == [1]
    project.query(damage, write=True)
    assert fault in " ".join(project.check())
