"""Which files a problem's folder holds. Every other module finds files here, so none can leave the folder."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from labjudge.domain.encodings import Encodings
from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB

MAX_TOTAL_BYTES = 4096 * MIB
MAX_FILE_BYTES = 256 * MIB
MAX_FILES = 100_000
MAX_DEPTH = 16
PIECE_BYTES = MIB

# Holds a time limit that was measured when the problem was packed. It is the judge's note, so no part of the digest.
MEASURED_TIME_LIMIT = ".labjudge-timelimit"

_KEPT_THOUGH_HIDDEN = (".timelimit", MEASURED_TIME_LIMIT)
_LITTER = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")


class Contents:
    """Files by their path inside the problem, with `/`. Names are looked up in any letter case."""

    def __init__(self, name: str, roots: Mapping[str, Path]) -> None:
        """`roots` gives the folder that lies under each prefix: a bundled problem keeps its solutions apart."""
        self.name = name
        self.encodings = Encodings()
        self.assumed: set[str] = set()
        """The files that have been read in the code page so far."""
        self._roots = {prefix: os.path.realpath(root) for prefix, root in roots.items()}
        self.sizes: dict[str, int] = {}
        # Paths are kept as text: making a Path of each costs more than reading the file.
        self._paths: dict[str, str] = {}
        self._entries = self._bytes = 0
        for prefix, root in self._roots.items():
            self._walk(root, prefix, (root,))
        self._spellings: dict[str, str] = {}
        for file in self.names():
            each = file
            while each and each.lower() not in self._spellings:
                self._spellings[each.lower()] = each
                each = each.rpartition("/")[0]

    def names(self) -> list[str]:
        return sorted(self._paths)

    def find(self, name: str) -> str | None:
        """The file or folder of this name, as it is spelled on disk."""
        name = name.replace("\\", "/").removeprefix("./").rstrip("/")
        return name if name in self._paths else self._spellings.get(name.lower())

    def file(self, name: str) -> str | None:
        found = self.find(name)
        return found if found in self._paths else None

    def under(self, name: str) -> list[str]:
        """Every file in this folder, at any depth."""
        prefix = f"{name.lower()}/"
        return sorted(each for each in self._paths if each[: len(prefix)].lower() == prefix)

    def children(self, name: str) -> list[str]:
        """The files and folders directly in this folder."""
        depth = name.count("/") + 2
        return sorted({"/".join(each.split("/")[:depth]) for each in self.under(name)})

    def path(self, name: str) -> Path:
        prefix = max((prefix for prefix in self._roots if name.startswith(prefix)), key=len)
        return Path(os.path.realpath(Path(self._roots[prefix], name.removeprefix(prefix))))

    def read(self, name: str) -> bytes:
        with open(self._paths[name], "rb", buffering=0) as file:  # noqa: PTH123
            return file.readall()

    def pieces(self, name: str) -> Iterator[bytes]:
        with open(self._paths[name], "rb", buffering=0) as file:  # noqa: PTH123
            while piece := file.read(min(PIECE_BYTES, self.sizes[name] + 1)):
                yield piece

    @cached_property
    def digest(self) -> str:
        return self.digest_of(self.names())

    def digest_of(self, names: Iterable[str]) -> str:
        return combined_digest((name, self.pieces(name)) for name in names)

    def _walk(self, folder: str, prefix: str, ancestors: tuple[str, ...]) -> None:
        if len(ancestors) > MAX_DEPTH:
            raise TooLarge("problems.too_deep", file=prefix, limit=MAX_DEPTH)
        with os.scandir(folder) as entries:
            for entry in entries:
                if is_litter(entry.name):
                    continue
                name, path = prefix + entry.name, entry.path
                if not name.isprintable() or "\\" in name:
                    raise Refusal("problems.bad_name", file=ascii(name))
                if entry.is_symlink():
                    path = _target(path, name, ancestors)
                self._entries += 1
                if entry.is_dir():
                    self._walk(path, f"{name}/", (*ancestors, path))
                elif entry.is_file():
                    self._paths[name] = path
                    self.sizes[name] = size = entry.stat().st_size
                    self._bytes += size
                else:
                    raise Refusal("problems.not_a_file", file=name)
                check_size(self.name, name, self.sizes.get(name, 0), self._entries, self._bytes)


def combined_digest(files: Iterable[tuple[str, Iterable[bytes]]]) -> str:
    """Stored versions are named by this, so it never changes."""
    whole = hashlib.sha256()
    for name, pieces in files:
        one = hashlib.sha256()
        for piece in pieces:
            one.update(piece)
        if name != MEASURED_TIME_LIMIT:
            whole.update(name.encode() + b"\0" + one.digest())
    return whole.hexdigest()


def is_litter(name: str) -> bool:
    """What editors, archivers and version control leave in a folder."""
    name = name.lower()
    return (name.startswith(".") and name not in _KEPT_THOUGH_HIDDEN) or name.endswith("~") or name in _LITTER


def check_size(problem: str, file: str, size: int, files_so_far: int, bytes_so_far: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge("problems.file_too_large", file=file, size=size, limit=MAX_FILE_BYTES)
    if files_so_far > MAX_FILES:
        raise TooLarge("problems.too_many_files", name=problem, limit=MAX_FILES)
    if bytes_so_far > MAX_TOTAL_BYTES:
        raise TooLarge("problems.too_large", name=problem, limit=MAX_TOTAL_BYTES)


def _target(link: str, name: str, ancestors: tuple[str, ...]) -> str:
    target = os.path.realpath(link)
    if not Path(target).is_relative_to(ancestors[0]):
        raise Refusal("problems.leaves_folder", file=name)
    if target in ancestors or not os.path.exists(target):  # noqa: PTH110  (Path.exists raises for a name too long)
        raise Refusal("problems.broken_link", file=name)
    return target
