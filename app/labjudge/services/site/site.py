"""What a new site starts with."""

from dataclasses import dataclass

from sqlalchemy import select

from labjudge.db.database import Database, Db, open_database
from labjudge.db.failures import plain_failures
from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.courses import Course
from labjudge.db.tables.people import User
from labjudge.domain.errors import Conflict
from labjudge.domain.settings import Settings
from labjudge.services import audit
from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.submissions.sources import read_old_uploads

FIRST_COURSE = "lab"
FIRST_ADMIN = "admin"


@dataclass(frozen=True, slots=True)
class FirstAdmin:
    login: str
    password: str
    token: str


def open_site(settings: Settings | None = None) -> Database:
    """A new database gets the course `lab` with the bundled assignments: all of it, or none if this is interrupted."""
    database = open_database(settings)
    try:
        with plain_failures(), database.session() as db:
            if _is_new(db):
                _add_first_course(db)
            read_old_uploads(db)
    except BaseException:
        database.close()
        raise
    return database


def add_first_admin(db: Db) -> FirstAdmin | None:
    """None if there is an admin already. The secrets are not stored, so they can be shown this once."""
    from labjudge.services.accounts.passwords import hash_password, random_password
    from labjudge.services.accounts.tokens import create_token

    if db.scalar(select(User.id).where(User.admin).limit(1)):
        return None
    password = random_password()
    password_hash = hash_password(password)
    with db.writing():
        add = db.insert(User).values(login=FIRST_ADMIN, admin=True, password_hash=password_hash)
        user_id = db.scalar(add.on_conflict_do_nothing().returning(User.id))
        if user_id is None:
            return None
        audit.record(db, OPERATOR, "admin.added", None, user_id=user_id)
        return FirstAdmin(FIRST_ADMIN, password, create_token(db, OPERATOR, "first start", login=FIRST_ADMIN).token)


def _is_new(db: Db) -> bool:
    """One whose last course was deleted is not."""
    deleted = select(AuditEntry.id).filter_by(action="course.deleted")
    return db.scalar(select(Course.id).limit(1)) is None and db.scalar(deleted.limit(1)) is None


def _add_first_course(db: Db) -> None:
    # Imported here, so that commands on an existing site start quickly.
    from labjudge.problems.loading import bundled_names
    from labjudge.services.assignments.publishing import insert_assignment, store_problem
    from labjudge.services.courses.courses import create_course

    digests = {name: store_problem(db, name) for name in bundled_names()}
    with db.writing():
        try:
            create_course(db, OPERATOR, FIRST_COURSE, "Lab")
        except Conflict:  # another process came first
            return
        course = staff_course(db, OPERATOR, FIRST_COURSE)
        for name, digest in digests.items():
            insert_assignment(db, OPERATOR, course, name, digest)
