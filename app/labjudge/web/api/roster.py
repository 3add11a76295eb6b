"""The class list."""

from typing import Annotated

from fastapi import APIRouter, Query, UploadFile

from labjudge.domain.limits import KIB
from labjudge.services.courses import roster
from labjudge.services.courses.classlist.reading import MAX_CLASS_LIST_BYTES
from labjudge.services.courses.roster import RosterImport
from labjudge.web.bodies import body_limit
from labjudge.web.dependencies import Caller, Db, Language

router = APIRouter(prefix="/api/v1", tags=["people"])


@router.post("/courses/{course}/roster")
@body_limit(MAX_CLASS_LIST_BYTES + 64 * KIB)
def import_roster(
    db: Db,
    actor: Caller,
    lang: Language,
    course: str,
    file: UploadFile,
    dry_run: bool = False,
    sheet: str | None = None,
    corrected: Annotated[
        list[str] | None, Query(description="`ROW:LOGIN` for each of `doubts` that corrects that student's number.")
    ] = None,
) -> RosterImport:
    """Import a class list from CSV or XLSX. If any row is unclear, `errors` names each and nothing is imported."""
    name = file.filename or "file"
    return roster.import_roster(
        db, actor, course, name, file.file.read(), dry_run=dry_run, sheet=sheet, lang=lang, corrected=corrected or ()
    )
