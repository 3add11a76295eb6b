"""A user's courses, and the assignments of one."""

from fastapi import APIRouter, Request, Response

from labjudge.db.tables.people import Role
from labjudge.services.assignments.assignments import list_assignments
from labjudge.services.courses.courses import get_course, list_courses
from labjudge.services.paging import EVERYTHING, Paging
from labjudge.services.teaching.appeals import AppealFilter, list_appeals
from labjudge.services.teaching.comments import commented_submissions
from labjudge.services.teaching.news import get_news, record_visit
from labjudge.web.dependencies import Db
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.fields import Text
from labjudge.web.pages.rendering import language_of, redirect, render
from labjudge.web.repeats import repeatable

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
        news=get_news(db, actor, course, language_of(request)),
        has_appeals=bool(list_appeals(db, actor, course, AppealFilter(user=actor.login), Paging(1)).items),
    )


@router.post("/courses/{course}/news/seen")
@repeatable  # it only ever records what is in sight
def news_seen(
    request: Request, db: Db, actor: SignedIn, course: str, digest: Text = "", dismiss: Text = ""
) -> Response:
    record_visit(db, actor, course, digest, dismiss=bool(dismiss))
    return redirect(request, f"/courses/{course}") if dismiss else Response(status_code=204)
