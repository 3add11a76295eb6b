"""A person as a platform describes them, and which accounts its word is good for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.people import Membership, Role, User
from labjudge.domain.errors import Refusal
from labjudge.domain.text import printable
from labjudge.services.names import MAX_LINE, clean_email


@dataclass(frozen=True, slots=True)
class Person:
    subject: str
    name: str
    email: str | None
    student_id: str | None
    """Moodle lets users type their own, so it proves nothing."""


def person_from(subject: str, details: Mapping[str, Any], student_id: object) -> Person:
    """A launch and a class list call the details alike. A platform may keep any of them to itself."""
    name = _line(details.get("name")) or _line(f"{details.get('given_name') or ''} {details.get('family_name') or ''}")
    try:
        email = clean_email(_line(details.get("email")).lower())
    except Refusal:
        email = None
    return Person(subject, name, email, _line(student_id) or None)


def is_staff_anywhere(db: Db, user: User) -> bool:
    """Also where they are deactivated, which can be undone."""
    teaching = select(Membership).where(Membership.user_id == user.id, Membership.role != Role.STUDENT)
    return user.admin or bool(db.scalar(teaching.exists().select()))


def is_student_only_of(db: Db, user: User, course_id: int) -> bool:
    """Only then may details that this course's staff typed connect the account to a platform's user."""
    places = db.execute(select(Membership.course_id, Membership.role).where(Membership.user_id == user.id))
    return not user.admin and [tuple(place) for place in places] == [(course_id, Role.STUDENT)]


def _line(value: object) -> str:
    return printable(" ".join(str(value or "").split()))[:MAX_LINE]
