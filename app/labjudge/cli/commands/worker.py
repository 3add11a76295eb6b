"""`labjudge worker`"""

from typing import Annotated

import typer

from labjudge.cli.language import LangOption


def command(
    slots: Annotated[
        int | None,
        typer.Option(min=1, max=1024, help="How many submissions to grade at once; by default one per core."),
    ] = None,
    lang: LangOption = None,
) -> None:
    """Grade from the queue until stopped. Any number may run, on any machine that reaches the database.

    Example: LABJUDGE_DATABASE_URL=postgresql://labjudge@db.example.edu/labjudge labjudge worker
    """
    import signal
    import threading

    from labjudge.domain.settings import read_settings
    from labjudge.sandbox.tiers import tier
    from labjudge.services.site.logs import configure_logs
    from labjudge.services.site.site import open_site
    from labjudge.worker.worker import Worker

    settings = read_settings()
    configure_logs(settings)
    tier()  # with no sandbox, say why and stop
    with open_site(settings) as database:
        told_to_stop = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: told_to_stop.set())
        with Worker(database, slots or settings.slots):
            told_to_stop.wait()
