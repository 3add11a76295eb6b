"""Reads what a student hands in: one source file, a zip or a folder."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from labjudge.domain.encodings import Encodings, code_page_of_programs
from labjudge.domain.errors import NotFound, Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.languages.names import tidy
from labjudge.languages.shapes import Shapes, languages_taken
from labjudge.languages.source import Source
from labjudge.languages.uploads.file_kinds import is_zip, source_text
from labjudge.languages.uploads.projects import (
    MAX_ENTRIES,
    Entry,
    buildable,
    choose,
    choose_in_project,
    is_code,
    is_tool_folder,
    usual_extensions,
)

MAX_UPLOAD_BYTES = 1 * MIB
_LONGEST_NAME = 255


def read_upload(
    name: str,
    content: bytes,
    allowed: Collection[str] | None = None,
    encodings: Encodings | None = None,
    shapes: Shapes | None = None,
) -> Source:
    """`allowed` names languages; none given means any. Raises a Refusal that names the file and what to do.

    `shapes` is the problem's own, from `problem.task.shapes`.
    """
    return buildable(
        choose_in_upload(name, content, allowed, encodings or Encodings(code_page_of_programs()), shapes), shapes
    )


def choose_in_upload(
    name: str, content: bytes, allowed: Collection[str] | None, encodings: Encodings, shapes: Shapes | None = None
) -> Source:
    name = tidy(name).rpartition("/")[2][-_LONGEST_NAME:].strip() or "upload"
    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLarge("upload.too_large", name=name, limit=MAX_UPLOAD_BYTES)
    if is_zip(content):
        from labjudge.languages.uploads.archives import zip_entries

        return choose_in_project(name, zip_entries(name, content, encodings), allowed, encodings, shapes)
    decoded = source_text(name, content, encodings)
    if not decoded.text.strip():
        raise Refusal("upload.empty", name=name)
    if name.lower().endswith(".zip"):
        raise Refusal("upload.damaged_zip", name=name)
    if not is_code(name, shapes):
        raise Refusal(
            "upload.unknown_language", name=name, extensions=usual_extensions(languages_taken(allowed, shapes))
        )
    return choose(name, {name: decoded}, allowed, shapes)


def read_path(path: str | Path, allowed: Collection[str] | None = None, shapes: Shapes | None = None) -> Source:
    return buildable(choose_at_path(Path(path), allowed, shapes), shapes)


def choose_at_path(path: Path, allowed: Collection[str] | None = None, shapes: Shapes | None = None) -> Source:
    encodings = Encodings(code_page_of_programs())
    try:
        if path.is_dir():
            name = tidy(path.resolve().name or str(path))
            return choose_in_project(name, list(_folder_entries(name, path)), allowed, encodings, shapes)
        with path.open("rb") as file:
            content = file.read(MAX_UPLOAD_BYTES + 1)
    except FileNotFoundError:
        raise NotFound("upload.no_such_file", name=tidy(str(path))) from None
    except OSError as error:
        raise Refusal("upload.unreadable", name=tidy(str(error.filename or path)), reason=error.strerror) from None
    return choose_in_upload(path.name, content, allowed, encodings, shapes)


def _folder_entries(name: str, top: Path) -> Iterator[Entry]:
    """Links are passed over: in a folder that came from a student, one could point at a classmate's work."""
    waiting, seen = [top], 0
    while waiting:
        with os.scandir(waiting.pop()) as listing:
            for item in listing:
                if (seen := seen + 1) > MAX_ENTRIES:
                    raise TooLarge("upload.too_many_entries", name=name, limit=MAX_ENTRIES)
                path = Path(item.path)
                if item.is_dir(follow_symlinks=False) and not is_tool_folder(item.name):
                    waiting.append(path)
                elif item.is_file(follow_symlinks=False):
                    relative = "/".join(tidy(part).replace("/", "_") for part in path.relative_to(top).parts)
                    yield Entry(relative, item.stat().st_size, path.read_bytes)
