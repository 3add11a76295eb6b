"""`labjudge submit`."""

import json
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from labjudge.cli.commands.grade import EXIT_STATUS
from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.output.progress import progress_bar
from labjudge.domain.errors import NotFound, Refusal, TooLarge
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.domain.views import ReportView

if TYPE_CHECKING:
    from labjudge.cli.client import Client

Submission = dict[str, Any]


def command(
    assignment: Annotated[str, typer.Argument(help="The assignment's short name, as in its page's address.")],
    file: Annotated[Path, typer.Argument(help="The program: a source file or a zip.", readable=False)],
    course: Annotated[str | None, typer.Option(help="Needed only if several of your courses have it.")] = None,
    trial: Annotated[bool, typer.Option("--trial", help="Run the samples alone, which uses no attempt.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the submission and its report as JSON.")] = False,
    all_tests: Annotated[bool, typer.Option("--all-tests", help="List every test, with its time and memory.")] = False,
    patience: Annotated[int, typer.Option(min=0, help="Seconds to keep trying if the server is away.")] = 60,
    lang: LangOption = None,
) -> None:
    """Hand in a program to the server at LABJUDGE_URL, with LABJUDGE_TOKEN, and wait for its report.

    Exits with 0 if it is accepted, 1 for any other verdict, 2 if it was refused and 3 if no verdict could be had.
    While results are withheld, the verdict is that of the samples.

    Example: labjudge submit samotnik solution.pas
    """
    from labjudge.cli.client import connect, note

    name, content = printable(file.name), _read(file)
    with connect(patience) as server:
        course = course or _course_with(server, assignment)
        receipt = server.post(
            *("courses", course, "assignments", assignment, "trials" if trial else "submissions"),
            key=str(uuid.uuid4()),
            files={"file": (name, content)},
        )
        note(say("remote.trial_taken" if trial else "remote.taken", name=name, id=receipt["id"]))
        submission = _wait(server, receipt["id"], say("terminal.grading", name=name), _has_verdict)
        if not as_json:
            _show_verdict(submission)
        if not _is_done(submission):
            submission = _wait(server, receipt["id"], say("terminal.explaining"), _is_done)
    if as_json:
        print(json.dumps(submission))
    else:
        _show_details(submission, all_tests)
    raise typer.Exit(EXIT_STATUS.get(submission["verdict"], 1))


def _read(file: Path) -> bytes:
    from labjudge.languages.uploads import MAX_UPLOAD_BYTES

    if file.is_dir():
        raise Refusal("remote.folder", name=str(file))
    if not file.exists():
        raise NotFound("upload.no_such_file", name=str(file))
    with file.open("rb") as opened:
        content = opened.read(MAX_UPLOAD_BYTES + 1)
    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLarge("upload.too_large", name=file.name, limit=MAX_UPLOAD_BYTES)
    return content


def _course_with(server: "Client", assignment: str) -> str:
    courses = [course["slug"] for course in server.items("courses") if not course.get("archived")]
    offers = [(course, each) for course in courses for each in server.items("courses", course, "assignments")]
    having: list[str] = [
        course for course, each in offers if assignment.lower() in (each["slug"], *each.get("former_slugs", ()))
    ]
    if len(having) > 1:
        raise Refusal("remote.which_course", assignment=assignment, courses=having)
    if not having:
        known = sorted({each["slug"] for _, each in offers})
        raise NotFound("remote.no_assignment", assignment=assignment, known=known or ["—"])
    return having[0]


def _is_done(submission: Submission) -> bool:
    return bool(submission["status"] == "done")


def _has_verdict(submission: Submission) -> bool:
    """A `judge_error` may yet be tried again."""
    return _is_done(submission) or submission["verdict"] not in (None, "judge_error")


def _wait(server: "Client", submission_id: int, label: Message, until: Callable[[Submission], bool]) -> Submission:
    from labjudge.cli.client import note

    began, told = time.monotonic(), False
    with progress_bar(label) as bar:
        while not until(submission := server.get("submissions", submission_id)):
            progress, waited = submission["progress"], time.monotonic() - began
            if bar and progress and progress["total"]:
                bar(progress["done"], progress["total"])
            if progress and submission["status"] == "queued" and waited > 3 and not told:
                note(say("remote.queued", ahead=progress["ahead"]))
                told = True
            time.sleep(min(0.05 + waited / 10, 2))
    return dict(submission)


def _report_of(submission: Submission) -> ReportView:
    from pydantic import TypeAdapter

    return TypeAdapter(ReportView).validate_python(submission["report"])


def _show_verdict(submission: Submission) -> None:
    from labjudge.cli.output.report_text import print_verdict

    lang = chosen_language()
    report, headline = _report_of(submission), ""
    if report.verdict == "accepted" and submission["trial"]:
        headline = say("remote.trial_passed").render(lang)
    elif report.verdict == "accepted" and submission.get("withheld"):
        headline = say("remote.samples_pass" if report.tests else "remote.received").render(lang)
    print_verdict(report, lang, headline)


def _show_details(submission: Submission, all_tests: bool) -> None:
    from labjudge.cli.output.report_text import print_details

    lang = chosen_language()
    print_details(_report_of(submission), lang, main_file=submission["filename"], all_tests=all_tests)
    if submission.get("withheld"):  # an older server does not say
        print("\n" + say("remote.withheld").render(lang))
        if submission["late"]:
            print(say("remote.late_withheld", penalty=float(submission["penalty"])).render(lang))
    elif submission["late"]:
        print(
            "\n"
            + say("remote.late", penalty=float(submission["penalty"]), points=float(submission["points"])).render(lang)
        )
