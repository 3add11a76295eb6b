"""Every account of the site, for admins: a person's data, and erasing it."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.access import require_admin
from labjudge.services.accounts.users import list_users
from labjudge.services.lifecycle.erasing import erase_person, preview_erasure
from labjudge.services.lifecycle.personal_data import personal_data
from labjudge.services.paging import EVERYTHING
from labjudge.web.api.downloads import attachment
from labjudge.web.dependencies import Db
from labjudge.web.errors import status_of
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.rendering import language_of, redirect, render
from labjudge.web.pages.staff.forms import Refused, SentForm
from labjudge.web.pages.staff.ordering import matches
from labjudge.web.pages.staff.visit import PageNumber, page_of

router = APIRouter(prefix="/admin/users")


@router.get("")
def users_page(request: Request, db: Db, actor: SignedIn, search: str = "", page: PageNumber = 1) -> Response:
    everyone = list_users(db, actor, EVERYTHING).items
    found = [each for each in everyone if matches(search, each.name, each.login, each.email)]
    return render(
        request,
        "staff/users.html",
        users=page_of(page).of(found),
        search=search,
        query=lambda page: "?" + urlencode({"search": search, "page": page}),
    )


@router.get("/{login}")
def user_page(request: Request, db: Db, actor: SignedIn, login: str) -> Response:
    return _user_page(request, db, actor, login)


@router.post("/{login}/data")
def download_users_data(request: Request, db: Db, actor: SignedIn, login: str) -> Response:
    require_admin(actor)
    return attachment(personal_data(db, actor, login, language_of(request)))


@router.post("/{login}/erase")
def erase_user(request: Request, db: Db, actor: SignedIn, login: str, form: SentForm) -> Response:
    try:
        erasure = erase_person(db, actor, login, form.text("confirm"), keep_mentions=form.ticked("keep_mentions"))
    except Refusal as refusal:
        return _user_page(request, db, actor, login, Refused(request.scope["path"], refusal, form))
    if not erasure.compacted:
        return redirect(request, "/admin/users", say("staff_tidying.erased_not_compacted"), "warn")
    return redirect(request, "/admin/users", say("staff_tidying.erased"))


def _user_page(request: Request, db: Db, actor: SignedIn, login: str, refused: Refused | None = None) -> Response:
    status = status_of(refused.refusal) if refused else 200
    return render(
        request, "staff/user.html", status_code=status, person=preview_erasure(db, actor, login), refused=refused
    )
