"""What is new for a student since their last visit.

No change has to announce itself: what they can see now is compared with what they could see then. So a release by the
clock is noticed like any other change, and what is kept from them can never be named here.
"""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.appeals import AppealState
from labjudge.db.tables.base import now
from labjudge.db.tables.news import LastVisit, Seen
from labjudge.db.tables.people import Role
from labjudge.db.tables.teaching import MistakeNote
from labjudge.domain.messages import Lang, Message, say
from labjudge.services.access import Actor, member_course
from labjudge.services.assignments.assignments import AssignmentView, assignments_of, list_assignments
from labjudge.services.paging import EVERYTHING
from labjudge.services.teaching.appeals import AppealView, list_appeals
from labjudge.services.teaching.comments import commented_submissions, list_comments
from labjudge.services.teaching.mistake_notes import notes_on
from labjudge.services.times import spelled

VISIT = timedelta(hours=1)
"""How long news stays listed after it was shown."""

Kind = Literal["assignment", "deadline", "results", "score", "marks", "note", "comments", "answer", "appeal_closed"]


@dataclass(frozen=True, slots=True)
class NewsItem:
    kind: Kind
    assignment: str
    title: str
    message: str
    submission: int | None = None
    appeal: int | None = None


@dataclass(frozen=True, slots=True)
class News:
    items: list[NewsItem]
    digest: str
    """Of the course as the caller sees it now. Send it back to say that this has been seen."""
    recorded: bool
    """It has been sent back already."""


@dataclass(frozen=True, slots=True)
class _InSight:
    """One assignment, as the student sees it now."""

    assignment: AssignmentView
    comments: dict[int, int]
    """Each one's submission, by its id."""
    appeals: list[AppealView]
    seen: Seen


def get_news(db: Db, actor: Actor, course: str, lang: Lang = "en") -> News:
    """Staff have none."""
    course_id = member_course(db, actor, course).id
    if actor.role_in(course_id) is not Role.STUDENT:
        return News([], "", recorded=True)
    in_sight, visit = _in_sight(db, actor, course, lang), db.get(LastVisit, (course_id, actor.id))
    seen = {key: each.seen for key, each in in_sight.items()}
    before = _known_before(visit) if visit else _on_arrival(seen)
    items = [item for key, each in in_sight.items() for item in _items(each, before.get(key), lang)]
    return News(items, _digest(seen), recorded=visit is not None and visit.seen == seen)


def record_visit(db: Db, actor: Actor, course: str, digest: str, *, dismiss: bool = False) -> None:
    """What was shown under `digest` is no news at the next visit or, with `dismiss`, from now on.

    If more has happened since it was shown, nothing is recorded, so that none goes unseen.
    """
    course_id = member_course(db, actor, course).id
    if actor.role_in(course_id) is not Role.STUDENT:
        return
    seen = {key: each.seen for key, each in _in_sight(db, actor, course, "en").items()}
    if _digest(seen) != digest:
        return
    with db.writing():
        visit = db.get(LastVisit, (course_id, actor.id))
        before = seen if dismiss else _known_before(visit) if visit else _on_arrival(seen)
        values = {"at": now(), "seen": seen, "seen_before": before}
        row = db.insert(LastVisit).values(course_id=course_id, user_id=actor.id, **values)
        db.execute(row.on_conflict_do_update(index_elements=["course_id", "user_id"], set_=values))


def _known_before(visit: LastVisit) -> dict[int, Seen]:
    return visit.seen_before if now() - visit.at < VISIT else visit.seen


def _on_arrival(seen: Mapping[int, Seen]) -> dict[int, Seen]:
    """At a first visit the assignments are no news, but what staff have written or given is."""
    return {key: Seen(each.score, deadline=each.deadline) for key, each in seen.items()}


def _in_sight(db: Db, actor: Actor, course: str, lang: Lang) -> dict[int, _InSight]:
    """By assignment id."""
    ids = {each.slug: each.id for each in assignments_of(db, member_course(db, actor, course))}
    commented, appeals = (
        commented_submissions(db, actor, course),
        list_appeals(db, actor, course, None, EVERYTHING).items,
    )
    noted = set(db.scalars(select(MistakeNote.assignment_id).where(MistakeNote.assignment_id.in_(ids.values()))))
    in_sight = {}
    for view in list_assignments(db, actor, course, EVERYTHING, lang).items:
        standing, key = view.standing, ids.get(view.slug, 0)
        submissions = sorted(submission for submission, slug in commented.items() if slug == view.slug)
        its_comments = {
            comment.id: submission
            for submission in submissions
            for comment in list_comments(db, actor, submission, EVERYTHING).items
        }
        its_appeals = [each for each in appeals if each.assignment == view.slug]
        notes = notes_on(db, actor, standing.submission) if standing.submission and key in noted else []
        seen = Seen(
            score=standing.score,
            withheld=standing.withheld,
            submissions=standing.submissions,
            ungraded=standing.ungraded,
            deadline=standing.deadline,
            marks=_marks(view),
            notes=tuple(note.written_at for note in notes),
            comments=tuple(its_comments),
            appeal_messages=tuple(each.id for appeal in its_appeals for each in appeal.messages if each.from_staff),
            closed_appeals=tuple(each.id for each in its_appeals if each.state is AppealState.CLOSED),
        )
        in_sight[key] = _InSight(view, its_comments, its_appeals, seen)
    return in_sight


def _marks(assignment: AssignmentView) -> str:
    points = (assignment.standing.rubric, assignment.standing.manual, assignment.standing.override)
    return _digest(points) if points != (None, None, None) else ""


def _items(current: _InSight, before: Seen | None, lang: Lang) -> Iterator[NewsItem]:
    view, seen = current.assignment, current.seen

    def item(kind: Kind, words: Message, submission: int | None = None, appeal: int | None = None) -> NewsItem:
        return NewsItem(kind, view.slug, view.title, words.render(lang), submission, appeal)

    if before is None:
        yield item("assignment", say("news.assignment"))
        before = Seen(deadline=seen.deadline)
    if seen.deadline != before.deadline:
        deadline = seen.deadline and spelled(seen.deadline, view.time_zone)
        yield item("deadline", say("news.deadline", deadline=deadline) if deadline else say("news.no_deadline"))
    by_own_upload = seen.submissions > before.submissions or before.ungraded
    if seen.score is not None:
        if before.withheld and not seen.withheld:
            yield item("results", say("news.results", score=seen.score, most=view.score_out_of))
        elif seen.marks and seen.marks != before.marks:
            yield item("marks", say("news.marks", score=seen.score, most=view.score_out_of))
        elif seen.score != before.score and not by_own_upload:
            yield item("score", say("news.score", score=seen.score, most=view.score_out_of))
    if set(seen.notes) - set(before.notes):
        yield item("note", say("news.note"), view.standing.submission)
    commented = [submission for key, submission in current.comments.items() if key not in before.comments]
    for submission in dict.fromkeys(commented):
        yield item("comments", say("news.comments", count=commented.count(submission), id=submission), submission)
    for appeal in current.appeals:
        if any(each.from_staff and each.id not in before.appeal_messages for each in appeal.messages):
            yield item("answer", say("news.answer"), appeal=appeal.id)
        elif appeal.state is AppealState.CLOSED and appeal.id not in before.closed_appeals:
            yield item("appeal_closed", say("news.appeal_closed"), appeal=appeal.id)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]
