"""Uploading a program, and reading what came of it."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, File, Form, Header, Request, Response, UploadFile

from labjudge.languages.uploads import MAX_UPLOAD_BYTES
from labjudge.services.paging import Page
from labjudge.services.submissions import submissions, submitting
from labjudge.services.submissions.submissions import SubmissionSummary, SubmissionView
from labjudge.services.submissions.submitting import Receipt
from labjudge.web.api.shapes import answers_with, saved_as
from labjudge.web.dependencies import Caller, Db, Language, Pages, ReceivedAt, RowId
from labjudge.web.repeats import repeatable

router = APIRouter(prefix="/api/v1", tags=["submissions"])

_ASSIGNMENT = "/courses/{course}/assignments/{slug}"
_BYTES = "application/octet-stream"

Program = Annotated[UploadFile, File(description="A source file, or a zip of several.")]
Key = Annotated[str | None, Header(description="Repeating an upload with the same key makes no second submission.")]


@router.get("/submissions/{id}")
def get_submission(db: Db, actor: Caller, id: RowId, lang: Language, request: Request) -> SubmissionView:
    """Poll it until `status` is `done`."""
    found = submissions.get_submission(db, actor, id, lang)
    # That release's `labjudge submit` prints the points of whatever is late, and fails where there are none.
    if found.withheld and request.headers.get("user-agent") == "labjudge/1.0.0":
        return replace(found, late=False)
    return found


@router.post(f"{_ASSIGNMENT}/submissions", status_code=202)
@repeatable
def submit(
    db: Db, actor: Caller, course: str, slug: str, file: Program, at: ReceivedAt, idempotency_key: Key = None
) -> Receipt:
    """By the time of the reply it is on disk and will be graded."""
    return submitting.submit(db, actor, course, slug, *_read(file), idempotency_key=idempotency_key, received_at=at)


@router.post(f"{_ASSIGNMENT}/trials", status_code=202)
@repeatable
def submit_trial(db: Db, actor: Caller, course: str, slug: str, file: Program, idempotency_key: Key = None) -> Receipt:
    """Run on the samples alone, using no attempt. Read it as a submission."""
    return submitting.submit(db, actor, course, slug, *_read(file), trial=True, idempotency_key=idempotency_key)


@router.get(f"{_ASSIGNMENT}/submissions")
def list_own_submissions(db: Db, actor: Caller, course: str, slug: str, paging: Pages) -> Page[SubmissionSummary]:
    """Newest first; `counts` marks the one that counts."""
    return submissions.list_submissions(db, actor, course, slug, paging)


@router.get("/submissions/{id}/source", response_class=Response, responses=answers_with(_BYTES))
def get_source(db: Db, actor: Caller, id: RowId) -> Response:
    """The bytes as uploaded."""
    source = submissions.get_source(db, actor, id)
    return Response(source.content, headers=saved_as(source.filename), media_type=_BYTES)


@router.get(_ASSIGNMENT + "/students/{login}/submissions")
def list_students_submissions(
    db: Db, actor: Caller, course: str, slug: str, login: str, paging: Pages
) -> Page[SubmissionSummary]:
    """For staff, and for that student."""
    return submissions.list_submissions(db, actor, course, slug, paging, login=login)


@router.post(_ASSIGNMENT + "/students/{login}/submissions", status_code=202)
@repeatable
def submit_for_student(
    db: Db,
    actor: Caller,
    course: str,
    slug: str,
    login: str,
    file: Program,
    submitted_at: Annotated[datetime | None, Form(description="When it was handed in; by default now.")] = None,
    idempotency_key: Key = None,
) -> Receipt:
    """For staff: upload on a student's behalf, past any deadline or limit."""
    return submitting.submit_for(
        db, actor, course, slug, login, *_read(file), submitted_at=submitted_at, idempotency_key=idempotency_key
    )


def _read(file: UploadFile) -> tuple[str, bytes]:
    return file.filename or "", file.file.read(MAX_UPLOAD_BYTES + 1)
