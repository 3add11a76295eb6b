"""`labjudge restore`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.domain.messages import say


def command(
    file: Annotated[Path, typer.Argument(help="A file that `labjudge backup` wrote.", readable=False)],
    replace: Annotated[bool, typer.Option("--replace", help="Erase the site that the database holds now.")] = False,
    lang: LangOption = None,
) -> None:
    """Fill an empty database from a backup. This also moves a site between SQLite and PostgreSQL.

    Example: LABJUDGE_DATABASE_URL=postgresql://labjudge@localhost/labjudge labjudge restore labjudge-2026-10-01.db
    """
    from labjudge.domain.settings import read_settings
    from labjudge.services.site.backups import restore

    print(say("backup.restored", **asdict(restore(read_settings(), file, replace=replace))).render(chosen_language()))
