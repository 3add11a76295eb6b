"""`labjudge verify`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.output.progress import progress_bar
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict

if TYPE_CHECKING:
    from labjudge.judge.verify import Verification
    from labjudge.problems.problem import Problem


def command(
    problems: Annotated[
        list[str] | None,
        typer.Argument(help="Bundled names, folders or Kattis packages. By default, every bundled problem."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    lang: LangOption = None,
) -> None:
    """Check that each of a problem's solutions gets the verdict that it is filed under.

    Exits with 0 if every problem passes, 1 if one does not, 2 for a malformed one and 3 if there is no sandbox.

    Example: labjudge verify hanoi ./queens
    """
    from labjudge.judge.verify import verify
    from labjudge.problems.loading import bundled_names, open_problem
    from labjudge.sandbox.tiers import require_linux, tier

    require_linux()
    tier()
    results = []
    for problem in [open_problem(name) for name in problems or bundled_names()]:
        with progress_bar(say("authoring.verifying", name=problem.name)) as progress:
            results.append((problem, verify(problem, progress)))
        if not as_json:
            _print(*results[-1])
    if as_json:
        print(json.dumps({"problems": [_as_json(*result) for result in results]}))
    raise typer.Exit(0 if all(verification.ok for _, verification in results) else 1)


def _words(message: Message) -> str:
    return printable(message.render(chosen_language())).strip()


def _as_json(problem: "Problem", verification: "Verification") -> dict[str, object]:
    return {
        "problem": problem.name,
        "digest": problem.digest,
        "ok": verification.ok,
        "findings": [_words(each) for each in verification.findings],
        "notes": [_words(each) for each in verification.notes],
        "solutions": [asdict(each) for each in verification.solutions],
    }


def _print(problem: "Problem", verification: "Verification") -> None:
    print(_words(say("authoring.summary", name=problem.name, tests=len(problem.tests), points=problem.max_score)))
    width = max((len(each.name) for each in verification.solutions), default=0)
    for each in verification.solutions:
        mark = "-" if each.verdict is Verdict.NOT_RUN and each.ok else "✓" if each.ok else "✗"
        usage = "" if each.score is None else f"{each.score:6g} {each.cpu_ms:6} ms"
        print(printable(f"  {mark} {each.name:{width}}  {each.verdict:13} {usage}  {each.diagnosis or ''}").rstrip())
    for code, messages in (("authoring.note", verification.notes), ("authoring.finding", verification.findings)):
        for message in messages:
            print("  " + _words(say(code, message=message)).replace("\n", "\n    "))
    print(_words(say("authoring.passes" if verification.ok else "authoring.fails", name=problem.name)), flush=True)
