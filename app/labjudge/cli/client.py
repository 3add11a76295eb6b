"""The server that `LABJUDGE_URL` names, spoken to with `LABJUDGE_TOKEN`."""

import os
import re
import ssl
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx

from labjudge import __version__
from labjudge.cli.language import chosen_language
from labjudge.domain.errors import JudgeFailure, NotFound, Refusal
from labjudge.domain.messages import Message, say, verbatim
from labjudge.domain.text import printable

_PASSING_FAULTS = (502, 503, 504)
_PAGE = 5000


class Client:
    """A request is repeated through an outage, so each must be harmless to send twice."""

    def __init__(self, http: httpx.Client, url: str, patience: float) -> None:
        self._http = http
        self._patience = patience
        self.url = url

    def get(self, *path: object, **query: object) -> dict[str, Any]:
        return self._ask("GET", path, params=query)

    def post(self, *path: object, key: str | None = None, **request: Any) -> dict[str, Any]:
        return self._ask("POST", path, headers={"Idempotency-Key": key} if key else {}, **request)

    def items(self, *path: object) -> list[dict[str, Any]]:
        """Of every page."""
        found: list[dict[str, Any]] = []
        while True:
            page = self.get(*path, limit=_PAGE, offset=len(found))
            found += page["items"]
            if not page["items"] or len(found) >= page["total"]:
                return found

    def _ask(self, method: str, path: tuple[object, ...], **request: Any) -> dict[str, Any]:
        address = "/".join([self.url, "api/v1", *(quote(printable(str(part)), safe="") for part in path)])
        give_up, pause = None, 0.1
        while True:
            try:
                reply = self._http.request(method, address, **request)
                if reply.status_code not in _PASSING_FAULTS:
                    return self._read(reply)
                reason = f"{reply.status_code} {reply.reason_phrase}"
            except httpx.RequestError as error:
                reason = str(error) or type(error).__name__
                if "[SSL" in reason and "EOF" not in reason:  # waiting will not mend a certificate
                    raise JudgeFailure("remote.unreachable", url=self.url, reason=reason) from None
            if give_up is None:
                give_up = time.monotonic() + self._patience
                if self._patience:
                    note(say("remote.retrying", url=self.url, reason=reason, seconds=self._patience))
            if time.monotonic() >= give_up:
                raise JudgeFailure("remote.unreachable", url=self.url, reason=reason)
            time.sleep(pause)
            pause = min(2 * pause, 3)

    def _read(self, reply: httpx.Response) -> dict[str, Any]:
        if reply.is_redirect:  # not followed, as the token would go along
            raise Refusal("remote.moved", url=self.url, target=reply.headers.get("location", "")[:200])
        try:
            body = reply.json()
        except ValueError:
            body = None
        if reply.is_success and isinstance(body, dict):
            return body
        message = say("remote.not_labjudge", url=self.url, status=f"{reply.status_code} {reply.reason_phrase}")
        if isinstance(body, dict) and isinstance(body.get("detail"), str) and "code" in body:
            message = verbatim(body["detail"])
        if reply.is_server_error:
            raise JudgeFailure(message)
        raise (NotFound if reply.status_code == httpx.codes.NOT_FOUND else Refusal)(message)


@contextmanager
def connect(patience: float) -> Iterator[Client]:
    """`patience` is how many seconds of outage to sit out."""
    url, token = (_variable(name) for name in ("LABJUDGE_URL", "LABJUDGE_TOKEN"))
    if not re.fullmatch(r"[!-~]+", token):
        raise Refusal("remote.bad_token")
    headers = {
        "Authorization": f"Bearer {token}",
        "Accept-Language": chosen_language(),
        "User-Agent": f"labjudge/{__version__} httpx/{httpx.__version__}",
    }
    url = _site_address(url)
    try:
        # The system's certificates, as a university often has an authority of its own.
        trusted = ssl.create_default_context()
        if not trusted.get_ca_certs():
            trusted = httpx.create_ssl_context()
        http = httpx.Client(headers=headers, timeout=httpx.Timeout(60, connect=10), verify=trusted)
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise Refusal("remote.bad_proxy", reason=type(error).__name__) from None
    with http:
        yield Client(http, url, patience)


def note(message: Message) -> None:
    """On standard error, which leaves standard output to the result."""
    print(printable(message.render(chosen_language())), file=sys.stderr, flush=True)


def _variable(name: str) -> str:
    # Windows keeps the quotes of `set NAME="value"`.
    if value := os.environ.get(name, "").strip().strip("\"'"):
        return value
    raise Refusal("remote.no_url" if name == "LABJUDGE_URL" else "remote.no_token")


def _site_address(given: str) -> str:
    try:
        url = httpx.URL(given)
        fits = url.scheme in ("http", "https") and not (url.userinfo or url.query or url.fragment)
        fits = fits and 0 < (url.port or 80) < 2**16 and bool(re.fullmatch(rb"[\w.:-]+", url.host.encode("idna")))
    except (httpx.InvalidURL, UnicodeError):
        fits = False
    if not fits:
        raise Refusal("remote.bad_url")
    return str(url).rstrip("/").removesuffix("/api/v1")
