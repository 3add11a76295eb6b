"""An assignment's problem and its versions, for staff. A zip is the whole body, read once the caller is known."""

import tempfile
from collections.abc import Iterator
from typing import BinaryIO

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from labjudge.db.packages import CHUNK_BYTES
from labjudge.problems.storage.packages import MAX_PACKAGE_BYTES
from labjudge.services.access import managed_assignment, managed_course
from labjudge.services.assignments import publishing
from labjudge.services.assignments.publishing import VersionView
from labjudge.services.paging import Page
from labjudge.web.api.shapes import answers_with, saved_as, takes
from labjudge.web.bodies import body_limit, chunks_of
from labjudge.web.dependencies import Caller, Db, Language, Pages

router = APIRouter(prefix="/api/v1/courses/{course}/assignments/{slug}", tags=["problem versions"])

_ZIP = "application/zip"


@router.put("/problem", openapi_extra=takes(_ZIP))
@body_limit(MAX_PACKAGE_BYTES)
def put_problem(
    db: Db, actor: Caller, course: str, slug: str, request: Request, lang: Language, hidden: bool = False
) -> VersionView:
    """Verify a problem and publish it, as a new assignment or in place of this one's problem.

    The reply comes when verification ends. `hidden` applies to a new assignment.
    """
    exists = publishing.has_assignment(db, managed_course(db, actor, course), slug)
    with publishing.received_zip(db, slug, chunks_of(request)) as problem:
        if exists:
            return publishing.add_version(db, actor, course, slug, problem, publish=True, lang=lang)
        return publishing.add_assignment(db, actor, course, slug, problem, hidden=hidden, lang=lang)


@router.post("/versions", status_code=201, openapi_extra=takes(_ZIP))
@body_limit(MAX_PACKAGE_BYTES)
def add_version(db: Db, actor: Caller, course: str, slug: str, request: Request, lang: Language) -> VersionView:
    """Verify and store a version without publishing it, to try it in a rejudge."""
    managed_assignment(db, actor, course, slug)
    with publishing.received_zip(db, slug, chunks_of(request)) as problem:
        return publishing.add_version(db, actor, course, slug, problem, publish=False, lang=lang)


@router.get("/versions")
def list_versions(db: Db, actor: Caller, course: str, slug: str, paging: Pages, lang: Language) -> Page[VersionView]:
    return publishing.list_versions(db, actor, course, slug, paging, lang)


@router.post("/versions/{digest}/publish")
def publish_version(db: Db, actor: Caller, course: str, slug: str, digest: str, lang: Language) -> VersionView:
    """New uploads are graded on it. No score changes until a rejudge is applied."""
    return publishing.publish_version(db, actor, course, slug, digest, lang)


@router.get("/versions/{digest}/package", response_class=Response, responses=answers_with(_ZIP))
def get_package(db: Db, actor: Caller, course: str, slug: str, digest: str) -> Response:
    """The version as a zip, with its tests and solutions."""
    package = tempfile.TemporaryFile()  # noqa: SIM115  (it outlives this call)
    try:
        publishing.write_package(db, actor, course, slug, digest, package)
    except BaseException:
        package.close()
        raise
    return StreamingResponse(_drained(package), headers=saved_as(f"{slug}.zip"), media_type=_ZIP)


def _drained(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(CHUNK_BYTES), b"")
