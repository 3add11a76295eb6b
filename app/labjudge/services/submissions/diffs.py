"""What changed between two submissions, line by line, whatever their encodings and line ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from typing import Literal

from labjudge.db.database import Db
from labjudge.domain.bounded import TooCostly, bounded
from labjudge.domain.text import printable
from labjudge.languages.source import Source
from labjudge.services.access import Actor
from labjudge.services.submissions.submissions import get_program

MAX_DIFF_LINES = 5000
_CONTEXT_LINES = 3
# difflib is cubic at worst. Ordinary programs of 2,000 lines need a tenth of this.
_SECONDS = 1

_Steps = Sequence[tuple[str, int, int, int, int]]
"""One hunk, as difflib's opcodes."""


@dataclass(frozen=True, slots=True)
class DiffLine:
    kind: Literal["same", "removed", "added"]
    old_number: int | None
    new_number: int | None
    text: str


@dataclass(frozen=True, slots=True)
class Hunk:
    lines: list[DiffLine]


@dataclass(frozen=True, slots=True)
class FileDiff:
    old_name: str | None
    new_name: str | None
    added: int
    removed: int
    hunks: list[Hunk]
    cut: bool
    """The hunks stop early; the two counts are still of the whole file."""


@dataclass(frozen=True, slots=True)
class Diff:
    old_id: int
    new_id: int
    files: list[FileDiff]
    """Those whose text differs."""


def diff_submissions(db: Db, actor: Actor, old_id: int, new_id: int) -> Diff:
    return Diff(old_id, new_id, diff_sources(get_program(db, actor, old_id), get_program(db, actor, new_id)))


def diff_sources(old: Source, new: Source) -> list[FileDiff]:
    """Where finding what stayed the same takes too long, a file is shown as removed and added whole."""
    texts = {names: (_lines(old, names[0]), _lines(new, names[1])) for names in _pairs(old, new)}
    changed = {names: (before, after) for names, (before, after) in texts.items() if before != after}
    try:
        steps_of_files = bounded(partial(_compared, list(changed.values())), _SECONDS)
    except TooCostly:
        steps_of_files = [[[("replace", 0, len(before), 0, len(after))]] for before, after in changed.values()]
    room, diffs = MAX_DIFF_LINES, []
    for (old_name, new_name), steps_of_hunks in zip(changed, steps_of_files, strict=True):
        before, after = changed[old_name, new_name]
        hunks, added, removed, cut = [], 0, 0, False
        for steps in steps_of_hunks:
            lines: list[DiffLine] = []
            for step, start, end, new_start, new_end in steps:
                gone, come = range(start, end), range(new_start, new_end)
                if step == "equal":
                    lines += (DiffLine("same", a + 1, b + 1, before[a]) for a, b in zip(gone, come, strict=True))
                    continue
                added, removed = added + len(come), removed + len(gone)
                lines += (DiffLine("removed", a + 1, None, before[a]) for a in gone[: room + 1])
                lines += (DiffLine("added", None, b + 1, after[b]) for b in come[: room + 1])
            cut |= len(lines) > room
            if room:
                hunks.append(Hunk(lines[:room]))
            room = max(room - len(lines), 0)
        diffs.append(FileDiff(old_name, new_name, added, removed, hunks, cut))
    return diffs


def _pairs(old: Source, new: Source) -> list[tuple[str | None, str | None]]:
    """By name; but students save each attempt under a new one, so two main files belong together too."""
    renamed = old.main not in new.files and new.main not in old.files
    mains: list[tuple[str | None, str | None]] = [(old.main, new.main)] if renamed else []
    names = sorted({*old.files, *new.files} - ({old.main, new.main} if renamed else set()))
    return mains + [(name if name in old.files else None, name if name in new.files else None) for name in names]


def _lines(source: Source, name: str | None) -> list[str]:
    text = printable(source.files[name]) if name else ""
    return text.removesuffix("\n").split("\n") if text else []


def _compared(files: list[tuple[list[str], list[str]]]) -> list[list[_Steps]]:
    return [list(SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT_LINES)) for before, after in files]
