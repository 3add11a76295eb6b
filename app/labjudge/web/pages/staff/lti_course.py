"""A course's link to its platform: the grades that wait, and its class list."""

from collections import Counter

from fastapi import APIRouter, Response

from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.services.campus.lti import course_links, deliveries
from labjudge.services.campus.lti.class_lists import import_from_platform
from labjudge.services.courses.roster import RosterChange
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.visit import PREFIX, PageNumber, StaffVisit, page_of

router = APIRouter(prefix=PREFIX + "/lti")


@router.get("")
def lti_page(visit: StaffVisit, page: PageNumber = 1) -> Response:
    status = deliveries.lti_status(*visit.in_course, visit.lang)
    unsent = deliveries.unsent_grades(*visit.in_course, page_of(page), visit.lang)
    return visit.render("lti_course.html", "course", status=status, unsent=unsent)


@router.post("/send-again")
def send_grades_again(visit: StaffVisit) -> Response:
    deliveries.send_again(*visit.in_course)
    return visit.go_to("/lti", say("lti_page.queued"))


@router.post("/unlink")
def unlink_course(visit: StaffVisit) -> Response:
    course_links.unlink_course(*visit.in_course)
    return visit.go_to("/lti", say("lti_page.unlinked"))


@router.post("/disconnect")
def disconnect_student(visit: StaffVisit, form: SentForm) -> Response:
    try:
        course_links.disconnect_student(*visit.in_course, form.text("login"))
    except NotFound as refusal:
        return lti_page(visit.refusing(form, refusal))
    return visit.go_to("/lti", say("lti_page.disconnected"))


@router.post("/class-list")
def save_platform_class_list(visit: StaffVisit, form: SentForm) -> Response:
    """Without `confirm`, only a preview."""
    confirmed = form.ticked("confirm")
    corrected = [form.text(name) for name in form.fields if name.startswith("doubt.") and form.text(name)]
    try:
        found = import_from_platform(
            *visit.in_course, dry_run=not confirmed, digest=form.text("digest"), corrected=corrected, lang=visit.lang
        )
    except Refusal as refusal:
        return lti_page(visit.refusing(form, refusal))
    counts = Counter(student.change for student in found.roster.students)
    if not confirmed:
        return visit.render("lti_class_list.html", "people", found=found, counts=counts)
    added, updated = counts[RosterChange.NEW] + counts[RosterChange.ENROLLED], counts[RosterChange.UPDATED]
    return visit.go_to("/people", say("staff_people.imported", added=added, updated=updated))
