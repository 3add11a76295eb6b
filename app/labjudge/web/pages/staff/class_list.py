"""Importing a class list after a preview. The file travels inside the preview's form, so no server has to keep it."""

import base64
from collections import Counter

from fastapi import APIRouter, Response

from labjudge.domain.encodings import title_of
from labjudge.domain.errors import Refusal
from labjudge.domain.limits import KIB
from labjudge.domain.messages import say
from labjudge.services.courses.classlist.reading import CODE_PAGES, MAX_CLASS_LIST_BYTES, SeveralSheets
from labjudge.services.courses.roster import RosterChange, import_roster
from labjudge.services.standings.previews import Change
from labjudge.web.bodies import body_limit
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit, Visit

router = APIRouter(prefix=PREFIX + "/class-list")

# One field of a form may hold a mebibyte.
_PIECE_BYTES = 512 * KIB
# The code pages of Excel's "CSV (MS-DOS)" and "CSV (Macintosh)" are never guessed, but can be chosen.
_ENCODINGS = [(title, title) for title in map(title_of, (*CODE_PAGES, "cp852", "mac-latin2", "utf-8"))]


@router.get("")
def class_list_page(visit: StaffVisit) -> Response:
    return _page(visit)


@router.post("")
@body_limit(MAX_CLASS_LIST_BYTES * 4 // 3 + 64 * KIB)
def save_class_list(visit: StaffVisit, form: SentForm) -> Response:
    """Without `confirm`, only a preview."""
    question: Response | None = None

    def store_or_ask(store: Change) -> None:
        nonlocal question
        question = change_or_ask(visit, form, store, back="/class-list")

    try:
        filename, content = _file(form)
        sheet, confirmed = form.text("sheet") or None, form.ticked("confirm")
        encoding = form.text("encoding") or None
        corrected = [form.text(name) for name in form.fields if name.startswith("doubt.") and form.text(name)]
        found = import_roster(
            *visit.in_course,
            filename,
            content,
            dry_run=not confirmed,
            sheet=sheet,
            encoding=encoding,
            lang=visit.lang,
            corrected=corrected,
            through=store_or_ask if confirmed else None,
        )
    except SeveralSheets as refusal:
        return _page(visit, sheets=refusal.sheets, carried=_carried(filename, content))
    except Refusal as refusal:
        return _page(visit.refusing(form, refusal))
    if question:
        return question
    counts = Counter(student.change for student in found.students)
    if not confirmed:
        carried, encoding = _carried(filename, content), encoding or found.assumed_encoding
        return _page(visit, preview=found, counts=counts, sheet=sheet, encoding=encoding, carried=carried)
    added, updated = counts[RosterChange.NEW] + counts[RosterChange.ENROLLED], counts[RosterChange.UPDATED]
    return visit.go_to("/people", say("staff_people.imported", added=added, updated=updated))


def _page(visit: Visit, **found: object) -> Response:
    context = {"preview": None, "sheets": (), "encodings": _ENCODINGS, "limit": MAX_CLASS_LIST_BYTES, **found}
    return visit.render("class_list.html", "people", **context)


def _file(form: Form) -> tuple[str, bytes]:
    if not form.text("filename"):
        file = form.file("file")
        return file.filename or "", file.file.read()
    try:
        return form.text("filename"), b"".join(base64.b64decode(piece, validate=True) for piece in form.texts("piece"))
    except ValueError:
        raise Refusal("pages.unreadable_request") from None


def _carried(filename: str, content: bytes) -> list[tuple[str, str]]:
    pieces = (content[start : start + _PIECE_BYTES] for start in range(0, len(content), _PIECE_BYTES))
    return [("filename", filename), *(("piece", base64.b64encode(piece).decode()) for piece in pieces)]
