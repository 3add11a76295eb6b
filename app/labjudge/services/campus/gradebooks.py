"""A class's scores as the files that Moodle's and Canvas's gradebooks import.

Both match identifiers exactly and read a decimal point in any language, so nothing here is written for Excel.
"""

from collections.abc import Callable
from typing import Literal

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.domain.errors import Conflict
from labjudge.services.access import Actor, is_visible, staff_course
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.scores.exports import download_name
from labjudge.services.scores.scores import ScoreColumn, ScoreRow, class_scores
from labjudge.services.scores.spreadsheets import MEDIA_TYPES, Cell, Download, as_csv
from labjudge.services.standings.withholding import is_withheld

Gradebook = Literal["moodle", "canvas"]

_MOODLE_IDENTIFIERS: dict[str, Callable[[ScoreRow], str | None]] = {
    "Username": lambda row: row.user,
    "ID number": lambda row: row.student_id,
    "Email address": lambda row: row.email,
}
# Canvas refuses a file unless it starts with these, in this order. `ID` is its own number, which is not known here.
_CANVAS_HEADER = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_CANVAS_MAXIMA = "Points Possible"


def export_gradebook(
    db: Db, actor: Actor, course: str, gradebook: Gradebook, *, lab_group: str | None = None
) -> Download:
    """Columns go by short names: titles may repeat, and Canvas takes the 2 in `Lists (2)` for an assignment's id."""
    scores = class_scores(db, actor, course, lab_group=lab_group)
    assignments = assignments_of(db, staff_course(db, actor, course))
    ready = {each.slug for each in assignments if not _is_kept_back(each) and _has_begun(each, scores.items)}
    columns = [column for column in scores.assignments if column.slug in ready]
    if not columns:
        raise Conflict("gradebooks.nothing_to_export")
    rows = (_for_moodle if gradebook == "moodle" else _for_canvas)(columns, scores.items)
    content = as_csv(rows, "en", for_excel=False, blank="-" if gradebook == "moodle" else "")
    return Download(f"{download_name(course, lab_group, gradebook)}.csv", MEDIA_TYPES["csv"], content)


def kept_back(db: Db, actor: Actor, course: str) -> list[str]:
    """The assignments that are left out, as students would read in the gradebook what they may not see here."""
    return [each.slug for each in assignments_of(db, staff_course(db, actor, course)) if _is_kept_back(each)]


def _is_kept_back(assignment: Assignment) -> bool:
    return is_withheld(assignment) or assignment.marks_kept_since is not None


def _has_begun(assignment: Assignment, students: list[ScoreRow]) -> bool:
    return is_visible(assignment) or any(row.scores.get(assignment.slug) is not None for row in students)


def _for_moodle(columns: list[ScoreColumn], students: list[ScoreRow]) -> list[list[Cell]]:
    """Moodle gives the scores of a row with an empty identifier to the student above it. One that matches nobody
    stops the import, and is quoted in the error."""
    known = {heading: read for heading, read in _MOODLE_IDENTIFIERS.items() if any(map(read, students))}
    rows: list[list[Cell]] = [[*known, "Full name", *(column.slug for column in columns)]]
    for row in students:
        identifiers = [read(row) or f"(none for {row.user})" for read in known.values()]
        rows.append([*identifiers, row.name, *(row.scores[column.slug] for column in columns)])
    return rows


def _for_canvas(columns: list[ScoreColumn], students: list[ScoreRow]) -> list[list[Cell]]:
    rows: list[list[Cell]] = [
        [*_CANVAS_HEADER, *(column.slug for column in columns)],
        [_CANVAS_MAXIMA, None, None, None, None, *(column.max_score for column in columns)],
    ]
    for row in students:
        # Where no identifier matches, Canvas takes the first student of that name. With the login added, it asks.
        name = f"{row.name} ({row.user})".replace(_CANVAS_MAXIMA, _CANVAS_MAXIMA.lower()).lstrip()
        rows.append([name, None, row.student_id, row.user, row.lab_group, *(row.scores[each.slug] for each in columns)])
    return rows
