"""A course's TAs: who leads it, who teaches which lab groups, and what those who do not lead may do."""

from fastapi import APIRouter, Response

from labjudge.db.tables.courses import TaAccess
from labjudge.db.tables.people import Role
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.courses.courses import update_course
from labjudge.services.courses.people import list_people, update_person
from labjudge.services.paging import EVERYTHING
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.ordering import by_family_name
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit

router = APIRouter(prefix=PREFIX + "/tas")


@router.get("")
def tas_page(visit: StaffVisit) -> Response:
    tas = [each for each in list_people(*visit.in_course, EVERYTHING).items if each.role is Role.TA and each.active]
    tas.sort(key=lambda each: by_family_name(each.name, each.login))
    return visit.render("tas.html", "people", tas=tas, groups=visit.lab_groups(), levels=list(TaAccess))


@router.post("")
@edits(tas_page)
def save_ta_access(visit: StaffVisit, form: SentForm) -> Response:
    try:
        update_course(*visit.in_course, {"ta_access": form.choice("ta_access", "staff_groups.access", TaAccess)})
    except Refusal as refusal:
        return tas_page(visit.refusing(form, refusal))
    return visit.go_to("/tas", say("staff.saved"))


@router.post("/{login}")
@edits(tas_page)
def save_ta(visit: StaffVisit, login: str, form: SentForm) -> Response:
    try:
        update_person(*visit.in_course, login, {"lead": form.ticked("lead"), "taught_groups": form.texts("group")})
    except Refusal as refusal:
        page = tas_page(visit.refusing(form, refusal))
        if visit.request.scope["path"].lower() not in visit.forms:  # they are no longer a TA, so no form can say why
            raise
        return page
    return visit.go_to("/tas", say("staff.saved"))
