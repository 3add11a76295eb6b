"""The language and the colours of the pages, which each browser remembers."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from labjudge.domain.messages import Lang
from labjudge.web.pages.browser.cookies import YEAR_SECONDS, Cookie
from labjudge.web.pages.rendering import redirect

router = APIRouter()


@router.post("/preferences")
def choose(
    request: Request,
    language: Annotated[Lang | None, Form()] = None,
    theme: Annotated[Literal["auto", "light", "dark"] | None, Form()] = None,
    back: Annotated[str, Form()] = "/",
) -> Response:
    response = redirect(request, back)
    for cookie, value in ((Cookie.LANGUAGE, language), (Cookie.THEME, theme)):
        if value:
            cookie.write(request, response, value, YEAR_SECONDS)
    return response
