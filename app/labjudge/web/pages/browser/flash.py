"""One sentence carried across a redirect, in a cookie that is signed so that no one else can put words on a page."""

import base64
import hmac
from dataclasses import dataclass
from typing import Literal

from fastapi import Request, Response

from labjudge.web.pages.browser.cookies import Cookie, signature
from labjudge.web.pages.browser.csrf import browser_secret

Tone = Literal["ok", "warn", "bad", "info"]

# Even at four bytes a character, this fits in the 4,096 bytes that a browser keeps.
_MAX_CHARACTERS = 700
_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Flash:
    tone: str
    text: str


def leave_flash(request: Request, response: Response, flash: Flash, secret: str | None = None) -> None:
    """Give `secret` if this response gives the browser a new one."""
    text = flash.text if len(flash.text) <= _MAX_CHARACTERS else flash.text[:_MAX_CHARACTERS] + "…"
    body = f"{flash.tone}.{base64.urlsafe_b64encode(text.encode(errors='replace')).decode().rstrip('=')}"
    Cookie.FLASH.write(request, response, f"{body}.{signature(secret or browser_secret(request), body)}", _SECONDS)


def read_flash(request: Request) -> Flash | None:
    body, _, signed = Cookie.FLASH.read(request).rpartition(".")
    if not body or not hmac.compare_digest(signed.encode(), signature(browser_secret(request), body).encode()):
        return None
    tone, _, text = body.partition(".")
    try:
        return Flash(tone, base64.urlsafe_b64decode(text + "==").decode())
    except ValueError:
        return None
