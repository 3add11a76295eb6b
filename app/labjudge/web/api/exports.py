"""A course's scores, sources and one-time links as files."""

from typing import Any

from fastapi import APIRouter, Response

from labjudge.services.campus import gradebooks
from labjudge.services.scores import exports, source_archive
from labjudge.services.scores.spreadsheets import MEDIA_TYPES, Format
from labjudge.services.teaching import feedback_export
from labjudge.web.api.downloads import attachment
from labjudge.web.api.shapes import answers_with
from labjudge.web.dependencies import BaseUrl, Caller, Db, Language

router = APIRouter(prefix="/api/v1/courses/{course}/exports", tags=["exports"], default_response_class=Response)

_SPREADSHEET: dict[int | str, dict[str, Any]] = {
    200: {"content": {kind: answers_with(kind)[200]["content"][kind] for kind in MEDIA_TYPES.values()}}
}


@router.get("/scores", responses=_SPREADSHEET)
def export_scores(
    db: Db, actor: Caller, lang: Language, course: str, format: Format = "csv", lab_group: str | None = None
) -> Response:
    """For Excel in the language asked for: in Polish, a CSV file has semicolons and decimal commas."""
    return attachment(exports.export_scores(db, actor, course, format, lang, lab_group=lab_group))


@router.get("/gradebook", responses=answers_with("text/csv"))
def export_gradebook(
    db: Db, actor: Caller, course: str, gradebook: gradebooks.Gradebook = "moodle", lab_group: str | None = None
) -> Response:
    """For Moodle's or Canvas's import, without assignments whose results or marks are not released."""
    return attachment(gradebooks.export_gradebook(db, actor, course, gradebook, lab_group=lab_group))


@router.get("/feedback", responses=_SPREADSHEET)
def export_feedback(
    db: Db, actor: Caller, lang: Language, course: str, format: Format = "csv", lab_group: str | None = None
) -> Response:
    """A row for each note with rubric marks, each comment, and each message of an appeal."""
    return attachment(feedback_export.export_feedback(db, actor, course, format, lang, lab_group=lab_group))


@router.get("/sources", responses=answers_with("application/zip"))
def export_sources(
    db: Db, actor: Caller, course: str, assignment: str | None = None, lab_group: str | None = None
) -> Response:
    """The submissions that count, as uploaded, in a zip laid out as `assignment/login/file`."""
    return attachment(source_archive.export_sources(db, actor, course, assignment=assignment, lab_group=lab_group))


@router.post("/links", responses=_SPREADSHEET)
def export_links(
    db: Db,
    actor: Caller,
    lang: Language,
    base_url: BaseUrl,
    course: str,
    format: Format = "xlsx",
    lab_group: str | None = None,
    everyone: bool = False,
) -> Response:
    """A mail-merge sheet of links for students with no password, or for everyone. Their older links stop working."""
    sheet = exports.export_links(db, actor, course, base_url, format, lang, lab_group=lab_group, everyone=everyone)
    return attachment(sheet)
