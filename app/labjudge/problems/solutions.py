"""The solutions in a problem's `reference/` folder, each filed under the verdict that it must get."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from labjudge.domain.errors import Refusal
from labjudge.domain.verdicts import Verdict
from labjudge.languages.shapes import Shapes
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table, plain, suggestion
from labjudge.problems.groups import MAX_POINTS
from labjudge.problems.problem import Solution

if TYPE_CHECKING:
    from labjudge.languages.source import Source

SOLUTIONS = "reference"

_FOLDERS = tuple(str(verdict) for verdict in Verdict if verdict not in (Verdict.JUDGE_ERROR, Verdict.NOT_RUN))
_CODE = re.compile("[a-z][a-z0-9_]{0,59}")
# Notes, and what a compiler leaves beside a solution that its author tried by hand.
_NOT_SOURCES = ("", ".md", ".txt", ".o", ".ppu", ".class", ".exe", ".out", ".bak", ".log")


def read_source(contents: Contents, name: str, shapes: Shapes | None = None) -> "Source":
    """Raises a Refusal that names a language which labjudge lacks."""
    from labjudge.languages.uploads import read_upload
    from labjudge.languages.uploads.projects import Entry, is_code, read_project

    own_name, files = PurePosixPath(name).name, contents.under(name)
    if not any(is_code(file, shapes) for file in files or [name]):
        endings = sorted({PurePosixPath(file).suffix or PurePosixPath(file).name for file in files or [name]})
        raise Refusal("problems.missing_language", language=endings[:5])
    if files:
        entries = [Entry(file[len(name) + 1 :], contents.sizes[file], partial(contents.read, file)) for file in files]
        source = read_project(own_name, entries, None, contents.encodings, shapes)
    else:
        source = read_upload(own_name, contents.read(name), None, contents.encodings, shapes)
    if any(note.code == "encodings.assumed_for_program" for note in source.notes):
        contents.assumed.add(name)
    return source


def programs_in(contents: Contents, folder: str) -> list[str]:
    """Each file or folder directly in it is one program."""
    found = contents.children(folder)
    return [
        name for name in found if name not in contents.sizes or PurePosixPath(name).suffix.lower() not in _NOT_SOURCES
    ]


def read_solutions(
    contents: Contents, manifest: Table, choices: Mapping[str, tuple[str, ...]], shapes: Shapes
) -> list[Solution]:
    filed = _filed(contents)
    declared: dict[str, Table] = {}
    for name, table in manifest.table("solutions").tables():
        found = contents.find(f"{SOLUTIONS}/{name}") or contents.find(name)
        if found not in filed:
            advice = suggestion(name, [each.partition("/")[2] for each in filed])
            raise manifest.refusal(
                "solutions", "problems.no_such_file", name=f"{SOLUTIONS}/{name}"[:200], advice=advice
            )
        declared[found] = table.only("hint", "diagnosis", "score", "settings")
    nothing = Table(manifest.file, {})
    return [
        _solution(contents, name, verdict, declared.get(name, nothing), choices, shapes)
        for name, verdict in filed.items()
    ]


def _filed(contents: Contents) -> dict[str, Verdict]:
    filed = {}
    for folder in programs_in(contents, SOLUTIONS):
        if folder in contents.sizes:
            raise Refusal("problems.unfiled_solution", file=folder)
        if (verdict := plain(folder.partition("/")[2])) not in _FOLDERS:
            raise Refusal("problems.not_a_verdict", folder=folder, advice=suggestion(verdict, _FOLDERS))
        filed.update(dict.fromkeys(programs_in(contents, folder), Verdict(verdict)))
    return filed


def _solution(
    contents: Contents,
    name: str,
    verdict: Verdict,
    table: Table,
    choices: Mapping[str, tuple[str, ...]],
    shapes: Shapes,
) -> Solution:
    hint, diagnosis, score = table.words("hint"), table.text("diagnosis"), table.number("score", 0, MAX_POINTS)
    if hint and not verdict.is_explicable:
        raise table.refusal("hint", "problems.hint_needs_wrong_output")
    if diagnosis is not None and not _CODE.fullmatch(diagnosis := plain(diagnosis)):
        raise table.refusal("diagnosis", "problems.not_a_code", nearest=_as_code(diagnosis))
    settings = table.table("settings").only(*choices)
    return Solution(
        name.partition("/")[2],
        contents.path(name),
        (verdict,),
        partial(read_source, contents, name, shapes),
        diagnosis=diagnosis or (_as_code(PurePosixPath(name).stem) if hint else None),
        hint=hint,
        score=None if score is None else (score, score),
        settings={key: value for key in settings if (value := settings.choice(key, choices[key]))},
    )


def _as_code(words: str) -> str:
    return re.sub("[^a-z0-9]+", "_", words.lower()).lstrip("_0123456789")[:60].rstrip("_") or "hint"
