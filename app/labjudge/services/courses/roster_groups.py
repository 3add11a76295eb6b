"""Which lab group each row of a class list means, and what the reader should know about it."""

from collections import defaultdict

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, GroupDeadline
from labjudge.domain.messages import Message, say
from labjudge.services.groups import GroupNames


class ListedGroups:
    def __init__(self, db: Db, course_id: int) -> None:
        self.names = GroupNames(db, course_id)
        self._said: list[Message] = []
        self._dated: dict[str | None, set[str]] = defaultdict(set)
        deadlines = select(GroupDeadline.lab_group, Assignment.slug).join_from(GroupDeadline, Assignment)
        for group, slug in db.execute(deadlines.where(Assignment.course_id == course_id)):
            self._dated[group].add(slug)

    def place(self, listed: str, present: str | None) -> tuple[str | None, list[Message]]:
        """The group of a student who is now in `present`, and the notes on it that no earlier row has had."""
        # Even where the other spelling is a group too: a spreadsheet respells more often than a student moves there.
        stays = present in self.names.alike(listed)
        is_new = not self.names.alike(listed)
        group = present if stays else self.names.find_or_add(listed)
        notes = []
        if group != listed:
            notes.append(say("roster.group_respelt", listed=listed, group=group))
        if lost := self._dated[present] - self._dated[group]:
            notes.append(say("roster.deadlines_left", old=present, new=group, assignments=sorted(lost)))
        elif is_new and any(self._dated.values()):
            notes.append(say("roster.group_without_deadlines", group=group))
        fresh = [note for note in notes if note not in self._said]
        self._said += fresh
        return group, fresh
