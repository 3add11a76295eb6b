"""One assignment: its statement, the form that takes a solution, and the reader's history."""

import hashlib
import logging
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from labjudge.db.tables.people import Role
from labjudge.domain.errors import JudgeFailure, NotFound, Refusal
from labjudge.languages.language import Language
from labjudge.languages.recognising import languages_like
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.uploads import MAX_UPLOAD_BYTES
from labjudge.problems.statements.statement import PDF
from labjudge.services.access import Actor
from labjudge.services.assignments import statements
from labjudge.services.assignments.assignments import get_assignment
from labjudge.services.courses.courses import get_course
from labjudge.services.paging import Paging
from labjudge.services.scores.marks import get_marks
from labjudge.services.submissions.submissions import list_submissions
from labjudge.services.submissions.submitting import last_other_upload, submit
from labjudge.services.teaching.comments import commented_submissions
from labjudge.web.api.shapes import saved_as
from labjudge.web.bodies import MAX_BODY_BYTES
from labjudge.web.dependencies import Db, ReceivedAt
from labjudge.web.errors import status_of
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.display.statements import limit_rows, statement_html
from labjudge.web.pages.fields import Text
from labjudge.web.pages.rendering import language_of, redirect, render
from labjudge.web.repeats import repeatable

RECENT = Paging(8)

router = APIRouter(prefix="/courses/{course}/assignments/{slug}")
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Solution:
    """The upload form. A chosen file goes before pasted code."""

    file: UploadFile | None = None
    code: Text = ""
    language: Text = ""
    language_meant: Text = ""
    """The one that the student has kept after being told that the code looks like another."""
    trial: Annotated[bool, Form()] = False
    form_id: Text = ""

    def name_and_content(self) -> tuple[str, bytes]:
        if self.file and self.file.filename:
            return self.file.filename, self.file.file.read(MAX_UPLOAD_BYTES + 1)
        if not self.code.strip():
            raise Refusal("student_page.nothing_sent")
        # A browser sends every line end as CRLF.
        text = self.code.replace("\r\n", "\n")
        return f"solution{LANGUAGES[self._language_of(text)].extensions[0]}", text.encode(errors="replace")

    def _language_of(self, text: str) -> str:
        likely = languages_like(text)
        chosen = self.language or next(iter(likely), "")
        if chosen not in LANGUAGES:
            raise Refusal("student_page.no_language")
        if likely and chosen not in likely and chosen != self.language_meant:
            titles = {"likely": LANGUAGES[likely[0]].title, "chosen": LANGUAGES[chosen].title}
            raise Refusal("student_page.other_language", **titles)
        return chosen

    def key(self, name: str, content: bytes, after: int | None) -> str | None:
        """The same for a double click or a reload, which must not cost a second attempt."""
        sent = f"{self.form_id!a} {after} {self.trial} {name!a} ".encode() + content
        return hashlib.sha256(sent).hexdigest() if self.form_id else None


@router.get("")
def assignment_page(request: Request, db: Db, actor: SignedIn, course: str, slug: str) -> Response:
    return _assignment(request, db, actor, course, slug, Solution())


# A paste may be as long as the body, so that one that is too long is refused in the same words as a file.
@router.post("", form_limits={"max_part_size": MAX_BODY_BYTES})
@repeatable  # the key is stored with the submission, which in a rush saves a commit
def upload(
    request: Request,
    db: Db,
    actor: SignedIn,
    course: str,
    slug: str,
    sent: Annotated[Solution, Depends()],
    received_at: ReceivedAt,
) -> Response:
    try:
        name, content = sent.name_and_content()
        key = sent.key(name, content, last_other_upload(db, actor, course, slug, content, trial=sent.trial))
        receipt = submit(
            db, actor, course, slug, name, content, trial=sent.trial, idempotency_key=key, received_at=received_at
        )
    except Refusal as refusal:
        return _assignment(request, db, actor, course, slug, sent, refusal)
    return redirect(request, f"/submissions/{receipt.id}")


@router.get("/statement.pdf")
def statement_pdf(request: Request, db: Db, actor: SignedIn, course: str, slug: str) -> Response:
    statement = statements.statement_file(db, actor, course, slug, language_of(request))
    if statement.media_type != PDF:
        raise NotFound("pages.no_such_page")
    # The pages' own policy would keep a browser's PDF viewer from starting.
    return Response(statement.content, media_type=PDF, headers={"Content-Security-Policy": "frame-ancestors 'none'"})


@router.get("/pictures/{name:path}")
def picture(db: Db, actor: SignedIn, course: str, slug: str, name: str) -> Response:
    found = statements.statement_picture(db, actor, course, slug, name)
    return Response(found.content, media_type=found.media_type)


@router.get("/downloads/{name:path}")
def download(db: Db, actor: SignedIn, course: str, slug: str, name: str) -> Response:
    content = statements.statement_download(db, actor, course, slug, name)
    return Response(content, headers=saved_as(name.rpartition("/")[2]), media_type="application/octet-stream")


def _assignment(
    request: Request, db: Db, actor: Actor, course: str, slug: str, sent: Solution, refusal: Refusal | None = None
) -> Response:
    lang = language_of(request)
    assignment = get_assignment(db, actor, course, slug, lang)
    here = f"/courses/{assignment.course}/assignments/{assignment.slug}"
    try:
        statement = statements.get_statement(db, actor, course, slug, lang, with_tex=True)
    except (JudgeFailure, Refusal) as failure:  # uploads must still be taken
        log.error("The statement of %s could not be shown: %s", here, failure.message)
        statement = None
    found = get_course(db, actor, course)
    languages = [LANGUAGES[name] for name in assignment.languages]
    return render(
        request,
        "assignment.html",
        status_code=status_of(refusal) if refusal else 200,
        error=refusal and refusal.message,
        here=here,
        course=found,
        tab="assignments",
        assignment=assignment,
        marks=get_marks(db, actor, course, slug, actor.login) if found.role is Role.STUDENT else None,
        statement=statement,
        prose=statement_html(statement.media_type, statement.text, f"{here}/pictures/") if statement else None,
        limits=limit_rows(statement.limits, languages) if statement else [],
        languages=languages,
        downloads=_by_language(statement.downloads if statement else [], languages),
        history=list_submissions(db, actor, course, slug, RECENT),
        commented=commented_submissions(db, actor, course),
        sent=sent,
        max_upload=MAX_UPLOAD_BYTES,
    )


def _by_language(downloads: list[str], languages: list[Language]) -> dict[str, list[str]]:
    offered = {each.title: [name for name in downloads if name.startswith(f"{each.name}/")] for each in languages}
    return {title: names for title, names in offered.items() if names}
