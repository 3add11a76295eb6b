"""`labjudge problem …`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.domain.text import printable
from labjudge.problems.loading import bundled_names, open_problem
from labjudge.problems.native.starting import kind_names, start_problem

app = typer.Typer(help="Write a problem of your own.\n\nExample: labjudge problem new queens")


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="NAME", help="The folder to make; its name is the problem's.")],
    origin: Annotated[
        str | None, typer.Option("--from", metavar="PROBLEM", help="Copy a bundled problem, a folder or a zip.")
    ] = None,
    lang: LangOption = None,
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="KIND", help=f"One of: {', '.join(kind_names())}.")
    ] = None,
) -> None:
    """Write a small problem that already passes `labjudge verify`, for you to change.

    Example: labjudge problem new solitaire --from samotnik
    """
    start_problem(folder, origin, chosen_language(), kind)
    shown = f"./{folder}" if str(folder) in bundled_names() else str(folder)
    print(printable(say("authoring.written", folder=shlex.quote(shown)).render(chosen_language())))


@app.command()
def statement(
    problem: Annotated[str, typer.Argument(help="A bundled problem's name, a problem's folder or a Kattis package.")],
    lang: LangOption = None,
) -> None:
    """Print the statement as students get it, with its samples and limits.

    Example: labjudge problem statement hanoi --lang pl
    """
    from labjudge.problems.statements.statement import PDF

    if not (written := open_problem(problem).statement(chosen_language())):
        raise Refusal("authoring.no_statement", name=problem)
    if written.media_type != PDF:
        print(printable(written.content), end="")
    elif sys.stdout.isatty():
        raise Refusal("authoring.pdf_statement", name=problem)
    else:
        sys.stdout.buffer.write(written.content)
