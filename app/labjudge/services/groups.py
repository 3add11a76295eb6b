"""Which lab group a typed name means, and whom a list of that group shows."""

import re
import unicodedata
from collections import defaultdict

from sqlalchemy import ColumnElement, select

from labjudge.db.database import Db
from labjudge.db.tables.lab_groups import FormerGroupName, LabGroup
from labjudge.db.tables.people import Membership, Role
from labjudge.domain.errors import Refusal
from labjudge.services.access import Actor, in_groups_of, looked_after
from labjudge.services.names import clean_line

MINE = "@mine"
"""In a filter, in place of a group's name: the groups that the caller is tied to."""


def spelling_key(name: str) -> tuple[str, ...]:
    """Equal for `Śr 01`, `śr1` and `SR 1`: case, accents, spaces and leading zeros are what spreadsheets change."""
    pieces = re.findall(r"\d+|\S", unicodedata.normalize("NFKD", name.casefold()))
    return tuple(piece.lstrip("0") for piece in pieces if not unicodedata.combining(piece[0]))


class GroupNames:
    """A course's groups as they are now. To add one, make this under `lock_course`, and `save` it."""

    def __init__(self, db: Db, course_id: int) -> None:
        self._db, self._course_id = db, course_id
        self._added: list[str] = []
        names = db.scalars(select(LabGroup.name).where(LabGroup.course_id == course_id)).all()
        former = select(FormerGroupName.name, LabGroup.name).join_from(FormerGroupName, LabGroup)
        self._exact = dict(db.execute(former.where(LabGroup.course_id == course_id)).all())
        self._exact |= {name: name for name in names}
        self._alike: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for spelling, name in self._exact.items():
            self._alike[spelling_key(spelling)].add(name)

    def alike(self, name: str) -> set[str]:
        return self._alike.get(spelling_key(name), set())

    def find(self, text: str | None) -> str | None:
        """The group that has or had this name, or else the only one that is spelt alike."""
        name = clean_line(text, "lab_group")
        if name in self._exact:
            return self._exact[name]
        alike = sorted(self.alike(name))
        if len(alike) > 1:
            raise Refusal("groups.ambiguous", name=name, groups=alike)
        return alike[0] if alike else None

    def find_or_add(self, text: str | None) -> str | None:
        """None for an empty name."""
        name = clean_line(text, "lab_group")
        if name and self.find(name) is None:
            self._added.append(name)
            self._exact[name], self._alike[spelling_key(name)] = name, {name}
        return self.find(name)

    def save(self) -> None:
        self._db.add_all(LabGroup(course_id=self._course_id, name=name) for name in self._added)
        self._added.clear()


def chosen_members(db: Db, actor: Actor, course_id: int, lab_group: str | None = None) -> ColumnElement[bool]:
    """Of a `Membership`: in that course and, if one is named, that group, and looked after by this member of staff."""
    members = (Membership.course_id == course_id) & looked_after(actor, course_id, Membership.user_id)
    if not lab_group:
        return members
    name = GroupNames(db, course_id).find(lab_group)
    if name is None and lab_group == MINE:
        return members & in_groups_of(actor.id, course_id)
    return members & (Membership.lab_group == (name or clean_line(lab_group, "lab_group")))


def active_students(db: Db, actor: Actor, course_id: int, lab_group: str | None = None) -> ColumnElement[bool]:
    """Those of `chosen_members` who are in scores, charts and exports."""
    return (Membership.role == Role.STUDENT) & Membership.active & chosen_members(db, actor, course_id, lab_group)
