"""`labjudge solve`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from labjudge.cli.commands.grade import parse_settings
from labjudge.cli.language import LangOption, chosen_language
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure, Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.messages import say
from labjudge.domain.paths import bundled

if TYPE_CHECKING:
    from labjudge.problems.problem import Problem

MAX_INPUT_BYTES = 64 * MIB

# `-1` is then an argument for the problem to judge, not an option that labjudge lacks.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def command(
    problem: Annotated[str, typer.Argument(help="A bundled problem's name, a problem's folder or a Kattis package.")],
    args: Annotated[list[str] | None, typer.Argument(help="The arguments that a solution would get.")] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A problem's setting, as duplicates=once.")
    ] = None,
    lang: LangOption = None,
) -> None:
    """Print the reference solver's answer to these arguments and to standard input.

    Example: labjudge solve hanoi 3 1 3
    """
    from labjudge.problems.loading import open_problem

    opened = open_problem(problem, parse_settings(setting or []))
    try:
        if opened.reference is None:
            raise Refusal("solve.no_reference", name=opened.name)
        case = _read_case(opened, tuple(args or ()))
        if opened.reference.parent.parent.parent == bundled("reference"):
            _run_bundled(opened, case)
        else:
            _print(opened.answers.solve(case))
    finally:
        opened.close()


def _print(answer: Produced) -> None:
    """Output files follow, each under its name as `head` would give it."""
    sys.stdout.buffer.write(answer.stdout)
    for name, content in answer.files:
        sys.stdout.buffer.write(f"==> {name} <==\n".encode() + content)


def _read_case(problem: "Problem", args: tuple[str, ...]) -> Case:
    from labjudge.problems.files.saved import clean

    stdin = b""
    # Waiting for an input that the problem does not have would look like a hang.
    if any(test.case().stdin for test in problem.tests):
        if sys.stdin.isatty():
            print(say("solve.waiting").render(chosen_language()), file=sys.stderr)
        stdin = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    if len(stdin) > MAX_INPUT_BYTES:
        raise TooLarge("solve.too_large", limit=MAX_INPUT_BYTES)
    stdin = problem.puzzle.clean(clean(stdin)) if problem.puzzle else clean(stdin)
    case = Case(args, stdin, ((problem.input_file, stdin),) if problem.input_file else ())
    if problem.puzzle:
        problem.puzzle.validate(case)
    return case


def _run_bundled(problem: "Problem", case: Case) -> None:
    """These solvers are part of labjudge and need no sandbox, so they run on any system and under no limit."""
    import subprocess

    as_printed = all(problem.settings[name] == values[0] for name, values in problem.choices.items())
    solver = [sys.executable, "-I", str(problem.reference), *case.args]
    output = None if as_printed else subprocess.PIPE
    done = subprocess.run(solver, input=case.stdin, stdout=output, stderr=subprocess.PIPE, check=False)
    if b"BrokenPipeError" in done.stderr:  # as with `| head`
        raise BrokenPipeError
    if done.returncode:
        raise JudgeFailure("solve.failed", reason=done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    if problem.puzzle and not as_printed:
        sys.stdout.buffer.write(problem.puzzle.answer(case, done.stdout.replace(b"\r\n", b"\n")))
