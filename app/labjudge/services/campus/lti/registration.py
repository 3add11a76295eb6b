"""Dynamic registration. An admin names the platform's addresses first, and no other is called."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from labjudge.db.database import Db
from labjudge.db.tables.people import User
from labjudge.domain.errors import Refusal
from labjudge.services import audit
from labjudge.services.access import OPERATOR, Actor, actor_of, require_admin
from labjudge.services.campus import handshakes
from labjudge.services.campus.lti import vocabulary
from labjudge.services.campus.lti.platforms import PlatformValues, PlatformView, save_platform
from labjudge.services.campus.lti.tool import ToolAddresses, ensure_key, tool_addresses
from labjudge.services.campus.remote import call, origin_of, parsed
from labjudge.services.names import clean_line

REGISTRATION_MINUTES = 24 * 60
_PURPOSE = "lti registration"


@dataclass(frozen=True, slots=True)
class Invitation:
    url: str
    """To paste into the platform. It works once, within a day."""


class _Configuration(BaseModel, defer_build=True):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str


class _Registered(BaseModel, defer_build=True, coerce_numbers_to_str=True):
    client_id: str
    deployment_id: str | None = None
    tool: dict[str, Any] = Field(default={}, alias=vocabulary.TOOL_CONFIGURATION)


def invite_platform(db: Db, actor: Actor, name: str, addresses: Sequence[str], base_url: str) -> Invitation:
    require_admin(actor)
    name, origins = clean_line(name, "name"), [origin_of(each.strip()) for each in addresses or [""]]
    ensure_key(db)
    with db.writing():
        data = {"name": name, "origins": origins, "admin": actor.id}
        secret = handshakes.begin(db, _PURPOSE, data, minutes=REGISTRATION_MINUTES)
        audit.record(db, actor, "platform.invited", None, name=name, addresses=origins)
    return Invitation(f"{tool_addresses(db, base_url).site}/lti/register/{secret}")


def register(db: Db, secret: str, configuration_url: str, token: str, base_url: str) -> PlatformView:
    """As the admin who made the invitation. A failure leaves it usable."""
    invited = handshakes.peek(db, _PURPOSE, secret)
    admin = _inviter(db, invited["admin"])
    if not configuration_url:
        raise Refusal("lti.paste_into_platform")
    db.let_go()
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    _require_invited(invited["origins"], [configuration_url])
    platform = parsed(_Configuration, call("GET", configuration_url, headers=headers))
    _require_invited(invited["origins"], list(platform.model_dump().values()))
    request = _tool_description(tool_addresses(db, base_url))
    client = parsed(_Registered, call("POST", platform.registration_endpoint, headers=headers, json=request))
    deployment = client.tool.get("deployment_id") or client.deployment_id
    values = PlatformValues(
        name=invited["name"],
        issuer=platform.issuer,
        client_id=client.client_id,
        deployments=(str(deployment),) if deployment else (),
        authorization_url=platform.authorization_endpoint,
        token_url=platform.token_endpoint,
        keys_url=platform.jwks_uri,
        other_origins=tuple(invited["origins"]),
    )
    with db.writing():
        handshakes.take(db, _PURPOSE, secret)
        return save_platform(db, admin, values)


def _inviter(db: Db, user_id: int | None) -> Actor:
    if user_id is None:
        return OPERATOR
    user = db.get(User, user_id)
    if user is None or not user.admin:
        raise handshakes.StaleHandshake
    return actor_of(db, user)


def _require_invited(origins: list[str], urls: list[str]) -> None:
    if others := sorted({origin_of(url) for url in urls} - set(origins)):
        raise Refusal("lti.not_invited", origins=others)


def _tool_description(tool: ToolAddresses) -> dict[str, Any]:
    choosing = {"type": "LtiDeepLinkingRequest", "target_link_uri": tool.deep_linking_url, "label": "labjudge"}
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["client_credentials", "implicit"],
        "client_name": "labjudge",
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url, tool.deep_linking_url],
        "jwks_uri": tool.keys_url,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join([vocabulary.SCORE_SCOPE, vocabulary.LINE_ITEMS_SCOPE, vocabulary.MEMBERS_SCOPE]),
        vocabulary.TOOL_CONFIGURATION: {
            "domain": urlsplit(tool.site).netloc,
            "target_link_uri": tool.launch_url,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [choosing | {"placements": ["assignment_selection", "link_selection"]}],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }
