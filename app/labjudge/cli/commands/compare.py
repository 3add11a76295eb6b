"""`labjudge compare`."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from labjudge.checkers.checker import Check, Checker
from labjudge.cli.language import LangOption, chosen_language
from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict

MAX_FILE_BYTES = 1024 * MIB
BOARDS = "boards"

# Checkers cope with CRLF by themselves, so a larger file is recoded only if its start shows that it must be.
_ALWAYS_RECODED_BYTES = 8 * MIB
_STANDARD_INPUT = Path("-")


def command(
    expected: Annotated[Path, typer.Argument(help="The right answer.", readable=False)],
    actual: Annotated[Path, typer.Argument(help="A program's output; - reads standard input.", readable=False)],
    checker: Annotated[
        str,
        typer.Option(
            help="boards (Samotnik's, in any order), tokens, exact, trimmed, unordered-lines or unordered-blocks."
        ),
    ] = BOARDS,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", help="For tokens: YES is yes.")] = False,
    float_tolerance: Annotated[
        float | None, typer.Option(min=0, help="For tokens: how far off a number may be, absolutely or relatively.")
    ] = None,
    lang: LangOption = None,
) -> None:
    """Compare an output with an answer as the judge would, and show the difference.

    Exits with 0 if they are the same, 1 if they differ and 2 for bad input.

    Example: labjudge compare expected.txt actual.txt --checker boards
    """
    if expected == actual == _STANDARD_INPUT:
        raise Refusal("compare.one_stdin")
    check = _choose(checker, ignore_case, float_tolerance).check(Case(), _read(expected), _read(actual))
    if check.verdict is not Verdict.ACCEPTED:
        _show(check)
        raise typer.Exit(1)
    print(say("compare.same").render(chosen_language()))


def _choose(name: str, ignore_case: bool, float_tolerance: float | None) -> Checker:
    if name != "tokens" and (ignore_case or float_tolerance is not None):
        raise Refusal("compare.tokens_only")
    if name == BOARDS:
        from labjudge.puzzles.samotnik.files import BoardFiles

        return BoardFiles()
    from labjudge.checkers.registry import CHECKERS
    from labjudge.checkers.tokens import Tokens

    if name not in CHECKERS:
        raise Refusal("compare.unknown_checker", name=name, known=[BOARDS, *CHECKERS])
    return Tokens(ignore_case=ignore_case, float_tolerance=float_tolerance) if name == "tokens" else CHECKERS[name]()


def _read(path: Path) -> bytes:
    with nullcontext(sys.stdin.buffer) if path == _STANDARD_INPUT else path.open("rb") as file:
        # A pipe or a device has no size.
        size = os.fstat(file.fileno()).st_size if path.is_file() else MAX_FILE_BYTES
        content = file.read(size + 1) if size <= MAX_FILE_BYTES else None
    if content is None or len(content) > MAX_FILE_BYTES:
        raise TooLarge("compare.too_large", name=str(path), limit=MAX_FILE_BYTES)
    start = content[:4096]
    if len(content) <= _ALWAYS_RECODED_BYTES or not start.isascii() or b"\0" in start or b"\n" not in start:
        from labjudge.problems.files.saved import clean

        return clean(content)
    return content


def _show(check: Check) -> None:
    import shutil

    from labjudge.cli.output.panels import figure_panel, side_by_side
    from labjudge.domain.views import FigureView

    lang = chosen_language()
    print(
        f"{check.verdict.label.render(lang)}.",
        *(words.render(lang) for words in (check.message, check.detail) if words),
    )
    figures = [FigureView(each.caption.render(lang), each.rows, each.shapes, each.marks) for each in check.figures]
    if figures:
        print("", *side_by_side([*map(figure_panel, figures)], shutil.get_terminal_size().columns), sep="\n", end="")
