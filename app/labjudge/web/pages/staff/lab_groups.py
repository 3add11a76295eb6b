"""A course's lab groups."""

from functools import partial

from fastapi import APIRouter, Response

from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.services.courses import lab_groups
from labjudge.services.paging import EVERYTHING
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.ordering import alphabetical
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit

router = APIRouter(prefix=PREFIX + "/lab-groups")


@router.get("")
def lab_groups_page(visit: StaffVisit) -> Response:
    groups = lab_groups.list_lab_groups(*visit.in_course, EVERYTHING).items
    return visit.render("lab_groups.html", "people", groups=sorted(groups, key=lambda each: alphabetical(each.name)))


@router.post("")
def save_new_lab_group(visit: StaffVisit, form: SentForm) -> Response:
    try:
        group = lab_groups.add_lab_group(*visit.in_course, form.text("name"))
    except Refusal as refusal:
        return lab_groups_page(visit.refusing(form, refusal))
    return visit.go_to("/lab-groups", say("staff_groups.added", name=group.name))


@router.post("/{group_id}")
@edits(lab_groups_page)
def save_lab_group(visit: StaffVisit, group_id: int, form: SentForm) -> Response:
    try:
        if form.ticked("remove"):
            lab_groups.delete_lab_group(*visit.in_course, group_id)
        else:
            lab_groups.rename_lab_group(*visit.in_course, group_id, form.text("name"))
    except NotFound:
        raise  # its form is gone from the page
    except Refusal as refusal:
        return lab_groups_page(visit.refusing(form, refusal))
    return visit.go_to("/lab-groups", say("staff.removed" if form.ticked("remove") else "staff.saved"))


@router.get("/merge")
def merge_page(visit: StaffVisit, merged: int, into: int) -> Response:
    merge = lab_groups.plan_merge(*visit.in_course, merged, into)
    return visit.render("merge.html", "people", merge=merge, merged=merged, into=into)


@router.post("/{group_id}/merge/{into}")
def save_merge(visit: StaffVisit, group_id: int, into: int, form: SentForm) -> Response:
    merge = lab_groups.plan_merge(*visit.in_course, group_id, into)
    change = partial(lab_groups.merge_lab_groups, *visit.in_course, group_id, into)
    if question := change_or_ask(visit, form, change, back="/lab-groups"):
        return question
    return visit.go_to("/lab-groups", say("staff_groups.merged", merged=merge.merged, kept=merge.kept))
