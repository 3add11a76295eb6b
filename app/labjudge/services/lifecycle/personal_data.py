"""All that is stored about one person, as a zip: `data.json`, and each upload as it came.

Results are read through the person's own eyes, whoever asks, so what is withheld or kept back from them stays so.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from pydantic_core import to_json
from sqlalchemy import select

from labjudge.db.database import Database, Db
from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.campus import Identity
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.news import LastVisit
from labjudge.db.tables.people import Membership, Role, User
from labjudge.db.tables.submissions import Submission, Upload
from labjudge.domain.messages import Lang
from labjudge.services import audit
from labjudge.services.access import Actor, actor_of, find_user, require_admin
from labjudge.services.accounts.tokens import list_tokens
from labjudge.services.assignments.assignments import list_assignments
from labjudge.services.courses.teaching_staff import taught_groups
from labjudge.services.paging import EVERYTHING
from labjudge.services.scores.exports import download_name
from labjudge.services.scores.marks import get_marks
from labjudge.services.scores.source_archive import ZipMember, path_in_zip, zipped
from labjudge.services.scores.spreadsheets import Download
from labjudge.services.submissions.submissions import get_submission
from labjudge.services.teaching.appeals import list_appeals
from labjudge.services.teaching.comments import list_comments
from labjudge.services.teaching.mistake_notes import notes_on
from labjudge.services.times import to_local


def personal_data(db: Db, actor: Actor, login: str, lang: Lang = "en") -> Download:
    """The caller's own, or for an admin anyone's."""
    if login != actor.login:
        require_admin(actor)
    user, zone = find_user(db, login), db.settings.time_zone
    with db.writing():
        audit.record(db, actor, "data.downloaded", None, user_id=user.id)
    reader = _as_reader(db, user)
    own = select(Submission.id).filter_by(user_id=user.id).order_by(Submission.id)
    submissions = [_submission(db, reader, each, lang) for each in db.scalars(own).all()]
    members = db.scalars(select(Membership).filter_by(user_id=user.id).order_by(Membership.course_id)).all()
    data = {
        "account": _account(db, reader, user),
        "courses": [_course(db, reader, member, lang) for member in members],
        "submissions": submissions,
    }
    summary = ZipMember("data.json", to_local(user.created_at, zone), to_json(data, indent=2))
    content = zipped(chain([summary], _uploads(db.database, submissions, zone)))
    return Download(f"{download_name('labjudge', user.login)}.zip", "application/zip", content)


def _as_reader(db: Db, user: User) -> Actor:
    """In a course that they have left, they read as a student does."""
    actor = actor_of(db, user)
    joined = select(Membership.course_id).filter_by(user_id=user.id)
    worked_in = select(Assignment.course_id).join(Submission).where(Submission.user_id == user.id)
    return replace(actor, roles={**dict.fromkeys(db.scalars(joined.union(worked_in)), Role.STUDENT), **actor.roles})


def _account(db: Db, reader: Actor, user: User) -> dict[str, Any]:
    """A course's own log is left out, as it tells of marks that may be kept back."""
    log = select(AuditEntry).where(AuditEntry.user_id == user.id, AuditEntry.course_id.is_(None))
    identities = select(Identity.kind, Identity.issuer, Identity.subject, Identity.rests_on).filter_by(user_id=user.id)
    return {
        **{name: getattr(user, name) for name in ("login", "name", "email", "admin", "created_at")},
        **{name: getattr(user, name) for name in ("email_from_admin", "sign_on_detail")},
        "identities": [dict(row) for row in db.execute(identities).mappings()],
        "tokens": list_tokens(db, reader, EVERYTHING).items,
        "history": [{"at": each.created_at, "action": each.action} for each in db.scalars(log.order_by(AuditEntry.id))],
    }


def _course(db: Db, reader: Actor, member: Membership, lang: Lang) -> dict[str, Any]:
    course, visit = db.get_one(Course, member.course_id), db.get(LastVisit, (member.course_id, member.user_id))
    assignments = list_assignments(db, reader, course.slug, EVERYTHING, lang).items
    appeals = list_appeals(db, reader, course.slug, paging=EVERYTHING).items
    return {
        "course": course.slug,
        "title": course.title,
        **{
            name: getattr(member, name)
            for name in ("role", "lab_group", "student_id", "listed_email", "active", "lead")
        },
        "taught_groups": taught_groups(db, course.id)[member.user_id],
        "last_visit": visit and visit.at,
        "marks": {each.slug: get_marks(db, reader, course.slug, each.slug, reader.login) for each in assignments},
        "appeals": [appeal for appeal in appeals if appeal.user == reader.login],
    }


def _submission(db: Db, reader: Actor, submission_id: int, lang: Lang) -> dict[str, Any]:
    view = get_submission(db, reader, submission_id, lang)
    return {
        "file": path_in_zip(view.course, view.assignment, str(view.id), view.filename),
        "submission": view,
        "comments": list_comments(db, reader, submission_id, EVERYTHING).items,
        "notes": notes_on(db, reader, submission_id),
    }


def _uploads(database: Database, submissions: list[dict[str, Any]], zone: str) -> Iterator[ZipMember]:
    for each in submissions:
        view = each["submission"]
        with database.session() as db:
            content = db.scalar(select(Upload.content).filter_by(submission_id=view.id))
        if content is not None:  # its assignment may have been deleted meanwhile
            yield ZipMember(each["file"], to_local(view.created_at, zone), content)
