"""Which TAs lead a course, and which lab groups each teaches. Nothing here checks anyone's rights."""

from bisect import insort
from collections import defaultdict
from typing import Any

from sqlalchemy import delete, select

from labjudge.db.database import Db
from labjudge.db.tables.lab_groups import LabGroup, TaughtGroup
from labjudge.db.tables.people import Membership, Role
from labjudge.domain.errors import Refusal
from labjudge.services import audit
from labjudge.services.groups import GroupNames
from labjudge.services.names import shown


def taught_groups(db: Db, course_id: int) -> dict[int | None, list[str]]:
    """By user id; empty for anyone else."""
    ties = select(TaughtGroup.user_id, LabGroup.name).join(LabGroup).where(LabGroup.course_id == course_id)
    found: dict[int | None, list[str]] = defaultdict(list)
    for user_id, name in db.execute(ties):
        insort(found[user_id], name)
    return found


def change_duties(db: Db, member: Membership, lead: bool | None, groups: list[str] | None) -> dict[str, Any]:
    """None leaves either as it is. Whoever is no TA loses both. Returns what changed, as `audit.change` does."""
    if member.role is not Role.TA:
        if lead or groups:
            raise Refusal("people.not_a_ta", login=member.user.login)
        lead, groups = False, []
    changed = {} if lead is None else audit.change(member, lead=lead)
    before = taught_groups(db, member.course_id)[member.user_id]
    if groups is not None and (after := _existing(db, member.course_id, groups)) != before:
        ids = select(LabGroup.id).where(LabGroup.course_id == member.course_id)
        db.execute(delete(TaughtGroup).where(TaughtGroup.user_id == member.user_id, TaughtGroup.group_id.in_(ids)))
        chosen = db.scalars(ids.where(LabGroup.name.in_(after))).all()
        db.add_all(TaughtGroup(user_id=member.user_id, group_id=group_id) for group_id in chosen)
        changed["taught_groups"] = {"from": before, "to": after}
    return changed


def _existing(db: Db, course_id: int, texts: list[str]) -> list[str]:
    """A slip makes no group here, as it would leave a confined TA without students."""
    names, found = GroupNames(db, course_id), set()
    for text in texts:
        if (name := names.find(text)) is None:
            raise Refusal("groups.missing", group=shown(text))
        found.add(name)
    return sorted(found)
