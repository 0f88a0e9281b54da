"""Installs the committed code as users do, outside the checkout, and runs the demo in awkward circumstances.

It needs git, uv and a network, and takes several minutes: python scripts/test_install.py
"""

import contextlib
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

CHECKOUT = Path(__file__).resolve().parents[1]
BIN = "Scripts" if os.name == "nt" else "bin"


def run(*command, **settings):
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def install(folder, installer, source):
    run(sys.executable, "-m", "venv", folder)
    python = shutil.which("python", path=folder / BIN)
    if installer == "pip":
        run(python, "-m", "pip", "install", "--no-compile", source)
    else:
        run("uv", "pip", "install", "--python", python, source)
    return shutil.which("kgbuild", path=folder / BIN)


def demo(kgbuild, folder, **settings):
    """Gives the server's status, as it was before it was stopped."""
    try:
        assert "spouse(Marie Curie, Pierre Curie)" in run(kgbuild, "demo", folder, **settings)
        return json.loads(run(kgbuild, "-C", folder, "db", "status", "--json", **settings))
    finally:
        run(kgbuild, "-C", folder, "db", "stop", **settings)


def interrupted_download(kgbuild, cache):
    with subprocess.Popen([kgbuild, "demo", "first run"], stderr=subprocess.DEVNULL) as first:
        while len(list(cache.glob("neo4j-*/lib/*.jar"))) < 20:
            assert first.poll() is None, "the demo ended before its download could be interrupted"
            time.sleep(0.02)
        first.kill()
    assert not list(cache.glob("neo4j-*.done"))
    return demo(kgbuild, "first run")


def port_in_use(kgbuild, status):
    with socket.create_server(("127.0.0.1", urlsplit(status["uri"]).port)):
        assert demo(kgbuild, "first run")["uri"] != status["uri"]


def two_at_once(kgbuild):
    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(lambda folder: demo(kgbuild, folder), ("one", "the other"))
    assert one["uri"] != other["uri"]


def offline(kgbuild):
    """Every download would go to a socket that never answers, where it would be seen."""
    with socket.create_server(("127.0.0.1", 0)) as trap:
        address = f"http://127.0.0.1:{trap.getsockname()[1]}"
        names = "KGBUILD_MAVEN_URL", "KGBUILD_CONDA_CHANNEL", "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"
        demo(kgbuild, "offline", **dict.fromkeys(names, address))
        assert not select.select([trap], [], [], 0)[0], "something tried to reach the network"


def main():
    for name in [name for name in os.environ if name.startswith(("NEO4J_", "PYTHONPATH", "VIRTUAL_ENV"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="kgbuild install ") as name, contextlib.chdir(name):
        scratch = Path(name).resolve()
        os.environ["KGBUILD_CACHE"] = str(cache := scratch / "the cache")
        run("git", "clone", CHECKOUT, "source")
        run("uv", "build", "--wheel", "--out-dir", "dist", "source")
        (wheel,) = (scratch / "dist").glob("*.whl")
        sources = {"wheel": wheel, "git URL": f"git+{CHECKOUT.as_uri()}"}
        ways = [(installer, kind) for installer in ("uv", "pip") for kind in sources]
        for installer, kind in ways:
            kgbuild = install(scratch / f"{installer} {kind}", installer, sources[kind])
            if (installer, kind) == ways[0]:
                port_in_use(kgbuild, interrupted_download(kgbuild, cache))
                two_at_once(kgbuild)
                offline(kgbuild)
                print("An interrupted download, a port in use, two at once, offline: all work.", flush=True)
            else:
                demo(kgbuild, f"demo {installer} {kind}")
            print(f"The {kind} installs with {installer}, and the demo runs.", flush=True)


if __name__ == "__main__":
    main()
