"""A submission: its progress, then its report, with the comments on it and its source."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, Response

from labjudge.db.tables.people import Role
from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.languages.registry import LANGUAGES
from labjudge.services.access import Actor
from labjudge.services.assignments.assignments import assignment_of_submission, get_assignment, heading_of_submission
from labjudge.services.courses.courses import get_course
from labjudge.services.paging import EVERYTHING, MAX_OFFSET, Paging
from labjudge.services.submissions.submissions import (
    SubmissionView,
    get_program,
    get_source,
    get_submission,
    list_submissions,
)
from labjudge.services.submissions.trials import hand_in_trial, handed_in_as
from labjudge.services.teaching.comments import commented_submissions, list_comments
from labjudge.services.teaching.mistake_notes import notes_on
from labjudge.web.api.shapes import saved_as
from labjudge.web.dependencies import Db, ReceivedAt, RowId
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.assignment import RECENT
from labjudge.web.pages.display.listings import Listing, listings
from labjudge.web.pages.rendering import language_of, redirect, render
from labjudge.web.pages.staff.submission import actions_context
from labjudge.web.repeats import repeatable

HISTORY_PAGE = 50

_SHORTEST_PAUSE_MS, _PAUSE_FOR_EACH_AHEAD_MS, _LONGEST_PAUSE_MS = 600, 80, 10_000
_NOTHING_YET: dict[str, Any] = dict.fromkeys(("notes", "comments", "files", "history"), ())

router = APIRouter()


@router.get("/submissions/{submission_id}")
def submission_page(
    request: Request, db: Db, actor: SignedIn, submission_id: RowId, group: str | None = None
) -> Response:
    """`group` is the lab group that a member of staff is reviewing."""
    lang = language_of(request)
    submission = get_submission(db, actor, submission_id, lang)
    course = get_course(db, actor, submission.course)
    staff = course.role is not Role.STUDENT
    # Before a deadline a whole class loads this page only to wait, and it is loaded again with the verdict.
    only_waits = not (submission.report or staff)
    read_assignment = heading_of_submission if only_waits and not submission.trial else assignment_of_submission
    return render(
        request,
        "submission.html",
        course=course,
        assignment=read_assignment(db, actor, submission.id, lang),
        handed_in=handed_in_as(db, actor, submission.id) if submission.trial else None,
        language=LANGUAGES[submission.language].title,
        staff=actions_context(db, actor, submission, group) if staff else None,
        **_waiting(submission),
        **(_NOTHING_YET if only_waits else _around_the_report(db, actor, submission)),
    )


@router.get("/submissions/{submission_id}/progress")
def progress(request: Request, db: Db, actor: SignedIn, submission_id: RowId, stage: str = "") -> Response:
    """For a page that waits at `stage`: how far grading has come, or word that there is more to show."""
    submission = get_submission(db, actor, submission_id, language_of(request))
    if submission.progress is None or _stage(submission) != stage:
        return Response(status_code=204, headers={"HX-Refresh": "true"})
    return render(request, "progress.html", **_waiting(submission))


@router.get("/submissions/{submission_id}/source")
def source(db: Db, actor: SignedIn, submission_id: RowId) -> Response:
    file = get_source(db, actor, submission_id)
    return Response(file.content, media_type="application/octet-stream", headers=saved_as(file.filename))


@router.post("/submissions/{submission_id}/submit")
@repeatable  # a trial run is handed in once, from whichever page
def submit_trial(
    request: Request,
    db: Db,
    actor: SignedIn,
    submission_id: RowId,
    received_at: ReceivedAt,
    unwarned: Annotated[bool, Form()] = False,
) -> Response:
    """`unwarned` says that the page told of no penalty, as it was opened before the deadline."""
    if unwarned and not handed_in_as(db, actor, submission_id):
        assignment = assignment_of_submission(db, actor, submission_id, language_of(request))
        deadline = assignment.standing.deadline
        came_in_time = received_at and deadline and received_at <= deadline
        if assignment.penalty_now and not assignment.closed and not came_in_time:
            return redirect(request, f"/submissions/{submission_id}", say("student_page.deadline_passed_since"), "warn")
    receipt = hand_in_trial(db, actor, submission_id, received_at)
    return redirect(request, f"/submissions/{receipt.id}")


@router.get("/courses/{course}/assignments/{slug}/submissions")
def history_page(
    request: Request,
    db: Db,
    actor: SignedIn,
    course: str,
    slug: str,
    offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0,
) -> Response:
    return render(
        request,
        "history.html",
        course=get_course(db, actor, course),
        tab="assignments",
        assignment=get_assignment(db, actor, course, slug, language_of(request)),
        history=list_submissions(db, actor, course, slug, Paging(HISTORY_PAGE, offset)),
        commented=commented_submissions(db, actor, course),
    )


def _around_the_report(db: Db, actor: Actor, submission: SubmissionView) -> dict[str, Any]:
    try:
        history = list_submissions(db, actor, submission.course, submission.assignment, RECENT, login=submission.user)
    except NotFound:  # its author is an admin, who is in no course, or the assignment is hidden
        history = None
    return {
        "notes": notes_on(db, actor, submission.id),
        "comments": list_comments(db, actor, submission.id, EVERYTHING).items,
        "files": source_listings(db, actor, submission.id),
        "history": history,
        "commented": commented_submissions(db, actor, submission.course),
    }


def _waiting(submission: SubmissionView) -> dict[str, Any]:
    """The further back in the queue, the less often a page asks, which leaves the processor to grading."""
    ahead = submission.progress.ahead if submission.progress else 0
    pause_ms = min(_SHORTEST_PAUSE_MS + ahead * _PAUSE_FOR_EACH_AHEAD_MS, _LONGEST_PAUSE_MS)
    return {"submission": submission, "stage": _stage(submission), "pause_ms": pause_ms}


def _stage(submission: SubmissionView) -> str:
    if submission.progress is None:
        return "done"
    return "explaining" if submission.report else "grading"


def source_listings(db: Db, actor: Actor, submission_id: int) -> list[Listing]:
    try:
        program = get_program(db, actor, submission_id)
    except Refusal:  # this host has lost the compiler; the file can still be downloaded
        return []
    main_first = {program.main: program.files[program.main]} | program.files
    return listings(main_first, program.language.name)
