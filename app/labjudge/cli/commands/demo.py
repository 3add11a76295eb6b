"""`labjudge demo`."""

import signal
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from labjudge.cli.commands.serve import listen, serve, url_of
from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.output.progress import progress_bar
from labjudge.cli.site import tell
from labjudge.domain.messages import say


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8001,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")] = "127.0.0.1",
    lang: LangOption = None,
) -> None:
    """Serve a throwaway class of made-up students whose programs are really graded. Your own data is not touched.

    Example: labjudge demo --port 9000
    """
    from labjudge.domain.settings import read_settings
    from labjudge.sandbox.tiers import require_linux
    from labjudge.services.demo.made_up_class import add_made_up_class
    from labjudge.services.site.site import open_site

    require_linux()
    # As Ctrl+C does, so that closing the terminal deletes the data too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with listen(host, port) as listener, tempfile.TemporaryDirectory(prefix="labjudge-demo-") as folder:
        own = {"data_dir": Path(folder), "database_url": None, "public_url": None, "log_level": "WARNING"}
        tell("demo.preparing")
        with open_site(read_settings().model_copy(update=own)) as database:
            with database.session() as db, progress_bar(say("demo.course")) as progress:
                made = add_made_up_class(db, chosen_language(), progress)
            tell(
                "demo.ready",
                url=url_of(listener),
                ta=made.ta.login,
                ta_password=made.ta.password,
                student=made.student.login,
                student_password=made.student.password,
            )
            serve(database, listener)
