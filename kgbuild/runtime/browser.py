"""Neo4j Browser's first sight of a project. Community cannot configure it, but it takes dropped files."""

import zipfile
from pathlib import Path
from urllib.parse import quote, urlencode

from kgbuild.errors import file_errors
from kgbuild.resources import CYPHER

# For each label: its colour, diameter and caption.
_LOOKS = {
    "Entity": ("#1f6fb2", 72, "name"),
    "Document": ("#66727f", 65, "id"),
    "Sentence": ("#8a6d3b", 65, "text"),
    "Mention": ("#b8860b", 50, "text"),
    "Fact": ("#2e7d4f", 50, "relation"),
    "Candidate": ("#5a9a72", 50, "relation"),
    "Factor": ("#7a4fa3", 35, "rule"),
    "Vote": ("#b2541f", 35, "rule"),
    "Label": ("#b22f4b", 35, "label"),
    "Weight": ("#66727f", 35, "feature"),
}


def first_sight(address: str) -> str:
    """An address at which the query of the likeliest facts is ready to run."""
    query = (CYPHER / "analysis" / "graph.cypher").read_text("utf-8")
    return f"{address}&{urlencode({'cmd': 'edit', 'arg': query.strip()}, quote_via=quote)}"


def write_extras(folder: Path) -> tuple[Path, Path]:
    """The style sheet, and the named queries as favourites."""
    sheet, favourites = folder / "style.grass", folder / "queries.zip"
    rules = (
        f"node.{label} {{ color: {colour}; border-color: #ffffff; text-color-internal: #ffffff; "
        f"diameter: {size}px; caption: '{{{caption}}}'; }}\n"
        for label, (colour, size, caption) in _LOOKS.items()
    )
    with file_errors(folder), zipfile.ZipFile(favourites, "w") as archive:
        sheet.write_text("".join(rules), "utf-8")
        for query in sorted((CYPHER / "analysis").glob("*.cypher")):
            archive.writestr(f"kgbuild/{query.name}", f"// {query.stem}\n{query.read_text('utf-8')}")
    return sheet, favourites
