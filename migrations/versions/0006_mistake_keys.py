"""Mistake groups go by a diagnosis's message, where they went by its code. A note stays with all who have it."""

import hashlib
import json
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("explanations", sa.Column("mistake_key", sa.Text(), nullable=True))
    db = op.get_bind()
    diagnosed = sa.text(
        "SELECT e.run_id, s.assignment_id FROM explanations e"
        " JOIN runs r ON r.id = e.run_id JOIN submissions s ON s.id = r.submission_id"
        " WHERE e.diagnosis_code IS NOT NULL ORDER BY e.run_id"
    )
    # For each old group: the new ones that it falls into, each with its first run.
    groups: defaultdict[tuple[int, str], dict[str, int]] = defaultdict(dict)
    for run_id, assignment_id in db.execute(diagnosed).all():
        stored = db.scalar(sa.text("SELECT explanation FROM explanations WHERE run_id = :run"), {"run": run_id})
        diagnosis = json.loads(stored)["diagnosis"]
        key = _key(_spelled(diagnosis["code"], diagnosis["message"]))
        keying = sa.text("UPDATE explanations SET mistake_key = :key WHERE run_id = :run")
        db.execute(keying, {"key": key, "run": run_id})
        groups[assignment_id, _key(diagnosis["code"])].setdefault(key, run_id)
    for (assignment_id, old_key), examples in groups.items():
        _move_note(db, assignment_id, old_key, examples)


def _move_note(db: sa.Connection, assignment_id: int, old_key: str, examples: dict[str, int]) -> None:
    old = {"assignment": assignment_id, "old": old_key}
    which = "FROM mistake_notes WHERE assignment_id = :assignment AND mistake_key = :old"
    text = db.scalar(sa.text(f"SELECT text {which}"), old)
    if text is None:
        return
    copying = sa.text(
        "INSERT INTO mistake_notes (assignment_id, mistake_key, example_run_id, text, author_id, written_at)"
        f" SELECT assignment_id, :key, :run, text, author_id, written_at {which}"
        # Two hints with one text become one group, which then has both notes.
        " ON CONFLICT (assignment_id, mistake_key) DO UPDATE SET text = mistake_notes.text || :more"
    )
    for key, run_id in examples.items():
        if key != old_key:
            db.execute(copying, {**old, "key": key, "run": run_id, "more": f"\n\n{text}"})
    if old_key not in examples:
        db.execute(sa.text(f"DELETE {which}"), old)


# As `services/submissions/mistake_keys.py` has it. A migration must not change with the code.
def _spelled(code: str, message: dict[str, Any]) -> str:
    params = message["params"]
    if message["code"].partition(".")[2] == code and not params.keys() - {"finding"}:
        return code
    return json.dumps(message | {"params": params | {"finding": ""} if "finding" in params else params}, sort_keys=True)


def _key(value: str) -> str:
    return f"diagnosis-{hashlib.sha256(value.encode()).hexdigest()[:16]}"
