"""Assignments, their statements and their settings."""

from fastapi import APIRouter, Response

from labjudge.services.assignments import assignment_settings, assignments, publishing, releases, statements
from labjudge.services.assignments.assignment_settings import AssignmentSettings, SettingsChanges
from labjudge.services.assignments.assignments import AssignmentView
from labjudge.services.assignments.releases import OwnDeadline
from labjudge.services.paging import Page
from labjudge.web.api.shapes import INERT, Body, answers_with, saved_as
from labjudge.web.dependencies import Caller, Db, Language, Pages

router = APIRouter(prefix="/api/v1/courses/{course}/assignments", tags=["assignments"])


class BundledAssignment(Body):
    slug: str
    problem: str
    """A bundled problem's name. For one of your own, PUT its zip to `…/{slug}/problem`."""
    hidden: bool = False


@router.get("")
def list_assignments(db: Db, actor: Caller, course: str, paging: Pages, lang: Language) -> Page[AssignmentView]:
    """With your own deadline, attempts and score."""
    return assignments.list_assignments(db, actor, course, paging, lang)


@router.post("", status_code=201)
def add_bundled_assignment(
    db: Db, actor: Caller, course: str, body: BundledAssignment, lang: Language
) -> AssignmentView:
    """For staff."""
    publishing.add_assignment(db, actor, course, body.slug, body.problem, hidden=body.hidden)
    return assignments.get_assignment(db, actor, course, body.slug, lang)


@router.get("/{slug}")
def get_assignment(db: Db, actor: Caller, course: str, slug: str, lang: Language) -> AssignmentView:
    return assignments.get_assignment(db, actor, course, slug, lang)


@router.get("/{slug}/statement")
def get_statement(db: Db, actor: Caller, course: str, slug: str, lang: Language) -> statements.StatementView:
    """With the limits and the samples."""
    return statements.get_statement(db, actor, course, slug, lang)


@router.get("/{slug}/statement/file", response_class=Response, responses=answers_with("*/*"))
def get_statement_file(db: Db, actor: Caller, course: str, slug: str, lang: Language) -> Response:
    """The statement alone, which may be a PDF."""
    statement = statements.statement_file(db, actor, course, slug, lang)
    return Response(statement.content, headers=INERT, media_type=statement.media_type)


@router.get("/{slug}/statement/pictures/{name:path}", response_class=Response, responses=answers_with("*/*"))
def get_statement_picture(db: Db, actor: Caller, course: str, slug: str, name: str) -> Response:
    picture = statements.statement_picture(db, actor, course, slug, name)
    return Response(picture.content, headers=INERT, media_type=picture.media_type)


@router.get("/{slug}/statement/downloads/{name:path}", response_class=Response, responses=answers_with("*/*"))
def get_statement_download(db: Db, actor: Caller, course: str, slug: str, name: str) -> Response:
    """One of the statement's `downloads`: a starter file or a header."""
    content = statements.statement_download(db, actor, course, slug, name)
    return Response(content, headers=saved_as(name.rpartition("/")[2]), media_type="application/octet-stream")


@router.get("/{slug}/settings")
def get_settings(db: Db, actor: Caller, course: str, slug: str) -> AssignmentSettings:
    """For staff."""
    return assignment_settings.get_settings(db, actor, course, slug)


@router.patch("/{slug}/settings")
def update_settings(db: Db, actor: Caller, course: str, slug: str, changes: SettingsChanges) -> AssignmentSettings:
    """For staff. Deadlines, penalties and `counting` hold at once; `problem_settings` hold for new runs."""
    return assignment_settings.update_settings(db, actor, course, slug, changes)


@router.get("/{slug}/release")
def list_students_still_working(db: Db, actor: Caller, course: str, slug: str, paging: Pages) -> Page[OwnDeadline]:
    """For staff, before a release: the students whose deadline has not passed."""
    return paging.of(releases.still_working(db, actor, course, slug))


@router.post("/{slug}/release")
def release_results(db: Db, actor: Caller, course: str, slug: str) -> AssignmentSettings:
    """For staff: show students their withheld results now."""
    releases.release_results(db, actor, course, slug)
    return assignment_settings.get_settings(db, actor, course, slug)
