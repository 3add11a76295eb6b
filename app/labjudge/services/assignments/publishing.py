"""Giving an assignment its problem. No score changes until a rejudge is applied."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from labjudge.db.database import Db
from labjudge.db.failures import require_room
from labjudge.db.packages import fetch_package
from labjudge.db.tables.courses import Assignment, AssignmentVersion, Course
from labjudge.db.tables.people import User
from labjudge.domain.errors import Conflict, NotFound, Refusal, TooLarge
from labjudge.domain.messages import Lang
from labjudge.services import audit
from labjudge.services.access import Actor, is_called, lock_course, managed_assignment, managed_course, staff_assignment
from labjudge.services.assignments.versions import Progress, open_version, store_version
from labjudge.services.names import clean_slug, lookup_key, shown
from labjudge.services.paging import FIRST_PAGE, Page, Paging


@dataclass(frozen=True, slots=True)
class VersionView:
    digest: str
    name: str
    title: str
    max_score: float
    size: int
    published: bool
    uploaded_by: str | None
    created_at: datetime
    findings: list[str]
    """What verification remarked on, although it passed."""


@contextmanager
def received_zip(db: Db, name: str, chunks: Iterable[bytes]) -> Iterator[Path]:
    """An uploaded problem as a file, to pass as `problem` below. Check the caller's rights before reading a request."""
    from labjudge.problems.storage.packages import MAX_PACKAGE_BYTES

    db.let_go()
    with tempfile.TemporaryDirectory(prefix="labjudge-upload-") as folder:
        path = Path(folder, f"{clean_slug(name)}.zip")
        with path.open("wb") as file:
            for chunk in chunks:
                if file.tell() + len(chunk) > MAX_PACKAGE_BYTES:
                    raise TooLarge("assignments.too_large", limit=MAX_PACKAGE_BYTES)
                require_room(db.database.engine, db.settings, file.tell())
                file.write(chunk)
        yield path


def add_assignment(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    problem: str | Path,
    *,
    hidden: bool = False,
    progress: Progress | None = None,
    lang: Lang = "en",
) -> VersionView:
    """Here and below, a `str` is a bundled problem's name and nothing else; a `Path` is a folder or a zip."""
    found, slug = managed_course(db, actor, course), clean_slug(slug)
    require_free_slug(db, found, slug)
    digest = store_problem(db, problem, progress)
    insert_assignment(db, actor, found, slug, digest, hidden=hidden)
    return get_version(db, actor, course, slug, digest, lang)


def add_version(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    problem: str | Path,
    *,
    publish: bool,
    progress: Progress | None = None,
    lang: Lang = "en",
) -> VersionView:
    """One that is not published can be tried in a rejudge first."""
    assignment = managed_assignment(db, actor, course, slug)
    digest = store_problem(db, problem, progress)
    with db.writing():
        _add(db, actor, assignment, digest)
    if publish:
        return publish_version(db, actor, course, slug, digest, lang)
    return get_version(db, actor, course, slug, digest, lang)


def publish_version(db: Db, actor: Actor, course: str, slug: str, digest: str, lang: Lang = "en") -> VersionView:
    """New uploads are graded on it from now on. An earlier version gets back the settings that it had."""
    prepare_publishing(db, actor, course, slug, digest)()
    return get_version(db, actor, course, slug, digest, lang)


def prepare_publishing(db: Db, actor: Actor, course: str, slug: str, digest: str) -> Callable[[], None]:
    """Unpacks the problem, which may be slow, and returns the quick step that publishes it."""
    assignment = managed_assignment(db, actor, course, slug)
    return _publishing(db, actor, assignment, get_version(db, actor, course, slug, digest).digest)


def prepare_replacing(db: Db, actor: Actor, course: str, slug: str, problem: str | Path) -> Callable[[], None]:
    """Verifies a problem, and returns the quick step that adds it as a version and publishes it."""
    assignment = managed_assignment(db, actor, course, slug)
    digest = store_problem(db, problem)
    publish = _publishing(db, actor, assignment, digest)

    def add_and_publish() -> None:
        with db.writing():
            _add(db, actor, assignment, digest)
            publish()

    return add_and_publish


def _add(db: Db, actor: Actor, assignment: Assignment, digest: str) -> None:
    if _attach(db, actor, assignment.id, digest):
        audit.record(db, actor, "version.added", assignment.course_id, assignment_id=assignment.id, version=digest)


def _publishing(db: Db, actor: Actor, assignment: Assignment, digest: str) -> Callable[[], None]:
    choices = open_version(db, digest, {}).choices

    def publish() -> None:
        with db.writing():
            db.refresh(assignment, with_for_update={"key_share": True})
            if assignment.version_digest == digest:
                return
            if leaving := db.get(AssignmentVersion, (assignment.id, assignment.version_digest)):
                leaving.problem_settings = assignment.problem_settings
            earlier = db.get_one(AssignmentVersion, (assignment.id, digest)).problem_settings or {}
            kept = {key: value for key, value in assignment.problem_settings.items() if value in choices.get(key, ())}
            changed = audit.change(assignment, version_digest=digest, problem_settings=earlier | kept)
            audit.record(db, actor, "version.published", assignment.course_id, assignment_id=assignment.id, **changed)

    return publish


def list_versions(
    db: Db, actor: Actor, course: str, slug: str, paging: Paging = FIRST_PAGE, lang: Lang = "en"
) -> Page[VersionView]:
    """Newest first."""
    return paging.of(_versions(db, staff_assignment(db, actor, course, slug), lang))


def get_version(db: Db, actor: Actor, course: str, slug: str, digest: str, lang: Lang = "en") -> VersionView:
    for version in _versions(db, staff_assignment(db, actor, course, slug), lang):
        if version.digest == lookup_key(digest):
            return version
    raise NotFound("assignments.no_version", slug=shown(slug), digest=shown(digest))


def write_package(db: Db, actor: Actor, course: str, slug: str, digest: str, target: BinaryIO) -> None:
    """The version as a zip, with its tests and solutions."""
    fetch_package(db, get_version(db, actor, course, slug, digest).digest, target)


def has_assignment(db: Db, course: Course, slug: str) -> bool:
    return db.scalar(select(Assignment.id).where(Assignment.course_id == course.id, is_called(slug))) is not None


def require_free_slug(db: Db, course: Course, slug: str) -> None:
    current = db.scalar(select(Assignment.slug).where(Assignment.course_id == course.id, is_called(slug)))
    if current == slug:
        raise Conflict("assignments.exists", course=course.slug, slug=slug)
    if current:
        raise Conflict("assignments.former_slug", slug=slug, current=current)


def store_problem(db: Db, problem: str | Path, progress: Progress | None = None) -> str:
    """A bundled problem was verified when labjudge was built."""
    from labjudge.problems.loading import bundled_names

    if isinstance(problem, Path):
        return store_version(db, problem.absolute(), progress=progress)
    if problem not in bundled_names():
        raise Refusal("assignments.not_bundled", name=shown(problem), names=list(bundled_names()))
    return store_version(db, problem, verified=True)


def insert_assignment(db: Db, actor: Actor, course: Course, slug: str, digest: str, *, hidden: bool = False) -> None:
    with db.writing():
        lock_course(db, course.id)
        require_free_slug(db, course, slug)
        add = db.insert(Assignment).values(course_id=course.id, slug=slug, version_digest=digest, hidden=hidden)
        assignment_id = db.scalars(add.returning(Assignment.id)).one()
        _attach(db, actor, assignment_id, digest)
        audit.record(db, actor, "assignment.added", course.id, assignment_id=assignment_id, version=digest)


def _attach(db: Db, actor: Actor, assignment_id: int, digest: str) -> bool:
    add = db.insert(AssignmentVersion).values(assignment_id=assignment_id, version_digest=digest, uploader_id=actor.id)
    return db.scalar(add.on_conflict_do_nothing().returning(AssignmentVersion.assignment_id)) is not None


def _versions(db: Db, assignment: Assignment, lang: Lang) -> list[VersionView]:
    rows = db.execute(
        select(AssignmentVersion, User.login)
        .outerjoin(User, User.id == AssignmentVersion.uploader_id)
        .where(AssignmentVersion.assignment_id == assignment.id)
        .options(joinedload(AssignmentVersion.version).undefer("*"))
        .order_by(AssignmentVersion.created_at.desc())
    )
    return [
        VersionView(
            digest=each.version_digest,
            name=each.version.name,
            title=each.version.title.render(lang),
            max_score=each.version.max_score,
            size=each.version.size,
            published=each.version_digest == assignment.version_digest,
            uploaded_by=login,
            created_at=each.created_at,
            findings=[finding.render(lang) for finding in each.version.findings],
        )
        for each, login in rows
    ]
