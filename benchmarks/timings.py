"""Every command, Python call and HTTP request, on small and large corpora of distinct text: Wikipedia's articles."""

import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from common import KGBUILD, arguments, run, scratch_project, served, timed, watched, write_rows

from kgbuild import Project
from kgbuild.read.documents import read_documents

ONE = "Ann Lee married Tom Fox in May. Ann Lee later met Sue Day, and wrote {} books."


def corpus(shared, words):
    """Articles in the order of the dumps, which is not by subject."""
    dumps, total = sorted((shared / "data" / "wikipedia").glob("*.xml.bz2")), 0
    for one in read_documents(dumps[::-1], shared):
        if total >= words:
            return
        if text := getattr(one, "text", ""):
            total += len(text.split())
            yield {"id": one.id, "text": text}


def labels(project, path):
    """Not true ones: only their number bears on the time."""
    rows = project.mentions(0.1)[:200]
    return write_rows(path, (row | {"label": row["probability"] > 0.5} for row in rows))


def measure(shared, words, note):
    with scratch_project("spouses") as project:
        folder = project.folder

        def cli(*command):
            return timed(run, *KGBUILD, "-C", folder, *command)

        def heavy(name, *command):
            cost = watched(project, *command)
            note(name, "CLI", cost.seconds)
            return cost.python * 1024

        def light(name, command=None, call=None, request=None):
            """The median of three."""
            ways = {"CLI": command and (lambda: cli(*command)), "Python": call and (lambda: timed(call))}
            for way, once in (ways | {"HTTP": request and (lambda: timed(request))}).items():
                if once:
                    note(name, way, statistics.median(once() for _ in range(3)))

        documents = list(corpus(shared, words))
        note("Words, in thousands", "CLI", sum(len(one["text"].split()) for one in documents) / 1000)
        peak = heavy("ingest", "ingest", write_rows(folder / "corpus.jsonl", documents))
        heavy("load facts", "load", "facts", shared / "data" / "spouses" / "facts.csv")
        note("Python's peak in ingest, MiB", "CLI", peak)
        note("Python's peak in infer, MiB", "CLI", heavy("infer", "infer"))
        note("Candidates, in thousands", "CLI", project.status()["candidates"] / 1000)
        note("db stop", "CLI", cli("db", "stop"))
        data = (project.db.server.home / "data").rglob("*")
        note("The store, MiB", "CLI", sum(path.stat().st_size for path in data if path.is_file()) / 2**20)
        note("query, with the server stopped", "CLI", cli("query", "RETURN 1"))
        heavy("ingest, unchanged", "ingest", folder / "corpus.jsonl")

        with served(folder) as client:

            def http(method, path, **options):
                return lambda: client.request(method, path, **options).raise_for_status()

            updates(project, cli, http, note)
            project.add({"id": "ann", "text": ONE.format("two")})
            light("--help", ["--help"])
            light("db status", ["db", "status"], project.db.status)
            light("status", ["status"], project.status, http("GET", "/status"))
            light("infer, unchanged", ["infer"], project.infer, http("POST", "/infer"))
            light("query votes", ["query", "votes"], lambda: project.query("votes"))
            light(
                "query, by a key",
                ["query", seek := "MATCH (e:Entity {key: 'ann lee'}) RETURN e.id"],
                lambda: project.query(seek),
            )
            for name, other in (("explain", "Tom Fox"), ("explain, of a missing fact", "Nobody Atall")):
                asked = "spouse", "Ann Lee", other
                light(name, ["explain", *asked], lambda asked=asked: project.explain(*asked))
            light("entity", ["entity", "Tom Fox"], lambda: project.entity("Tom Fox"), http("GET", "/entities/Tom Fox"))
            search = http("GET", "/entities?name=fox&partial=true")
            light("search entities", None, lambda: project.entities("fox", True), search)
            text = ONE.format("no")
            light("extract", None, lambda: project.extract(text), http("POST", "/extract", json={"text": text}))
            light("review questions", None, project.questions, http("GET", "/review/labels"))
            row = project.questions()[0]["answers"][0]["row"]
            light("review answer", None, lambda: project.answer("labels", row), http("PUT", "/review/labels", json=row))
            light(
                "review undo",
                None,
                lambda: project.answer("labels", row, False),
                http("POST", "/review/labels/undo", json=row),
            )

        for command in (("merge", "Sue Day", "Tom Fox"), ("split", "Ann Lee", "ann"), ("pin", "ann", "Ann Lee", "NIL")):
            note(command[0], "CLI", cli(*command))
            revoked = cli("revoke", project.query("decisions")[0]["id"])
        note("revoke", "CLI", revoked)
        heavy("load labels", "load", "labels", labels(project, folder / "labels.jsonl"))
        heavy("infer, learning from them", "infer")
        for command in ("evaluate", "report"):
            heavy(command, command, *(("-o", folder / "report.html") if command == "report" else ()))
        for kind in ("facts", "mentions", "links", "model"):
            heavy(f"export {kind}", "export", kind, "-o", folder / f"{kind}.csv")
        heavy("check", "check")
        heavy("unload", "unload", folder / "labels.jsonl")
        note("db backup", "CLI", cli("db", "backup", folder / "backup.zip"))
        note("db restore", "CLI", cli("db", "restore", folder / "backup.zip"))
        with tempfile.TemporaryDirectory() as empty:
            note("init", "CLI", cli("init", Path(empty, "a")))
            note("init", "Python", timed(Project.init, Path(empty, "b")))


def updates(project, cli, http, note):
    """Each with its `infer`; the median of three."""
    seconds = defaultdict(list)
    for number in range(3):
        row = {"id": "new", "text": ONE.format(number)}
        file = write_rows(project.folder / "new.jsonl", [row])
        for key, time in (
            (("add a document", "CLI"), cli("ingest", file) + cli("infer")),
            (("remove a document", "CLI"), cli("remove", "new") + cli("infer")),
            (("add a document", "Python"), timed(project.add, row)),
            (("remove a document", "Python"), timed(project.remove, "new") + timed(project.infer)),
            (("add a document", "HTTP"), timed(http("POST", "/documents", json=row))),
            (("remove a document", "HTTP"), timed(http("DELETE", "/documents/new"))),
        ):
            seconds[key].append(time)
    for key, times in seconds.items():
        note(*key, statistics.median(times))


def main():
    given = arguments(__doc__, words={"type": int, "nargs": "+", "default": [8_000, 800_000, 8_000_000]})
    table = defaultdict(dict)
    for words in given.words:

        def note(name, way, figure, words=words):
            table[name].setdefault(words, {})[way] = f"{figure:.{0 if figure >= 100 else 1 if figure >= 10 else 2}f}"
            print(words, name, way, table[name][words][way], file=sys.stderr, flush=True)

        measure(given.shared, words, note)
    print("| Seconds: CLI / Python / HTTP |", *(f"{words:,} words |" for words in given.words))
    print("|---" * (1 + len(given.words)) + "|")
    for name, sizes in table.items():
        cells = (" / ".join(sizes[words].get(way, "-") for way in ("CLI", "Python", "HTTP")) for words in given.words)
        print(f"| {name} |", *(f"{cell.removesuffix(' / -').removesuffix(' / -')} |" for cell in cells))


if __name__ == "__main__":
    main()
