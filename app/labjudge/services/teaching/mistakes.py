"""Students whose programs fail in the same way: they are told the same, or else have the same outputs."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, case, func, select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.submissions import HANDED_IN, Run, RunExplanation, Submission
from labjudge.db.tables.teaching import MistakeNote
from labjudge.domain.messages import Lang, Message, say
from labjudge.domain.reports import Explanation, Report
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import CounterexampleView, Feedback, TestView, view
from labjudge.services.access import Actor, staff_assignment
from labjudge.services.groups import active_students
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.submissions.mistake_keys import is_outputs_key, told_title
from labjudge.services.teaching.comments import signature
from labjudge.services.teaching.note_reach import Failed, Reach, notes_by_key

Kind = Literal["diagnosis", "finding", "outputs"]


@dataclass(frozen=True, slots=True)
class NoteView:
    text: str
    author: str | None
    written_at: datetime


@dataclass(frozen=True, slots=True)
class Member:
    user: str
    name: str
    lab_group: str | None
    submission_id: int


@dataclass(frozen=True, slots=True)
class MistakeGroup:
    key: str
    kind: Kind
    title: str
    diagnosis: str | None
    verdict: Verdict
    size: int
    members: list[Member]
    example_submission_id: int
    """Its run gives the title, the verdict, the counterexample and the first failure."""
    counterexample: CounterexampleView | None
    first_failure: TestView | None
    note: NoteView | None
    note_shown: bool
    """A note says what is wrong, as a diagnosis does, so students see it only with full feedback."""


@dataclass(frozen=True, slots=True)
class _Failure:
    member: Member
    run_id: int
    failed: Failed


def note_view(note: MistakeNote) -> NoteView:
    return NoteView(note.text, signature(note.author), note.written_at)


def _open_failures(db: Db, assignment: Assignment, members: ColumnElement[bool]) -> list[_Failure]:
    """Each active student's latest program that ran, unless one of theirs was accepted. Oldest first."""
    latest = (
        select(func.max(Submission.id).label("id"))
        .where(Submission.assignment_id == assignment.id, HANDED_IN)
        .where(Submission.verdict.not_in((Verdict.COMPILE_ERROR, Verdict.JUDGE_ERROR)))
        .group_by(Submission.user_id)
        .having(func.max(case((Submission.verdict == Verdict.ACCEPTED, 1), else_=0)) == 0)
        .subquery()
    )
    rows = db.execute(
        select(User.login, User.name, Membership.lab_group, Submission.id)
        .add_columns(Run.id, RunExplanation.mistake_key, Run.outputs_digest)
        .select_from(latest)
        .join(Submission, Submission.id == latest.c.id)
        .join(Run, Run.id == Submission.run_id)
        .outerjoin(RunExplanation, RunExplanation.run_id == Run.id)
        .join(User, User.id == Submission.user_id)
        .join(Membership, (Membership.user_id == User.id) & (Membership.course_id == assignment.course_id))
        .where(members)
        .order_by(Submission.id)
    )
    failures = (_Failure(Member(*row[:4]), row[4], Failed(row[3], row[5], row[6])) for row in rows)
    return [failure for failure in failures if failure.failed.keys]


def mistake_groups(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    lang: Lang = "en",
    paging: Paging = FIRST_PAGE,
    *,
    lab_group: str | None = None,
) -> Page[MistakeGroup]:
    """Largest first. A mistake that has a note stays listed when nobody makes it any more."""
    assignment = staff_assignment(db, actor, course, slug)
    members = active_students(db, actor, assignment.course_id, lab_group)
    notes = notes_by_key(db, assignment.id)
    reach = Reach(db, assignment.id, notes)
    groups: dict[str, list[_Failure]] = defaultdict(list)
    if actor.sees_whole_class(assignment.course_id):  # the example of an empty group may be anyone's program
        groups.update({key: [] for key in notes})
    for failure in _open_failures(db, assignment, members):
        groups[reach.group_of(failure.failed)].append(failure)
    page = paging.of(sorted(groups, key=lambda key: (-len(groups[key]), key)))
    examples = {key: _typical(groups[key]).run_id if groups[key] else notes[key].example_run_id for key in page.items}
    runs = db.execute(
        select(Run.id, Run.submission_id, Run.report, RunExplanation.explanation)
        .outerjoin(RunExplanation, RunExplanation.run_id == Run.id)
        .where(Run.id.in_(examples.values()))
    )
    shown = {run.id: _Example(run.submission_id, run.report, run.explanation) for run in runs}
    items = [_group(key, groups[key], shown[run], notes.get(key), assignment, lang) for key, run in examples.items()]
    return paging.page(items, page.total)


@dataclass(frozen=True, slots=True)
class _Example:
    submission_id: int
    report: Report
    explanation: Explanation | None


def _typical(failures: list[_Failure]) -> _Failure:
    """The oldest of those with the commonest outputs: the oldest is the likeliest to be explained already."""
    outputs = Counter(failure.failed.outputs_digest for failure in failures)
    return max(failures, key=lambda failure: outputs[failure.failed.outputs_digest])


def _group(
    key: str, failures: list[_Failure], example: _Example, note: MistakeNote | None, assignment: Assignment, lang: Lang
) -> MistakeGroup:
    seen = view(example.report, example.explanation, Feedback.STAFF, lang)
    failed = [test for test in seen.tests if test.verdict.is_failure]
    told = example.explanation if example.explanation and not is_outputs_key(key) else Explanation()
    return MistakeGroup(
        key=key,
        kind="finding" if told.findings else "diagnosis" if told.diagnosis else "outputs",
        title=(told_title(told) or _outputs_title(failures, example)).render(lang).strip(),
        diagnosis=told.diagnosis.code if told.diagnosis else None,
        verdict=seen.verdict,
        size=len(failures),
        members=sorted((failure.member for failure in failures), key=lambda member: member.user),
        example_submission_id=example.submission_id,
        counterexample=seen.counterexample,
        first_failure=failed[0] if failed else None,
        note=note_view(note) if note else None,
        note_shown=assignment.feedback is Feedback.FULL,
    )


def _outputs_title(failures: list[_Failure], example: _Example) -> Message:
    """Many groups fail the same tests, and only their examples tell them apart."""
    if len({failure.failed.outputs_digest for failure in failures}) > 1:
        return say("teaching.same_before_rejudge", id=example.submission_id)
    failed = sum(test.verdict.is_failure for test in example.report.tests)
    return say("teaching.same_results", verdict=example.report.verdict.label, failed=failed, id=example.submission_id)
