"""Which notes a submission has.

It has those on its mistake and on its outputs. A rejudge may change both keys while the program stays the same, so
it also keeps the notes of the runs that were replaced, until it is accepted.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import aliased

from labjudge.db.database import Db
from labjudge.db.tables.rejudges import RejudgeItem
from labjudge.db.tables.submissions import Run, RunExplanation, Submission
from labjudge.db.tables.teaching import MistakeNote
from labjudge.services.submissions.mistake_keys import outputs_key


@dataclass(frozen=True, slots=True)
class Failed:
    """A submission, by the run that counts."""

    submission_id: int
    told_key: str | None
    outputs_digest: str | None

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.told_key, outputs_key(self.outputs_digest)) if key]


def notes_by_key(db: Db, assignment_id: int) -> dict[str, MistakeNote]:
    stored = db.scalars(select(MistakeNote).where(MistakeNote.assignment_id == assignment_id))
    return {note.mistake_key: note for note in stored}


class Reach:
    def __init__(self, db: Db, assignment_id: int, noted: Collection[str], *only: ColumnElement[bool]) -> None:
        """`noted` are the keys that have a note. `only` narrows the counting runs that are looked at."""
        self._noted = noted
        self._earlier_told: defaultdict[int, set[str]] = defaultdict(set)
        self._earlier_outputs: defaultdict[int, set[str]] = defaultdict(set)
        self._led_to: defaultdict[str | None, set[str]] = defaultdict(set)
        replaced = aliased(Run)
        rejudged = (
            select(Submission.id, Run.outputs_digest, RunExplanation.mistake_key, replaced.outputs_digest)
            .join_from(RejudgeItem, Submission, Submission.id == RejudgeItem.submission_id)
            .join(Run, Run.id == Submission.run_id)
            .join(replaced, replaced.id == RejudgeItem.replaced_run_id)
            .outerjoin(RunExplanation, RunExplanation.run_id == replaced.id)
            .where(Submission.assignment_id == assignment_id, Run.outputs_digest.is_not(None), *only)
        )
        for submission_id, digest, told, earlier_digest in db.execute(rejudged) if noted else ():
            if told and told in noted:
                self._earlier_told[submission_id].add(told)
            if (earlier := outputs_key(earlier_digest)) and earlier in noted:
                self._earlier_outputs[submission_id].add(earlier)
                self._led_to[digest].add(earlier)

    def notes_of(self, failed: Failed) -> list[str]:
        """Their keys."""
        return list(dict.fromkeys([*self._noted_groups(failed), *sorted(self._earlier_told[failed.submission_id])]))

    def group_of(self, failed: Failed) -> str:
        """A note that reaches someone by their outputs keeps them in its group, unless their mistake has one too."""
        return (self._noted_groups(failed) or failed.keys)[0]

    def _noted_groups(self, failed: Failed) -> list[str]:
        earlier = self._earlier_outputs[failed.submission_id]
        # Whoever now fails just as a note's holders do gets it too, unless holders of several notes fail that way.
        inherited = self._led_to[failed.outputs_digest]
        if not earlier and len(inherited) == 1:
            earlier = inherited
        return [key for key in failed.keys if key in self._noted] + sorted(earlier)
