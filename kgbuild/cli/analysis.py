"""The commands of error analysis."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context, Option

from kgbuild.cli import output
from kgbuild.cli.context import opened
from kgbuild.cli.output import say

app = typer.Typer()

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Labels = Annotated[
    Path | None, Argument(help="Labels that are not loaded. Without them, the loaded ones are held out in turn.")
]


@app.command()
def explain(
    context: Context, relation: str, arguments: Annotated[list[str], Argument(help="Names or ids.")], json: Json = False
) -> None:
    """Show why a fact has its probability, or why it is missing. Example: kgbuild explain spouse Barack Michelle"""
    answer = opened(context).explain(relation, *arguments)
    if json:
        output.say_json(answer)
        return
    for fact in answer["facts"]:
        output.say_facts([fact | {"evidence": []}])
        _say_factors(fact, "      ")
        for candidate in fact["candidates"]:
            _say_candidate(candidate)
    if lost := answer["lost"]:
        say("\n" * bool(answer["facts"]) + f"Not published ({lost['stage']}): {lost['cause'].rstrip('.')}.")
        for one in lost["sentences"]:
            say(f"      {one['sentence']}  ({one['doc']})")


def _say_factors(variable: Mapping[str, Any], indent: str) -> None:
    for one in variable["factors"]:
        say(f"{indent}{one['contribution']:+6.2f}  {one['factor']}")


def _say_candidate(candidate: Mapping[str, Any]) -> None:
    say(f"\n  {candidate['probability']:.2f}  {candidate['sentence']}  ({candidate['doc']})")
    for label in candidate["labels"]:
        say(f"        label   {str(label['label']).lower()}, from {label['file']}{' (complete)' * label['complete']}")
    for vote in candidate["votes"]:
        say(f"        vote    {str(vote['label']).lower()}, by {vote['rule']}")
    for link in candidate["links"]:
        options = (f"{one['entity']} {one['probability']:.2f}" for one in (link, *link["others"]))
        say(f"        link    {' '.join(link['text'].split()) or '(implied)'} is {', or '.join(options)}")
    if figures := candidate.get("figures"):
        say(f"        read    {', '.join(f'{name} {value}' for name, value in figures.items())}")
    _say_factors(candidate, "        ")


@app.command()
def evaluate(
    context: Context,
    labels: Labels = None,
    precision: Annotated[float, Option(help="The threshold that gives this is shown.")] = 0.9,
    json: Json = False,
) -> None:
    """Measure each relation on labels that were not learned from. Example: kgbuild evaluate --precision 0.95"""
    rows = opened(context).evaluate(labels, precision)
    for row in rows if json else ():
        output.say_json(row)
    if not json:
        output.say_table([{name: _figure(row, name) for name in row if not name.endswith("_change")} for row in rows])


def _figure(row: Mapping[str, Any], name: str) -> str:
    value, change = row[name], row.get(f"{name}_change")
    shown = "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
    return shown + (f" ({change:+.3f})" if change else "")


@app.command()
def report(
    context: Context, labels: Labels = None, file: Annotated[Path, Option("-o", "--output")] = Path("report.html")
) -> None:
    """Write plots, the rules and the worst errors into one page. Example: kgbuild report -o report.html"""
    opened(context).report(file, labels)
    say(f"Wrote {file}.")
