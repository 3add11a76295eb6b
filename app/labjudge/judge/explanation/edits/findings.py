"""Tells a student the line, and staff the edit."""

from collections.abc import Sequence

from labjudge.domain.messages import Message, say
from labjudge.domain.reports import ONE_CHANGE, Finding, Report
from labjudge.judge.explanation.edits.edit import Edit
from labjudge.judge.explanation.edits.searching import mending_edits
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem

_QUOTED_CHARACTERS = 300


def lines_to_change(
    problem: Problem, source: Source, report: Report, *, explained: bool = False
) -> tuple[Finding, ...]:
    """A finding for each line. `report` is of this source on this problem.

    A failure that is `explained` in another way gets a smaller budget.
    """
    match mending_edits(problem, source, report, explained=explained):
        case (edit,):
            line = _line(source, edit)
            message = say("edits.one", place=_place(source, edit.file, line))
            return (
                Finding(ONE_CHANGE, edit.file, line, message, say("edits.one_title"), staff_note=_told(source, [edit])),
            )
        case (first, second):
            return _of_two(source, first, second)
    return ()


def _of_two(source: Source, first: Edit, second: Edit) -> tuple[Finding, ...]:
    title, apart = say("edits.two_title"), second.without(first)
    places = {(edit.file, _line(source, edit)): edit for edit in (first, apart or first)}
    if len(places) == 1:
        [(file, line)] = places
        message = say("edits.two_in_one_line", place=_place(source, file, line))
        return (Finding(ONE_CHANGE, file, line, message, title, staff_note=_told(source, [first, second])),)
    return tuple(
        Finding(
            ONE_CHANGE,
            file,
            line,
            say(wording, place=_place(source, file, line)),
            title,
            staff_note=_told(source, [places[file, line]]),
        )
        for wording, (file, line) in zip(("edits.first_of_two", "edits.second_of_two"), sorted(places), strict=True)
    )


def _line(source: Source, edit: Edit) -> int:
    return source.files[edit.file].count("\n", 0, edit.start) + 1


def _place(source: Source, file: str, line: int) -> Message:
    return say("edits.line_of_file", line=line, file=file) if len(source.files) > 1 else say("edits.line", line=line)


def _told(source: Source, edits: Sequence[Edit]) -> Message:
    """The whole lines that differ."""
    edited = source
    for edit in edits:
        edited = edit.applied_to(edited)
    before, after = (each.files[edits[0].file].split("\n") for each in (source, edited))
    for end in (0, -1):
        while len(before) > 1 and len(after) > 1 and before[end] == after[end]:
            del before[end], after[end]
    old, new = (" ⏎ ".join(line.strip() for line in lines)[:_QUOTED_CHARACTERS] for lines in (before, after))
    if old == new:
        return say("edits.indent" if len(after[0]) > len(before[0]) else "edits.dedent", old=old)
    return say("edits.remove", old=old) if new in ("", ";", "pass") else say("edits.replace", old=old, new=new)
