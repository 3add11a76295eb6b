"""A user's courses, and the assignments of one."""

from fastapi import APIRouter, Request, Response

from labjudge.db.tables.people import Role
from labjudge.services.assignments.assignments import list_assignments
from labjudge.services.courses.courses import get_course, list_courses
from labjudge.services.paging import EVERYTHING
from labjudge.services.teaching.comments import commented_submissions
from labjudge.web.dependencies import Db
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.rendering import language_of, redirect, render

router = APIRouter()


@router.get("/")
def home_page(request: Request, db: Db, actor: SignedIn) -> Response:
    courses = list_courses(db, actor, EVERYTHING).items
    starts = [f"/courses/{each.slug}" + ("" if each.role is Role.STUDENT else "/staff") for each in courses]
    if len(courses) == 1 and not actor.admin:
        return redirect(request, starts[0])
    return render(request, "courses.html", courses=list(zip(courses, starts, strict=True)))


@router.get("/courses/{course}")
def course_page(request: Request, db: Db, actor: SignedIn, course: str) -> Response:
    return render(
        request,
        "course.html",
        course=get_course(db, actor, course),
        tab="assignments",
        assignments=list_assignments(db, actor, course, EVERYTHING, language_of(request)).items,
        commented=commented_submissions(db, actor, course),
    )
