"""Doing a request once, however often and to whichever server it is sent.

Its key is committed together with its first change. So a request that only previews or is refused leaves no key, a
crash leaves both or neither, and of two that run at once the second is rolled back.
"""

from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, delete, event, select, update

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.repeats import DoneRequest

KEPT_FOR = timedelta(days=7)


class AlreadyDone(Exception):
    """Not a `Refusal`, which a route would catch and show as the sender's mistake."""


class Once:
    def __init__(self, db: Db, key: str, content_digest: str, *, reusable: bool = False) -> None:
        """A `reusable` key may be sent with other content, which is then done and takes the key over."""
        self.db, self.key, self.content_digest, self.reusable = db, key, content_digest, reusable
        self._own = {"key": key, "content_digest": content_digest} if reusable else {"key": key}
        self.recorded = False
        """This very request has committed a change."""
        self._changing = False

    def begin(self) -> None:
        """Raises AlreadyDone, now or from the commit of the session's first change."""
        if self.earlier():
            raise AlreadyDone
        event.listen(self.db, "after_begin", self._watch)
        event.listen(self.db, "before_commit", self._record)

    def earlier(self) -> DoneRequest | None:
        with self.db:  # the connection is not held while the request waits for its next thread
            return self.db.scalar(select(DoneRequest).filter_by(**self._own))

    def keep_reply(self, status: int, reply: str) -> None:
        with self.db.writing():
            self.db.execute(update(DoneRequest).filter_by(**self._own).values(status=status, reply=reply))
            self.db.execute(delete(DoneRequest).where(DoneRequest.created_at < now() - KEPT_FOR))

    def forget(self) -> None:
        with self.db.writing():
            self.db.execute(delete(DoneRequest).filter_by(**self._own))

    def _watch(self, _db: Db, _transaction: object, connection: Connection) -> None:
        self._changing = False
        event.listen(connection, "before_execute", self._note_change)

    def _note_change(self, _connection: Connection, statement: Any, *_: object) -> None:
        self._changing |= getattr(statement, "is_dml", False)

    def _record(self, db: Db) -> None:
        db.flush()
        if self.recorded or not self._changing or db.in_nested_transaction():
            return
        row = db.insert(DoneRequest).values(key=self.key, content_digest=self.content_digest)
        if self.reusable:
            afresh = {"content_digest": self.content_digest, "status": None, "reply": "", "created_at": now()}
            row = row.on_conflict_do_update(
                index_elements=["key"], set_=afresh, where=DoneRequest.content_digest != self.content_digest
            )
        else:
            row = row.on_conflict_do_nothing()
        if not db.scalar(row.returning(DoneRequest.key)):
            raise AlreadyDone
        self.recorded = True
