"""Registering LTI platforms, for admins."""

from dataclasses import fields
from typing import Any

from fastapi import APIRouter, Request, Response

from labjudge.db.editing import turn_to_edit
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.access import Actor
from labjudge.services.campus.lti import platforms
from labjudge.services.campus.lti.platforms import PlatformValues
from labjudge.services.campus.lti.registration import Invitation, invite_platform
from labjudge.services.campus.lti.tool import tool_addresses
from labjudge.services.paging import EVERYTHING
from labjudge.web.dependencies import BaseUrl, Db
from labjudge.web.errors import status_of
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.rendering import redirect, render
from labjudge.web.pages.staff.forms import Refused, SentForm
from labjudge.web.pages.staff.shown import EditConflict, Values, conflicts, merged, shown_in

router = APIRouter(prefix="/admin/lti")

_FIELDS = [each.name for each in fields(PlatformValues)]
_LISTS = ("deployments", "other_origins")


@router.get("")
def platforms_page(request: Request, db: Db, actor: SignedIn) -> Response:
    return _all_platforms(request, db, actor)


@router.post("")
def save_new_platform(request: Request, db: Db, actor: SignedIn, form: SentForm) -> Response:
    try:
        platforms.save_platform(db, actor, _values({name: form.text(name) for name in _FIELDS}))
    except Refusal as refusal:
        return _all_platforms(request, db, actor, Refused(request.scope["path"], refusal, form))
    return redirect(request, router.prefix, say("staff.saved"))


@router.post("/invitation")
def save_invitation(request: Request, db: Db, actor: SignedIn, form: SentForm, base_url: BaseUrl) -> Response:
    try:
        invitation = invite_platform(db, actor, form.text("name"), _listed(form.text("addresses")), base_url)
    except Refusal as refusal:
        return _all_platforms(request, db, actor, Refused(request.scope["path"], refusal, form))
    return _all_platforms(request, db, actor, invitation=invitation)


@router.get("/platforms/{platform_id}")
def platform_page(request: Request, db: Db, actor: SignedIn, platform_id: int) -> Response:
    return _one_platform(request, db, actor, platform_id)


@router.post("/platforms/{platform_id}")
def save_platform(request: Request, db: Db, actor: SignedIn, platform_id: int, form: SentForm) -> Response:
    with turn_to_edit(db.database):
        stored = _texts(platforms.get_platform(db, actor, platform_id))
        try:
            if conflicts(form, stored):
                raise EditConflict("conflicts.conflict")
            sent: Values = merged(form, stored) if shown_in(form) else {name: form.text(name) for name in _FIELDS}
            platforms.save_platform(db, actor, _values(sent), platform_id)
        except Refusal as refusal:
            return _one_platform(request, db, actor, platform_id, Refused(request.scope["path"], refusal, form))
    return redirect(request, router.prefix, say("staff.saved"))


vars(save_platform)["edits"] = True  # it does what `@edits` does, which serves only a course's pages


@router.post("/platforms/{platform_id}/remove")
def remove_platform(request: Request, db: Db, actor: SignedIn, platform_id: int) -> Response:
    platforms.remove_platform(db, actor, platform_id)
    return redirect(request, router.prefix, say("staff.removed"))


def _all_platforms(
    request: Request, db: Db, actor: Actor, refused: Refused | None = None, invitation: Invitation | None = None
) -> Response:
    return render(
        request,
        "staff/lti_platforms.html",
        status_code=status_of(refused.refusal) if refused else 200,
        platforms=platforms.list_platforms(db, actor, EVERYTHING).items,
        tool=tool_addresses(db, str(request.base_url)),
        invitation=invitation,
        refused=refused,
    )


def _one_platform(request: Request, db: Db, actor: Actor, platform_id: int, refused: Refused | None = None) -> Response:
    platform, status = platforms.get_platform(db, actor, platform_id), status_of(refused.refusal) if refused else 200
    context = {"platform": platform, "stored": _texts(platform), "refused": refused}
    return render(request, "staff/lti_platform.html", status_code=status, **context)


def _texts(platform: PlatformValues) -> Values:
    return {name: " ".join(getattr(platform, name)) if name in _LISTS else getattr(platform, name) for name in _FIELDS}


def _values(texts: Values) -> PlatformValues:
    values: dict[str, Any] = {name: _listed(str(text)) if name in _LISTS else text for name, text in texts.items()}
    return PlatformValues(**values)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())
