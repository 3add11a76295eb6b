"""Where others have written a person's login, name, address or number: in comments, notes, reasons and the log."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, Update, select, true

from labjudge.db.database import Db
from labjudge.db.deleting import Rows, table_of
from labjudge.db.tables import Base
from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.people import Membership, User

BLANK = "[…]"
PROSE = {"text", "note", "reason", "withdrawal_reason"}
"""The names of the columns, in any table, that hold what someone wrote."""
_PERSONAL = ("name", "email", "student_id")
# Anything shorter is too likely to be an ordinary word or number.
_SHORTEST = 4
_LETTER_OR_DIGIT = r"[^\W_]"


@dataclass(frozen=True, slots=True)
class Mentions:
    pattern: re.Pattern[str]

    def blanked(self, value: Any) -> Any:
        """Text, or a change of text as the audit log holds it."""
        if isinstance(value, dict):
            return {key: self.blanked(each) for key, each in value.items()}
        return self.pattern.sub(BLANK, value) if isinstance(value, str) else value

    def blanked_details(self, details: dict[str, Any]) -> dict[str, Any]:
        typed = PROSE.union(_PERSONAL)
        return {name: self.blanked(value) if name in typed else value for name, value in details.items()}


def blanking_mentions(db: Db, user: User, going: Rows) -> list[Update]:
    """A statement for each text that mentions the person, among the rows that are not going."""
    if not (identifiers := sorted(_identifiers(db, user), key=len, reverse=True)):
        return []
    spellings = "|".join(r"\s+".join(map(re.escape, each.split())) for each in identifiers)
    mentions = Mentions(re.compile(f"(?<!{_LETTER_OR_DIGIT})(?:{spellings})(?!{_LETTER_OR_DIGIT})", re.IGNORECASE))
    prose = [column for table in Base.metadata.sorted_tables for column in table.c if column.name in PROSE]
    changes = [change for column in prose for change in _changes(db, column, mentions.blanked, going)]
    return [*changes, *_changes(db, table_of(AuditEntry).c.details, mentions.blanked_details, going)]


def _changes(db: Db, column: Column[Any], blanked: Callable[[Any], Any], going: Rows) -> Iterator[Update]:
    table = column.table
    staying = going[table].is_not(true()) if table in going else true()
    for value, *key in db.execute(select(column, *table.primary_key).where(staying, column.is_not(None))):
        if (after := blanked(value)) != value:
            this_row = (part == own for part, own in zip(table.primary_key, key, strict=True))
            yield table.update().where(*this_row).values({column: after})


def _identifiers(db: Db, user: User) -> set[str]:
    """Former ones too, but none that someone else has now, such as a namesake's name."""
    places = db.execute(select(Membership.student_id, Membership.listed_email).filter_by(user_id=user.id))
    listed = [value for place in places for value in place]
    own = _spellings([user.login, user.name, user.email, *listed, *_logged(db, user)])
    others = select(User.login, User.name, User.email, Membership.student_id).outerjoin(Membership)
    return own - _spellings(value for row in db.execute(others.where(User.id != user.id)) for value in row)


def _logged(db: Db, user: User) -> Iterator[str | None]:
    about = select(AuditEntry.details).where(AuditEntry.user_id == user.id, AuditEntry.action.startswith("person."))
    for details in db.scalars(about):
        for name in details.keys() & set(_PERSONAL):
            yield from details[name].values()


def _spellings(identifiers: Iterable[str | None]) -> set[str]:
    """A name is also written with the family name first."""
    words = [each.lower().split() for each in identifiers if each and len(each) >= _SHORTEST]
    return {" ".join(order) for each in words for order in (each, each[-1:] + each[:-1])}
