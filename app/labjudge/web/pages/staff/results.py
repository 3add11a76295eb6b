"""How a class is doing in one assignment: the charts, and the mistakes that students share."""

from fastapi import APIRouter, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.teaching.mistake_notes import delete_note, get_note, set_note
from labjudge.services.teaching.mistakes import mistake_groups
from labjudge.services.teaching.statistics import assignment_statistics
from labjudge.web.pages.rendering import redirect
from labjudge.web.pages.staff.charts import days_chart, spread_chart
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.ordering import by_family_name
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, PageNumber, StaffVisit, Visit, page_of

router = APIRouter(prefix=PREFIX + "/assignments/{slug}")

_MISTAKES_PER_PAGE = 20


@router.get("")
def results_page(visit: StaffVisit, slug: str, group: ChosenGroup = "") -> Response:
    statistics = assignment_statistics(*visit.in_course, slug, lab_group=group)
    return visit.render(
        "results.html",
        "dashboard",
        assignment=visit.assignment(slug),
        statistics=statistics,
        spread=spread_chart(statistics.spread, visit.lang),
        days=days_chart(statistics.days, visit.lang),
        not_submitted=sorted(statistics.not_submitted, key=lambda each: by_family_name(each.name, each.user)),
        groups=visit.lab_groups(),
        group=group,
    )


@router.get("/mistakes")
def mistakes_page(visit: StaffVisit, slug: str, group: ChosenGroup = "", page: PageNumber = 1) -> Response:
    mistakes = mistake_groups(*visit.in_course, slug, visit.lang, page_of(page, _MISTAKES_PER_PAGE), lab_group=group)
    context = {"mistakes": mistakes, "groups": visit.lab_groups(), "group": group}
    return visit.render("mistakes.html", "dashboard", assignment=visit.assignment(slug), **context)


def _note_page(visit: Visit, slug: str, key: str) -> Response:
    """For a note that was refused: its group may have gone from the list while it was being written."""
    note = get_note(*visit.in_course, slug, key)
    return visit.render("note.html", "dashboard", assignment=visit.assignment(slug), key=key, note=note)


@router.post("/mistakes/{key}/note")
@edits(_note_page)
def save_mistake_note(visit: StaffVisit, slug: str, key: str, form: SentForm) -> Response:
    try:
        if form.ticked("remove"):
            delete_note(*visit.in_course, slug, key)
        else:
            set_note(*visit.in_course, slug, key, form.text("text"))
    except Refusal as refusal:
        return _note_page(visit.refusing(form, refusal), slug, key)
    done = say("staff_results.note_removed" if form.ticked("remove") else "staff_results.note_saved")
    return redirect(visit.request, form.text("back") or f"{visit.home}/assignments/{slug}/mistakes", done)
