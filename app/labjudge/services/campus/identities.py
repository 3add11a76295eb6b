"""Which account an issuer's subject stands for. Nothing here checks anybody's rights."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, select

from labjudge.db.database import Db
from labjudge.db.tables.campus import Identity, IdentityKind
from labjudge.db.tables.people import User
from labjudge.services import audit
from labjudge.services.access import Actor


@dataclass(frozen=True, slots=True)
class Issuer:
    """It has at most one subject for each account, and one account for each subject."""

    kind: IdentityKind
    name: str

    @property
    def identities(self) -> ColumnElement[bool]:
        return (Identity.kind == self.kind) & (Identity.issuer == self.name)

    def user_of(self, db: Db, subject: str) -> User | None:
        return db.scalar(select(User).join(Identity).where(self.identities, Identity.subject == subject))

    def subject_of(self, db: Db, user_id: int) -> str | None:
        return db.scalar(select(Identity.subject).where(self.identities, Identity.user_id == user_id))

    def connect(
        self,
        db: Db,
        actor: Actor,
        user_id: int,
        subject: str,
        course_id: int | None = None,
        rests_on: str | None = None,
    ) -> bool:
        """False if either is connected to another already. Call it while writing; `course_id` chooses the audit log."""
        new = db.insert(Identity).values(kind=self.kind, issuer=self.name, subject=subject, user_id=user_id)
        new = new.values(rests_on=rests_on)
        if db.scalar(new.on_conflict_do_nothing().returning(Identity.user_id)) is None:
            return self.subject_of(db, user_id) == subject
        audit.record(db, actor, "identity.connected", course_id, user_id=user_id, issuer=self.name)
        return True

    def disconnect(self, db: Db, actor: Actor, user_id: int, course_id: int | None = None) -> bool:
        """Whether there was a connection. Call it while writing."""
        theirs = delete(Identity).where(self.identities, Identity.user_id == user_id)
        if db.scalar(theirs.returning(Identity.user_id)) is None:
            return False
        audit.record(db, actor, "identity.disconnected", course_id, user_id=user_id, issuer=self.name)
        return True
