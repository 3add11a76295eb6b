"""How far a rejudge is, and what it would change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import func, select
from sqlalchemy.orm import joinedload

from labjudge.db.database import Db
from labjudge.db.tables.rejudges import Decision, Outcome, Rejudge, RejudgeItem
from labjudge.domain.messages import Lang, Message
from labjudge.services.access import Actor, staff_course
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.rejudges.deciding import obstacle_to_applying, obstacle_to_undoing, staff_rejudge
from labjudge.services.rejudges.effects import ScoreChange, score_changes
from labjudge.services.rejudges.items import RejudgedSubmission, items_of
from labjudge.services.rejudges.lost_notes import LostNote, lost_notes
from labjudge.services.rejudges.starting import RejudgeFilter

MAX_CHANGED_SHOWN = 500


class RejudgeStatus(StrEnum):
    RUNNING = "running"
    DONE = "done"
    """It waits to be applied or discarded."""
    APPLIED = "applied"
    DISCARDED = "discarded"
    UNDONE = "undone"


@dataclass(frozen=True, slots=True)
class RejudgeSummary:
    id: int
    course: str
    status: RejudgeStatus
    filters: RejudgeFilter
    created_by: str | None
    created_at: datetime
    decided_at: datetime | None
    total: int
    finished: int
    changes: int
    """Submissions whose verdict or score differs."""
    errors: int
    """Submissions that the judge failed on. They keep what they have."""


@dataclass(frozen=True, slots=True)
class RejudgeView(RejudgeSummary):
    changed: list[RejudgedSubmission]
    """The first 500; the rejudge's list of submissions has them all."""
    scores: list[ScoreChange]
    """Students whose score differs, the largest loss first. Empty while it runs; once applied, as they were then."""
    can_apply: bool
    can_discard: bool
    can_undo: bool
    obstacle: str | None
    """Why a finished one cannot be applied, or an applied one undone."""
    lost_notes: list[LostNote]
    """Notes on mistakes that applying it would take from submissions."""


def list_rejudges(db: Db, actor: Actor, course: str, paging: Paging = FIRST_PAGE) -> Page[RejudgeSummary]:
    """Newest first. A rejudge concerns the whole class, so a TA who is confined to some of it sees none."""
    course_id = staff_course(db, actor, course).id
    if not actor.sees_whole_class(course_id):
        return paging.of([])
    named = map(joinedload, (Rejudge.course, Rejudge.assignment, Rejudge.creator, Rejudge.user))
    query = select(Rejudge).where(Rejudge.course_id == course_id).options(*named)
    rows, total = paging.fetch(db, query.order_by(Rejudge.id.desc()))
    return paging.page(_summaries(db, [rejudge for (rejudge,) in rows]), total)


def awaiting_decision(db: Db, actor: Actor, course: str) -> list[RejudgeSummary]:
    """Those that have ended, and are neither applied nor discarded."""
    course_id = staff_course(db, actor, course).id
    if not actor.sees_whole_class(course_id):
        return []
    undecided = select(Rejudge).filter_by(course_id=course_id, decision=None)
    summaries = _summaries(db, db.scalars(undecided.order_by(Rejudge.id)).all())
    return [each for each in summaries if each.status is RejudgeStatus.DONE]


def read_rejudge(db: Db, actor: Actor, rejudge_id: int, lang: Lang = "en") -> RejudgeView:
    rejudge = staff_rejudge(db, actor, rejudge_id)
    [summary] = _summaries(db, [rejudge])
    applied, running = summary.status is RejudgeStatus.APPLIED, summary.status is RejudgeStatus.RUNNING
    open_to_apply = summary.status in (RejudgeStatus.DONE, RejudgeStatus.UNDONE)
    obstacle: Message | None = None
    if applied or open_to_apply:
        obstacle = (obstacle_to_undoing if applied else obstacle_to_applying)(db, rejudge)
    return RejudgeView(
        **{name: getattr(summary, name) for name in RejudgeSummary.__dataclass_fields__},
        changed=items_of(db, rejudge, Paging(MAX_CHANGED_SHOWN), Outcome.CHANGED, lang).items,
        scores=score_changes(db, rejudge) if summary.changes and not running else [],
        can_apply=open_to_apply and not obstacle,
        can_discard=rejudge.decision not in (Decision.APPLIED, Decision.DISCARDED),
        can_undo=applied and not obstacle,
        obstacle=obstacle.render(lang) if obstacle else None,
        lost_notes=lost_notes(db, rejudge) if open_to_apply and summary.changes else [],
    )


def rejudged_submissions(
    db: Db,
    actor: Actor,
    rejudge_id: int,
    paging: Paging = FIRST_PAGE,
    outcome: Outcome | None = None,
    lang: Lang = "en",
) -> Page[RejudgedSubmission]:
    return items_of(db, staff_rejudge(db, actor, rejudge_id), paging, outcome, lang)


def _summaries(db: Db, rejudges: Sequence[Rejudge]) -> list[RejudgeSummary]:
    outcomes: dict[int, Counter[Outcome | None]] = defaultdict(Counter)
    kinds = (RejudgeItem.rejudge_id, RejudgeItem.outcome)
    counts = select(*kinds, func.count()).where(RejudgeItem.rejudge_id.in_([each.id for each in rejudges]))
    for rejudge_id, outcome, count in db.execute(counts.group_by(*kinds)):
        outcomes[rejudge_id][outcome] = count
    return [_summary(rejudge, outcomes[rejudge.id]) for rejudge in rejudges]


def _summary(rejudge: Rejudge, outcomes: Counter[Outcome | None]) -> RejudgeSummary:
    undecided = RejudgeStatus.RUNNING if outcomes[None] else RejudgeStatus.DONE
    return RejudgeSummary(
        id=rejudge.id,
        course=rejudge.course.slug,
        status=RejudgeStatus(rejudge.decision) if rejudge.decision else undecided,
        filters=RejudgeFilter(
            assignment=rejudge.assignment.slug if rejudge.assignment else None,
            user=rejudge.user.login if rejudge.user else None,
            verdict=rejudge.verdict,
            only_counted=rejudge.only_counted,
            version=rejudge.version_digest,
        ),
        created_by=rejudge.creator.login if rejudge.creator else None,
        created_at=rejudge.created_at,
        decided_at=rejudge.decided_at,
        total=outcomes.total(),
        finished=outcomes.total() - outcomes[None],
        changes=outcomes[Outcome.CHANGED],
        errors=outcomes[Outcome.ERROR],
    )
