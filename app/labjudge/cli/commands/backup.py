"""`labjudge backup`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.domain.messages import say


def command(
    file: Annotated[Path, typer.Argument(help="The file to write. It must not exist yet.", readable=False)],
    lang: LangOption = None,
) -> None:
    """Save the whole site in one file, also while it is serving.

    The file holds every source, secret test and password hash, so keep it as private as the server.

    Example: labjudge backup labjudge-2026-10-01.db
    """
    from labjudge.domain.settings import read_settings
    from labjudge.services.site.backups import abandoned_drafts, back_up

    # First, as they may be what has filled the disk.
    for folder in abandoned_drafts(file.parent):
        print(say("backup.abandoned", folder=str(folder)).render(chosen_language()), file=sys.stderr)
    contents = back_up(read_settings(), file)
    print(say("backup.saved", **asdict(contents), file=str(file), size=file.stat().st_size).render(chosen_language()))
