"""The class list."""

from dataclasses import dataclass, fields
from typing import Annotated

from fastapi import APIRouter, Query, UploadFile

from labjudge.domain.limits import KIB
from labjudge.services.courses import roster
from labjudge.services.courses.classlist.reading import MAX_CLASS_LIST_BYTES
from labjudge.services.courses.roster import RosterImport
from labjudge.services.standings.previews import Change, ScoreMove, change_if
from labjudge.web.bodies import body_limit
from labjudge.web.dependencies import Caller, Db, Language

router = APIRouter(prefix="/api/v1", tags=["people"])


@dataclass(frozen=True, slots=True)
class RosterReply(RosterImport):
    scores: list[ScoreMove]
    """Those that change because their students change lab groups."""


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
    encoding: Annotated[str | None, Query(description="Of a CSV file, in place of the guess.")] = None,
    corrected: Annotated[
        list[str] | None, Query(description="`ROW:LOGIN` for each of `doubts` that corrects that student's number.")
    ] = None,
) -> RosterReply:
    """Import a class list from CSV or XLSX. If any row is unclear, `errors` names each and nothing is imported."""
    name = file.filename or "file"
    moves: list[ScoreMove] = []

    def measured(store: Change) -> None:
        moves.extend(change_if(db, actor, course, store, lambda _: not dry_run).scores)

    found = roster.import_roster(
        db,
        actor,
        course,
        name,
        file.file.read(),
        dry_run=dry_run,
        sheet=sheet,
        encoding=encoding,
        lang=lang,
        corrected=corrected or (),
        through=measured,
    )
    return RosterReply(**{each.name: getattr(found, each.name) for each in fields(found)}, scores=moves)
