"""What staff grant one student in one assignment."""

from datetime import datetime

from fastapi import APIRouter

from labjudge.services.paging import Page
from labjudge.services.scores import marks
from labjudge.services.scores.marks import Marks
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Pages

router = APIRouter(prefix="/api/v1/courses/{course}/assignments/{slug}", tags=["marks"])


class NewManualPoints(Body):
    points: float
    note: str = ""


class NewOverride(Body):
    score: float
    reason: str


class NewExtension(Body):
    deadline: datetime | None = None
    extra_attempts: int = 0
    reason: str = ""


@router.get("/students/{login}")
def get_marks(db: Db, actor: Caller, course: str, slug: str, login: str) -> Marks:
    """For staff, and for that student, who reads the notes and reasons too."""
    return marks.get_marks(db, actor, course, slug, login)


@router.put("/students/{login}/manual-points")
def set_manual_points(db: Db, actor: Caller, course: str, slug: str, login: str, body: NewManualPoints) -> Marks:
    """Added to the automatic score. They may be negative."""
    return marks.set_manual_points(db, actor, course, slug, login, body.points, body.note)


@router.delete("/students/{login}/manual-points")
def clear_manual_points(db: Db, actor: Caller, course: str, slug: str, login: str) -> Marks:
    return marks.clear_manual_points(db, actor, course, slug, login)


@router.put("/students/{login}/override")
def set_override(db: Db, actor: Caller, course: str, slug: str, login: str, body: NewOverride) -> Marks:
    """The final score, whatever is uploaded or rejudged later."""
    return marks.set_override(db, actor, course, slug, login, body.score, body.reason)


@router.delete("/students/{login}/override")
def clear_override(db: Db, actor: Caller, course: str, slug: str, login: str) -> Marks:
    return marks.clear_override(db, actor, course, slug, login)


@router.put("/students/{login}/extension")
def set_extension(db: Db, actor: Caller, course: str, slug: str, login: str, body: NewExtension) -> Marks:
    """A later deadline, more attempts, or both. It also holds for what was uploaded before."""
    return marks.set_extension(db, actor, course, slug, login, body.deadline, body.extra_attempts, body.reason)


@router.delete("/students/{login}/extension")
def clear_extension(db: Db, actor: Caller, course: str, slug: str, login: str) -> Marks:
    return marks.clear_extension(db, actor, course, slug, login)


@router.get("/extensions")
def list_extensions(db: Db, actor: Caller, course: str, slug: str, paging: Pages) -> Page[marks.ExtensionView]:
    return marks.list_extensions(db, actor, course, slug, paging)
