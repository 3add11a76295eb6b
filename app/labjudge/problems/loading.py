"""A bundled name, a folder or a zip into a Problem."""

from collections.abc import Mapping
from pathlib import Path

from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.paths import bundled
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.roots import MANIFEST, MARK_FILES, problem_root
from labjudge.problems.files.tables import suggestion
from labjudge.problems.native.folder import read_folder
from labjudge.problems.problem import Problem
from labjudge.problems.solutions import SOLUTIONS


def bundled_names() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in bundled("testcases").glob(f"*/{MANIFEST}")))


def open_problem(name_or_path: str | Path, settings: Mapping[str, str] | None = None) -> Problem:
    """Text that is a bundled problem's name means that problem; `./hanoi`, or a Path, means the folder."""
    return read_problem(contents_of(name_or_path), settings or {})


def contents_of(name_or_path: str | Path) -> Contents:
    path = Path(name_or_path)
    if isinstance(name_or_path, str) and name_or_path.lower() in bundled_names():
        name = name_or_path.lower()
        if name == name_or_path or not path.exists():
            return Contents(name, {"": bundled("testcases") / name, f"{SOLUTIONS}/": bundled("reference") / name})
    if path.name.lower() in MARK_FILES and path.is_file():
        path = path.parent
    if name_or_path != "" and path.is_dir():
        folder = problem_root(path.resolve(), str(path.resolve()))
        if folder.parent == bundled("testcases") and folder.name in bundled_names():
            return contents_of(folder.name)
        return Contents(folder.name, {"": folder})
    if path.is_file():
        from labjudge.problems.storage.unpacked import from_zip

        return from_zip(path)
    raise NotFound("problems.unknown", name=str(name_or_path), advice=suggestion(str(name_or_path), bundled_names()))


def read_problem(contents: Contents, settings: Mapping[str, str]) -> Problem:
    if contents.file(MANIFEST):
        return read_folder(contents, settings)
    if settings:
        raise Refusal("problems.no_settings", name=contents.name, setting=next(iter(settings)))
    from labjudge.problems.kattis.package import read_package

    return read_package(contents)
