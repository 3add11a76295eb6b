"""`labjudge serve`."""

import errno
import socket
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from labjudge.cli.language import LangOption
from labjudge.cli.site import tell
from labjudge.domain.errors import Refusal

if TYPE_CHECKING:
    from labjudge.db.database import Database

_BACKLOG = 2048
_GRACE_SECONDS = 5
# Longer than a reverse proxy commonly keeps an idle connection, so that it is never we who close one in use.
_KEEP_ALIVE_SECONDS = 130


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")] = "127.0.0.1",
    worker: Annotated[bool, typer.Option(help="Grade here too, or leave that to `labjudge worker`.")] = True,
    lang: LangOption = None,
) -> None:
    """Serve the pages and the API, and grade what is uploaded.

    Example: labjudge serve --port 8000
    """
    from labjudge.services.site.site import add_first_admin, open_site
    from labjudge.web.proxies import unmatchable

    with listen(host, port) as listener, open_site() as database:
        url = database.settings.public_url or url_of(listener)
        tell("site.serving", url=url.rstrip("/"))
        with database.session() as db:
            if admin := add_first_admin(db):
                tell("site.first_admin", login=admin.login, password=admin.password, token=admin.token)
            else:
                tell("site.how_to_sign_in")
        for entry in unmatchable(database.settings.trusted_proxies):
            tell("settings.unmatchable_proxy", entry=entry)
        serve(database, listener, worker=worker)


def listen(host: str, port: int) -> socket.socket:
    """First of all, so that a port in use leaves nothing half done."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refusal("site.port_in_use", port=port) from None
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise Refusal("site.cannot_listen", host=host, port=port, reason=reason) from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(database: "Database", listener: socket.socket, *, worker: bool = True) -> None:
    """Returns after SIGINT or SIGTERM, when the requests and the grading in hand are finished or given back."""
    import gc
    import signal
    from contextlib import nullcontext

    import uvicorn

    from labjudge.services.site.logs import configure_logs
    from labjudge.web.app import create_app
    from labjudge.web.stalls import WatchingForStalls
    from labjudge.web.turns import ReadsTakeTurns
    from labjudge.worker.worker import Worker

    configure_logs(database.settings)
    config = uvicorn.Config(
        WatchingForStalls(ReadsTakeTurns(create_app(database), sqlite=database.sqlite)),
        log_config=None,
        access_log=False,
        proxy_headers=False,  # the application does this, by LABJUDGE_TRUSTED_PROXIES
        server_header=False,
        ws="none",
        lifespan="off",
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has stopped, which by default would end the process before the worker.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    _allow_many_connections()
    sys.setswitchinterval(0.001)  # an upload gives up the interpreter at every query, and must win it back
    gc.freeze()  # or each full collection would walk all that was imported, while every request waits
    with Worker(database, slots=database.settings.slots) if worker else nullcontext():
        server.run([listener])


def _allow_many_connections() -> None:
    """The usual soft limit of 1,024 descriptors is less than one class's browsers hold open."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 16384 if hard == resource.RLIM_INFINITY else min(16384, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
