"""What a deletion would take with it, and the name that must be typed for it."""

from dataclasses import asdict, dataclass

from labjudge.db.database import Db
from labjudge.db.deleting import Rows, count_rows
from labjudge.db.tables.appeals import Appeal
from labjudge.db.tables.courses import Assignment, Extension
from labjudge.db.tables.marks import ManualPoints, Override
from labjudge.db.tables.people import Membership
from labjudge.db.tables.rubrics import RubricMarks
from labjudge.db.tables.submissions import Submission
from labjudge.db.tables.teaching import Comment
from labjudge.domain.errors import Conflict
from labjudge.domain.messages import Message, say
from labjudge.services.names import lookup_key


@dataclass(frozen=True, slots=True)
class Loss:
    assignments: int
    memberships: int
    submissions: int
    """With trial runs."""
    marks: int
    """By a rubric, manual points and overrides."""
    comments: int
    appeals: int
    extensions: int

    @property
    def holds_work(self) -> bool:
        return any((self.submissions, self.marks, self.appeals, self.extensions))

    @property
    def counts(self) -> dict[str, int]:
        """Those that are not zero."""
        return {name: count for name, count in asdict(self).items() if count}

    @property
    def in_words(self) -> list[Message]:
        return [say(f"lifecycle.{name}", count=count) for name, count in self.counts.items()]


def loss_of(db: Db, rows: Rows) -> Loss:
    return Loss(
        assignments=count_rows(db, rows, Assignment),
        memberships=count_rows(db, rows, Membership),
        submissions=count_rows(db, rows, Submission),
        marks=sum(count_rows(db, rows, kind) for kind in (RubricMarks, ManualPoints, Override)),
        comments=count_rows(db, rows, Comment),
        appeals=count_rows(db, rows, Appeal),
        extensions=count_rows(db, rows, Extension),
    )


def require_confirmation(loss: Loss, name: str, typed: str, *, always: bool = False) -> None:
    """A wrong name is refused even where none is needed: its sender meant something else."""
    if (always or loss.holds_work or typed.strip()) and lookup_key(typed) != name:
        raise Conflict("lifecycle.unconfirmed", name=name, loss=loss.in_words or [f"“{name}”"])
