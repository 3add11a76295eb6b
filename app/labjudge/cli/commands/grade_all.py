"""`labjudge grade-all`."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.output.progress import progress_bar
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.domain.text import printable

_STDOUT = Path("-")


def command(
    problem: Annotated[str, typer.Argument(help="A bundled problem's name, a problem's folder or a Kattis package.")],
    folder: Annotated[
        Path, typer.Argument(help="A file, folder or zip for each student, or Moodle's download.", readable=False)
    ],
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each student.")] = None,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write every report; a later baseline.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JUnit case for each student.")] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Compare with an earlier --json.")] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A problem's setting, as duplicates=once.")
    ] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="Programs to grade at once; by default all cores.")] = None,
    explain: Annotated[bool, typer.Option(help="Look for a diagnosis and a counterexample.")] = True,
    lang: LangOption = None,
) -> None:
    """Grade every student's program in a folder, with no server. A FILE of - is standard output.

    Exits with 0 when all are graded, whatever their verdicts; 1 if a verdict or score differs from the baseline, or a
    student is missing; 2 for bad input; 3 if the judge failed on any program.

    Example: labjudge grade-all samotnik submissions/ --csv scores.csv --json results.json
    """
    from labjudge.cli.commands.grade import parse_settings
    from labjudge.cli.output import batch_text
    from labjudge.problems.loading import open_problem
    from labjudge.sandbox.tiers import require_linux, usable_cores
    from labjudge.services.batch.grading import Batch, grade_all
    from labjudge.services.batch.hand_ins import hand_ins
    from labjudge.services.batch.results import Result, Results, as_json, compared, read_baseline

    require_linux()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a cancelled CI job leaves no unpacked zip
    outputs = [path for path in (csv, json, junit) if path]
    check_writable(outputs)
    earlier = read_baseline(baseline) if baseline else None
    batch = Batch(problem, parse_settings(setting or []), chosen_language(), explain)
    opened = open_problem(batch.problem, batch.settings)
    graded: list[Result] = []
    with (
        hand_ins(folder, ignoring=[*outputs, *filter(None, [baseline]), Path(problem)]) as found,
        progress_bar(say("terminal.grading", name=str(folder))) as progress,
    ):
        for result in grade_all(batch, found, cores or usable_cores()):
            graded.append(result)
            if progress:
                progress(len(graded), len(found))
    graded.sort(key=lambda result: (result.student.casefold(), result.student))
    results = Results(opened.name, opened.digest, opened.max_score, graded)
    if earlier:
        results = compared(results, earlier)
    # First, so that the grades are seen even if a file then cannot be written.
    print(batch_text.summary(results, batch.lang), file=sys.stderr if _STDOUT in outputs else sys.stdout, flush=True)
    for path, content in (
        (json, as_json(results)),
        (csv, batch_text.as_table(results, batch.lang)),
        (junit, batch_text.as_junit(results, batch.lang)),
    ):
        if path == _STDOUT:
            sys.stdout.buffer.write(content)
        elif path:
            path.write_bytes(content)
    raise typer.Exit(3 if results.judge_errors else 1 if results.changed or results.missing else 0)


def check_writable(outputs: list[Path]) -> None:
    """Before the grading rather than after it."""
    for path in outputs:
        if [each.resolve() for each in outputs].count(path.resolve()) > 1:
            raise Refusal("batch.same_output", name=printable(str(path)))
        if path != _STDOUT:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise Refusal("batch.cannot_write", name=printable(str(path)))
