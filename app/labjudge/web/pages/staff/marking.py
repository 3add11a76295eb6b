"""Marking an assignment: the list of its students, and one student's source beside the rubric."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Response

from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import Message, say
from labjudge.services.courses.people import get_person
from labjudge.services.names import shown
from labjudge.services.paging import EVERYTHING, Paging
from labjudge.services.scores import rubrics
from labjudge.services.scores.criteria import CriterionMark
from labjudge.services.scores.marks import get_marks
from labjudge.services.submissions.submissions import SubmissionView, get_submission
from labjudge.services.teaching import comments
from labjudge.services.teaching.appeals import AppealFilter, list_appeals
from labjudge.services.teaching.marking import StudentToMark, students_to_mark
from labjudge.services.teaching.reviews import set_reviewed
from labjudge.web.pages.browser.flash import Tone
from labjudge.web.pages.rendering import redirect
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.ordering import by_family_name
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, StaffVisit, Visit
from labjudge.web.pages.submission import source_listings

router = APIRouter(prefix=PREFIX + "/assignments/{slug}/marking")

_ONE = "/students/{login}"
_EARLIER_COMMENTS = Paging(200)


@dataclass(frozen=True, slots=True)
class _Neighbours:
    """Of one student, among those of a lab group who have something to mark."""

    before: list[StudentToMark]
    after: list[StudentToMark]

    @property
    def waiting(self) -> list[StudentToMark]:
        """On down the list and only then from its top, so that whoever was passed over comes last."""
        return [each for each in self.after + self.before if each.waits]


@router.get("")
def marking_page(visit: StaffVisit, slug: str, group: ChosenGroup = "") -> Response:
    students = _students(visit, slug, group)
    return visit.render(
        "marking.html",
        "dashboard",
        assignment=visit.assignment(slug),
        students=students,
        waiting=[each for each in students if each.waits],
        waiting_in_class=sum(each.waits for each in (_students(visit, slug, "") if group else students)),
        group=group,
        groups=visit.lab_groups(),
    )


@router.post("/release")
def release_or_keep_back(visit: StaffVisit, slug: str, form: SentForm) -> Response:
    keep = form.ticked("keep_back")
    (rubrics.keep_marks_back if keep else rubrics.release_marks)(*visit.in_course, slug)
    return visit.go_to(
        f"/assignments/{slug}/marking", say("staff_marking.now_kept" if keep else "staff_marking.released")
    )


@router.get(_ONE)
def student_marking_page(
    visit: StaffVisit, slug: str, login: str, group: ChosenGroup = "", submission: int | None = None
) -> Response:
    """Of the submission that counts, unless another is named."""
    if visit.refused:
        group, submission = visit.refused.form.text("group"), _submission_in(visit.refused.form)
    marks = get_marks(*visit.in_course, slug, login)
    read = _submission(visit, slug, marks.user, submission or marks.standing.submission)
    return visit.render(
        "student_marking.html",
        "dashboard",
        assignment=visit.assignment(slug),
        person=get_person(*visit.in_course, login),
        marks=marks,
        field_of=_field_of,
        submission=read,
        files=source_listings(visit.db, visit.actor, read.id) if read else [],
        comments=comments.list_comments(visit.db, visit.actor, read.id, EVERYTHING).items if read else [],
        earlier=comments.earlier_comments(*visit.in_course, slug, _EARLIER_COMMENTS).items,
        appeals=list_appeals(*visit.in_course, AppealFilter(slug, login)).items,
        neighbours=_neighbours(visit, slug, login, group),
        group=group,
    )


@router.post(_ONE)
@edits(student_marking_page)
def save_marks(visit: StaffVisit, slug: str, login: str, form: SentForm) -> Response:
    """`go` is `previous`, `next`, or `unmarked` for the next that waits, which also says that this one is reviewed."""
    submission_id, finished = _submission_in(form), form.text("go") == "unmarked"
    before = get_marks(*visit.in_course, slug, login)
    note = form.text("note") if "note" in form.fields else None
    try:
        points = _points_typed(before.criteria, form)
        changed = any(points.get(each.id, each.points) != each.points for each in before.criteria)
        # Merely paging past marks that were given for another submission must not vouch for this one.
        read = submission_id if changed or finished else before.marked_submission or submission_id
        rubrics.give_marks(*visit.in_course, slug, login, points, note, read)
    except Refusal as refusal:
        return student_marking_page(visit.refusing(form, refusal), slug, login)
    if submission_id and (changed or finished) and None not in points.values():
        set_reviewed(visit.db, visit.actor, submission_id, True)
    return _go_on(visit, slug, login, form)


@router.post(_ONE + "/comments")
def comment_while_marking(visit: StaffVisit, slug: str, login: str, form: SentForm) -> Response:
    """With `remove`, which is a comment's id, that comment goes."""
    user = get_person(*visit.in_course, login).login
    read = _submission(visit, slug, user, _submission_in(form) or 0)
    assert read
    try:
        if comment_id := form.whole_number("remove", "staff_review.comment"):
            comments.delete_comment(visit.db, visit.actor, comment_id)
        else:
            line = form.whole_number("line", "staff_marking.line")
            file = form.text("file") if line is not None else None
            comments.add_comment(visit.db, visit.actor, read.id, form.text("text"), file, line)
    except Refusal as refusal:
        return student_marking_page(visit.refusing(form, refusal), slug, login)
    return _open(visit, slug, login, form, submission=read.id)


def _field_of(criterion: CriterionMark) -> str:
    """It holds the worth, so that points typed against one worth are never saved against another."""
    return f"points-{criterion.id}-{criterion.max_points}"


def _points_typed(criteria: Sequence[CriterionMark], form: Form) -> dict[str, float | None]:
    return {
        each.id: form.number(name, "staff_marking.points") if form.text(name).strip() else None
        for each in criteria
        if (name := _field_of(each)) in form.fields
    }


def _submission_in(form: Form) -> int | None:
    return form.whole_number("submission", "appeal_page.submission")


def _submission(visit: Visit, slug: str, login: str, submission_id: int | None) -> SubmissionView | None:
    if submission_id is None:
        return None
    found = get_submission(visit.db, visit.actor, submission_id, visit.lang)
    if (found.course, found.assignment, found.user) != (visit.course.slug, visit.assignment(slug).slug, login):
        raise NotFound("access.no_submission", id=submission_id)
    return found


def _students(visit: Visit, slug: str, group: str) -> list[StudentToMark]:
    students = students_to_mark(*visit.in_course, slug, EVERYTHING, lab_group=group or None).items
    return sorted(students, key=lambda each: by_family_name(each.name, each.user))


def _neighbours(visit: Visit, slug: str, login: str, group: str) -> _Neighbours:
    person = get_person(*visit.in_course, login)
    place = by_family_name(person.name, person.login)
    others = [each for each in _students(visit, slug, group) if each.submission or each.rubric is not None]
    return _Neighbours(
        before=[each for each in others if by_family_name(each.name, each.user) < place],
        after=[each for each in others if by_family_name(each.name, each.user) > place],
    )


def _go_on(visit: Visit, slug: str, login: str, form: Form) -> Response:
    neighbours = _neighbours(visit, slug, login, form.text("group"))
    ways = {"previous": neighbours.before[::-1], "next": neighbours.after, "unmarked": neighbours.waiting}
    if form.text("go") not in ways:
        return _open(visit, slug, login, form, say("staff.saved"), submission=_submission_in(form))
    marks = get_marks(*visit.in_course, slug, login)
    blank = [each.name for each in marks.criteria if each.points is None]
    who = shown(marks.name or marks.user)
    saved = say("staff_marking.saved", name=who, score=marks.standing.score or 0, most=marks.score_out_of)
    tone: Tone = "ok"
    if blank and form.text("go") == "unmarked":
        saved, tone = say("staff_marking.left_blank", name=who, count=len(blank)), "warn"
    onward = ways[form.text("go")]
    return _open(visit, slug, onward[0].user if onward else None, form, saved, tone)


def _open(
    visit: Visit,
    slug: str,
    login: str | None,
    form: Form,
    flash: Message | None = None,
    tone: Tone = "ok",
    submission: int | None = None,
) -> Response:
    """That student's page, or with no login the list, in the lab group that the form came from."""
    path = f"{visit.home}/assignments/{slug}/marking" + (f"/students/{login}" if login else "")
    query = {"group": form.text("group")} | ({"submission": str(submission)} if submission else {})
    return redirect(visit.request, f"{quote(path)}?{urlencode(query)}", flash, tone)
