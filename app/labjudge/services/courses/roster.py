"""Importing a class list: all of it or none, adding and updating students but never removing or demoting anyone."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import Any

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from labjudge.db.database import Db
from labjudge.db.tables.people import Membership, Role, User
from labjudge.domain.bounded import bounded
from labjudge.domain.encodings import code_page_of_programs, title_of
from labjudge.domain.errors import Conflict, Refusal
from labjudge.domain.messages import Lang, Message, say
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, managed_course
from labjudge.services.accounts.links import links_stopped_by_joining, within_reach_of
from labjudge.services.accounts.vouching import recheck_sign_on, vouch_for_email
from labjudge.services.courses.classlist.matching import Account, match, same_number
from labjudge.services.courses.classlist.reading import read_class_list
from labjudge.services.courses.classlist.students import ClassList, ListedStudent, UnclearList
from labjudge.services.courses.roster_groups import ListedGroups
from labjudge.services.names import lookup_key, shown

READING_SECONDS = 20


class RosterChange(StrEnum):
    NEW = "new"
    ENROLLED = "enrolled"
    """They have an account, from another course."""
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    STAFF = "staff"
    INACTIVE = "inactive"


@dataclass(frozen=True, slots=True)
class FieldChange:
    old: str | None
    new: str | None


@dataclass(frozen=True, slots=True)
class RosterStudent:
    """As they are after the import."""

    row: int
    login: str
    name: str
    email: str | None
    student_id: str | None
    lab_group: str | None
    change: RosterChange
    changes: dict[str, FieldChange] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Namesake:
    login: str
    student_id: str | None
    email: str | None


@dataclass(frozen=True, slots=True)
class RosterDoubt:
    """A row that is either a new student or a corrected number. It is taken as new unless it is named as corrected."""

    row: int
    name: str
    student_id: str | None
    namesakes: list[Namesake]
    """The course's students of that name who are missing from the list."""


@dataclass(frozen=True, slots=True)
class RosterImport:
    students: list[RosterStudent]
    notes: list[str]
    """Each row that was left out, read on a guess or not taken as it stands."""
    columns: list[str]
    unused_columns: list[str]
    not_listed: list[str]
    """Logins of the course's active students who are not in the list. They are left as they are."""
    dry_run: bool
    doubts: list[RosterDoubt]
    assumed_encoding: str | None
    """The code page that was guessed for a list that is not Unicode."""


def import_roster(
    db: Db,
    actor: Actor,
    course: str,
    filename: str,
    content: bytes,
    *,
    dry_run: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    lang: Lang = "en",
    corrected: Collection[str] = (),
    through: Callable[[Callable[[], None]], object] | None = None,
) -> RosterImport:
    """Each of `corrected` settles a doubt, as `ROW:LOGIN`: that row holds that student's right number.

    `through` is given the step that stores the list once it is read, to run it under a preview of scores. In a dry
    run, it must roll that step back.
    """
    course_id = managed_course(db, actor, course).id
    read = partial(read_class_list, shown(filename), content, sheet, encoding, code_page_of_programs())
    listed = bounded(read, READING_SECONDS)
    return import_class_list(
        db, actor, course_id, shown(filename), listed, dry_run=dry_run, lang=lang, corrected=corrected, through=through
    )


def import_class_list(
    db: Db,
    actor: Actor,
    course_id: int,
    source: str,
    listed: ClassList,
    *,
    dry_run: bool,
    lang: Lang,
    corrected: Collection[str],
    through: Callable[[Callable[[], None]], object] | None = None,
    then: Callable[[list[RosterStudent]], None] = lambda _: None,
) -> RosterImport:
    """One that has been read, into a course that the actor manages. `then` runs in the transaction that stores it."""
    make_plan = partial(_Plan, db, actor, course_id, source, listed.students, corrected)
    plans = [make_plan()] if dry_run else []

    def store() -> None:
        with db.writing():
            lock_course(db, course_id)
            plans.append(make_plan())
            plans[-1].apply(listed.self_declared)
            then(plans[-1].students)

    try:
        if through:
            through(store)
        elif not dry_run:
            store()
    except IntegrityError:
        raise Conflict("roster.raced") from None
    plan = plans[0]
    notes = sorted([*listed.notes, *plan.notes], key=lambda note: note.params["row"])
    assumed = listed.assumed_encoding and title_of(listed.assumed_encoding)
    if assumed:
        notes.insert(0, say("encodings.assumed_for_class_list", code_page=assumed))
    return RosterImport(
        students=plan.previewed if dry_run else plan.students,
        notes=[note.render(lang) for note in notes],
        columns=list(listed.columns),
        unused_columns=list(listed.unused_columns),
        not_listed=plan.not_listed,
        dry_run=dry_run,
        doubts=plan.doubts,
        assumed_encoding=assumed,
    )


class _Plan:
    def __init__(
        self,
        db: Db,
        actor: Actor,
        course_id: int,
        file: str,
        listed: tuple[ListedStudent, ...],
        corrected: Collection[str],
    ) -> None:
        self.db, self.actor, self.course_id, self.file = db, actor, course_id, file
        self.groups = ListedGroups(db, course_id)
        users = db.execute(select(User, within_reach_of(actor).label("reached"))).all()
        self.users: dict[str, User] = {user.login: user for user, _ in users}
        self.reached = {user.login for user, reached in users if reached}
        members = db.scalars(select(Membership).where(Membership.course_id == course_id))
        self.members = {member.user_id: member for member in members}
        self.losing_links = links_stopped_by_joining(db, course_id)
        self.listed = {student.row: student for student in listed}
        matching = match(file, listed, self._accounts(), {_correction(each) for each in corrected})
        self.notes: list[Message] = matching.notes
        self.students = [self._planned(*pair) for pair in zip(listed, matching.logins, strict=True)]
        self.previewed = [self._previewed(each) for each in self.students]
        self.not_listed = self._not_listed()
        self.doubts = [_doubt(self.listed[row], *namesakes) for row, namesakes in matching.doubts.items()]
        for student in self.students:
            if student.change is RosterChange.NEW:
                for other in matching.doubts.get(student.row, ()):
                    maybe = say("roster.maybe_corrected", login=other.login, number=other.student_id, row=student.row)
                    self._note(self.listed[student.row], maybe)

    def _previewed(self, student: RosterStudent) -> RosterStudent:
        """Of an account that is used outside the caller's courses, a preview repeats only what the list says."""
        user, listed = self.users.get(student.login), self.listed[student.row]
        if user is None or user.id in self.members or user.login in self.reached:
            return student
        return replace(student, name=listed.name or "", email=listed.email)

    def _accounts(self) -> list[Account]:
        accounts = {}
        for user in self.users.values():
            member = self.members.get(user.id)
            staff = user.admin or (member is not None and member.role is not Role.STUDENT)
            number = member.student_id if member else None
            accounts[user.id] = Account(user.login, user.name, user.email, member is not None, staff, number)
        elsewhere = select(Membership.user_id, Membership.student_id).where(Membership.course_id != self.course_id)
        for user_id, number in self.db.execute(elsewhere):
            if number and user_id in accounts:
                accounts[user_id].other_student_ids.add(number)
        return list(accounts.values())

    def _planned(self, listed: ListedStudent, login: str) -> RosterStudent:
        user = self.users.get(login)
        if user is None:
            name = listed.name or ""
            group = self._group(listed, None)
            return RosterStudent(listed.row, login, name, listed.email, listed.student_id, group, RosterChange.NEW)
        member = self.members.get(user.id)
        number, group = (member.student_id, member.lab_group) if member else (None, None)
        now = RosterStudent(listed.row, login, user.name, user.email, number, group, RosterChange.UNCHANGED)
        if user.admin or (member and member.role is not Role.STUDENT):
            self._note(listed, say("roster.staff", login=login))
            return replace(now, change=RosterChange.STAFF)
        if member and not member.active:
            self._note(listed, say("roster.inactive", login=login))
            return replace(now, change=RosterChange.INACTIVE)
        changes = _changes(now, replace(listed, group=self._group(listed, group)))
        if number and (new := changes.get("student_id")) and not same_number(number, new.new or ""):
            self._note(listed, say("roster.number_corrected", login=login, old=number, new=new.new))
        if not member and user.id in self.losing_links:
            self._note(listed, say("accounts.link_will_stop", login=login))
        if login not in self.reached and changes.keys() & {"name", "email"}:
            self._note(listed, say("roster.account_kept", login=login))
            changes = {name: change for name, change in changes.items() if name not in ("name", "email")}
        change = RosterChange.ENROLLED if not member else RosterChange.UPDATED if changes else RosterChange.UNCHANGED
        values: dict[str, Any] = {name: each.new for name, each in changes.items()}
        return replace(now, change=change, changes=changes, **values)

    def _group(self, listed: ListedStudent, present: str | None) -> str | None:
        if not listed.group:
            return None
        try:
            group, notes = self.groups.place(listed.group, present)
        except Refusal as unclear:
            raise UnclearList(self.file, [say("classlist.in_row", row=listed.row, what=unclear.message)]) from None
        for note in notes:
            self._note(listed, note)
        return group

    def _note(self, listed: ListedStudent, what: Message) -> None:
        self.notes.append(say("classlist.in_row", row=listed.row, what=what))

    def _not_listed(self) -> list[str]:
        students = {each.user_id for each in self.members.values() if each.role is Role.STUDENT and each.active}
        listed = {student.login for student in self.students}
        return sorted(login for login, user in self.users.items() if user.id in students and login not in listed)

    def apply(self, self_declared: bool) -> None:
        vouching = replace(self.actor, admin=False) if self_declared else self.actor
        self.groups.names.save()
        for student in self.students:
            if student.change is RosterChange.NEW:
                self.users[student.login] = User(login=student.login, name=student.name, email=student.email)
                self.db.add(self.users[student.login])
        self.db.flush()
        for student in self.students:
            user = self.users[student.login]
            joins = student.change in (RosterChange.NEW, RosterChange.ENROLLED)
            if joins or student.change is RosterChange.UPDATED:
                self._store(student, user)
            if student.change is not RosterChange.STAFF:  # the row may be a TA's own, matched by what they typed
                vouch_for_email(vouching, user, self.members.get(user.id), self.listed[student.row].email)
            if joins:
                recheck_sign_on(self.db, self.actor, user, self.members[user.id])

    def _store(self, student: RosterStudent, user: User) -> None:
        changed = audit.change(user, name=student.name, email=student.email)
        place = {"student_id": student.student_id, "lab_group": student.lab_group}
        if member := self.members.get(user.id):
            action, details = "person.changed", changed | audit.change(member, **place)
        else:
            self.members[user.id] = Membership(course_id=self.course_id, user_id=user.id, role=Role.STUDENT, **place)
            self.db.add(self.members[user.id])
            action, details = "person.added", changed | {"role": Role.STUDENT, "lab_group": student.lab_group}
        audit.record(self.db, self.actor, action, self.course_id, user_id=user.id, **details)


def _correction(text: str) -> tuple[int, str]:
    row, _, login = text.partition(":")
    if not (row.isascii() and row.isdigit() and len(row) < 10 and login):
        raise Refusal("roster.bad_correction", text=shown(text))
    return int(row), lookup_key(login)


def _doubt(listed: ListedStudent, *namesakes: Account) -> RosterDoubt:
    others = [Namesake(each.login, each.student_id, each.email) for each in namesakes]
    return RosterDoubt(listed.row, listed.name or "", listed.student_id, others)


def _changes(now: RosterStudent, listed: ListedStudent) -> dict[str, FieldChange]:
    """What the list leaves empty stays, and so do leading zeros that it has lost."""
    said = {"name": listed.name, "email": listed.email, "student_id": listed.student_id, "lab_group": listed.group}
    if now.email and now.email.lower() == listed.email:
        del said["email"]
    old, new = now.student_id, listed.student_id
    if old and new and same_number(old, new) and len(new) <= len(old):
        del said["student_id"]
    return {
        name: FieldChange(getattr(now, name), new) for name, new in said.items() if new and new != getattr(now, name)
    }
