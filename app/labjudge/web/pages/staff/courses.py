"""Creating a course, and changing its title and time zone."""

from fastapi import APIRouter, Request, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.access import require_admin
from labjudge.services.courses.courses import create_course, list_courses, update_course
from labjudge.services.paging import EVERYTHING
from labjudge.services.times import time_zones
from labjudge.web.dependencies import Db
from labjudge.web.errors import status_of
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.rendering import redirect, render
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import Refused, SentForm
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit

router = APIRouter()


@router.get(PREFIX + "/settings")
def course_settings_page(visit: StaffVisit) -> Response:
    return visit.render("course_settings.html", "course", zones=time_zones().values(), assignments=visit.assignments())


@router.post(PREFIX + "/settings")
@edits(course_settings_page)
def save_course_settings(visit: StaffVisit, form: SentForm) -> Response:
    def change() -> None:
        update_course(*visit.in_course, {"title": form.text("title"), "time_zone": form.text("time_zone")})

    try:
        # A penalty by the day follows the course's clocks.
        question = change_or_ask(visit, form, change, "/settings")
    except Refusal as refusal:
        return course_settings_page(visit.refusing(form, refusal))
    return question or visit.go_to("/settings", say("staff.saved"))


@router.get("/admin/courses")
def all_courses_page(request: Request, db: Db, actor: SignedIn) -> Response:
    return _all_courses(request, db, actor)


@router.post("/admin/courses")
def save_new_course(request: Request, db: Db, actor: SignedIn, form: SentForm) -> Response:
    try:
        course = create_course(db, actor, form.text("slug"), form.text("title"), form.text("time_zone"))
    except Refusal as refusal:
        return _all_courses(request, db, actor, Refused(request.scope["path"], refusal, form))
    return redirect(request, PREFIX.format(course=course.slug), say("staff_course.created"))


def _all_courses(request: Request, db: Db, actor: SignedIn, refused: Refused | None = None) -> Response:
    require_admin(actor)
    return render(
        request,
        "staff/all_courses.html",
        status_code=status_of(refused.refusal) if refused else 200,
        courses=list_courses(db, actor, EVERYTHING).items,
        zones=time_zones().values(),
        usual_zone=db.settings.time_zone,
        refused=refused,
    )
