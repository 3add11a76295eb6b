"""How a page route answers: with a template in the reader's language, or with a redirect."""

import hashlib
import secrets
import shlex
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from labjudge import __version__
from labjudge.db.tables.base import now
from labjudge.domain.messages import LANGS, Lang, Message
from labjudge.web import language
from labjudge.web.pages.browser import csrf
from labjudge.web.pages.browser.cookies import Cookie
from labjudge.web.pages.browser.flash import Flash, Tone, leave_flash, read_flash
from labjudge.web.pages.display import formats
from labjudge.web.pages.display.drawing import draw
from labjudge.web.pages.display.outputs import marked_output
from labjudge.web.pages.display.quoted_code import with_code
from labjudge.web.pages.staff.shown import Typed
from labjudge.web.repeats import has_changed_something

STATIC = Path(__file__).parent / "static"
TEMPLATES = Path(__file__).parent / "templates"
FORM_ID = "form_id"

_HIDDEN = Markup('<input type="hidden" name="{}" value="{}">')


def render(request: Request, template: str, /, *, status_code: int = 200, **context: object) -> HTMLResponse:
    """With `course` in the context, a page gets that course's tabs and time zone; `tab` names the current tab."""
    lang = language_of(request)
    # A fragment for htmx has no place for a flash, and leaves it for the next whole page.
    flash = None if "hx-request" in request.headers else read_flash(request)
    token = csrf.token_for(csrf.browser_secret(request))
    frame = {
        "request": request,
        "user": getattr(request.state, "user", None),
        "site_settings": request.app.state.database.settings,
        "course": None,
        "tab": None,
        "flash": flash,
        "theme": Cookie.THEME.read(request),
        "here": return_address(request),
        # No form is taken without the token, so none can lack the id by which a repeat is known.
        "csrf": _HIDDEN.format(csrf.FIELD, token) + _HIDDEN.format(FORM_ID, secrets.token_urlsafe(12)),
        "saved": status_code < 400 and has_changed_something(request),
    }
    response = HTMLResponse(environment(lang).get_template(template).render(frame | context), status_code)
    csrf.remember_visitor(request, response)
    if flash:
        Cookie.FLASH.clear(request, response)
    return response


def redirect(request: Request, address: str, flash: Message | None = None, tone: Tone = "ok") -> RedirectResponse:
    """To an address on this site; any other leads home. `flash` is shown at the top of that page."""
    response = RedirectResponse(local_address(address), 303)
    if flash:
        leave_flash(request, response, Flash(tone, flash.render(language_of(request))))
        csrf.remember_visitor(request, response)
    return response


def local_address(address: str) -> str:
    # A browser reads a backslash as a slash and drops tabs and line ends, so each could hide `//another.host`.
    plain = address.isprintable() and "\\" not in address
    return address if plain and address.startswith("/") and not address.startswith("//") else "/"


def return_address(request: Request) -> str:
    """Where to come back to after signing in or choosing a language. What answered a form cannot be fetched again."""
    if request.method == "GET":
        query = request.scope["query_string"].decode("latin-1")
        return quote(request.scope["path"]) + (f"?{query}" if query else "")
    _, _, after_scheme = request.headers.get("referer", "").partition("://")
    return local_address("/" + after_scheme.partition("/")[2])


def language_of(request: Request) -> Lang:
    """The one chosen on a page, or else the one that the browser asks for."""
    chosen = Cookie.LANGUAGE.read(request)
    return next((lang for lang in LANGS if lang == chosen), None) or language.language_of(request)


@cache
def environment(lang: Lang) -> Environment:
    env = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )

    def translate(code: str | Message, /, **params: object) -> str:
        return (code if isinstance(code, Message) else Message(code, params)).render(lang)

    @pass_context
    def when(context: Context, moment: datetime | None, style: str = "minutes", zone: str | None = None) -> Markup:
        return formats.when(lang, moment, zone or context["course"].time_zone, style)

    env.filters.update(
        when=when,
        shell_words=shlex.join,
        with_code=with_code,
        number=partial(formats.number, lang),
        size=partial(formats.size, lang),
        from_now=partial(formats.from_now, lang),
    )
    env.globals.update(
        t=translate,
        lang=lang,
        static=_static_address,
        attributes=_attributes,
        draw=draw,
        Typed=Typed,
        marked_output=marked_output,
        now=now,
        version=__version__,
    )
    env.globals["ui"] = env.get_template("ui.html").module
    return env


@cache
def _static_address(name: str) -> str:
    """Changes with the file, so that a browser may keep it for good."""
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


def _attributes(given: dict[str, object], **more: object) -> Markup:
    return Markup().join(
        Markup(" {}" if value is True else ' {}="{}"').format(name.replace("_", "-"), value)
        for name, value in (given | more).items()
        if value is not None and value is not False
    )
