"""A launch, from the platform's first request to a verified message.

The message arrives in a POST from another site, which carries none of our cookies. So it is put away under a ticket,
and the browser fetches the next page with that. A student's ticket works only in the browser that began the launch.
A teacher's works in any, as it signs nobody in, and an activity is chosen inside the platform's frame.
"""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.lti import Platform
from labjudge.domain.errors import Forbidden, NotFound, Refusal
from labjudge.services.campus import handshakes
from labjudge.services.campus.id_tokens import is_usable_identifier, verify_id_token
from labjudge.services.campus.lti import vocabulary
from labjudge.services.campus.lti.people import Person, person_from
from labjudge.services.campus.lti.platforms import own_address
from labjudge.services.campus.lti.tool import tool_addresses
from labjudge.services.campus.lti.vocabulary import CLAIM
from labjudge.services.campus.remote import with_query
from labjudge.services.names import MAX_LINE, shown

TICKET_MINUTES = 60
STUDENT, TEACHER = "lti student", "lti teacher"
_LOGIN = "lti login"


@dataclass(frozen=True, slots=True)
class Launch:
    platform_id: int
    deployment: str
    context_id: str
    context_title: str
    person: Person
    is_teacher: bool
    assignment: str
    """Its short name; empty if the activity stands for the whole course."""
    members_url: str | None
    line_items_url: str | None
    line_item_url: str | None
    deep_linking: dict[str, Any] | None
    """The platform's settings, if it asks for an assignment to be chosen."""


def begin_login(db: Db, request: Mapping[str, str], browser: str, base_url: str) -> str:
    """Returns where to send the browser. `browser` is empty in a frame, where no cookie is kept."""
    platform = _asking_platform(db, request.get("iss", ""), request.get("client_id"))
    if not request.get("login_hint"):
        raise Refusal("lti.missing", what="login_hint")
    nonce = secrets.token_urlsafe(32)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": tool_addresses(db, base_url).launch_url,
        "nonce": nonce,
        "state": handshakes.begin(db, _LOGIN, {"platform": platform.id, "nonce": nonce, "browser": browser}),
        **{name: request[name] for name in ("login_hint", "lti_message_hint") if name in request},
    }
    return with_query(platform.authorization_url, query)


def accept_launch(db: Db, state: str, id_token: str) -> tuple[Launch, str]:
    """The verified launch, and its ticket."""
    begun = handshakes.take(db, _LOGIN, state)
    platform = platform_of(db, begun["platform"])
    db.let_go()
    claims = verify_id_token(
        id_token, keys_url=platform.keys_url, issuer=platform.issuer, client_id=platform.client_id, nonce=begun["nonce"]
    )
    launch = _read(platform, claims)
    if not begun["browser"] and launch.deep_linking is None:
        raise Forbidden("lti.wrong_address")
    purpose, browser = (TEACHER, "") if launch.is_teacher else (STUDENT, begun["browser"])
    return launch, handshakes.begin(db, purpose, asdict(launch), browser=browser, minutes=TICKET_MINUTES)


def launch_under(db: Db, purpose: str, ticket: str, browser: str = "") -> Launch:
    data = handshakes.peek(db, purpose, ticket, browser=browser)
    person = Person(**data.pop("person"))
    return Launch(**data, person=person)


def platform_of(db: Db, platform_id: int) -> Platform:
    if (platform := db.get(Platform, platform_id)) is None:
        raise handshakes.StaleHandshake
    return platform


def _asking_platform(db: Db, issuer: str, client_id: str | None) -> Platform:
    registered = db.scalars(select(Platform))
    fitting = [each for each in registered if each.issuer == issuer and client_id in (None, "", each.client_id)]
    if len(fitting) != 1:
        raise NotFound("lti.unknown_platform", issuer=shown(issuer), client_id=shown(client_id or ""))
    return fitting[0]


def _read(platform: Platform, claims: dict[str, Any]) -> Launch:
    deployment = claims.get(CLAIM + "deployment_id")
    if deployment not in platform.deployments:
        raise Forbidden("lti.unknown_deployment", deployment=shown(str(deployment)), platform=platform.name)
    if claims.get(CLAIM + "version") != vocabulary.VERSION:
        raise Refusal("lti.missing", what="version")
    context, grades = _part(claims, CLAIM + "context"), _part(claims, vocabulary.GRADES_CLAIM)
    if not is_usable_identifier(context.get("id")):
        raise Refusal("lti.missing", what="context")
    listed = claims.get(CLAIM + "roles")
    roles = [str(role) for role in listed] if isinstance(listed, list) else []
    is_teacher, deep_linking = vocabulary.is_teacher(roles), _deep_linking(platform, claims)
    if not is_teacher and (deep_linking is not None or not vocabulary.is_student(roles)):
        raise Forbidden("lti.wrong_role")
    return Launch(
        platform_id=platform.id,
        deployment=deployment,
        context_id=context["id"],
        context_title=shown(str(context.get("title") or context.get("label") or context["id"])),
        person=person_from(claims["sub"], claims, _part(claims, CLAIM + "lis").get("person_sourcedid")),
        is_teacher=is_teacher,
        assignment=str(_part(claims, CLAIM + "custom").get(vocabulary.ASSIGNMENT_PARAMETER) or "")[:MAX_LINE],
        members_url=_url(_part(claims, vocabulary.MEMBERS_CLAIM).get("context_memberships_url")),
        line_items_url=_url(grades.get("lineitems")),
        line_item_url=_url(grades.get("lineitem")),
        deep_linking=deep_linking,
    )


def _deep_linking(platform: Platform, claims: dict[str, Any]) -> dict[str, Any] | None:
    match claims.get(CLAIM + "message_type"):
        case "LtiResourceLinkRequest" if _part(claims, CLAIM + "resource_link").get("id"):
            return None
        case "LtiDeepLinkingRequest":
            settings = _part(claims, vocabulary.DEEP_LINKING_CLAIM + "deep_linking_settings")
            if "ltiResourceLink" not in str(settings.get("accept_types")):
                raise Refusal("lti.missing", what="ltiResourceLink")
            own_address(platform, str(settings.get("deep_link_return_url")))
            return {name: settings[name] for name in ("deep_link_return_url", "data") if name in settings}
    raise Refusal("lti.missing", what="message_type, resource_link")


def _part(claims: dict[str, Any], name: str) -> dict[str, Any]:
    part = claims.get(name)
    return part if isinstance(part, dict) else {}


def _url(value: object) -> str | None:
    """Whether it may be called is asked at each call, so that an admin can still add its host."""
    return value if isinstance(value, str) and value and value.isprintable() else None
