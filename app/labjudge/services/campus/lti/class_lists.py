"""The class list through Names and Roles. It is imported as a file's would be, and connects its students."""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel
from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.campus import Identity
from labjudge.db.tables.lti import CourseLink
from labjudge.db.tables.people import User
from labjudge.domain.errors import Conflict, Refusal, TooLarge
from labjudge.domain.messages import Lang, Message, say
from labjudge.services.access import Actor, find_user, managed_course
from labjudge.services.campus.id_tokens import is_usable_identifier
from labjudge.services.campus.lti import vocabulary
from labjudge.services.campus.lti.calls import Service
from labjudge.services.campus.lti.course_links import linked
from labjudge.services.campus.lti.people import Person, is_student_only_of, person_from
from labjudge.services.campus.lti.platforms import issuer_of
from labjudge.services.campus.remote import parsed
from labjudge.services.courses.classlist.students import MAX_STUDENTS, ClassList, ListedStudent
from labjudge.services.courses.roster import RosterChange, RosterImport, RosterStudent, import_class_list
from labjudge.services.names import number_key

_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class _Member(BaseModel, defer_build=True, extra="allow", coerce_numbers_to_str=True):
    user_id: str
    roles: list[str]
    status: str = "Active"
    lis_person_sourcedid: Any = None


class _Members(BaseModel, defer_build=True):
    members: list[_Member]


@dataclass(frozen=True, slots=True)
class PlatformRoster:
    roster: RosterImport
    digest: str
    """Send it with the import, to be sure of importing the list that was previewed."""
    to_connect: int
    """Students whom the import connects to their users on the platform, so that their grades can be sent."""


def import_from_platform(
    db: Db,
    actor: Actor,
    course: str,
    *,
    dry_run: bool = False,
    digest: str | None = None,
    corrected: Collection[str] = (),
    lang: Lang = "en",
) -> PlatformRoster:
    link = linked(db, managed_course(db, actor, course))
    people, issuer = _students(db, link), issuer_of(link.platform)
    read = hashlib.sha256(repr(people).encode()).hexdigest()
    if digest and digest != read:
        raise Conflict("lti.list_changed")
    connected = select(Identity.subject, User.login).join(User).where(issuer.identities)
    logins: dict[str, str] = dict(db.execute(connected).all())
    newcomers = {row for row, person in enumerate(people, 1) if person.subject not in logins}
    connecting: list[RosterStudent] = []

    def connectable(students: list[RosterStudent]) -> list[RosterStudent]:
        return [each for each in students if each.row in newcomers and _may_connect(db, link, each.login)]

    def connect(students: list[RosterStudent]) -> None:
        connecting.extend(connectable(students))
        for student in connecting:
            person = people[student.row - 1]
            rests_on = None if student.change is RosterChange.NEW else person.email or ""
            issuer.connect(db, actor, find_user(db, student.login).id, person.subject, link.course_id, rests_on)

    source, listed = link.platform.name, _class_list(people, logins)
    found = import_class_list(
        db, actor, link.course_id, source, listed, dry_run=dry_run, corrected=corrected, lang=lang, then=connect
    )
    rows = {each.row for each in (connectable(found.students) if dry_run else connecting)}
    left = [each.login for each in found.students if each.row in newcomers and each.row not in rows]
    notes = [say("lti.left_unconnected", logins=left).render(lang)] if left else []
    return PlatformRoster(replace(found, notes=found.notes + notes), read, len(rows))


def _may_connect(db: Db, link: CourseLink, login: str) -> bool:
    user = db.scalar(select(User).where(User.login == login))
    if user is None:
        return True
    return is_student_only_of(db, user, link.course_id) and not issuer_of(link.platform).subject_of(db, user.id)


def _students(db: Db, link: CourseLink) -> list[Person]:
    if not link.members_url:
        raise Refusal("lti.no_members_service", platform=link.platform.name)
    people: dict[str, Person] = {}
    for page in Service(db, link.platform, vocabulary.MEMBERS_SCOPE).pages(link.members_url, _MEDIA_TYPE):
        for member in parsed(_Members, page).members:
            is_active_student = member.status == "Active" and vocabulary.is_student(member.roles)
            if is_active_student and is_usable_identifier(member.user_id):
                people[member.user_id] = person_from(member.user_id, member.model_dump(), member.lis_person_sourcedid)
        if len(people) > MAX_STUDENTS:
            raise TooLarge("classlist.too_many", file=link.platform.name, limit=MAX_STUDENTS)
    return sorted(people.values(), key=lambda person: (person.name, person.subject))


def _class_list(people: list[Person], logins: dict[str, str]) -> ClassList:
    """Rows are numbered as `people` are. Exported scores are matched by student number, so none may be shared."""
    numbers = Counter(number_key(person.student_id) for person in people if person.student_id)
    students: list[ListedStudent] = []
    notes: list[Message] = []
    for row, person in enumerate(people, 1):
        number, login = person.student_id, logins.get(person.subject)
        if number and numbers[number_key(number)] > 1:
            notes.append(say("classlist.in_row", row=row, what=say("lti.shared_number", number=number)))
            number = None
        if login or person.name or person.email:
            students.append(ListedStudent(row, person.name or None, login, person.email, number))
        else:
            notes.append(say("classlist.in_row", row=row, what=say("lti.anonymous")))
    return ClassList(tuple(students), tuple(notes), columns=(), unused_columns=(), self_declared=True)
