"""The platforms that an admin has registered."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID
from labjudge.db.tables.campus import IdentityKind
from labjudge.db.tables.courses import Course
from labjudge.db.tables.lti import CourseLink, Platform
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.services import audit
from labjudge.services.access import Actor, require_admin
from labjudge.services.campus.id_tokens import MAX_SUBJECT, is_subject
from labjudge.services.campus.identities import Issuer
from labjudge.services.campus.lti.tool import ensure_key
from labjudge.services.campus.remote import origin_of
from labjudge.services.names import clean_line
from labjudge.services.paging import FIRST_PAGE, Page, Paging


@dataclass(frozen=True, slots=True)
class PlatformValues:
    name: str
    issuer: str
    client_id: str
    deployments: tuple[str, ...]
    authorization_url: str
    token_url: str
    keys_url: str
    other_origins: tuple[str, ...]
    """Where else it may be called, such as a university's own Canvas address."""


@dataclass(frozen=True, slots=True)
class PlatformView(PlatformValues):
    id: int
    courses: list[str]
    """Those that are linked to it."""


def issuer_of(platform: Platform) -> Issuer:
    return Issuer(IdentityKind.LTI, platform.issuer)


def own_address(platform: Platform, url: str) -> str:
    """Every address that a platform names passes through here before it is called."""
    registered = (platform.issuer, platform.authorization_url, platform.token_url, platform.keys_url)
    if origin_of(url) not in map(origin_of, (*registered, *platform.other_origins)):
        raise Refusal("lti.foreign_address", origin=origin_of(url), platform=platform.name)
    return url


def list_platforms(db: Db, actor: Actor, paging: Paging = FIRST_PAGE) -> Page[PlatformView]:
    require_admin(actor)
    return paging.of([_view(db, each) for each in db.scalars(select(Platform).order_by(Platform.id)).all()])


def get_platform(db: Db, actor: Actor, platform_id: int) -> PlatformView:
    return _view(db, _platform(db, actor, platform_id))


def save_platform(db: Db, actor: Actor, values: PlatformValues, platform_id: int | None = None) -> PlatformView:
    """A new one, unless `platform_id` is given."""
    require_admin(actor)
    cleaned = _cleaned(values)
    ensure_key(db)
    try:
        with db.writing():
            if platform_id is None:
                db.add(platform := Platform(**cleaned))
                audit.record(db, actor, "platform.added", None, **cleaned)
            elif changed := audit.change(platform := _platform(db, actor, platform_id), **cleaned):
                changed.setdefault("name", platform.name)
                audit.record(db, actor, "platform.changed", None, **changed)
            db.flush()  # dynamic registration calls this inside a transaction of its own
    except IntegrityError:
        raise Conflict("lti.already_registered") from None
    return _view(db, platform)


def remove_platform(db: Db, actor: Actor, platform_id: int) -> None:
    """Its courses are unlinked. Students keep their identities, for when it is registered again."""
    with db.writing():
        platform = get_platform(db, actor, platform_id)
        audit.record(db, actor, "platform.removed", None, name=platform.name, courses=platform.courses)
        db.execute(delete(Platform).where(Platform.id == platform.id))


def _platform(db: Db, actor: Actor, platform_id: int) -> Platform:
    require_admin(actor)
    found = db.get(Platform, platform_id) if 0 < platform_id <= MAX_ID else None
    if found is None:
        raise NotFound("lti.no_platform", id=platform_id)
    return found


def _view(db: Db, platform: Platform) -> PlatformView:
    linked = select(Course.slug).join(CourseLink).where(CourseLink.platform_id == platform.id).order_by(Course.slug)
    values = {each.name: getattr(platform, each.name) for each in fields(PlatformValues)}
    return PlatformView(**values, id=platform.id, courses=list(db.scalars(linked)))


def _cleaned(values: PlatformValues) -> dict[str, Any]:
    urls = {name: getattr(values, name).strip() for name in ("issuer", "authorization_url", "token_url", "keys_url")}
    for url in urls.values():
        origin_of(url)
    return {
        "name": clean_line(values.name, "name") or origin_of(urls["issuer"]).partition("://")[2],
        "client_id": _identifier(values.client_id, "client_id"),
        "deployments": _distinct(_identifier(each, "deployments") for each in values.deployments),
        "other_origins": _distinct(origin_of(each.strip()) for each in values.other_origins),
        **urls,
    }


def _identifier(text: str, field: str) -> str:
    if not is_subject(text.strip()):
        raise Refusal("lti.bad_identifier", field=say(f"lti.field_{field}"), limit=MAX_SUBJECT)
    return text.strip()


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))
