"""The commands about entities and open relations."""

from typing import Annotated

import typer
from typer import Argument, Context, Option

from kgbuild.cli import output
from kgbuild.cli.context import opened
from kgbuild.cli.output import say

app = typer.Typer()

Entity = Annotated[str, Argument(help="An entity's id, or a name that it alone has.")]


def _say_decided(id: str) -> None:
    say(f"Decision {id} is recorded. `kgbuild infer` applies it, and `kgbuild revoke {id}` takes it back.")


@app.command()
def entity(
    context: Context, entity: Entity, json: Annotated[bool, Option("--json", help="Print JSON.")] = False
) -> None:
    """Show an entity with its facts and sources. Example: kgbuild entity "Angela Merkel" """
    found = opened(context).entity(entity)
    if json:
        output.say_json(found)
        return
    output.say_fields({name: found[name] for name in ("id", "name", "type", "description") if found[name]})
    for fact in found["loaded_facts"]:
        say(f"known {fact['relation']}({fact['subject']}, {fact['object']})")
    output.say_facts(found["facts"])
    say(f"Mentioned in: {', '.join(one['doc'] for one in found['documents']) or 'no document'}")


@app.command()
def pin(
    context: Context,
    doc: str,
    name: Annotated[str, Argument(help="As the document writes it.")],
    entity: Annotated[str, Argument(help="An entity's id, or NIL for none that is loaded.")],
) -> None:
    """Say which entity a name in a document means. Example: kgbuild pin news/1.txt Paris 4717560"""
    _say_decided(opened(context).pin(doc, name, None if entity.upper() == "NIL" else entity))


@app.command()
def merge(context: Context, source: Entity, target: Entity) -> None:
    """Say that one entity is another. Example: kgbuild merge "Big Blue" IBM"""
    _say_decided(opened(context).merge(source, target))


@app.command()
def split(context: Context, entity: Entity, docs: list[str]) -> None:
    """Say that some documents are about a namesake. Example: kgbuild split "John Smith" news/7.txt"""
    _say_decided(opened(context).split(entity, *docs))


@app.command()
def revoke(context: Context, decision: str) -> None:
    """Take back a pin, merge or split. Example: kgbuild revoke 3fa1c09e"""
    opened(context).revoke(decision)
    say("The decision is revoked. Run `kgbuild infer`.")


@app.command()
def promote(
    context: Context, predicate: str, name: Annotated[str | None, Option("--as", help="The relation's name.")] = None
) -> None:
    """Make an open predicate a relation of the schema. Example: kgbuild promote ceo_of --as leads"""
    say(f"kgbuild.yaml has the relation {opened(context).promote(predicate, name)} now. Run `kgbuild infer`.")
