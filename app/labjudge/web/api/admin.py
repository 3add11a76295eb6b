"""The whole site, for admins."""

from fastapi import APIRouter

from labjudge.services import audit
from labjudge.services.accounts import links, users
from labjudge.services.paging import Page
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import BaseUrl, Caller, Db, Pages

router = APIRouter(prefix="/api/v1", tags=["admin"])


class NewAdmin(Body):
    login: str
    name: str = ""
    email: str | None = None


@router.get("/users")
def list_users(db: Db, actor: Caller, paging: Pages) -> Page[users.UserView]:
    return users.list_users(db, actor, paging)


@router.post("/users/{login}/link", status_code=201)
def create_user_link(db: Db, actor: Caller, login: str, base_url: BaseUrl) -> links.Link:
    """A one-time link that sets any user's password."""
    return links.create_link(db, actor, None, login, base_url)


@router.post("/admins", status_code=201)
def add_admin(db: Db, actor: Caller, body: NewAdmin, confirm: bool = False) -> users.UserView:
    """A new account, or one that exists. A password that was set through a TA's link is dropped.

    Details that contradict the account, or an address that another has, get 409 unless `confirm` is set.
    """
    return users.add_admin(db, actor, body.login, body.name, body.email, confirm=confirm)


@router.delete("/admins/{login}")
def remove_admin(db: Db, actor: Caller, login: str) -> users.UserView:
    """The account stays, with its roles in courses."""
    return users.remove_admin(db, actor, login)


@router.get("/audit")
def site_audit_log(
    db: Db, actor: Caller, paging: Pages, user: str | None = None, by: str | None = None
) -> Page[audit.AuditView]:
    """Changes that belong to no course, newest first."""
    return audit.audit_log(db, actor, None, paging, user=user, by=by)
