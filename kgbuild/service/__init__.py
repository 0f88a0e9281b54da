"""The HTTP service, a thin layer over the Python API."""

import gc
import ipaddress
import os
import socket

from kgbuild.errors import KgbuildError
from kgbuild.progress import log
from kgbuild.project import Project

SHORTEST_TOKEN = 16


def serve(project: Project, host: str = "127.0.0.1", port: int = 8000) -> None:
    """Until it is interrupted. The token comes from KGBUILD_TOKEN, as a command line shows in `ps`."""
    import uvicorn

    from kgbuild.service.routes import create_app

    token = os.environ.get("KGBUILD_TOKEN", "").strip() or None
    if token and len(token) < SHORTEST_TOKEN:
        raise KgbuildError(f"KGBUILD_TOKEN must have at least {SHORTEST_TOKEN} characters.")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)[0]
        if not token and not ipaddress.ip_address(address[0]).is_loopback:
            raise KgbuildError(
                f"Other machines can reach {host}, so a token is required. Set KGBUILD_TOKEN to a secret."
            )
        listener = socket.create_server(address, family=family)
    except (OSError, OverflowError, UnicodeError) as error:
        raise KgbuildError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --host or --port."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body waits for an acknowledgement
        project.warm_up()
        gc.freeze()  # a collection that walks the models would take as long as two requests
        shown = f"[{address[0]}]" if family == socket.AF_INET6 else address[0]
        log.info(
            "Serving on http://%s:%d with the review page. /openapi.json describes the rest.",
            shown,
            listener.getsockname()[1],
        )
        config = uvicorn.Config(create_app(project, token), log_level="warning", proxy_headers=False, ws="none")
        uvicorn.Server(config).run([listener])
