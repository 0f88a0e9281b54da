import ast
import re
from pathlib import Path

from kgbuild.resources import CYPHER, PLUGINS, SCHEMAS

PACKAGE = Path(__file__).parents[1] / "kgbuild"
ORDER = (
    "errors resources progress workers text grammar plugin inference runtime read schema store parse load corpus "
    "knowledge link ground learn encode wiki web publish analysis audit pipeline article migration database "
    "backup project demo service cli"
).split()


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".").split(".") for alias in node.names)


def test_imports_point_one_way_and_one_package_talks_to_the_driver():
    for path in PACKAGE.rglob("*.py"):
        stage = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imports(path) if stage in ORDER else ():
            assert name[0] != "kgbuild" or ORDER.index(name[1]) <= ORDER.index(stage), path
            assert name[0] != "neo4j" or stage == "store", path


def test_shipped_plugins_use_only_the_public_api():
    for path in [*PLUGINS.glob("*.py"), *SCHEMAS.rglob("*.py")]:
        assert all(name[1] == "plugin" for name in imports(path) if name[0] == "kgbuild"), path


def test_every_query_is_used_and_says_what_it_does():
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    named = set(re.findall(r'"(\w+/\w+)"', source))
    for path in CYPHER.glob("*/*.cypher"):
        assert path.read_text("utf-8").startswith("// "), path
        assert path.parent.name in ("analysis", "rules", "scopes") or f"{path.parent.name}/{path.stem}" in named, path
