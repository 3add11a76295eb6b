"""Downloading a person's data, and erasing it."""

from fastapi import APIRouter, Response

from labjudge.services.access import require_admin
from labjudge.services.lifecycle import erasing
from labjudge.services.lifecycle.personal_data import personal_data
from labjudge.web.api.downloads import attachment
from labjudge.web.api.shapes import Body, answers_with
from labjudge.web.dependencies import Caller, Db, Language

router = APIRouter(prefix="/api/v1", tags=["a person's data"])


class ErasureWish(Body):
    confirm: str = ""
    """The login again."""
    keep_mentions: bool = False
    """Leave the texts of others as they are: for a login that is an ordinary word, such as `test`."""


@router.post("/me/data", response_class=Response, responses=answers_with("application/zip"))
def download_own_data(db: Db, actor: Caller, lang: Language) -> Response:
    """Your account, marks, reports, comments, appeals and uploads. The audit log records the download."""
    return attachment(personal_data(db, actor, actor.login, lang))


@router.post("/users/{login}/data", response_class=Response, responses=answers_with("application/zip"))
def download_personal_data(db: Db, actor: Caller, login: str, lang: Language) -> Response:
    """For admins: what that person would get."""
    require_admin(actor)
    return attachment(personal_data(db, actor, login, lang))


@router.post("/users/{login}/erase")
def erase_person(db: Db, actor: Caller, login: str, body: ErasureWish) -> erasing.Erasure:
    """For admins: the account and all its work, in every course. It cannot be undone."""
    return erasing.erase_person(db, actor, login, body.confirm, keep_mentions=body.keep_mentions)


@router.post("/users/{login}/erase/dry-run")
def preview_erasure(db: Db, actor: Caller, login: str) -> erasing.ErasurePreview:
    return erasing.preview_erasure(db, actor, login)


@router.post("/compaction", status_code=204)
def compact_database(db: Db, actor: Caller) -> None:
    """For admins, after an erasure that answered `compacted: false`."""
    erasing.compact_database(db, actor)
