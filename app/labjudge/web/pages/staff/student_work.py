"""One student in one assignment: their submissions, a diff between two, and what staff grant them."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Response

from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.services.courses.people import get_person
from labjudge.services.scores import marks
from labjudge.services.submissions.diffs import diff_submissions
from labjudge.services.submissions.submissions import get_submission, list_submissions
from labjudge.services.submissions.submitting import submit_for
from labjudge.web.pages.staff.confirming import change_or_ask, saved
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.visit import PREFIX, PageNumber, StaffVisit, Visit, page_of

router = APIRouter(prefix=PREFIX)

_WORK = "/students/{login}/{slug}"


@router.get(_WORK)
def student_work_page(visit: StaffVisit, login: str, slug: str, page: PageNumber = 1) -> Response:
    return visit.render(
        "student_work.html",
        "scores",
        person=get_person(*visit.in_course, login),
        assignment=visit.assignment(slug),
        marks=marks.get_marks(*visit.in_course, slug, login),
        submissions=list_submissions(*visit.in_course, slug, page_of(page), login=login),
    )


@router.get("/diff")
def diff_page(visit: StaffVisit, old: int, new: int) -> Response:
    pair = [get_submission(visit.db, visit.actor, number, visit.lang) for number in (old, new)]
    for submission in pair:
        if submission.course != visit.course.slug:
            raise NotFound("access.no_submission", id=submission.id)
    diff = diff_submissions(visit.db, visit.actor, old, new)
    assignment = visit.assignment(pair[1].assignment)
    return visit.render("diff.html", "scores", diff=diff, old=pair[0], new=pair[1], assignment=assignment)


@router.post(_WORK + "/manual-points")
@edits(student_work_page)
def save_manual_points(visit: StaffVisit, login: str, slug: str, form: SentForm) -> Response:
    def grant(points: float) -> None:
        marks.set_manual_points(*visit.in_course, slug, login, points, form.text("note"))

    read = partial(form.number, "points", "staff_work.points")
    return _save_points(visit, login, slug, form, read, grant, marks.clear_manual_points)


@router.post(_WORK + "/override")
@edits(student_work_page)
def save_override(visit: StaffVisit, login: str, slug: str, form: SentForm) -> Response:
    def grant(score: float) -> None:
        marks.set_override(*visit.in_course, slug, login, score, form.text("reason"))

    read = partial(form.number, "score", "staff_work.final_score")
    return _save_points(visit, login, slug, form, read, grant, marks.clear_override)


@router.post(_WORK + "/extension")
@edits(student_work_page)
def save_extension(visit: StaffVisit, login: str, slug: str, form: SentForm) -> Response:
    def grant() -> None:
        before = marks.get_marks(*visit.in_course, slug, login).extension
        deadline = form.time("deadline", visit.course.time_zone, before.deadline if before else None)
        attempts = form.whole_number("extra_attempts", "staff_work.extra_attempts") or 0
        marks.set_extension(*visit.in_course, slug, login, deadline, attempts, form.text("reason"))

    page, clear = f"/students/{login}/{slug}", partial(marks.clear_extension, *visit.in_course, slug, login)
    try:
        if question := change_or_ask(visit, form, clear if form.ticked("remove") else grant, page):
            return question
    except Refusal as refusal:
        return student_work_page(visit.refusing(form, refusal), login, slug)
    if form.ticked("remove"):
        return visit.go_to(page, say("staff.removed"))
    granted = marks.get_marks(*visit.in_course, slug, login)
    warnings = [say(f"staff_work.idle_{part}") for part in granted.without_effect]
    if granted.due_after_release:
        warnings.append(say("withheld_page.extension_ends_later"))
    return saved(visit, page, warnings)


@router.post(_WORK + "/upload")
def upload_for_student(visit: StaffVisit, login: str, slug: str, form: SentForm) -> Response:
    try:
        file, handed_in = form.file("file"), form.time("submitted_at")
        receipt = submit_for(
            *visit.in_course, slug, login, file.filename or "", file.file.read(), submitted_at=handed_in
        )
    except Refusal as refusal:
        return student_work_page(visit.refusing(form, refusal), login, slug)
    return visit.go_to(f"/students/{login}/{slug}", say("staff_work.uploaded", id=receipt.id))


def _save_points(
    visit: Visit,
    login: str,
    slug: str,
    form: Form,
    read: Callable[[], float],
    grant: Callable[[float], None],
    clear: Callable[..., marks.Marks],
) -> Response:
    """The typed number says itself how the score moves, so only one that looks like a typing error is asked about."""
    page, total, question = f"/students/{login}/{slug}", visit.assignment(slug).max_score, None
    try:
        if form.ticked("remove"):
            clear(*visit.in_course, slug, login)
        elif abs(points := read()) <= total:
            grant(points)
        else:
            warning = say("staff_confirm.above_total", points=abs(points), total=total)
            question = change_or_ask(visit, form, partial(grant, points), page, warning)
    except Refusal as refusal:
        return student_work_page(visit.refusing(form, refusal), login, slug)
    return question or visit.go_to(page, say("staff.removed" if form.ticked("remove") else "staff.saved"))
