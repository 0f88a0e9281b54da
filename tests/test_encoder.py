import itertools
import shutil

import pytest
from helpers import NAMES, PEOPLE, built, documents, facts, grounded, label, values, write

from kgbuild import KgbuildError
from kgbuild.learn.blend import Fit, blended
from kgbuild.learn.examples import Example, is_held_out

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
PLAIN = PEOPLE.replace("[marry, wife, husband]", "[]")
TRUE = ("{} married {} in June.", "{} is the wife of {}.", "{} lives with her husband, {}.")
FALSE = ("{} sued {} in June.", "{} is the dentist of {}.", "{} works with her lawyer, {}.")
UNLISTED = ["Olga Petrov", "Sam Walker", "Nina Rossi", "Tom Becker"]
# A reader that needs no network: it claims what it was taught, of any sentence with the same second word.
PARROT = """
import json
from kgbuild.plugin import Claim, encoder

@encoder()
class Parrot:
    def __init__(self, task):
        self.file = task.folder / "words.json"

    def learn(self, lessons, advance):
        words = {one.sentence.words[2] for one in lessons if any(claim.probability > 0.5 for claim in one.claims)}
        self.file.write_text(json.dumps(sorted(words)))

    def read(self, sentences):
        words = json.loads(self.file.read_text())
        return [[Claim("spouse", ((0, 2), (3, 5)), 0.99)] if one.words[2] in words else [] for one in sentences]
"""


def teach(project, true, false, names):
    texts, labels = [], []
    for number, (pair, form) in enumerate(itertools.product(itertools.permutations(names, 2), true + false)):
        texts.append({"id": f"t{number}", "text": form.format(*pair)})
        labels.append({"doc": f"t{number}", "relation": "spouse", "complete": [0, len(texts[-1]["text"])]})
        labels += [label(texts[-1], *pair, True)] if form in true else []
    project.ingest(texts)
    project.load("labels", write(project.folder, {"labels.jsonl": labels}))


def trained(project):
    return [(path.name, path.stat().st_mtime_ns) for path in (project.folder / ".kgbuild" / "encoder").iterdir()]


def test_a_pretrained_model_learns_the_labels_and_finds_names_that_nothing_else_does(new_project):
    project = new_project(f"{PLAIN}encoder: {SMALL}\n")
    teach(project, TRUE, FALSE, NAMES[:4] + UNLISTED)
    built(project, yes="Rita Vogel married Hugo Ito in June.", no="Rita Vogel sued Gina Holt in June.")
    assert [set(fact[1:]) for fact in facts(project) if "Rita Vogel" in fact] == [{"Rita Vogel", "Hugo Ito"}]
    said = "MATCH (f:Features {rule: 'encoder'})-->(:Candidate {doc: 'yes'}) UNWIND f.features AS one RETURN one"
    assert any(one.startswith("encoder:spouse +") for one in values(project, said))
    (row,) = project.extract("Karl Maier is the wife of Gina Holt. 😀")["mentions"]
    assert row["subject"] == [0, 10] and project.check() == []
    assert project.evaluate()[-1]["f1"] > 0.9


def test_an_encoder_is_trained_only_when_due_and_leaves_nothing_when_turned_off(new_project):
    project = new_project(PLAIN, {"plugins/parrot.py": PARROT})
    teach(project, ("{} wed {}.",), ("{} met {}.", "{} saw {}."), NAMES + UNLISTED)
    before = grounded(built(project, "Rita Vogel wed Hugo Ito."))
    assert not any("Rita Vogel" in fact for fact in facts(project))
    write(project.folder, {"kgbuild.yaml": f"{PLAIN}encoder: true\n"})
    project.infer()
    model = trained(project)
    assert any("Rita Vogel" in fact for fact in facts(project)) and project.check() == []

    project.add(documents(later="Karl Maier wed Gina Holt.")[0])
    project.infer(full=True)
    assert any("Karl Maier" in fact for fact in facts(project)) and trained(project) == model
    project.remove("later")
    shutil.rmtree(project.folder / ".kgbuild" / "encoder")  # as after a restore
    project.add(documents(later="Paul Roth wed Gina Holt.")[0])
    assert any("Paul Roth" in fact for fact in facts(project)) and project.check() == []

    project.remove("later")
    write(project.folder, {"kgbuild.yaml": PLAIN})
    project.infer()
    assert grounded(project) == before
    assert not values(project, "MATCH (w:Weight) WHERE w.feature STARTS WITH 'encoder' RETURN w.id")


def test_without_labels_the_encoder_learns_from_the_rules(new_project):
    project = new_project(f"{PEOPLE}encoder: true\n", {"plugins/parrot.py": PARROT})
    forms = ("{} married {}.", "{} met {}.", "{} saw {}.")
    texts = [form.format(*pair) for pair in itertools.permutations(NAMES, 2) for form in forms]
    built(project, *texts, "Rita Vogel married Hugo Ito.", "Karl Maier met Hugo Ito.")
    assert {name for fact in facts(project) for name in fact[1:]} == {*NAMES, "Rita Vogel"}
    assert project.check() == []


def test_too_little_supervision_or_a_model_that_does_not_exist(new_project, caplog):
    project = new_project(f"{PEOPLE}encoder: ./no/such/folder\n")
    assert len(facts(built(project, "Anna Berg married Boris Kahn."))) == 1 and "The encoder waits" in caplog.text
    teach(project, TRUE, FALSE, NAMES[:5])
    with pytest.raises(KgbuildError, match=r"kgbuild.yaml, line 10: encoder: the model failed"):
        project.infer()


@pytest.mark.parametrize("generalises", [True, False])
def test_the_encoder_is_weighed_by_documents_that_it_was_not_taught_from(generalises):
    examples = []
    for number in range(2000):
        doc, truth = str(number), number % 2 == 0
        says = truth if generalises or not is_held_out(doc) else number % 4 < 2
        features = ("encoder:spouse +3.00",) if says else ("encoder:spouse -3.00",)
        examples.append(Example("", doc, doc, "", truth, [], (), frozenset(), features))
    weights = blended({"spouse": Fit(examples, {}, {})}, ["spouse"], [])["spouse"].weights
    gain = weights["encoder:spouse +3.00"] - weights["encoder:spouse -3.00"]
    assert gain > 6 if generalises else abs(gain) < 1
