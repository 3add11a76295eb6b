"""Rubrics, marking by them, and releasing the marks."""

from fastapi import APIRouter

from labjudge.services.paging import Page
from labjudge.services.scores import rubrics
from labjudge.services.scores.marks import Marks
from labjudge.services.scores.rubrics import NewCriterion, Rubric
from labjudge.services.standings.previews import ScorePreview, dry_run
from labjudge.services.teaching import comments, marking
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Pages

router = APIRouter(prefix="/api/v1/courses/{course}/assignments/{slug}", tags=["marking"])


class CriterionToSet(Body):
    name: str
    points: float
    id: str | None = None
    """Needed only to rename one. Without it, a criterion is known by its name."""


class NewRubric(Body):
    criteria: list[CriterionToSet]


class NewMarks(Body):
    points: dict[str, float | None]
    """By the criterion's name or id. Null takes a mark away, and what is left out stays as it is."""
    note: str | None = None
    submission: int | None = None
    """The one that was read; by default, the one that counts."""


@router.get("/rubric")
def get_rubric(db: Db, actor: Caller, course: str, slug: str) -> Rubric:
    return rubrics.get_rubric(db, actor, course, slug)


@router.put("/rubric")
def set_rubric(db: Db, actor: Caller, course: str, slug: str, body: NewRubric) -> Rubric:
    """Each student keeps their share of a criterion whose worth changes. One that is left out goes, with its marks."""
    return rubrics.set_rubric(db, actor, course, slug, [NewCriterion(**dict(each)) for each in body.criteria])


@router.put("/rubric/dry-run")
def try_rubric(db: Db, actor: Caller, course: str, slug: str, body: NewRubric) -> ScorePreview:
    return dry_run(db, actor, course, lambda: set_rubric(db, actor, course, slug, body))


@router.patch("/students/{login}/rubric-marks")
def give_marks(db: Db, actor: Caller, course: str, slug: str, login: str, body: NewMarks) -> Marks:
    return rubrics.give_marks(db, actor, course, slug, login, body.points, body.note, body.submission)


@router.get("/marking")
def list_students_to_mark(
    db: Db, actor: Caller, course: str, slug: str, paging: Pages, lab_group: str | None = None
) -> Page[marking.StudentToMark]:
    return marking.students_to_mark(db, actor, course, slug, paging, lab_group=lab_group)


@router.post("/marking/keep-back")
def keep_marks_back(db: Db, actor: Caller, course: str, slug: str) -> Rubric:
    """Students then see neither rubric marks, manual points and overrides, nor comments written from now on."""
    return rubrics.keep_marks_back(db, actor, course, slug)


@router.post("/marking/release")
def release_marks(db: Db, actor: Caller, course: str, slug: str) -> Rubric:
    return rubrics.release_marks(db, actor, course, slug)


@router.get("/earlier-comments")
def list_earlier_comments(
    db: Db, actor: Caller, course: str, slug: str, paging: Pages
) -> Page[comments.EarlierComment]:
    """To use again: anyone's in this assignment, the commonest first, and then your own from the others."""
    return comments.earlier_comments(db, actor, course, slug, paging)
