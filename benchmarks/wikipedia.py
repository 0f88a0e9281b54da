"""Infoboxes and links on the wikipedia set: the whole run, and on request what each step adds."""

import copy
import gzip
import json
import sys
import time
from collections import defaultdict
from dataclasses import replace

from common import arguments, in_training_half, scratch_project, watched

from kgbuild.parse.parser import parse_sentences
from kgbuild.read.documents import MARKUP
from kgbuild.read.hierarchy import read_hierarchy
from kgbuild.schema.definition import read_schema
from kgbuild.schema.settings import Wiki
from kgbuild.wiki import extractors, training
from kgbuild.wiki.anchors import Anchors
from kgbuild.wiki.articles import read_articles, read_pages
from kgbuild.wiki.course import read_course

SPARSE = 50  # training articles
VARIANTS = {
    "default": {},
    "no shrinkage or retraining": {"path_length": 0, "retraining": False},
    "no shrinkage": {"path_length": 0},
    "no retraining": {"retraining": False},
    "DBpedia's tree": {},
    "no sentence classifier": {"sentence_classifier": "none"},
    "prune": {"sentence_classifier": "prune"},
    "relabel and prune": {"sentence_classifier": "both"},
    "no CRF": {},
}


class Scorer:
    def __init__(self, shared, half):
        sys.path.insert(0, str(shared))
        from score import infoboxes

        with gzip.open(shared / "data/wikipedia/test.infoboxes.jsonl.gz", "rt", encoding="utf-8") as file:
            self.everyone = [json.loads(line) for line in file]
        self.answers = [
            one for one in self.everyone if in_training_half({"id": one["title"]}) == (half == "development")
        ]
        self.titles, self.infoboxes, self.sparse = [one["title"] for one in self.everyone], infoboxes, set()

    def say(self, name, rows, answers=None):
        answers = answers or self.answers
        score, classes = self.infoboxes(answers, rows), {row["title"]: row["class"] for row in rows}
        accuracy = sum(classes.get(one["title"]) == one["class"] for one in answers) / len(answers)
        figures = {key: score[key] for key in ("f1", "precision", "recall", "best_f1", "calibration_error")}
        figures |= {"precision at 0.9": score["at_0.9"]["precision"], "class": accuracy}
        figures["recall at precision 0.85"] = self.recall_at(0.85, answers, rows)
        figures["sparse recall at precision 0.8"] = self.recall_at(
            0.8, [one for one in answers if one["class"] in self.sparse], rows
        )
        print(f"{name:27}", ", ".join(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)

    def recall_at(self, precision, answers, rows):
        titles = {one["title"] for one in answers}
        rows = [row for row in rows if row["title"] in titles]
        cuts = (
            [row | {"probability": 1.0} for row in rows if row["probability"] >= step / 50] for step in range(5, 50)
        )
        scores = (self.infoboxes(answers, its) for its in cuts)
        return max((one["recall"] for one in scores if one["precision"] >= precision), default=0)


def whole_run(project, data, scorer):
    output = project.folder / "infoboxes.jsonl"
    for command in (
        ["ingest", data / "train.xml.bz2", data / "test.xml.bz2"],
        ["infer"],
        ["export", "infoboxes", "-o", output, "--min-probability", "0"],
    ):
        cost = watched(project, *command)
        print(f"{command[0]}: {cost.seconds:.0f} s, {cost.peak:.1f} GiB", flush=True)
    rows = [json.loads(line) for line in output.read_text("utf-8").splitlines()]
    sizes = {row["class"]: row["articles"] for row in project.rows("classes")}
    scorer.sparse = {one["class"] for one in scorer.everyone if sizes.get(one["class"], 0) < SPARSE}
    scorer.say("one half", rows)
    scorer.say("both halves", rows, scorer.everyone)


def steps(project, data, scorer):
    """Without writing to the graph."""
    schema, fit = read_schema(project.folder), extractors.fit
    with project.db.reading() as store:
        course = read_course(store, schema)
        articles = list(read_articles(store, [one["title"] for one in scorer.answers]))
    tree = read_hierarchy([data / "dbpedia-classes.csv", data / "dbpedia-templates.csv"])
    parsed = {}

    def parse(sentences):
        due = [one for one in sentences if one not in parsed]
        parsed.update(zip(due, parse_sentences(due, schema.settings.models), strict=True))
        return [parsed[one] for one in sentences]

    def sentences_only(lattice, sentences, *rest):
        is_classifier = len(lattice.firsts) == len(lattice.starts) - 1
        return fit(lattice, sentences if is_classifier else sentences[:0], *rest)

    for name, options in VARIANTS.items():
        extractors.fit = sentences_only if name == "no CRF" else fit
        classes = [(copy.deepcopy(kind), its) for kind, its in course.classes]
        own = course._replace(classes=classes, documents=[], tree=tree if "DBpedia" in name else None)
        found = training.learn(own, Wiki(**options), parse, 0).find(articles, {})
        rows = [
            {
                "title": one.article.id,
                "class": one.kind.name,
                "attribute": one.attribute.name,
                "value": one.value,
                "probability": one.probability,
            }
            for one in found
            if one.status == "proposed"
        ]
        scorer.say(name, rows)
    extractors.fit = fit


def as_row(article, text, markup):
    return {"id": article.id, "text": text, "lang": article.language, MARKUP: markup}


def links(project, scorer):
    """All links of the test articles are hidden. A proposal is right if the article linked to that page."""
    with project.db.reading() as store:
        articles = list(read_articles(store, scorer.titles))
        project.ingest(as_row(one, one.text, replace(one.markup, links=[])) for one in articles)
        pages = read_pages(store, with_text=True)
    scored = [one for one in articles if one.id in {answer["title"] for answer in scorer.answers}]
    hidden = {(one.id, target) for one in scored for _, _, target in one.markup.links}

    def say(name, proposed):
        right = len(proposed & hidden)
        print(
            f"{name:52} F1 {2 * right / (len(proposed) + len(hidden)):.3f},",
            f"precision {right / len(proposed):.3f}, recall {right / len(hidden):.3f}",
            flush=True,
        )

    began, rows = time.perf_counter(), project.missing_links(*(one.id for one in scored), min_probability=0.3)
    print(f"links for {len(scored)} articles: {time.perf_counter() - began:.0f} s")
    for least in (0.5, 0.3):
        say(f"kgbuild at {least}", {(row["title"], row["target"]) for row in rows if row["probability"] >= least})
    anchors = Anchors(pages, {})
    anchors.count([one for one in pages if one.markup.links])
    by_share = defaultdict(set)
    for article in scored:
        for key in filter(anchors.linked, {key for key, _, _ in anchors.occurrences(article.text)}):
            by_share[anchors.linked(key) / max(anchors.seen[key], 1)].add(
                (article.id, anchors.targets[key].most_common(1)[0][0])
            )
    for least in (0, 0.1, 0.2, 0.3, 0.5):
        say(
            f"commonest target of anchors linked {least:.0%} of the time",
            set().union(*(its for share, its in by_share.items() if share >= least)),
        )
    project.ingest(as_row(one, one.text, one.markup) for one in articles)


def web(project, scorer):
    """Test articles keep their first sentence and categories. The rest of each is a document of plain text."""
    with project.db.reading() as store:
        articles = list(read_articles(store, scorer.titles))
    for number, article in enumerate(articles):
        end, markup = article.sentences[0].start + len(article.sentences[0].text), article.markup
        kept = {
            name: [one for one in getattr(markup, name) if one[1] <= end] for name in ("links", "emphases", "headings")
        }
        articles[number] = [
            as_row(article, article.text[:end], replace(markup, items=[], **kept)),
            {"id": f"page {number}", "text": article.text[end:]},
        ]
    project.ingest(row for rows in articles for row in rows)
    project.infer()
    scorer.say("first sentences", list(project.rows("infoboxes", 0)))
    began, report = time.perf_counter(), project.search(*(one["title"] for one in scorer.answers))
    project.infer()
    print(f"{report.queries} queries for {report.articles} articles, and infer: {time.perf_counter() - began:.0f} s")
    scorer.say("with search", list(project.rows("infoboxes", 0)))


def main():
    given = arguments(
        __doc__,
        half={"choices": ("held-out", "development"), "default": "held-out"},
        also={"nargs": "*", "choices": ("steps", "links", "web"), "default": []},
    )
    data, scorer = given.shared / "data/wikipedia", Scorer(given.shared, given.half)
    with scratch_project("wikipedia") as project:
        whole_run(project, data, scorer)
        if "links" in given.also:
            links(project, scorer)
        if "steps" in given.also:
            steps(project, data, scorer)
        if "web" in given.also:
            web(project, scorer)


if __name__ == "__main__":
    main()
