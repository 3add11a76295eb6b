"""A member of staff on a page of their course: what every route here begins with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Annotated, Self
from urllib.parse import quote, urlencode

from fastapi import Depends, Query, Request, Response

from labjudge.db import database
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Lang, Message
from labjudge.services.access import Actor, staff_assignment, staff_course
from labjudge.services.assignments.assignments import AssignmentView, get_assignment, list_assignments
from labjudge.services.courses.courses import CourseView, get_course
from labjudge.services.courses.people import lab_groups, namesakes, own_lab_groups
from labjudge.services.groups import MINE
from labjudge.services.paging import EVERYTHING, Paging
from labjudge.web.dependencies import Db
from labjudge.web.errors import status_of
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.browser.flash import Tone
from labjudge.web.pages.rendering import language_of, redirect, render
from labjudge.web.pages.staff.forms import Form, Refused, number_field, time_field
from labjudge.web.pages.staff.ordering import alphabetical
from labjudge.web.pages.staff.shown import Typed

PREFIX = "/courses/{course}/staff"

PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


@dataclass(frozen=True, slots=True)
class Visit:
    request: Request
    db: database.Db
    actor: Actor
    course: CourseView
    lang: Lang
    refused: Refused | None = None
    forms: dict[str, Typed] = field(default_factory=dict)
    """Those of the page that it has rendered, by their address in lower case."""

    @property
    def in_course(self) -> tuple[database.Db, Actor, str]:
        """The first three arguments of a course's services."""
        return self.db, self.actor, self.course.slug

    @property
    def home(self) -> str:
        return PREFIX.format(course=self.course.slug)

    def assignment(self, slug: str) -> AssignmentView:
        return get_assignment(*self.in_course, slug, self.lang)

    def assignments(self) -> list[AssignmentView]:
        return list_assignments(*self.in_course, EVERYTHING, self.lang).items

    def lab_groups(self) -> list[str]:
        return sorted(lab_groups(*self.in_course), key=alphabetical)

    def refreshed(self) -> Self:
        return replace(self, course=get_course(*self.in_course))

    def refusing(self, form: Form, refusal: Refusal) -> Self:
        """The page that it renders shows the reason in the form that was sent, with all that was typed."""
        return replace(self, refused=Refused(self.request.scope["path"], refusal, form))

    def render(self, template: str, tab: str, /, **context: object) -> Response:
        status = status_of(self.refused.refusal) if self.refused else 200
        frame = {"course": self.course, "home": self.home, "refused": self.refused, "query": self._query}
        frame["forms"] = self.forms
        frame["time_text"] = partial(time_field, zone=self.course.time_zone)
        frame["number_text"] = partial(number_field, lang=self.lang)
        frame["own_groups"] = partial(own_lab_groups, *self.in_course)
        frame["named"] = self._namer()
        return render(self.request, f"staff/{template}", status_code=status, tab=tab, **frame, **context)

    def go_to(self, path: str, flash: Message | None = None, tone: Tone = "ok") -> Response:
        return redirect(self.request, quote(self.home + path), flash, tone)

    def _namer(self) -> Callable[[str, str], str]:
        """It gives a person's name, with their login where someone else in the course has that name too."""
        shared = cache(lambda: namesakes(*self.in_course))
        return lambda login, name: f"{name} ({login})" if name and login in shared() else name or login

    def _query(self, **changes: object) -> str:
        """This page's query with some values changed. Any change starts again from the first page."""
        values = {**self.request.query_params, "page": None, **changes}
        # An empty `group` is all groups, where no `group` is the reader's own.
        return "?" + urlencode(
            {name: value for name, value in values.items() if value or (name, value) == ("group", "")}
        )


def page_of(number: int, size: int = 100) -> Paging:
    return Paging(size, (number - 1) * size)


def visit_to(request: Request, db: Db, actor: SignedIn, course: str) -> Visit:
    try:
        staff_course(db, actor, course)
        _use_current_slug(request, db, actor, course)
        return Visit(request, db, actor, get_course(db, actor, course), language_of(request))
    finally:
        # The connection is not held while the request waits for its next thread.
        db.close()


def _use_current_slug(request: Request, db: database.Db, actor: Actor, course: str) -> None:
    """A page knows its forms by their address, and one that was opened before a renaming is sent to the old one."""
    template = request.scope["route"].path.split("/")
    if request.method == "POST" and "{slug}" in template:
        path = request.scope["path"].split("/")
        path[template.index("{slug}")] = staff_assignment(db, actor, course, request.path_params["slug"]).slug
        request.scope["path"] = "/".join(path)


StaffVisit = Annotated[Visit, Depends(visit_to)]


def _chosen_group(visit: StaffVisit, group: str | None = None) -> str:
    if group is not None:
        return group
    with visit.db:
        return MINE if own_lab_groups(*visit.in_course) else ""


ChosenGroup = Annotated[str, Depends(_chosen_group)]
"""A list's lab group. Until one is chosen, those that the reader teaches, if any."""
