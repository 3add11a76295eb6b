"""`labjudge similar`."""

import sys
from json import dumps
from pathlib import Path
from typing import Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.output.progress import progress_bar
from labjudge.domain.messages import say


def command(
    folder: Annotated[
        Path, typer.Argument(help="A file, folder or zip for each student, or Moodle's download.", readable=False)
    ],
    problem: Annotated[
        str | None, typer.Option(help="Leave out this problem's starter files, and compare with its solutions too.")
    ] = None,
    starter: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A file or folder that students were given.")
    ] = None,
    earlier: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="An earlier year's programs, to compare with too.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="Pairs to show at least; those that stand out always are.")] = 20,
    json: Annotated[bool, typer.Option("--json", help="Print the pairs as JSON, in place of the table.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a report with the pairs side by side.")
    ] = None,
    lang: LangOption = None,
) -> None:
    """Show which programs in a folder are suspiciously alike. No server is needed, and no program is run.

    Exits with 0 whatever it finds, and with 2 for bad input.

    Example: labjudge similar submissions/ --problem samotnik --html alike.html
    """
    from labjudge.cli.commands.grade_all import check_writable
    from labjudge.cli.output.alike import as_html, as_table
    from labjudge.languages.names import tidy
    from labjudge.problems.loading import open_problem
    from labjudge.services.batch.alike import find_alike

    outputs, language = [html] if html else [], chosen_language()
    check_writable(outputs)
    with progress_bar(say("similarity.comparing", name=str(folder))) as progress:
        found = find_alike(
            folder,
            problem=open_problem(problem) if problem else None,
            starters=starter or (),
            earlier=earlier or (),
            ignoring=[*outputs, Path(problem)] if problem else outputs,
            progress=progress,
        )
    text = dumps(found.as_data(language), indent=2) if json else as_table(found, top, language)
    print(text, file=sys.stderr if html == Path("-") else sys.stdout, flush=True)
    if html == Path("-"):
        sys.stdout.buffer.write(as_html(found, tidy(folder.resolve().name), top, language))
    elif html:
        html.write_bytes(as_html(found, tidy(folder.resolve().name), top, language))
