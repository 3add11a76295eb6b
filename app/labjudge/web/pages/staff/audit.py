"""The audit log, put into words."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Request, Response

from labjudge.domain.messages import Lang, catalogue, say
from labjudge.services.audit import AuditView, audit_log
from labjudge.web.dependencies import Db
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.display import formats
from labjudge.web.pages.rendering import language_of, render
from labjudge.web.pages.staff.visit import PREFIX, PageNumber, StaffVisit, page_of

router = APIRouter()

_TIMES = {"opens_at", "deadline", "group_deadlines", "submitted_at", "results_at"}
_DIGESTS = {"version", "version_digest"}
_CHOICES = {"role", "counting", "feedback", "late_penalty_per", "ta_access"}


@dataclass(frozen=True, slots=True)
class Detail:
    name: str
    label: str
    before: str | None
    """None if there was no value to change."""
    after: str


@dataclass(frozen=True, slots=True)
class Line:
    entry: AuditView
    action: str
    details: list[Detail]


@router.get(PREFIX + "/audit")
def audit_page(visit: StaffVisit, assignment: str = "", user: str = "", by: str = "", page: PageNumber = 1) -> Response:
    log = audit_log(*visit.in_course, page_of(page, 50), assignment=assignment, user=user, by=by)
    lines = [in_words(entry, visit.lang, visit.course.time_zone) for entry in log.items]
    chosen = {"assignment": assignment, "user": user, "by": by}
    return visit.render("audit.html", "audit", log=log, lines=lines, chosen=chosen, assignments=visit.assignments())


@router.get("/admin/audit")
def site_audit_page(request: Request, db: Db, actor: SignedIn, page: PageNumber = 1) -> Response:
    log, zone = audit_log(db, actor, None, page_of(page, 50)), db.settings.time_zone
    lines = [in_words(entry, language_of(request), zone) for entry in log.items]
    context = {"log": log, "lines": lines, "zone": zone, "query": lambda page: f"?page={page}"}
    return render(request, "staff/site_audit.html", status_code=200, **context)


def in_words(entry: AuditView, lang: Lang, zone: str) -> Line:
    details = []
    for name, value in entry.details.items():
        is_change = isinstance(value, dict) and value.keys() == {"from", "to"}
        before, after = (value["from"], value["to"]) if is_change else (None, value)
        if before not in (None, "") or after not in (None, ""):
            was = None if before in (None, "", {}) else _value(name, before, lang, zone)
            details.append(Detail(name, _named("field", name, lang), was, _value(name, after, lang, zone)))
    return Line(entry, _named("action", entry.action, lang), details)


def _named(kind: str, name: str, lang: Lang) -> str:
    """What the catalogue does not know is shown as it was stored."""
    key = f"{kind}_{name.replace('.', '_')}"
    return say(f"staff_audit.{key}").render(lang) if key in catalogue("staff_audit") else name


def _value(name: str, value: Any, lang: Lang, zone: str) -> str:
    if value in (None, "", {}, []):
        return formats.NOTHING
    if isinstance(value, bool):
        return say("staff_audit.yes" if value else "staff_audit.no").render(lang)
    if isinstance(value, float):
        return formats.number(lang, value, 6)
    if isinstance(value, list):
        return ", ".join(_value(name, each, lang, zone) for each in value)
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_value(name, each, lang, zone)}" for key, each in value.items())
    if name in _TIMES:
        return formats.when(lang, datetime.fromisoformat(value), zone).striptags()
    if name in _CHOICES:
        return _named("value", value, lang)
    return str(value)[:12] if name in _DIGESTS else str(value)
