"""The lab groups of a course, for its staff."""

from fastapi import APIRouter

from labjudge.services.courses import lab_groups
from labjudge.services.courses.lab_groups import LabGroupView, Merge
from labjudge.services.paging import Page
from labjudge.services.standings import previews
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Pages

router = APIRouter(prefix="/api/v1/courses/{course}/lab-groups", tags=["people"])


class GroupName(Body):
    name: str


class MergeWish(Body):
    into: int
    """The id of the group that is kept."""


@router.get("")
def list_lab_groups(db: Db, actor: Caller, course: str, paging: Pages) -> Page[LabGroupView]:
    return lab_groups.list_lab_groups(db, actor, course, paging)


@router.post("", status_code=201)
def add_lab_group(db: Db, actor: Caller, course: str, body: GroupName) -> LabGroupView:
    """Naming a group for a person, in a class list or for a deadline makes it too."""
    return lab_groups.add_lab_group(db, actor, course, body.name)


@router.patch("/{id}")
def rename_lab_group(db: Db, actor: Caller, course: str, id: int, body: GroupName) -> LabGroupView:
    """Its people and deadlines follow, and the old name goes on meaning it."""
    return lab_groups.rename_lab_group(db, actor, course, id, body.name)


@router.post("/{id}/merge")
def merge_lab_groups(db: Db, actor: Caller, course: str, id: int, body: MergeWish) -> Merge:
    """The kept group takes this one's people and TAs, and its deadlines where it has none of its own."""
    return lab_groups.merge_lab_groups(db, actor, course, id, body.into)


@router.post("/{id}/merge/dry-run")
def preview_merge(db: Db, actor: Caller, course: str, id: int, body: MergeWish) -> previews.ScorePreview:
    """Whose scores the merge would change."""
    return previews.dry_run(db, actor, course, lambda: merge_lab_groups(db, actor, course, id, body))


@router.delete("/{id}", status_code=204)
def delete_lab_group(db: Db, actor: Caller, course: str, id: int) -> None:
    """Only one with no people and no deadlines."""
    lab_groups.delete_lab_group(db, actor, course, id)
