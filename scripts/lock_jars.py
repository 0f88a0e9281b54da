"""Rewrites kgbuild/runtime/jars.lock, so that users need no Maven. Run it, with `mvn` at hand, to change a version."""

import hashlib
import subprocess
import tempfile
from pathlib import Path

GDS = ("proc", "proc-sysinfo", "opengds-extension", "open-model-catalog", "open-write-services")
# The order decides which version Maven takes where two of these disagree.
ARTIFACTS = [
    ("org.neo4j", "neo4j", "5.26.30"),
    ("org.neo4j.client", "neo4j-browser", "5.24.0"),
    *(("org.neo4j.gds", name, "2.13.9") for name in GDS),
]
COORDINATES = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"

with tempfile.TemporaryDirectory() as folder:
    dependencies = "".join(f"<dependency>{COORDINATES.format(*artifact)}</dependency>" for artifact in ARTIFACTS)
    Path(folder, "pom.xml").write_text(
        f"<project><modelVersion>4.0.0</modelVersion>{COORDINATES.format('kgbuild', 'lock', 1)}"
        f"<dependencies>{dependencies}</dependencies></project>"
    )
    goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true"]
    subprocess.run(["mvn", "-q", "-B", *goal], cwd=folder, check=True)
    root = Path(folder, "target", "dependency")
    lines = [
        f"{hashlib.sha256(jar.read_bytes()).hexdigest()} {jar.relative_to(root).as_posix()}\n"
        for jar in sorted(root.rglob("*.jar"))
    ]
(Path(__file__).parents[1] / "kgbuild" / "runtime" / "jars.lock").write_text("".join(lines))
