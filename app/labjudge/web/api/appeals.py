"""Students' questions about a submission or a mark, and the answers."""

from typing import Annotated

from fastapi import APIRouter, Depends

from labjudge.services.paging import Page
from labjudge.services.teaching import appeals
from labjudge.services.teaching.appeals import AppealFilter, AppealView
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Pages, RowId

router = APIRouter(prefix="/api/v1", tags=["appeals"])


class NewAppeal(Body):
    text: str
    submission: int | None = None
    """Without it, the appeal is about your marks in the assignment."""


class NewAppealMessage(Body):
    text: str


class LastAnswer(Body):
    text: str = ""


@router.get("/courses/{course}/appeals")
def list_appeals(
    db: Db, actor: Caller, paging: Pages, course: str, only: Annotated[AppealFilter, Depends()]
) -> Page[AppealView]:
    """Oldest first. A student gets their own. `state=open&lab_group=@mine` are those that wait for you."""
    return appeals.list_appeals(db, actor, course, only, paging)


@router.post("/courses/{course}/assignments/{slug}/appeals", status_code=201)
def open_appeal(db: Db, actor: Caller, course: str, slug: str, body: NewAppeal) -> AppealView:
    """If you have one about the same thing that is not closed, the question is added to that."""
    return appeals.open_appeal(db, actor, course, slug, body.text, body.submission)


@router.get("/appeals/{id}")
def get_appeal(db: Db, actor: Caller, id: RowId) -> AppealView:
    return appeals.get_appeal(db, actor, id)


@router.post("/appeals/{id}/messages", status_code=201)
def reply_to_appeal(db: Db, actor: Caller, id: RowId, body: NewAppealMessage) -> AppealView:
    """A message from staff makes it `answered`, and one from the student `open`."""
    return appeals.reply(db, actor, id, body.text)


@router.post("/appeals/{id}/close")
def close_appeal(db: Db, actor: Caller, id: RowId, body: LastAnswer | None = None) -> AppealView:
    return appeals.close_appeal(db, actor, id, body.text if body else "")
