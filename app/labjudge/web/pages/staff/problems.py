"""Uploading a problem: as a new assignment, or as a new version of one."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from fastapi import APIRouter, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.limits import MIB
from labjudge.domain.messages import say
from labjudge.problems.loading import bundled_names
from labjudge.problems.storage.packages import MAX_PACKAGE_BYTES
from labjudge.services.assignments import publishing
from labjudge.services.paging import EVERYTHING
from labjudge.web.api.versions import get_package
from labjudge.web.bodies import body_limit
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit, Visit

router = APIRouter(prefix=PREFIX)

_WITH_THE_FORM = MAX_PACKAGE_BYTES + MIB


@router.get("/new-assignment")
def new_assignment_page(visit: StaffVisit) -> Response:
    return visit.render("new_assignment.html", "dashboard", bundled=bundled_names(), limit=MAX_PACKAGE_BYTES)


@router.post("/new-assignment")
@body_limit(_WITH_THE_FORM)
def save_new_assignment(visit: StaffVisit, form: SentForm) -> Response:
    slug = form.text("slug").strip()
    try:
        with _problem(visit, slug, form) as problem:
            publishing.add_assignment(*visit.in_course, slug, problem, hidden=form.ticked("hidden"))
    except Refusal as refusal:
        return new_assignment_page(visit.refusing(form, refusal))
    return visit.go_to(f"/assignments/{visit.assignment(slug).slug}/problem", say("staff_problem.added"))


@router.get("/assignments/{slug}/problem")
def problem_page(visit: StaffVisit, slug: str) -> Response:
    versions = publishing.list_versions(*visit.in_course, slug, EVERYTHING, visit.lang).items
    context = {"versions": versions, "bundled": bundled_names(), "limit": MAX_PACKAGE_BYTES}
    return visit.render("problem.html", "dashboard", assignment=visit.assignment(slug), **context)


@router.post("/assignments/{slug}/problem")
@body_limit(_WITH_THE_FORM)
def save_problem_version(visit: StaffVisit, slug: str, form: SentForm) -> Response:
    slug = visit.assignment(slug).slug
    try:
        with _problem(visit, slug, form) as problem:
            version = publishing.add_version(*visit.in_course, slug, problem, publish=False)
    except Refusal as refusal:
        return problem_page(visit.refusing(form, refusal), slug)
    done = "staff_problem.same" if version.published else "staff_problem.stored"
    return visit.go_to(f"/assignments/{slug}/problem", say(done, version=version.digest[:12]))


@router.post("/assignments/{slug}/versions/{digest}/publish")
def publish_problem_version(visit: StaffVisit, slug: str, digest: str, form: SentForm) -> Response:
    version, page = publishing.get_version(*visit.in_course, slug, digest), f"/assignments/{slug}/problem"
    assignment = visit.assignment(slug)
    old, new = assignment.max_score, round(version.max_score + assignment.rubric_points, 6)
    warning = None if old == new else say("staff_confirm.other_total", old=old, new=new)
    publish = publishing.prepare_publishing(*visit.in_course, slug, digest)
    question = change_or_ask(visit, form, publish, page, warning)
    return question or visit.go_to(page, say("staff_problem.now_published", version=version.digest[:12]))


@router.get("/assignments/{slug}/versions/{digest}/package")
def download_problem_version(visit: StaffVisit, slug: str, digest: str) -> Response:
    return get_package(*visit.in_course, visit.assignment(slug).slug, digest)


def _problem(visit: Visit, slug: str, form: Form) -> AbstractContextManager[str | Path]:
    if bundled := form.text("bundled"):
        if form.has_file("file"):
            raise Refusal("staff_problem.two_sources")
        return nullcontext(bundled)
    chunks: Iterator[bytes] = iter(partial(form.file("file").file.read, MIB), b"")
    return publishing.received_zip(visit.db, slug, chunks)
