"""One's own account: signing in, the password, tokens."""

from dataclasses import dataclass

from fastapi import APIRouter

from labjudge.services.accounts import links, signing_in, tokens
from labjudge.services.paging import Page
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Address, Caller, Db, Pages, RowId

router = APIRouter(prefix="/api/v1", tags=["account"])


@dataclass(frozen=True, slots=True)
class Me:
    login: str
    name: str
    admin: bool


class TokenWish(Body):
    name: str = ""
    days: int | None = None
    """How long it lasts; by default until it is revoked."""


class SignIn(TokenWish):
    login: str
    password: str


class PasswordChange(Body):
    current_password: str
    new_password: str


class Welcome(Body):
    secret: str
    """The last part of a one-time link."""
    password: str


@router.post("/sign-in", status_code=201)
def sign_in(db: Db, address: Address, body: SignIn) -> tokens.NewToken:
    """Get a token for a login and a password. Wrong guesses are throttled."""
    actor = signing_in.password_actor(db, body.login, body.password, address)
    return tokens.create_token(db, actor, body.name, body.days)


@router.post("/welcome")
def use_link(db: Db, body: Welcome) -> Me:
    """Set a password with a one-time link."""
    actor = links.redeem_link(db, body.secret, body.password)
    return Me(actor.login, actor.name, actor.admin)


@router.get("/me")
async def get_me(actor: Caller) -> Me:
    return Me(actor.login, actor.name, actor.admin)


@router.put("/me/password", status_code=204)
def change_password(db: Db, actor: Caller, address: Address, body: PasswordChange) -> None:
    """Ends every browser session. Tokens stay."""
    signing_in.change_password(db, actor, body.current_password, body.new_password, address)


@router.get("/me/tokens")
def list_tokens(db: Db, actor: Caller, paging: Pages) -> Page[tokens.TokenView]:
    return tokens.list_tokens(db, actor, paging)


@router.post("/me/tokens", status_code=201)
def create_token(db: Db, actor: Caller, body: TokenWish) -> tokens.NewToken:
    """The token is shown this once."""
    return tokens.create_token(db, actor, body.name, body.days)


@router.delete("/me/tokens/{id}", status_code=204)
def revoke_token(db: Db, actor: Caller, id: RowId) -> None:
    tokens.revoke_token(db, actor, id)
