"""Launches, deep linking, dynamic registration and the site's public key."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from labjudge.domain.errors import Forbidden
from labjudge.services.campus.lti import course_links, launches, registration
from labjudge.services.campus.lti.tool import public_keys
from labjudge.services.campus.remote import origin_of
from labjudge.services.names import shown
from labjudge.web.dependencies import BaseUrl, Db
from labjudge.web.lti.framed import framed, refusing_in_frame
from labjudge.web.pages.browser.binding import browser_key, remember_browser
from labjudge.web.pages.rendering import language_of, redirect

router = APIRouter(prefix="/lti", include_in_schema=False)


async def _fields(request: Request) -> dict[str, str]:
    sent = await request.form() if request.method == "POST" else request.query_params
    return {name: value for name, value in sent.items() if isinstance(value, str)}


Fields = Annotated[dict[str, str], Depends(_fields)]


@router.get("/keys")
def lti_keys(db: Db) -> Response:
    return JSONResponse(public_keys(db))


@router.api_route("/login", methods=["GET", "POST"])
@refusing_in_frame
def lti_login(request: Request, db: Db, fields: Fields, base_url: BaseUrl) -> Response:
    if fields.get("target_link_uri", "").partition("?")[0].endswith("/lti/choose"):
        return RedirectResponse(launches.begin_login(db, fields, "", base_url), 303)
    # An older browser does not say whether this is a frame, and is offered the new window too.
    if request.headers.get("sec-fetch-dest") != "document" and "window" not in fields:
        return framed(request, "new_window.html", address="/lti/login?" + urlencode(fields | {"window": "own"}))
    response = RedirectResponse(launches.begin_login(db, fields, browser_key(request), base_url), 303)
    remember_browser(request, response)
    return response


@router.post("/launch")
@refusing_in_frame
def lti_launch(request: Request, db: Db, fields: Fields) -> Response:
    if "error" in fields:
        raise Forbidden("lti.refused_by_platform", why=shown(fields.get("error_description") or fields["error"]))
    launch, ticket = launches.accept_launch(db, fields.get("state", ""), fields.get("id_token", ""))
    course_links.note_addresses(db, launch)
    step = "choose" if launch.deep_linking is not None else "link" if launch.is_teacher else "enter"
    return redirect(request, f"/lti/{step}/{ticket}")


@router.get("/choose/{ticket}")
@refusing_in_frame
def lti_choices(request: Request, db: Db, ticket: str) -> Response:
    launch = course_links.teachers_launch(db, ticket, language_of(request))
    return framed(request, "choose.html", launch=launch, ticket=ticket)


@router.post("/choose/{ticket}")
@refusing_in_frame
def lti_choose(request: Request, db: Db, ticket: str, fields: Fields, base_url: BaseUrl) -> Response:
    link = course_links.choose_assignment(db, ticket, fields.get("assignment", ""), base_url, language_of(request))
    return framed(request, "chosen.html", posts_to=origin_of(link.return_url), link=link)


@router.get("/register/{secret}")
@refusing_in_frame
def lti_register(request: Request, db: Db, secret: str, fields: Fields, base_url: BaseUrl) -> Response:
    configuration, token = fields.get("openid_configuration", ""), fields.get("registration_token", "")
    platform = registration.register(db, secret, configuration, token, base_url)
    return framed(request, "registered.html", platform=platform)
