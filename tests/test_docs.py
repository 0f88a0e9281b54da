import re
import shlex
import subprocess
import sys
from pathlib import Path

from helpers import built, cli, facts, write
from typer.main import get_command

from kgbuild.cli.commands import app
from kgbuild.resources import CYPHER

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page):
    """(file name or '', language, text)"""
    return re.findall(r"(?ms)(?:^`([\w/.]+)`\n)?^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"))


def test_every_command_and_named_query_is_listed():
    commands, text = get_command(app).commands, (DOCS / "commands.md").read_text("utf-8")
    names = [
        *commands,
        *(f"db {name}" for name in commands["db"].commands),
        *(p.stem for p in CYPHER.glob("analysis/*")),
    ]
    assert [name for name in names if f"`{name}" not in text] == []


def test_the_tutorial(new_project, tmp_path, monkeypatch):
    new_project()
    monkeypatch.chdir(tmp_path)
    printed = ""
    for name, language, text in blocks("tutorial.md"):
        if name:
            write(Path(), {name: text})
        elif language == "python":
            printed += subprocess.check_output([sys.executable, "-c", text], text=True)
        for program, *arguments in map(shlex.split, text.splitlines() if language == "sh" else ()):
            if program == "cd":
                monkeypatch.chdir(*arguments)
            else:
                printed += cli(".", *arguments).stdout
    gained = re.findall(r"\+ takes\((.*)\)", printed)
    assert gained == ["John Smith, aspirin", "Peter Brown, metformin"] and "John Smith" in Path("facts.csv").read_text()
    assert "['Susan Miller', 'ibuprofen']" in printed and "- takes(Susan Miller" in printed


def test_the_examples_of_the_reference_work_together(new_project):
    files = {name: text for page in ("schemas.md", "rules.md", "plugins.md") for name, _, text in blocks(page)}
    texts = "John Smith married Mary Jones. John Smith smokes.", "Tom Fox met his sister Ann Fox."
    project = built(new_project(files=files), *texts, "@kim and @lee left for their honeymoon.")
    assert {("spouse", "kim", "lee"), ("spouse", "John Smith", "Mary Jones")} <= set(facts(project))
    assert "rules/siblings" in {row["rule"] for row in project.query("votes")}
    assert project.query("MATCH (f:Factor {rule: 'rules/couples_smoke_alike'}) RETURN f")
    assert all(project.query(text) for _, language, text in blocks("graph.md") if language == "cypher")
