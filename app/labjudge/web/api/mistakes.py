"""How a class is doing in an assignment: its statistics, its mistake groups and the notes on them."""

from fastapi import APIRouter

from labjudge.services.paging import Page
from labjudge.services.teaching import mistake_notes, mistakes, statistics
from labjudge.services.teaching.mistakes import MistakeGroup, NoteView
from labjudge.services.teaching.statistics import Statistics
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Language, Pages, RowId

router = APIRouter(prefix="/api/v1", tags=["teaching"])

_ASSIGNMENT = "/courses/{course}/assignments/{slug}"


class NewNote(Body):
    text: str


@router.get(f"{_ASSIGNMENT}/statistics")
def get_statistics(db: Db, actor: Caller, course: str, slug: str, lab_group: str | None = None) -> Statistics:
    """The spread of scores, each test's pass rate, submissions by day, and who has not submitted."""
    return statistics.assignment_statistics(db, actor, course, slug, lab_group=lab_group)


@router.get(f"{_ASSIGNMENT}/mistakes")
def list_mistake_groups(
    db: Db, actor: Caller, lang: Language, paging: Pages, course: str, slug: str, lab_group: str | None = None
) -> Page[MistakeGroup]:
    """Students with no accepted program, grouped by how their latest one fails. Largest first."""
    return mistakes.mistake_groups(db, actor, course, slug, lang, paging, lab_group=lab_group)


@router.put(f"{_ASSIGNMENT}/mistakes/{{key}}/note")
def set_mistake_note(db: Db, actor: Caller, course: str, slug: str, key: str, note: NewNote) -> NoteView:
    """Tell everyone who has made this mistake, and whoever makes it later."""
    return mistake_notes.set_note(db, actor, course, slug, key, note.text)


@router.delete(f"{_ASSIGNMENT}/mistakes/{{key}}/note", status_code=204)
def delete_mistake_note(db: Db, actor: Caller, course: str, slug: str, key: str) -> None:
    """Take the note back from everyone."""
    mistake_notes.delete_note(db, actor, course, slug, key)


@router.get("/submissions/{id}/notes")
def list_notes(db: Db, actor: Caller, paging: Pages, id: RowId) -> Page[NoteView]:
    """The notes on this submission's mistake. Its author sees them if the assignment gives full feedback."""
    return paging.of(mistake_notes.notes_on(db, actor, id))
