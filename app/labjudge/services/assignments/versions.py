"""Versions of a problem: verified, stored whole under their digest, and opened again on any machine."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import BinaryIO

from labjudge.db.database import Db
from labjudge.db.failures import require_room
from labjudge.db.packages import fetch_package, store_package
from labjudge.db.tables.versions import ProblemVersion
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message
from labjudge.problems.problem import Problem

Progress = Callable[[int, int], None]

# Verification times programs, so two at once would disturb each other, and the students' too.
_VERIFYING = threading.Lock()


class Unverified(Refusal):
    """A problem failed `verify`."""

    def __init__(self, name: str, findings: tuple[Message, ...]) -> None:
        super().__init__("assignments.unverified", name=name)
        self.problems = findings


def open_version(db: Db, digest: str, settings: Mapping[str, str]) -> Problem:
    """Its package is fetched only if this machine's cache lacks the version."""
    from labjudge.problems.storage.packages import open_package

    recorded = db.get_one(ProblemVersion, digest).recorded_encodings
    return open_package(digest, partial(fetch_package, db, digest), settings, recorded)


def store_version(db: Db, problem: str | Path, *, verified: bool = False, progress: Progress | None = None) -> str:
    """Returns the digest. `problem` is a bundled name, a folder or a zip, so it must never come from a request.

    What is verified is the very package that is then stored. No rights are checked here.
    """
    from labjudge.problems.storage.packages import open_package, pack

    db.let_go()
    with tempfile.TemporaryFile() as package:
        digest = pack(problem, package)
        if db.get(ProblemVersion, digest):
            return digest
        db.let_go()
        require_room(db.database.engine, db.settings, package.seek(0, 2))
        opened = open_package(digest, partial(_copy, package), {})
        notes = () if verified else _verify(opened, progress)
        sha256, size = store_package(db, package)
    with db.writing():
        version = db.insert(ProblemVersion).values(
            digest=digest,
            name=opened.name,
            title=opened.title,
            max_score=opened.max_score,
            package_sha256=sha256,
            size=size,
            findings=notes,
            shapes=opened.task.shapes,
        )
        db.execute(version.on_conflict_do_nothing())
    return digest


def _copy(package: BinaryIO, target: BinaryIO) -> None:
    package.seek(0)
    shutil.copyfileobj(package, target)


def _verify(problem: Problem, progress: Progress | None) -> tuple[Message, ...]:
    from labjudge.judge.verify import verify

    with _VERIFYING, closing(problem):
        verification = verify(problem, progress)
    if not verification.ok:
        raise Unverified(problem.name, verification.findings)
    return verification.notes
