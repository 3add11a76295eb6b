"""The folders that a sandbox can reach.

Root runs each sandbox as `nobody`, who can enter neither a home nor the data folder. So a sandbox's files are staged
in a temporary folder that only the judge can write.
"""

import contextlib
import hashlib
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath

from labjudge.domain.cache import is_intact, record
from labjudge.domain.errors import JudgeFailure

NOBODY = 65534
# A younger folder may be about to be locked by the process that made it.
_ABANDONED_AFTER_SECONDS = 60


def is_root() -> bool:
    return os.geteuid() == 0


class Folder:
    """One sandbox's working folder. It is locked while in use, so that one left by a killed judge can be swept."""

    def __init__(self, *, writable: bool) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="work-", dir=_stage()))
        self._descriptor = os.open(self.path, os.O_RDONLY | os.O_DIRECTORY)
        _lock(self._descriptor)
        _admit(self.path, 0o770 if writable else 0o750)

    def make_writable(self, name: str) -> Path:
        (self.path / name).mkdir()
        _admit(self.path / name, 0o770)
        return self.path / name

    def write(self, name: str, content: bytes, *, executable: bool = False, changeable: bool = False) -> None:
        """Only into a folder that holds nothing of a command's making."""
        name = _on_disk(name)
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise JudgeFailure("sandbox.failed", reason=f"{name} is outside the working folder")
        for parent in reversed(relative.parents[:-1]):
            with contextlib.suppress(FileExistsError):
                (self.path / parent).mkdir()
                _admit(self.path / parent, stat.S_IMODE(self.path.stat().st_mode))
        with (self.path / name).open("xb") as file:
            os.fchmod(file.fileno(), 0o755 if executable else 0o666 if changeable else 0o644)
            file.write(content)

    def unlink(self, name: str) -> None:
        """Undo `write`, with any folder that it leaves empty."""
        name = _on_disk(name)
        os.unlink(name, dir_fd=self._descriptor)
        with contextlib.suppress(OSError):
            for parent in PurePosixPath(name).parents[:-1]:
                os.rmdir(parent, dir_fd=self._descriptor)

    def link_to_all_in(self, other: "Folder") -> None:
        for entry in other.path.iterdir():
            os.symlink(entry, entry.name, dir_fd=self._descriptor)

    def empty(self) -> None:
        """For a folder with no subfolders."""
        for entry in self.path.iterdir():
            os.unlink(entry.name, dir_fd=self._descriptor)

    def sizes(self) -> dict[str, int]:
        """Of the regular files at its top."""
        with os.scandir(self.path) as entries:
            return {entry.name: entry.stat().st_size for entry in entries if entry.is_file(follow_symlinks=False)}

    def read(self, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        """Regular files only, and through no link."""
        found = {}
        for parent, _, names, descriptor in os.fwalk(".", dir_fd=self._descriptor):
            for name in names:
                relative = os.fsencode(PurePosixPath(parent, name)).decode(errors="replace")
                if wanted(relative) and (content := _read_regular(name, descriptor)) is not None:
                    found[relative] = content
        return dict(sorted(found.items()))

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        os.close(self._descriptor)


def _read_regular(name: str, folder: int) -> bytes | None:
    mode = os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode
    if not stat.S_ISREG(mode):
        return None
    # C's `open` with no mode may make a file that its owner cannot read. No command runs now, to put a link there.
    if not mode & stat.S_IRUSR and not is_root():
        os.chmod(name, stat.S_IRUSR, dir_fd=folder)
    with os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb") as file:
        return file.read()


def _on_disk(name: str) -> str:
    """In UTF-8 whatever the judge's locale, since that is what a command is given as arguments."""
    return os.fsdecode(name.encode(errors="surrogateescape"))


def lend(path: Path, *, executable: bool = False, thorough: bool = False) -> str:
    """Where a sandbox finds a copy of this cached file or folder, under the same name.

    The copy is made once, and again if `is_intact` finds it damaged. The caller answers for the original.
    """
    found = path.stat()
    identity = hashlib.sha256(os.fsencode(f"{path}:{found.st_size}:{found.st_mtime_ns}")).hexdigest()[:16]
    home = _stage() / f"lent-{identity}"
    if not _is_sound(home / path.name, thorough=thorough):
        _copy(path, home, 0o755 if executable else 0o644)
    return str(home / path.name)


def _is_sound(copy: Path, *, thorough: bool) -> bool:
    return is_intact(copy, thorough=thorough) and copy.with_name(".origin").exists()


def _copy(path: Path, home: Path, mode: int) -> None:
    home.mkdir(exist_ok=True)
    descriptor = os.open(home, os.O_RDONLY | os.O_DIRECTORY)
    try:
        _lock(descriptor, wait=True)
        copy, draft = home / path.name, home / ".draft"
        if _is_sound(copy, thorough=True):
            return
        if path.is_dir():
            shutil.copytree(path, draft, dirs_exist_ok=True)
            shutil.rmtree(copy, ignore_errors=True)
        else:
            shutil.copy2(path, draft)
        for each in (home, draft, *draft.rglob("*")):
            each.chmod(0o755 if each.is_dir() else mode)
        draft.replace(copy)
        record(copy)
        (home / ".origin").write_bytes(os.fsencode(path))
    finally:
        os.close(descriptor)


def _stage() -> Path:
    """Found afresh each time, as a cleaner of /tmp may remove it under a server that runs for months."""
    for base in _bases():
        stage = base / f"labjudge-sandbox-{os.geteuid()}"
        try:
            stage.mkdir(mode=0o700, exist_ok=True)
            found = stage.lstat()
        except OSError:
            continue
        # The name is guessable, so somebody else may have made it.
        if stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o027:
            if is_root() and not found.st_mode & 0o010:
                _admit(stage, 0o710)
            _sweep(stage)
            return stage
    raise JudgeFailure("sandbox.no_stage")


def _bases() -> Iterator[Path]:
    for name in filter(None, (os.environ.get("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm")):
        if base := _usable(name):
            yield base


@cache
def _usable(name: str) -> Path | None:
    try:
        base = Path(name).resolve(strict=True)
        reachable = not is_root() or all(each.stat().st_mode & stat.S_IXOTH for each in (base, *base.parents))
        return base if reachable and not os.statvfs(base).f_flag & (os.ST_NOEXEC | os.ST_RDONLY) else None
    except OSError:
        return None


@cache
def _sweep(stage: Path) -> None:
    """Once in each process: removes the folders of judges that were killed, and copies whose original has gone."""
    for folder in stage.iterdir():
        with contextlib.suppress(OSError):
            origin = folder / ".origin"
            if time.time() - folder.stat().st_mtime < _ABANDONED_AFTER_SECONDS:
                continue
            if origin.exists() and folder.name.startswith("lent-") and Path(os.fsdecode(origin.read_bytes())).exists():
                continue
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                _lock(descriptor)
                shutil.rmtree(folder)
            finally:
                os.close(descriptor)


def _lock(descriptor: int, *, wait: bool = False) -> None:
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _admit(folder: Path, mode: int) -> None:
    """Give the sandbox's user the group's part of `mode`. An ordinary user's sandbox runs as the owner."""
    if is_root():
        os.chown(folder, -1, NOBODY)
    folder.chmod(mode if is_root() else 0o700)
