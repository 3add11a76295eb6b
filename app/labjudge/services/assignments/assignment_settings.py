"""An assignment's settings. Deadlines, penalties and `counting` hold at once, also for what was uploaded before."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, with_config
from sqlalchemy import delete, select
from typing_extensions import TypedDict

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, Counting, GroupDeadline, PenaltyPeriod
from labjudge.domain.errors import Refusal
from labjudge.domain.views import Feedback
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, managed_assignment, staff_assignment
from labjudge.services.assignments.releases import OwnDeadline, due_after_release
from labjudge.services.assignments.versions import open_version
from labjudge.services.groups import GroupNames
from labjudge.services.names import clean_line, shown
from labjudge.services.times import to_utc

MAX_ATTEMPTS = 10_000
MAX_GROUP_DEADLINES = 1000


@dataclass(frozen=True, slots=True)
class AssignmentSettings:
    title: str | None
    hidden: bool
    opens_at: datetime | None
    deadline: datetime | None
    group_deadlines: dict[str, datetime]
    accept_late: bool
    late_penalty: float
    late_penalty_per: PenaltyPeriod
    attempt_limit: int | None
    counting: Counting
    languages: tuple[str, ...] | None
    feedback: Feedback
    problem_settings: dict[str, str]
    """The value in force for each setting of the problem, such as `duplicates`."""
    problem_choices: dict[str, tuple[str, ...]]
    line_to_change: bool
    """Whether a student is told the line at which a small edit makes the program right."""
    results_at: datetime | None
    """Until then students see only the compile log and the samples."""
    results_on_hold: bool
    """The same until staff release the results, whatever `results_at` says."""
    due_after_release: list[OwnDeadline]
    """A warning: these students could upload in time, knowing their results."""
    outside_total: bool
    """Its score is left out of the course's total."""


def _for_students(level: object) -> object:
    """`staff` would show them the secret tests. It goes before pydantic's own check, whose error would offer it."""
    if level not in (Feedback.SCORE, Feedback.TESTS, Feedback.FULL):
        raise Refusal("assignments.feedback")
    return level


@with_config(extra="forbid")
class SettingsChanges(TypedDict, total=False):
    """What is left out stays as it is. A time without an offset is in the course's time zone."""

    title: str | None
    hidden: bool
    opens_at: datetime | None
    deadline: datetime | None
    group_deadlines: dict[str, datetime | None]
    """Only the groups that are named change; None removes one's deadline."""
    accept_late: bool
    late_penalty: float
    late_penalty_per: PenaltyPeriod
    attempt_limit: int | None
    counting: Counting
    languages: list[str] | None
    feedback: Annotated[Feedback, BeforeValidator(_for_students)]
    line_to_change: bool
    results_at: datetime | None
    results_on_hold: bool
    outside_total: bool
    problem_settings: dict[str, str]
    due_after_release: list[Any]
    """Ignored. It is taken so that settings which were read can be sent back."""


def get_settings(db: Db, actor: Actor, course: str, slug: str) -> AssignmentSettings:
    assignment = staff_assignment(db, actor, course, slug)
    problem = open_version(db, assignment.version_digest, assignment.problem_settings)
    return AssignmentSettings(
        title=assignment.title,
        hidden=assignment.hidden,
        opens_at=assignment.opens_at,
        deadline=assignment.deadline,
        group_deadlines=_group_deadlines(db, assignment),
        accept_late=assignment.accept_late,
        late_penalty=assignment.late_penalty,
        late_penalty_per=assignment.late_penalty_per,
        attempt_limit=assignment.attempt_limit,
        counting=assignment.counting,
        languages=assignment.languages,
        feedback=assignment.feedback,
        line_to_change=assignment.line_to_change,
        results_at=assignment.results_at,
        results_on_hold=assignment.results_on_hold,
        outside_total=assignment.outside_total,
        due_after_release=due_after_release(db, actor, assignment),
        problem_settings=dict(problem.settings),
        problem_choices=dict(problem.choices),
    )


def update_settings(db: Db, actor: Actor, course: str, slug: str, changes: SettingsChanges) -> AssignmentSettings:
    """A change to `problem_settings` holds for new runs; a rejudge brings the old ones into line."""
    assignment = managed_assignment(db, actor, course, slug)
    zone = assignment.course.time_zone
    values = _cleaned(changes, zone)
    get_settings(db, actor, course, slug)  # unpacks the problem, which may be slow, before the lock is taken
    with db.writing():
        lock_course(db, assignment.course_id)  # so that no lab group is renamed meanwhile
        db.refresh(assignment, with_for_update={"key_share": True})
        if "problem_settings" in changes:
            values["problem_settings"] = _problem_settings(db, assignment, changes["problem_settings"])
        changed = audit.change(assignment, **values)
        before = _group_deadlines(db, assignment)
        after = _change_group_deadlines(db, assignment, before, changes.get("group_deadlines", {}))
        if after != before:
            changed["group_deadlines"] = {"from": before, "to": after}
        deadlines = [deadline for deadline in (assignment.deadline, *after.values()) if deadline]
        if assignment.opens_at and deadlines and min(deadlines) <= assignment.opens_at:
            raise Refusal("assignments.opens_after_deadline")
        if changed:
            audit.record(db, actor, "assignment.changed", assignment.course_id, assignment_id=assignment.id, **changed)
    return get_settings(db, actor, course, slug)


def _cleaned(changes: SettingsChanges, zone: str) -> dict[str, Any]:
    values: dict[str, Any] = dict(changes)
    for not_a_column in ("group_deadlines", "due_after_release"):
        values.pop(not_a_column, None)
    for key in values.keys() & {"opens_at", "deadline", "results_at"}:
        values[key] = values[key] and to_utc(values[key], zone)
    if "title" in changes:
        values["title"] = clean_line(changes["title"], "title") or None
    if "languages" in changes:
        values["languages"] = _languages(changes["languages"])
    if not 0 <= changes.get("late_penalty", 0) <= 100:
        raise Refusal("assignments.late_penalty")
    if (limit := changes.get("attempt_limit")) is not None and not 1 <= limit <= MAX_ATTEMPTS:
        raise Refusal("assignments.attempt_limit", limit=MAX_ATTEMPTS)
    if "feedback" in changes:
        _for_students(changes["feedback"])
    return values


def _languages(names: list[str] | None) -> tuple[str, ...] | None:
    from labjudge.languages.registry import LANGUAGES

    if names is None:
        return None
    if not names:
        raise Refusal("assignments.no_language")
    for name in names:
        if name not in LANGUAGES:
            raise Refusal("assignments.not_among", value=shown(name), key="languages", choices=list(LANGUAGES))
    return tuple(name for name in LANGUAGES if name in names)


def _problem_settings(db: Db, assignment: Assignment, asked: dict[str, str]) -> dict[str, str]:
    """Only what differs from the problem's own, so that saving a form as it stands changes nothing."""
    problem = open_version(db, assignment.version_digest, {})
    for key, value in asked.items():
        if key not in problem.choices:
            raise Refusal("assignments.no_such_setting", key=shown(key))
        if value not in problem.choices[key]:
            raise Refusal("assignments.not_among", value=shown(value), key=key, choices=list(problem.choices[key]))
    return {
        key: value for key, value in (assignment.problem_settings | asked).items() if value != problem.settings.get(key)
    }


def _group_deadlines(db: Db, assignment: Assignment) -> dict[str, datetime]:
    rows = db.execute(select(GroupDeadline.lab_group, GroupDeadline.deadline).filter_by(assignment_id=assignment.id))
    return dict(sorted(rows.all()))


def _by_group(db: Db, assignment: Assignment, asked: dict[str, datetime | None]) -> dict[str, datetime | None]:
    """Under the groups' own names. A group that is given a deadline is made if there is none."""
    groups = GroupNames(db, assignment.course_id)
    found: dict[str, datetime | None] = {}
    for text, time in asked.items():
        if not clean_line(text, "lab_group"):
            raise Refusal("assignments.unnamed_group")
        deadline = time and to_utc(time, assignment.course.time_zone)
        name = groups.find_or_add(text) if deadline else groups.find(text)
        if name and found.setdefault(name, deadline) != deadline:
            raise Refusal("groups.named_twice", name=name)
    groups.save()
    return found


def _change_group_deadlines(
    db: Db, assignment: Assignment, before: dict[str, datetime], asked: dict[str, datetime | None]
) -> dict[str, datetime]:
    cleaned = _by_group(db, assignment, asked)
    after = {group: time for group, time in (before | cleaned).items() if time}
    if len(after) > MAX_GROUP_DEADLINES:
        raise Refusal("assignments.too_many_groups", limit=MAX_GROUP_DEADLINES)
    if after != before:
        db.execute(delete(GroupDeadline).where(GroupDeadline.assignment_id == assignment.id))
        db.add_all(
            GroupDeadline(assignment_id=assignment.id, lab_group=group, deadline=time) for group, time in after.items()
        )
    return after
