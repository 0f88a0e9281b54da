"""The commands. Each calls the Python API and prints what it returns."""

import json as json_module
import logging
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from kgbuild.cli import analysis, db, entities, output
from kgbuild.cli.context import opened, project_class
from kgbuild.cli.output import say
from kgbuild.progress import log

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(db.app, name="db")
app.add_typer(entities.app)
app.add_typer(analysis.app)

Json = Annotated[bool, Option("--json", help="Print one JSON object a row.")]


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"kgbuild {version('kgbuild')}")
        raise typer.Exit


@app.callback()
def options(
    context: Context,
    folder: Annotated[Path, Option("-C", "--project", help="The project's folder.")] = Path(),
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show each query, with its rows and time.")] = False,
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    """Turn documents into a Neo4j knowledge graph in which every fact has a probability and its sentences."""
    context.obj = folder
    log.setLevel(logging.DEBUG if verbose else logging.INFO)


@app.command()
def demo(context: Context, folder: Annotated[Path, Argument()] = Path("kgbuild-demo")) -> None:
    """Do the whole job on a bundled sample. Example: kgbuild demo"""
    from kgbuild.demo import run_demo

    with run_demo(context.obj / folder) as project:
        output.say_facts(project.facts())
        if browser := project.db.status().get("browser"):
            command = f"kgbuild -C {shlex.quote(str(context.obj / folder))} db"
            say(f"\nNeo4j Browser: {browser}\n`{command} open` gives the login, and `{command} stop` stops the server.")


@app.command()
def init(
    context: Context,
    folder: Annotated[Path, Argument()] = Path(),
    schema: Annotated[str, Option(help="blank, general, spouses, german-news or wikipedia.")] = "blank",
    language: Annotated[str | None, Option(help="en or de.")] = None,
) -> None:
    """Start a project. Example: kgbuild init news --schema general"""
    project = project_class().init(context.obj / folder, schema, language)
    say(f"Started a project in {project.folder}. Edit its kgbuild.yaml, and run `kgbuild ingest PATH` there.")


@app.command()
def ingest(
    context: Context,
    paths: Annotated[list[str], Argument(help="Files or folders; - is standard input.")],
    sync: Annotated[bool, Option("--sync", help="Also take back documents that are gone from these paths.")] = False,
    format: Annotated[
        str | None, Option(help="txt, md, html, pdf, docx, jsonl, csv, xlsx or xml, whatever the names say.")
    ] = None,
) -> None:
    """Add or update documents. Example: kgbuild ingest reports/ news.jsonl.gz"""
    report = opened(context).ingest(paths, sync=sync, format=format)
    for problem in report.problems:
        log.error("Not stored: %s", output.printable(problem))
    removed = f", {report.removed} removed" if sync else ""
    say(f"Documents: {report.added} added, {report.updated} updated, {report.unchanged} unchanged{removed}.")
    raise typer.Exit(1 if report.problems else 0)


@app.command()
def remove(context: Context, ids: list[str]) -> None:
    """Take documents back, with all that followed from them. Example: kgbuild remove reports/q1.pdf"""
    say(f"Documents: {opened(context).remove(*ids)} removed.")


@app.command()
def load(
    context: Context,
    kind: Annotated[str, Argument(help="labels, links, infoboxes, entities, aliases, facts, rdf, nodes or model.")],
    file: Annotated[str, Argument(help="For nodes, their label.")],
    name: Annotated[str, Option(help="The nodes' property that holds their name.")] = "name",
    id: Annotated[str | None, Option(help="That which holds their id.")] = None,
    aliases: Annotated[str | None, Option(help="That which holds their other names.")] = None,
    popularity: Annotated[str | None, Option(help="That which holds how well known they are.")] = None,
    description: Annotated[str | None, Option(help="That which holds a few words on them.")] = None,
) -> None:
    """Add supervision, a knowledge base or a saved model. Example: kgbuild load facts couples.csv"""
    project, properties = opened(context), (name, id, aliases, popularity, description)
    if kind != "nodes" and properties != ("name", None, None, None, None):
        raise typer.BadParameter("The options name properties, so they go only with `load nodes LABEL`.")
    report = project.load_nodes(file, *properties) if kind == "nodes" else project.load(kind, file)
    say(f"Rows: {report.rows} loaded from {file}, of which {report.added} are new; {report.removed} taken back.")


@app.command()
def unload(context: Context, file: Path) -> None:
    """Take back what was loaded from a file. Example: kgbuild unload couples.csv"""
    say(f"Rows: {opened(context).unload(file).removed} taken back.")


@app.command()
def infer(
    context: Context, full: Annotated[bool, Option("--full", help="Rerun every rule, and relearn.")] = False
) -> None:
    """Ground, learn, infer and publish what changed. Example: kgbuild infer"""
    output.say_changes(opened(context).infer(full))


@app.command()
def search(
    context: Context, titles: Annotated[list[str] | None, Argument(help="Else all articles without an infobox.")] = None
) -> None:
    """Find more text about a wiki's articles, for infer to read. Example: kgbuild search "Ada Lovelace" """
    report = opened(context).search(*titles or ())
    for page in report.skipped:
        log.warning("Skipped %s", output.printable(page))
    say(f"Found {report.pages} pages for {report.articles} articles, in {report.queries} queries. Run `kgbuild infer`.")


@app.command()
def export(
    context: Context,
    kind: Annotated[
        str,
        Argument(help="facts, mentions, links, model; of a wiki, infoboxes, contradictions, missing-links, classes."),
    ],
    file: Annotated[
        Path,
        Option(
            "-o",
            "--output",
            help="A .jsonl, .json, .csv or .tsv file; .ttl, .nt or .graphml for facts; .wiki for proposals.",
        ),
    ] = Path("-"),
    min_probability: Annotated[float, Option(help="0 gives everything.")] = 0.5,
) -> None:
    """Write results to a file. Example: kgbuild export facts -o facts.csv"""
    log.info("Wrote %d rows.", opened(context).export(kind, file, min_probability))


@app.command()
def query(
    context: Context,
    cypher: Annotated[str, Argument(metavar="NAME-OR-CYPHER")],
    json: Json = False,
    parameter: Annotated[list[str] | None, Option("--param", "-p", metavar="NAME=VALUE", help="A $parameter.")] = None,
    write: Annotated[bool, Option("--write", help="Allow the query to change the database.")] = False,
) -> None:
    """Run Cypher, or a shipped query by name. Example: kgbuild query votes"""
    parameters: dict[str, object] = {}
    for name, _, value in (one.partition("=") for one in parameter or ()):
        parameters[name] = value
        with suppress(ValueError):
            parameters[name] = json_module.loads(value)
    rows = opened(context).query(cypher, parameters, write)
    for row in rows if json else ():
        output.say_json(row)
    if not json:
        output.say_table(rows)


@app.command()
def status(context: Context, json: Json = False) -> None:
    """Show what is stored and loaded, and what waits for infer. Example: kgbuild status"""
    fields = opened(context).status()
    if json:
        output.say_json(fields)
        return
    loaded, due = fields.pop("loaded"), fields.pop("needs_infer")
    output.say_fields(fields)
    for one in loaded:
        say(f"loaded {one['kind']}: {one['file']}, {one['rows']} rows{'' if one['complete'] else ', interrupted'}")
    say("Changes wait for `kgbuild infer`." if due else "Nothing waits for `kgbuild infer`.")


@app.command()
def check(context: Context) -> None:
    """Audit the store against a fresh grounding, and marginals against pgmpy. Example: kgbuild check"""
    faults = opened(context).check()
    say("\n".join(faults) or "The graph is sound.")
    raise typer.Exit(1 if faults else 0)


@app.command()
def serve(
    context: Context,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, Option(help="Beyond loopback, KGBUILD_TOKEN must be set.")] = "127.0.0.1",
) -> None:
    """Review in a browser; extract and add documents over HTTP. Example: kgbuild serve --port 8080"""
    project = opened(context)
    from kgbuild import service

    service.serve(project, host, port)


@app.command()
def sample(
    folder: Annotated[Path, Argument(help="A factor graph in DimmWitted's format.")],
    file: Annotated[Path, Option("-o", "--output", help="Where the marginals go.")],
    l2: Annotated[float | None, Option("--l2", help="Regularisation; chosen on held-out evidence if left out.")] = None,
    seed: int = 0,
) -> None:
    """Learn and infer on a factor graph in files, with no server. Example: kgbuild sample graph/ -o marginals.text"""
    from kgbuild.inference import files

    report = files.sample(folder, file, l2=l2, seed=seed)
    log.info("Solved %d variables exactly and sampled %d.", report.solved, report.sampled)
    if report.unsettled:
        log.warning("The chains did not agree on %d variables, whose marginals may be off.", report.unsettled)
