"""Grades go back. Nothing tells this module of a change, and so nothing can forget to.

Every few seconds a worker takes a linked course under a lease, works out each score as its student may see it, and
queues those that differ from what was last queued. A cell has one row, so a newer score replaces one that still waits.
A score is stamped with the time at which it was read, so a platform also refuses a request that arrives late.
"""

import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, select, update

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.campus import Identity
from labjudge.db.tables.lti import CourseLink, Grade, GradeState, LineItem
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message, say
from labjudge.services.access import is_visible
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.campus.lti.calls import Service
from labjudge.services.campus.lti.line_items import find_line_items
from labjudge.services.campus.lti.platforms import issuer_of
from labjudge.services.campus.lti.vocabulary import SCORE_SCOPE
from labjudge.services.campus.remote import RemoteFailure
from labjudge.services.standings.standings import as_student_sees, scores_out_of, standings
from labjudge.services.standings.withholding import is_withheld

COMPARE_EVERY = timedelta(seconds=10)
COMPARE_ARCHIVED_EVERY = timedelta(hours=1)
FIND_LINE_ITEMS_EVERY = timedelta(minutes=15)
FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = {GradeState.WAITING: timedelta(minutes=15), GradeState.REFUSED: timedelta(hours=6)}
LEASE = timedelta(minutes=3)
ROUND_SECONDS = 10
"""After this long the scores are read again, and other courses get their turn."""

_MEDIA_TYPE = "application/vnd.ims.lis.v1.score+json"
_PASSING_STATUSES = {401, 408, 429}

_log = logging.getLogger(__name__)


class _Cell(NamedTuple):
    subject: str | None
    score: float | None
    out_of: float


class _LeaseLost(Exception):
    """Another worker has the course by now, or it is no longer linked."""


def send_grades(db: Db, should_stop: Callable[[], bool] = lambda: False) -> None:
    """One round for each course that is due."""
    for course_id in db.scalars(select(CourseLink.course_id).where(_is_due()).order_by(CourseLink.due_at)).all():
        if should_stop():
            return
        lease = now() + LEASE
        with db.writing():
            take = update(CourseLink).where(CourseLink.course_id == course_id, _is_due()).values(leased_until=lease)
            link = db.scalar(take.returning(CourseLink))
        if link:
            with suppress(_LeaseLost):
                _Round(db, link, lease, should_stop).run()


def _is_due() -> ColumnElement[bool]:
    return (CourseLink.due_at <= now()) & (CourseLink.leased_until.is_(None) | (CourseLink.leased_until < now()))


def _next_try(failures: int, state: GradeState) -> datetime:
    return now() + min(FIRST_RETRY * (1 << min(failures - 1, 20)), LONGEST_RETRY[state])


class _Round:
    def __init__(self, db: Db, link: CourseLink, lease: datetime, should_stop: Callable[[], bool]) -> None:
        self.db, self.link, self.lease, self.should_stop = db, link, lease, should_stop
        self.course_id = link.course_id
        self.scores = Service(db, link.platform, SCORE_SCOPE)

    def run(self) -> None:
        trouble = self._find_line_items()
        try:
            is_done = self._send(self._queue())
        except Refusal as outage:
            _log.warning("grades cannot be sent", extra={"course": self.link.course.slug, "reason": str(outage)})
            with self._holding():
                self.link.failures += 1
                self._end(_next_try(self.link.failures, GradeState.WAITING), outage.message)
            return
        with self._holding():
            pause = COMPARE_ARCHIVED_EVERY if self.link.course.archived else COMPARE_EVERY
            self.link.failures = 0
            self._end(now() + pause if is_done else now(), trouble)

    def _end(self, due_at: datetime, trouble: Message | None) -> None:
        self.link.leased_until, self.link.due_at, self.link.trouble = None, due_at, trouble

    @contextmanager
    def _holding(self) -> Iterator[None]:
        with self.db.writing():
            mine = select(CourseLink.course_id).filter_by(course_id=self.course_id, leased_until=self.lease)
            if self.db.scalar(mine.with_for_update(key_share=True)) is None:
                raise _LeaseLost
            yield

    def _find_line_items(self) -> Message | None:
        """Returns why they could not be listed, the last time that it was tried. Those that are known still work."""
        link, trouble = self.link, None
        if not link.line_items_url or link.line_items_due_at > now() or link.course.archived:
            return link.trouble if link.trouble and link.trouble.code == "lti.no_columns" else None
        with self._holding():
            link.line_items_due_at = now() + FIND_LINE_ITEMS_EVERY
        try:
            find_line_items(self.db, link, link.line_items_url)
        except Refusal as failure:
            trouble = say("lti.no_columns", why=failure.message)
        return trouble

    def _queue(self) -> list[tuple[int, int]]:
        """Returns the line item and user of each grade to send now."""
        self.read_at, self.stop_at = now(), time.monotonic() + ROUND_SECONDS
        wanted = self._wanted()
        ours = select(*Grade.__table__.c).join(LineItem).where(LineItem.course_id == self.course_id)
        queued = {(row.line_item_id, row.user_id): row for row in self.db.execute(ours)}
        changed, due = {}, []
        for key, cell in wanted.items():
            if (row := queued.get(key)) is None:
                if cell.score is not None:
                    changed[key] = cell
            elif (row.subject, row.score) != cell[:2] or (cell.score is not None and row.out_of != cell.out_of):
                changed[key] = cell
            elif row.state is not GradeState.SENT and row.subject and row.due_at <= self.read_at:
                due.append(key)
        if changed:
            with self._holding():
                for key, cell in changed.items():
                    self._replace(key, cell)
        # Those that have failed come last, so that none of them can hold up the rest.
        due.sort(key=lambda key: queued[key].failures)
        return [key for key, cell in changed.items() if cell.subject] + due

    def _wanted(self) -> dict[tuple[int, int], _Cell]:
        """By line item and user. Hiding an assignment, as at the end of a term, leaves its column as it is."""
        db, link = self.db, self.link
        items = db.scalars(select(LineItem).where(LineItem.course_id == self.course_id)).all()
        linked = {item.assignment_id for item in items}
        with_columns = [each for each in assignments_of(db, link.course) if each.id in linked]
        assignments = {each.id: each for each in with_columns if is_visible(each) or is_withheld(each)}
        if not assignments:
            return {}
        stood = standings(db, list(assignments.values()))
        known = select(Identity.user_id, Identity.subject).where(issuer_of(link.platform).identities)
        subjects: dict[int, str] = dict(db.execute(known.where(Identity.user_id.in_({id_ for _, id_ in stood}))).all())
        wanted = {}
        for item in items:
            if assignment := assignments.get(item.assignment_id):
                own = {user_id: each for (id_, user_id), each in stood.items() if id_ == assignment.id}
                seen = [as_student_sees(assignment, each) for each in own.values()]
                totals = scores_out_of(db, [assignment] * len(own), seen)
                for user_id, standing, out_of in zip(own, seen, totals, strict=True):
                    wanted[item.id, user_id] = _Cell(subjects.get(user_id), standing.score, out_of)
        return wanted

    def _replace(self, key: tuple[int, int], cell: _Cell) -> None:
        has_nothing_to_send = cell.subject is None and cell.score is None
        values = cell._asdict() | {
            "state": GradeState.SENT if has_nothing_to_send else GradeState.WAITING,
            "reason": None if cell.subject else say("lti.not_connected"),
            "failures": 0,
            "due_at": self.read_at,
        }
        new = self.db.insert(Grade).values(line_item_id=key[0], user_id=key[1], **values)
        self.db.execute(new.on_conflict_do_update(index_elements=["line_item_id", "user_id"], set_=values))

    def _send(self, keys: list[tuple[int, int]]) -> bool:
        """Whether each was tried. It raises if the platform as a whole is in trouble."""
        for done, key in enumerate(keys):
            if self.should_stop() or (done and time.monotonic() > self.stop_at):
                return False
            self.scores.token()
            with self._holding():
                if (grade := self.db.get(Grade, key)) is None:
                    continue
                # Moodle compares whole seconds.
                earliest = grade.stamped_at + timedelta(seconds=1) if grade.stamped_at else self.read_at
                grade.stamped_at = stamp = max(self.read_at, earliest)
                url = _scores_url(self.db.get_one(LineItem, grade.line_item_id).url)
                body, failures = _score(grade, stamp), grade.failures + 1
            try:
                self.scores.call("POST", url, {"Content-Type": _MEDIA_TYPE}, content=body)
            except Refusal as failure:
                state = GradeState.WAITING if _will_pass(failure) else GradeState.REFUSED
                due_at = _next_try(failures, state)
                self._store(key, state=state, reason=failure.message, failures=failures, due_at=due_at)
                if state is GradeState.WAITING:
                    raise
            else:
                self._store(key, state=GradeState.SENT, reason=None, failures=0)
        return True

    def _store(self, key: tuple[int, int], **values: object) -> None:
        with self._holding():
            self.db.execute(update(Grade).filter_by(line_item_id=key[0], user_id=key[1]).values(values))


def _will_pass(failure: Refusal) -> bool:
    """A status of 500 may be this one grade's fault, and must then not stop the others."""
    if not isinstance(failure, RemoteFailure):
        return False
    return failure.status is None or failure.status in _PASSING_STATUSES or failure.status > 500


def _scores_url(line_item_url: str) -> str:
    """Moodle's addresses have a query."""
    path, mark, query = line_item_url.partition("?")
    return f"{path.rstrip('/')}/scores{mark}{query}"


def _score(grade: Grade, stamp: datetime) -> str:
    sent: dict[str, object] = {"userId": grade.subject, "timestamp": stamp.isoformat(timespec="milliseconds")}
    # Or Canvas would count each change of a score as another attempt.
    sent["https://canvas.instructure.com/lti/submission"] = {"new_submission": False}
    if grade.score is None:
        return json.dumps(sent | {"activityProgress": "Initialized", "gradingProgress": "NotReady"})
    given = {"scoreGiven": grade.score, "scoreMaximum": grade.out_of}
    return json.dumps(sent | given | {"activityProgress": "Completed", "gradingProgress": "FullyGraded"})
