"""An assignment's settings."""

from functools import partial

from fastapi import APIRouter, Response

from labjudge.db.tables.courses import Counting, PenaltyPeriod
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Lang, catalogue, say
from labjudge.domain.views import Feedback
from labjudge.languages.registry import LANGUAGES
from labjudge.services.assignments.assignment_settings import (
    AssignmentSettings,
    SettingsChanges,
    get_settings,
    update_settings,
)
from labjudge.services.assignments.releases import warning_about
from labjudge.services.paging import EVERYTHING
from labjudge.services.scores.marks import list_extensions
from labjudge.services.standings.withholding import withholds
from labjudge.services.times import to_utc
from labjudge.web.pages.staff.confirming import change_or_ask, saved
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.ordering import alphabetical
from labjudge.web.pages.staff.releases import release_warning
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit

router = APIRouter(prefix=PREFIX + "/assignments/{slug}/settings")

# The name of a field is one of these, followed by the name of a lab group or of a problem's setting.
_GROUP, _PROBLEM = "deadline.", "problem."


@router.get("")
def settings_page(visit: StaffVisit, slug: str) -> Response:
    settings = get_settings(*visit.in_course, slug)
    return visit.render(
        "settings.html",
        "dashboard",
        assignment=visit.assignment(slug),
        settings=settings,
        due_after_release=warning_about(settings.due_after_release) if settings.due_after_release else None,
        groups=sorted({*visit.lab_groups(), *settings.group_deadlines}, key=alphabetical),
        languages=LANGUAGES,
        choices=[
            (key, _worded(visit.lang, key), [(value, _worded(visit.lang, key, value)) for value in values])
            for key, values in settings.problem_choices.items()
        ],
        extensions=list_extensions(*visit.in_course, slug, EVERYTHING).items,
    )


@router.post("")
@edits(settings_page)
def save_settings(visit: StaffVisit, slug: str, form: SentForm) -> Response:
    before, page = get_settings(*visit.in_course, slug), f"/assignments/{slug}/settings"
    try:
        changes = _changes(form, before, visit.course.time_zone)
        warning = release_warning(visit, slug) if _releases(changes, before, visit.course.time_zone) else None
        save = partial(update_settings, *visit.in_course, slug, changes)
        if question := change_or_ask(visit, form, save, page, warning):
            return question
    except Refusal as refusal:
        return settings_page(visit.refusing(form, refusal), slug)
    after, warnings = get_settings(*visit.in_course, slug), []
    if after.problem_settings != before.problem_settings:
        warnings.append(say("staff_settings.needs_rejudge"))
    if after.hidden and after.opens_at:
        warnings.append(say("staff_settings.stays_hidden"))
    if after.results_on_hold and after.results_at:
        warnings.append(say("withheld_page.stays_on_hold"))
    if after.due_after_release:
        warnings.append(say("withheld_page.some_due_later"))
    return saved(visit, page, warnings)


def _releases(changes: SettingsChanges, before: AssignmentSettings, zone: str) -> bool:
    results_at = to_utc(changes["results_at"], zone) if changes["results_at"] else None
    was_withheld = withholds(before.results_on_hold, before.results_at)
    return was_withheld and not withholds(changes["results_on_hold"], results_at)


def _changes(form: Form, before: AssignmentSettings, zone: str) -> SettingsChanges:
    languages = form.texts("languages")
    groups = [name.removeprefix(_GROUP) for name in form.fields if name.startswith(_GROUP)]
    keys = [name.removeprefix(_PROBLEM) for name in form.fields if name.startswith(_PROBLEM)]
    return {
        "title": form.text("title"),
        "hidden": form.ticked("hidden"),
        "opens_at": form.time("opens_at", zone, before.opens_at),
        "deadline": form.time("deadline", zone, before.deadline),
        "group_deadlines": {
            group: form.time(_GROUP + group, zone, before.group_deadlines.get(group)) for group in groups
        },
        "accept_late": form.ticked("accept_late"),
        "late_penalty": form.number("late_penalty", "staff_settings.late_penalty"),
        "late_penalty_per": form.choice("late_penalty_per", "staff_settings.late_penalty_per", PenaltyPeriod),
        "attempt_limit": form.whole_number("attempt_limit", "staff_settings.attempt_limit"),
        "counting": form.choice("counting", "staff_settings.counting", Counting),
        "languages": None if set(languages) == set(LANGUAGES) else languages,
        "feedback": form.choice("feedback", "staff_settings.feedback", Feedback),
        "line_to_change": form.ticked("line_to_change"),
        "results_at": form.time("results_at", zone, before.results_at),
        "results_on_hold": form.ticked("results_on_hold"),
        "outside_total": form.ticked("outside_total"),
        "problem_settings": {key: form.text(_PROBLEM + key) for key in keys},
    }


def _worded(lang: Lang, *names: str) -> str:
    """A problem's setting, or one of its values. Those that the catalogue does not know go by their own names."""
    key = "_".join(("problem", *names, "words"))
    return say(f"staff_settings.{key}").render(lang) if key in catalogue("staff_settings") else names[-1]
