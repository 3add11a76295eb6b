"""The table of scores, and its exports."""

from collections.abc import Iterable
from statistics import fmean

from fastapi import APIRouter, Response

from labjudge.services.campus.gradebooks import Gradebook, export_gradebook, kept_back
from labjudge.services.scores.exports import export_scores
from labjudge.services.scores.scores import ScoreRow, class_scores, totals_differ
from labjudge.services.scores.source_archive import export_sources
from labjudge.services.scores.spreadsheets import Format
from labjudge.services.teaching.feedback_export import export_feedback
from labjudge.web.api.downloads import attachment
from labjudge.web.pages.staff.ordering import alphabetical, by_family_name, matches
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, PageNumber, StaffVisit, page_of

router = APIRouter(prefix=PREFIX)

ROWS_PER_PAGE = 200


@router.get("/scores")
def scores_page(
    visit: StaffVisit,
    group: ChosenGroup = "",
    search: str = "",
    sort: str = "name",
    down: bool = False,
    page: PageNumber = 1,
) -> Response:
    """`sort` is `name`, `group`, `total`, or `score.` and an assignment."""
    scores = class_scores(*visit.in_course, lab_group=group, lang=visit.lang)
    rows = [row for row in scores.items if not search or matches(search, row.name, row.user, row.student_id)]
    return visit.render(
        "scores.html",
        "scores",
        columns=scores.assignments,
        rows=page_of(page, ROWS_PER_PAGE).of(_sorted(rows, sort, down)),
        means=[_mean(row.scores[column.slug] for row in rows) for column in scores.assignments],
        mean_total=_mean(row.total for row in rows),
        totals_differ=totals_differ(scores.items),
        kept_back=kept_back(*visit.in_course),
        groups=visit.lab_groups(),
        group=group,
        search=search,
        sort=sort,
        down=down,
    )


@router.get("/exports/scores")
def download_scores_sheet(visit: StaffVisit, format: Format = "xlsx", group: str = "") -> Response:
    return attachment(export_scores(*visit.in_course, format, visit.lang, lab_group=group or None))


@router.get("/exports/gradebook")
def download_gradebook_file(visit: StaffVisit, gradebook: Gradebook = "moodle", group: str = "") -> Response:
    return attachment(export_gradebook(*visit.in_course, gradebook, lab_group=group or None))


@router.get("/exports/feedback")
def download_feedback_sheet(visit: StaffVisit, format: Format = "xlsx", group: str = "") -> Response:
    return attachment(export_feedback(*visit.in_course, format, visit.lang, lab_group=group or None))


@router.get("/exports/sources")
def download_sources_archive(visit: StaffVisit, assignment: str = "", group: str = "") -> Response:
    return attachment(export_sources(*visit.in_course, assignment=assignment or None, lab_group=group or None))


def _sorted(rows: list[ScoreRow], sort: str, down: bool) -> list[ScoreRow]:
    """Ties stay in the order of names, and no score is less than any score."""
    rows = sorted(rows, key=lambda row: by_family_name(row.name, row.user), reverse=down and sort == "name")
    if sort == "group":
        return sorted(rows, key=lambda row: alphabetical(row.lab_group), reverse=down)
    if sort == "total":
        return sorted(rows, key=lambda row: row.total, reverse=down)
    if sort.startswith("score."):
        slug = sort.removeprefix("score.")
        return sorted(rows, key=lambda row: ((score := row.scores.get(slug)) is not None, score or 0), reverse=down)
    return rows


def _mean(scores: Iterable[float | None]) -> float | None:
    given = [score for score in scores if score is not None]
    return fmean(given) if given else None
