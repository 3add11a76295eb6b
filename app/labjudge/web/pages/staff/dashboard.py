"""A course at a glance."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from labjudge.db.tables.appeals import AppealState
from labjudge.services.assignments.assignments import AssignmentView
from labjudge.services.assignments.schedules import schedules
from labjudge.services.paging import EVERYTHING, Paging
from labjudge.services.rejudges.outdated import outdated_submissions
from labjudge.services.rejudges.preview import awaiting_decision
from labjudge.services.teaching.appeals import AppealFilter, list_appeals
from labjudge.services.teaching.judge_errors import judge_errors
from labjudge.services.teaching.mistakes import MistakeGroup, mistake_groups
from labjudge.services.teaching.reviews import SubmissionFilter, course_submissions
from labjudge.services.teaching.statistics import Summary, assignment_summaries
from labjudge.web.pages.staff.charts import Chart, spread_chart
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, StaffVisit, Visit

router = APIRouter(prefix=PREFIX)

_LATEST = Paging(6)
_COMMONEST = Paging(2)
_COUNT_ONLY = Paging(1)


@dataclass(frozen=True, slots=True)
class Card:
    assignment: AssignmentView
    statistics: Summary
    spread: Chart
    mistakes: list[MistakeGroup]


@router.get("")
def dashboard_page(visit: StaffVisit, group: ChosenGroup) -> Response:
    # In this order, as an assignment may be added between the two, but never removed.
    assignments, summaries = visit.assignments(), assignment_summaries(*visit.in_course, lab_group=group)
    cards = [_card(visit, group, assignment, summaries[assignment.slug]) for assignment in assignments]
    unreviewed = SubmissionFilter(lab_group=group, reviewed=False, counted=True)
    open_appeals = AppealFilter(lab_group=group, state=AppealState.OPEN)
    return visit.render(
        "dashboard.html",
        "dashboard",
        cards=cards,
        groups=visit.lab_groups(),
        group=group,
        schedules=schedules(*visit.in_course),
        students=cards[0].statistics.students if cards else None,
        latest=course_submissions(*visit.in_course, SubmissionFilter(lab_group=group), _LATEST),
        unreviewed=course_submissions(*visit.in_course, unreviewed, _COUNT_ONLY).total,
        appeals=list_appeals(*visit.in_course, open_appeals, _COUNT_ONLY).total,
        outdated=outdated_submissions(*visit.in_course, EVERYTHING).items,
        awaiting=awaiting_decision(*visit.in_course),
        failures=judge_errors(*visit.in_course, _COUNT_ONLY, visit.lang).total,
    )


def _card(visit: Visit, group: str, assignment: AssignmentView, statistics: Summary) -> Card:
    mistakes = mistake_groups(*visit.in_course, assignment.slug, visit.lang, _COMMONEST, lab_group=group).items
    spread = spread_chart(statistics.spread, visit.lang)
    return Card(assignment, statistics, spread, [mistake for mistake in mistakes if mistake.size])
