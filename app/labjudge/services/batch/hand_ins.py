"""Whose program is where, in a folder with a file, a folder or a zip for each student, or in Moodle's download."""

import re
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from labjudge.domain.encodings import Encodings, code_page_of_programs
from labjudge.domain.errors import NotFound, Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.zips import member_name, unpacks_in_pieces
from labjudge.languages.names import stem_of, tidy
from labjudge.languages.registry import language_of
from labjudge.languages.shapes import Shapes
from labjudge.languages.source import Source
from labjudge.languages.uploads import MAX_UPLOAD_BYTES, choose_at_path, choose_in_upload
from labjudge.languages.uploads.projects import Entry, buildable, choose_in_project, is_tool_folder

MAX_CLASS_ZIP_BYTES = 2048 * MIB
MAX_CLASS_ZIP_ENTRIES = 100_000

# A folder `Anna Nowak_4711_assignsubmission_file_`, or, downloaded without folders, that prefix on each file.
# A group may have no number.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.DOTALL)
_NOBODYS = re.compile(r"(readme|licen[cs]e)(\.(md|txt|rst))?|thumbs\.db|desktop\.ini", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class HandIn:
    student: str
    paths: tuple[Path, ...]

    def read(self, shapes: Shapes | None = None) -> Source:
        return buildable(self.choose(shapes), shapes)

    def choose(self, shapes: Shapes | None = None) -> Source:
        """Needs no compiler. Follows no link, as one could point at a classmate's work."""
        for path in self.paths:
            if path.is_symlink() or not (path.is_dir() or path.is_file()):
                raise Refusal("batch.not_a_file", name=tidy(path.name))
        in_folder = self.paths[0].is_dir()
        files = [path for path in self.paths[0].iterdir() if not is_tool_folder(path.name)] if in_folder else self.paths
        zips = [path for path in files if _own_name(path).lower().endswith(".zip") and not path.is_symlink()]
        if len(zips) == 1 and not any(path.is_dir() or language_of(path.name) for path in files) and zips[0].is_file():
            return _read_file(zips[0], shapes)
        if in_folder:
            return choose_at_path(self.paths[0], shapes=shapes)
        if len(files) == 1:
            return _read_file(files[0], shapes)
        entries = [Entry(_own_name(path), path.stat().st_size, path.read_bytes) for path in files]
        return choose_in_project(self.student, entries, None, Encodings(code_page_of_programs()), shapes)


def _own_name(path: Path) -> str:
    moodle = _MOODLE.fullmatch(path.name)
    return tidy(moodle["file"] if moodle and moodle["file"] else path.name)


def _read_file(path: Path, shapes: Shapes | None) -> Source:
    with path.open("rb") as file:
        content = file.read(MAX_UPLOAD_BYTES + 1)
    return choose_in_upload(_own_name(path), content, None, Encodings(code_page_of_programs()), shapes)


@contextmanager
def hand_ins(folder: Path, *, ignoring: Collection[Path] = ()) -> Iterator[list[HandIn]]:
    """In the order of their names. `folder` may be a zip, which stays unpacked until the block ends."""
    name = tidy(str(folder))
    if not folder.exists():
        raise NotFound("batch.no_folder", name=name)
    if folder.is_dir():
        yield _listed(name, folder, {path.resolve() for path in ignoring})
        return
    with tempfile.TemporaryDirectory(prefix="labjudge-class-") as unpacked:
        _unpack(name, folder, Path(unpacked))
        top = _entries(Path(unpacked))
        wrapped = len(top) == 1 and top[0].is_dir() and not _MOODLE.fullmatch(top[0].name)
        yield _listed(name, top[0] if wrapped else Path(unpacked), ())


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not (is_tool_folder(path.name) or _NOBODYS.fullmatch(path.name)))


def _listed(name: str, folder: Path, ignoring: Collection[Path]) -> list[HandIn]:
    # Each student has a short name, and a longer one for when two would have the same.
    found: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for path in _entries(folder.resolve()):
        if moodle := _MOODLE.fullmatch(tidy(path.name)):
            numbered = f"{moodle['name']} ({moodle['id']})" if moodle["id"] else moodle["name"]
            found[moodle["name"], numbered].append(path)
        elif path not in ignoring:
            whole = tidy(path.name).replace("/", "_")
            found[whole if path.is_dir() else stem_of(whole), whole].append(path)
    if not found:
        raise Refusal("batch.nothing_found", name=name)
    namesakes = Counter(short for short, _ in found)
    listed = []
    for (short, long), everything in found.items():
        paths = [path for path in everything if "_assignsubmission_file" in path.name] or everything
        if len(paths) > 1 and any(path.is_dir() for path in paths):
            listed += [HandIn(f"{long} {number}", (path,)) for number, path in enumerate(paths, 1)]
        else:
            listed.append(HandIn(short if namesakes[short] == 1 else long, tuple(paths)))
    return sorted(listed, key=lambda hand_in: hand_in.student.casefold())


def _unpack(name: str, file: Path, target: Path) -> None:
    """zipfile keeps every member inside `target`, writes a link as a plain file, and stops at a declared size."""
    if not file.is_file() or not zipfile.is_zipfile(file):
        raise Refusal("batch.not_a_folder", name=name)
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > MAX_CLASS_ZIP_ENTRIES or sum(each.file_size for each in members) > MAX_CLASS_ZIP_BYTES:
                raise TooLarge("batch.zip_too_large", name=name, size=MAX_CLASS_ZIP_BYTES, files=MAX_CLASS_ZIP_ENTRIES)
            for member in members:
                if not unpacks_in_pieces(member):
                    raise NotImplementedError("only deflate is unpacked a piece at a time")
                member.filename = member_name(member)
                archive.extract(member, target)
    except Refusal:
        raise
    except Exception as error:  # zipfile reports damage through a dozen kinds of error.
        raise Refusal("batch.bad_zip", name=name, reason=tidy(str(error))[:200]) from error
