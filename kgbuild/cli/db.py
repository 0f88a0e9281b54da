"""`kgbuild db`."""

import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from kgbuild.cli.context import opened, project_class
from kgbuild.cli.output import say, say_fields, say_json
from kgbuild.runtime.browser import first_sight, write_extras

app = typer.Typer(no_args_is_help=True, help="Run the project's own Neo4j server.")


@app.command()
def start(context: typer.Context) -> None:
    """Start the server. Any command that needs it does so too."""
    say_fields(opened(context).db.start())


@app.command()
def stop(context: typer.Context) -> None:
    """Stop the server."""
    say("Stopped." if opened(context).db.stop() else "The server is not running.")


@app.command()
def status(context: typer.Context, json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False) -> None:
    """Show whether the server runs, and where."""
    (say_json if json else say_fields)(opened(context).db.status())


@app.command()
def backup(context: typer.Context, file: Path) -> None:
    """Write the database, kgbuild.yaml, rules and plugins into one file. Example: kgbuild db backup news.zip"""
    opened(context).backup(file)
    say(f"Backed up to {file}.")


@app.command()
def restore(context: typer.Context, file: Path) -> None:
    """Restore a backup, here or into a new folder. Example: kgbuild -C news db restore news.zip"""
    say(f"Restored into {project_class().restore(context.obj, file).folder}.")


@app.command("open")
def open_browser(context: typer.Context) -> None:
    """Open Neo4j Browser, and show the login."""
    database = opened(context).db
    database.require_own("browse")
    address, login = database.start()["browser"], database.login()
    say_fields({"browser": address, "username": login.username, "password": login.password})
    say("For colours, captions and saved queries, drop these onto Browser:")
    for file in write_extras(database.folder):
        say(f"  {file}")
    webbrowser.open(first_sight(address))
