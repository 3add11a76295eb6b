"""Erasing a person. What they did as staff stays, with no name under it."""

from dataclasses import dataclass

from sqlalchemy import delete, select, update

from labjudge.db.compacting import compact
from labjudge.db.database import Db
from labjudge.db.deleting import delete_rows, lock_rows, with_dependants
from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.campus import Handshake
from labjudge.db.tables.courses import Course
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.repeats import DoneRequest
from labjudge.domain.errors import Conflict
from labjudge.services import audit
from labjudge.services.access import Actor, find_user, require_admin
from labjudge.services.accounts.throttling import forget_attempts
from labjudge.services.lifecycle.losses import Loss, loss_of, require_confirmation
from labjudge.services.lifecycle.mentions import blanking_mentions
from labjudge.services.teaching.mistake_notes import replace_examples


@dataclass(frozen=True, slots=True)
class ErasurePreview:
    login: str
    name: str
    courses: list[str]
    loss: Loss
    mentions: int
    """The texts of others from which the person's login, name, address or number would be cut."""


@dataclass(frozen=True, slots=True)
class Erasure:
    """It names nobody, as a reply may be stored."""

    loss: Loss
    mentions: int
    compacted: bool
    """If not, the database's files may hold the deleted bytes until it is compacted. A backup does not."""


def preview_erasure(db: Db, actor: Actor, login: str) -> ErasurePreview:
    require_admin(actor)
    user = find_user(db, login)
    rows = with_dependants(User, user.id)
    courses = db.scalars(select(Course.slug).join(Membership).where(Membership.user_id == user.id)).all()
    mentions = len(blanking_mentions(db, user, rows))
    return ErasurePreview(user.login, user.name, sorted(courses), loss_of(db, rows), mentions)


def erase_person(db: Db, actor: Actor, login: str, confirm: str, *, keep_mentions: bool = False) -> Erasure:
    """`confirm` must be the login. `keep_mentions` is for one that is an ordinary word, such as `test`."""
    require_admin(actor)
    with db.writing():
        # The admins are locked, so that two cannot erase each other and leave none.
        admins = db.scalars(select(User).where(User.admin).order_by(User.id).with_for_update(key_share=True)).all()
        user = find_user(db, login)
        if user.id == actor.id:
            raise Conflict("lifecycle.erase_yourself")
        if admins == [user]:
            raise Conflict("accounts.last_admin", login=user.login)
        rows = with_dependants(User, user.id)
        lock_rows(db, rows)
        loss = loss_of(db, rows)
        require_confirmation(loss, user.login, confirm, always=True)
        blankings = [] if keep_mentions else blanking_mentions(db, user, rows)
        for blanking in blankings:
            db.execute(blanking)
        for course_id in db.scalars(select(Membership.course_id).filter_by(user_id=user.id)).all():
            audit.record(db, actor, "person.erased", course_id)
        audit.record(db, actor, "person.erased", None, **loss.counts)
        _clear_what_no_key_leads_to(db, user)
        replace_examples(db, user.id)
        delete_rows(db, rows)
    return Erasure(loss, len(blankings), compact(db.database))


def compact_database(db: Db, actor: Actor) -> None:
    """To finish an erasure that could not."""
    require_admin(actor)
    db.let_go()
    if not compact(db.database):
        raise Conflict("lifecycle.not_compacted")


def _clear_what_no_key_leads_to(db: Db, user: User) -> None:
    db.execute(update(AuditEntry).filter_by(actor_id=user.id).values(actor_erased=True))
    for entry in db.scalars(select(AuditEntry).filter_by(action="link.used")).all():
        if entry.details.get("made_by") == user.login:
            entry.details = entry.details | {"made_by": None}
    forget_attempts(db, user.login)
    db.execute(delete(Handshake))  # a launch from a campus's platform holds a name, and nothing says whose
    # Any reply may quote them or their program. The keys stay, so a repeat is still not done again.
    db.execute(update(DoneRequest).values(status=None, reply=""))
