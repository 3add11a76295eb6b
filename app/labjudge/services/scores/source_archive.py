"""The submissions that count, as uploaded, in one zip: `assignment/login/file`, which `grade-all` can read."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import select

from labjudge.db.database import Database, Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import Submission, Upload
from labjudge.languages.names import tidy
from labjudge.services.access import Actor, staff_assignment, staff_course
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.groups import active_students
from labjudge.services.scores.exports import download_name
from labjudge.services.scores.spreadsheets import Download
from labjudge.services.standings.standings import standings
from labjudge.services.times import to_local

_UPLOADS_AT_ONCE = 25


class ZipMember(NamedTuple):
    path: str
    time: datetime
    content: bytes


def export_sources(
    db: Db, actor: Actor, course: str, *, assignment: str | None = None, lab_group: str | None = None
) -> Download:
    """Which submissions count is decided now; their bytes are read as the zip is, with sessions of its own."""
    found = staff_course(db, actor, course)
    assignments = [staff_assignment(db, actor, course, assignment)] if assignment else assignments_of(db, found)
    members = active_students(db, actor, found.id, lab_group)
    counted = [each.submission for _, each in sorted(standings(db, assignments, members).items()) if each.submission]
    name = download_name(course, assignment, lab_group, "sources")
    return Download(f"{name}.zip", "application/zip", zipped(_uploads(db.database, counted, found.time_zone)))


class _Pipe(io.RawIOBase):
    """What was written since it was last emptied. As it cannot seek, zipfile never goes back."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, content: Any) -> int:
        self.held += content
        return len(content)

    def emptied(self) -> bytes:
        content, self.held = bytes(self.held), bytearray()
        return content


def _uploads(database: Database, submission_ids: list[int], zone: str) -> Iterator[ZipMember]:
    uploads = (
        select(Assignment.slug, User.login, Submission.filename, Submission.created_at, Upload.content)
        .join_from(Submission, Assignment)
        .join(User, User.id == Submission.user_id)
        .join(Upload, Upload.submission_id == Submission.id)
        .order_by(Assignment.id, User.id)
    )
    for start in range(0, len(submission_ids), _UPLOADS_AT_ONCE):
        with database.session() as db:
            rows = db.execute(uploads.where(Submission.id.in_(submission_ids[start : start + _UPLOADS_AT_ONCE]))).all()
        for slug, login, filename, uploaded, content in rows:
            yield ZipMember(path_in_zip(slug, login, filename), to_local(uploaded, zone), content)


def zipped(members: Iterable[ZipMember]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for member in members:
            entry = zipfile.ZipInfo(member.path, member.time.timetuple()[:6])
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, member.content, zipfile.ZIP_DEFLATED)
            yield pipe.emptied()
    yield pipe.emptied()


def path_in_zip(*names: str) -> str:
    return "/".join(map(_unpackable, names))


def _unpackable(name: str) -> str:
    """One path element that Windows accepts too, which drops a final dot and has devices such as `aux.pas`."""
    name = re.sub(r'[/<>:"|?*]|[. ]$', "_", tidy(name)).encode()[-200:].decode(errors="ignore")
    return f"_{name}" if re.match(r"(?i)$|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name) else name
