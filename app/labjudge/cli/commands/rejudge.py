"""`labjudge rejudge`."""

import time
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from labjudge.cli.language import LangOption, chosen_language
from labjudge.cli.output.progress import progress_bar
from labjudge.domain.errors import JudgeFailure, LabjudgeError, Refusal
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict

if TYPE_CHECKING:
    from labjudge.cli.client import Client

_LOG_LINE_SECONDS = 10


def command(
    course: Annotated[str | None, typer.Option(help="The course whose submissions are graded again.")] = None,
    assignment: Annotated[str | None, typer.Option(help="Only this assignment.")] = None,
    user: Annotated[str | None, typer.Option(help="Only this student's.")] = None,
    verdict: Annotated[Verdict | None, typer.Option(metavar="VERDICT", help="Only these, as time_limit.")] = None,
    only_counted: Annotated[bool, typer.Option("--only-counted", help="Only those that count.")] = False,
    version: Annotated[
        str | None, typer.Option("--version", metavar="DIGEST", help="Try this version of the assignment's problem.")
    ] = None,
    rejudge_id: Annotated[int | None, typer.Option("--id", min=1, help="Take up an earlier rejudge instead.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Make the new grades count.")] = False,
    discard: Annotated[bool, typer.Option("--discard", help="With --id: stop it, and put it aside.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="With --id: bring back the grades that it replaced.")] = False,
    junit: Annotated[Path | None, typer.Option(readable=False, help="Write a JUnit case per submission here.")] = None,
    markdown: Annotated[Path | None, typer.Option(readable=False, help="Write the summary here too.")] = None,
    patience: Annotated[int, typer.Option(min=0, help="Seconds to keep trying if the server is away.")] = 120,
    timeout: Annotated[int, typer.Option(min=1, help="Give up after this many seconds without progress.")] = 1800,
    lang: LangOption = None,
) -> None:
    """Grade submissions again on the server at LABJUDGE_URL, with LABJUDGE_TOKEN, and show what would change.

    No score changes without --apply. Exits with 0 if nothing differs, 1 if something does, 2 if the request was
    refused, and 3 if it could not tell: the judge failed on a submission, or the server stayed away.

    Example: labjudge rejudge --course lab --junit rejudge.xml
    """
    from labjudge.cli.client import connect, note
    from labjudge.cli.output.rejudge_summary import Outputs

    chosen = {"assignment": assignment, "user": user, "verdict": verdict, "version": version}
    filters: dict[str, object] = {name: value for name, value in chosen.items() if value is not None}
    filters |= {"only_counted": True} if only_counted else {}
    if (course is None) == (rejudge_id is None) or (rejudge_id and filters):
        raise Refusal("remote.course_or_id")
    if apply + discard + undo > 1 or ((discard or undo) and not rejudge_id):
        raise Refusal("remote.one_decision")
    with connect(patience) as server:
        if discard or undo:
            server.post("rejudges", rejudge_id, "discard" if discard else "undo")
            note(say("remote.discarded" if discard else "remote.undone", id=rejudge_id))
            return
        outputs = Outputs(junit, markdown, chosen_language())
        try:
            begun = rejudge_id or server.post("courses", course, "rejudges", key=str(uuid.uuid4()), json=filters)["id"]
            rejudge = _wait(server, begun, timeout)
            submissions = server.items("rejudges", begun, "submissions")
        except LabjudgeError as error:
            outputs.write_failure(error.message)
            raise
        try:
            # Whoever names a rejudge has seen its judge errors; a CI job has not.
            if apply and (rejudge_id or not rejudge["errors"]):
                rejudge = server.post("rejudges", begun, "apply")
        finally:
            outputs.write(rejudge, submissions)
    raise typer.Exit(3 if rejudge["errors"] else 1 if rejudge["changes"] else 0)


def _wait(server: "Client", rejudge_id: int, timeout: int) -> dict[str, Any]:
    from labjudge.cli.client import note

    rejudge = server.get("rejudges", rejudge_id)
    note(say("remote.rejudging", id=rejudge_id, total=rejudge["total"]))
    began = moved = logged = time.monotonic()
    with progress_bar(say("remote.rejudge_title", id=rejudge_id, course=rejudge["course"])) as bar:
        while rejudge["status"] == "running":
            if bar:
                bar(rejudge["finished"], rejudge["total"])
            elif time.monotonic() - logged > _LOG_LINE_SECONDS:
                note(say("remote.progress", **{name: rejudge[name] for name in ("finished", "total", "changes")}))
                logged = time.monotonic()
            if time.monotonic() - moved > timeout:
                raise JudgeFailure("remote.stalled", id=rejudge_id, seconds=timeout)
            time.sleep(min(0.1 + (time.monotonic() - began) / 20, 2))
            before, rejudge = rejudge, server.get("rejudges", rejudge_id)
            if rejudge["finished"] != before["finished"]:
                moved = time.monotonic()
    if rejudge["finished"] < rejudge["total"]:
        raise JudgeFailure("remote.cut_short", id=rejudge_id)
    return rejudge
