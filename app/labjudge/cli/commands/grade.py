"""`labjudge grade`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.output.progress import progress_bar
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.messages import say
from labjudge.domain.reports import Report
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, view

EXIT_STATUS = {Verdict.ACCEPTED: 0, Verdict.JUDGE_ERROR: 3}


def command(
    problem: Annotated[str, typer.Argument(help="A bundled problem's name, a problem's folder or a Kattis package.")],
    file: Annotated[Path, typer.Argument(help="The program: a source file, a zip or a folder.", readable=False)],
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    all_tests: Annotated[bool, typer.Option("--all-tests", help="List every test, with its time and memory.")] = False,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A problem's setting, as duplicates=once.")
    ] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="Tests to run at once; by default up to 4.")] = None,
    lang: LangOption = None,
) -> None:
    """Grade a program on this machine, and say what is wrong with it.

    Exits with 0 if it is accepted, 1 for any other verdict, 2 for bad input and 3 if the judge itself failed.

    Example: labjudge grade samotnik solution.pas
    """
    from labjudge.judge.grading import grade
    from labjudge.languages.uploads import read_path
    from labjudge.problems.loading import open_problem
    from labjudge.sandbox.tiers import require_linux, usable_cores

    require_linux()
    explanation = None
    try:
        opened = open_problem(problem, parse_settings(setting or []))
    except JudgeFailure as failure:
        source = read_path(file)
        report = Report(problem, "", source.language.name, Verdict.JUDGE_ERROR, None, 0, failure=failure.message)
    else:
        source = read_path(file, shapes=opened.task.shapes)
        with progress_bar(say("terminal.grading", name=source.name)) as progress:
            report = grade(opened, source, cores=cores or min(4, usable_cores()), progress=progress)
    if not as_json:
        from labjudge.cli.output.report_text import print_details, print_verdict

        print_verdict(view(report, None, Feedback.STAFF, chosen_language()), chosen_language())
    if report.needs_explanation:
        from labjudge.judge.explaining import explain

        with progress_bar(say("terminal.explaining")):
            explanation = explain(opened, source, report, line_to_change=True)
    shown = view(report, explanation, Feedback.STAFF, chosen_language())
    if as_json:
        print(json.dumps(asdict(shown)))
    else:
        print_details(shown, chosen_language(), main_file=source.main, all_tests=all_tests)
    raise typer.Exit(EXIT_STATUS.get(report.verdict, 1))


def parse_settings(pairs: list[str]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise Refusal("terminal.bad_setting", given=bad[0])
    return dict(pair.split("=", 1) for pair in pairs)
