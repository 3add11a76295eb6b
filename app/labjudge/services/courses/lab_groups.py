"""Adding, renaming, merging and deleting lab groups. People, deadlines and TAs follow their group."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, select, update

from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID
from labjudge.db.tables.courses import ASSIGNMENT_ORDER, Assignment, GroupDeadline
from labjudge.db.tables.lab_groups import FormerGroupName, LabGroup, TaughtGroup
from labjudge.db.tables.people import Membership, Role, User
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, managed_course, staff_course
from labjudge.services.groups import spelling_key
from labjudge.services.names import clean_line
from labjudge.services.paging import FIRST_PAGE, Page, Paging


@dataclass(frozen=True, slots=True)
class LabGroupView:
    id: int
    name: str
    students: int
    """Active ones."""
    deadlines: int
    """The assignments in which it has its own."""
    tas: list[str]
    former_names: list[str]
    """A class list or a request that uses one means this group."""
    spelt_like: list[str]
    """Other groups that are probably the same one."""


@dataclass(frozen=True, slots=True)
class MergedDeadline:
    """Of an assignment in which either group has its own."""

    assignment: str
    of_merged: datetime | None
    of_kept: datetime | None
    after: datetime
    """The kept group's, or the merged one's if the kept group has none."""


@dataclass(frozen=True, slots=True)
class Merge:
    merged: str
    kept: str
    people: int
    """Who move."""
    deadlines: list[MergedDeadline]


def list_lab_groups(db: Db, actor: Actor, course: str, paging: Paging = FIRST_PAGE) -> Page[LabGroupView]:
    return paging.of(_views(db, staff_course(db, actor, course).id))


def add_lab_group(db: Db, actor: Actor, course: str, name: str) -> LabGroupView:
    with db.writing():
        course_id = _locked_course_id(db, actor, course)
        group = LabGroup(course_id=course_id, name=_take_name(db, course_id, name))
        db.add(group)
        audit.record(db, actor, "lab_group.added", course_id, lab_group=group.name)
        return _view(db, group)


def rename_lab_group(db: Db, actor: Actor, course: str, group_id: int, name: str) -> LabGroupView:
    with db.writing():
        group = _group(db, _locked_course_id(db, actor, course), group_id)
        old = group.name
        if clean_line(name, "lab_group") != old:
            group.name = _take_name(db, group.course_id, name, group.id)
            _move(db, old, group)
            audit.record(db, actor, "lab_group.renamed", group.course_id, lab_group={"from": old, "to": group.name})
        return _view(db, group)


def plan_merge(db: Db, actor: Actor, course: str, group_id: int, into: int) -> Merge:
    """What `merge_lab_groups` would do."""
    course_id = managed_course(db, actor, course).id
    merged, kept = _group(db, course_id, group_id), _group(db, course_id, into)
    if merged is kept:
        raise Refusal("groups.merged_with_itself")
    rows = db.execute(
        select(Assignment.slug, GroupDeadline.lab_group, GroupDeadline.deadline)
        .join_from(GroupDeadline, Assignment)
        .where(Assignment.course_id == course_id, GroupDeadline.lab_group.in_((merged.name, kept.name)))
        .order_by(*ASSIGNMENT_ORDER)
    )
    times: dict[str, dict[str, datetime]] = defaultdict(dict)
    for slug, name, deadline in rows:
        times[slug][name] = deadline
    deadlines = [
        MergedDeadline(slug, own.get(merged.name), own.get(kept.name), own.get(kept.name) or own[merged.name])
        for slug, own in times.items()
    ]
    people = db.scalars(select(Membership.user_id).where(_members_of(course_id, merged.name))).all()
    return Merge(merged.name, kept.name, len(people), deadlines)


def merge_lab_groups(db: Db, actor: Actor, course: str, group_id: int, into: int) -> Merge:
    with db.writing():
        course_id = _locked_course_id(db, actor, course)
        merge, kept = plan_merge(db, actor, course, group_id, into), _group(db, course_id, into)
        settled = db.scalars(select(GroupDeadline.assignment_id).where(_deadlines_of(course_id, kept.name))).all()
        db.execute(
            delete(GroupDeadline).where(
                GroupDeadline.lab_group == merge.merged, GroupDeadline.assignment_id.in_(settled)
            )
        )
        _move(db, merge.merged, kept)
        db.execute(update(FormerGroupName).where(FormerGroupName.group_id == group_id).values(group_id=kept.id))
        for user_id in db.scalars(select(TaughtGroup.user_id).where(TaughtGroup.group_id == group_id)).all():
            db.execute(db.insert(TaughtGroup).values(user_id=user_id, group_id=kept.id).on_conflict_do_nothing())
        _delete(db, group_id)
        audit.record(db, actor, "lab_group.merged", course_id, **_audited(merge))
        return merge


def delete_lab_group(db: Db, actor: Actor, course: str, group_id: int) -> None:
    """Only one that has no people, active or not, and no deadlines."""
    with db.writing():
        group = _group(db, _locked_course_id(db, actor, course), group_id)
        uses = (
            select(Membership).where(_members_of(group.course_id, group.name)),
            select(GroupDeadline).where(_deadlines_of(group.course_id, group.name)),
        )
        if any(db.scalar(rows.exists().select()) for rows in uses):
            raise Conflict("groups.in_use", name=group.name)
        audit.record(db, actor, "lab_group.deleted", group.course_id, lab_group=group.name)
        _delete(db, group.id)


def _audited(merge: Merge) -> dict[str, Any]:
    """With each deadline that either group lost or gained."""
    details: dict[str, Any] = {"lab_group": {"from": merge.merged, "to": merge.kept}}
    if differing := [each for each in merge.deadlines if each.of_merged != each.of_kept]:
        before = {each.assignment: each.of_merged for each in differing}
        details["group_deadlines"] = {"from": before, "to": {each.assignment: each.after for each in differing}}
    return details


def _locked_course_id(db: Db, actor: Actor, course: str) -> int:
    course_id = managed_course(db, actor, course).id
    lock_course(db, course_id)
    return course_id


def _group(db: Db, course_id: int, group_id: int) -> LabGroup:
    group = db.get(LabGroup, group_id) if 0 < group_id <= MAX_ID else None
    if group is None or group.course_id != course_id:
        raise NotFound("groups.missing", group=group_id)
    return group


def _take_name(db: Db, course_id: int, text: str, own_id: int | None = None) -> str:
    """It may not be spelt like another group's. It ceases to be any group's former name."""
    if not (name := clean_line(text, "lab_group")):
        raise Refusal("groups.unnamed")
    for other in db.scalars(select(LabGroup.name).where(LabGroup.course_id == course_id, LabGroup.id != own_id)):
        if spelling_key(other) == spelling_key(name):
            raise Conflict("groups.exists", name=other)
    db.execute(delete(FormerGroupName).where(FormerGroupName.course_id == course_id, FormerGroupName.name == name))
    return name


def _members_of(course_id: int, name: str) -> ColumnElement[bool]:
    return (Membership.course_id == course_id) & (Membership.lab_group == name)


def _deadlines_of(course_id: int, name: str) -> ColumnElement[bool]:
    assignments = select(Assignment.id).where(Assignment.course_id == course_id)
    return GroupDeadline.assignment_id.in_(assignments) & (GroupDeadline.lab_group == name)


def _move(db: Db, old_name: str, group: LabGroup) -> None:
    db.execute(update(Membership).where(_members_of(group.course_id, old_name)).values(lab_group=group.name))
    db.execute(update(GroupDeadline).where(_deadlines_of(group.course_id, old_name)).values(lab_group=group.name))
    db.add(FormerGroupName(course_id=group.course_id, name=old_name, group_id=group.id))


def _delete(db: Db, group_id: int) -> None:
    db.execute(delete(TaughtGroup).where(TaughtGroup.group_id == group_id))
    db.execute(delete(FormerGroupName).where(FormerGroupName.group_id == group_id))
    db.execute(delete(LabGroup).where(LabGroup.id == group_id))


def _view(db: Db, group: LabGroup) -> LabGroupView:
    return next(view for view in _views(db, group.course_id) if view.name == group.name)


def _views(db: Db, course_id: int) -> list[LabGroupView]:
    groups = db.scalars(select(LabGroup).where(LabGroup.course_id == course_id).order_by(LabGroup.name)).all()
    places = select(Membership.lab_group).where(Membership.course_id == course_id, Membership.active)
    students = Counter(db.scalars(places.where(Membership.role == Role.STUDENT)))
    dated = select(GroupDeadline.lab_group).join(Assignment).where(Assignment.course_id == course_id)
    deadlines = Counter(db.scalars(dated))
    tas, former, spellings = defaultdict(list), defaultdict(list), defaultdict(list)
    ties = select(TaughtGroup.group_id, User.login).join_from(TaughtGroup, User).join(Membership).order_by(User.login)
    for group_id, login in db.execute(ties.where(Membership.course_id == course_id, Membership.active)):
        tas[group_id].append(login)
    for each in db.scalars(select(FormerGroupName).filter_by(course_id=course_id).order_by(FormerGroupName.name)):
        former[each.group_id].append(each.name)
    for group in groups:
        spellings[spelling_key(group.name)].append(group.name)
    return [
        LabGroupView(
            id=group.id,
            name=group.name,
            students=students[group.name],
            deadlines=deadlines[group.name],
            tas=tas[group.id],
            former_names=former[group.id],
            spelt_like=[name for name in spellings[spelling_key(group.name)] if name != group.name],
        )
        for group in groups
    ]
