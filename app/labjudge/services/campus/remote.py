"""Calling another system. No redirect is followed, so only the address that the caller has checked is reached."""

import ipaddress
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlencode, urlsplit

from pydantic import BaseModel, ValidationError

from labjudge import __version__
from labjudge.domain.errors import Refusal
from labjudge.domain.limits import MIB
from labjudge.domain.text import printable
from labjudge.services.names import shown

if TYPE_CHECKING:
    from ssl import SSLContext

MAX_URL = 2000
MAX_REPLY_BYTES = 16 * MIB
TIMEOUT_SECONDS = 15

Shape = TypeVar("Shape", bound=BaseModel)


class RemoteFailure(Refusal):
    """The other system is out of reach, or did not answer as it should. `status` is that of its reply, if any."""

    @property
    def status(self) -> int | None:
        status = self.message.params.get("status")
        return status if isinstance(status, int) else None


@dataclass(frozen=True, slots=True)
class Reply:
    host: str
    content: bytes
    next_url: str | None
    """From the `Link` header."""

    def json(self) -> Any:
        try:
            return json.loads(self.content)
        except (ValueError, RecursionError):
            raise RemoteFailure("campus.unreadable", host=self.host) from None


def parsed(shape: type[Shape], reply: Reply) -> Shape:
    try:
        return shape.model_validate_json(reply.content)
    except ValidationError:
        raise RemoteFailure("campus.unreadable", host=reply.host) from None


def with_query(url: str, query: Mapping[str, str]) -> str:
    """After any that it has, which stays as it is spelled."""
    return url + ("&" if "?" in url else "?") + urlencode(query)


def origin_of(url: str) -> str:
    """It refuses any address but an HTTPS one, or a plain HTTP one on loopback."""
    if len(url) > MAX_URL:
        raise Refusal("campus.url_too_long", url=shown(url), limit=MAX_URL)
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise Refusal("campus.bad_url", url=shown(url)) from None
    plain = url.isascii() and url.isprintable() and not set(url) & set(" \\")
    secure = parts.scheme == "https" or (parts.scheme == "http" and _is_loopback(host))
    if not (plain and secure and host) or set(parts.netloc) & set("@;,'\"*"):
        raise Refusal("campus.bad_url", url=shown(url))
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    return origin if port in (None, {"http": 80, "https": 443}[parts.scheme]) else f"{origin}:{port}"


def call(method: str, url: str, **options: Any) -> Reply:
    """`options` are those of httpx. Any reply but a success is a `RemoteFailure`. Never call it while writing."""
    import httpx  # here, as a site that calls nobody need not wait for it to load

    host = origin_of(url).partition("://")[2]
    agent = {"User-Agent": f"labjudge/{__version__}"}  # Canvas refuses a request that has none
    give_up, content = time.monotonic() + TIMEOUT_SECONDS, bytearray()
    try:
        with (
            httpx.Client(timeout=TIMEOUT_SECONDS, headers=agent, verify=_trusted_roots()) as client,
            client.stream(method, url, **options) as reply,
        ):
            for piece in reply.iter_bytes():
                content += piece
                if len(content) > MAX_REPLY_BYTES:
                    raise RemoteFailure("campus.too_large", host=host, limit=MAX_REPLY_BYTES)
                if time.monotonic() > give_up:
                    raise RemoteFailure("campus.too_slow", host=host, limit=TIMEOUT_SECONDS)
    except httpx.TimeoutException:
        raise RemoteFailure("campus.too_slow", host=host, limit=TIMEOUT_SECONDS) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        # A fault in the request itself would be told by quoting it, with its secrets.
        why = str(error) if isinstance(error, httpx.NetworkError) else ""
        raise RemoteFailure("campus.unreachable", host=host, why=why or type(error).__name__) from None
    if not reply.is_success:
        is_page = "html" in reply.headers.get("content-type", "")
        said = "" if is_page else " ".join(content[:300].decode(errors="replace").split())
        words = printable(f"{reply.reason_phrase[:200]} {said}".strip())
        raise RemoteFailure("campus.refused", host=host, status=reply.status_code, words=words)
    return Reply(host, bytes(content), reply.links.get("next", {}).get("url"))


@cache
def _trusted_roots() -> "SSLContext":
    import httpx

    return httpx.create_ssl_context()


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
