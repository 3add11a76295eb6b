"""An assignment's rubric: one form for all its criteria."""

from fastapi import APIRouter, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.scores.rubrics import NewCriterion, get_rubric, set_rubric
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit, Visit

router = APIRouter(prefix=PREFIX + "/assignments/{slug}/rubric")

_NEW_ROWS = ("new1", "new2", "new3", "new4")


@router.get("")
def rubric_page(visit: StaffVisit, slug: str) -> Response:
    rubric = get_rubric(*visit.in_course, slug)
    return visit.render(
        "rubric.html", "dashboard", assignment=visit.assignment(slug), rubric=rubric, new_rows=_NEW_ROWS
    )


@router.post("")
@edits(rubric_page)
def save_rubric(visit: StaffVisit, slug: str, form: SentForm) -> Response:
    page = f"/assignments/{slug}/rubric"
    try:
        question = change_or_ask(
            visit, form, lambda: set_rubric(*visit.in_course, slug, _typed(visit, slug, form)), page
        )
    except Refusal as refusal:
        return rubric_page(visit.refusing(form, refusal), slug)
    return question or visit.go_to(page, say("staff.saved"))


def _typed(visit: Visit, slug: str, form: Form) -> list[NewCriterion]:
    def row(key: str, stored_id: str | None) -> NewCriterion:
        return NewCriterion(form.text(f"name-{key}"), form.number(f"points-{key}", "staff_marking.worth"), stored_id)

    kept = [each.id for each in get_rubric(*visit.in_course, slug).criteria if not form.ticked(f"remove-{each.id}")]
    added = [key for key in _NEW_ROWS if (form.text(f"name-{key}") + form.text(f"points-{key}")).strip()]
    return [row(key, key) for key in kept] + [row(key, None) for key in added]
