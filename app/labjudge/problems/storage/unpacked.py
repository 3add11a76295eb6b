"""Zips that were unpacked into the cache. A copy is used only while its digest holds, so a damaged one is replaced."""

import contextlib
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from labjudge.domain import cache
from labjudge.domain.errors import JudgeFailure, Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.paths import cache_dir
from labjudge.problems.files.contents import MEASURED_TIME_LIMIT, Contents
from labjudge.problems.files.roots import problem_root
from labjudge.problems.storage.archives import unpack
from labjudge.problems.storage.checked import CheckedContents

MAX_PACKAGE_BYTES = 1024 * MIB
UNUSED_ZIP_SECONDS = 7 * 24 * 3600

_FILES = "files"
_DIGEST = "digest"


def from_zip(archive: Path) -> Contents:
    if (size := archive.stat().st_size) > MAX_PACKAGE_BYTES:
        raise TooLarge("problems.file_too_large", file=archive.name, size=size, limit=MAX_PACKAGE_BYTES)
    with archive.open("rb") as file:
        home = cache_dir("zips") / hashlib.file_digest(file, "sha256").hexdigest()
    contents = unpacked(home, archive.name, lambda scratch: archive)
    os.utime(home)
    _sweep(home.parent)
    return contents


def unpacked(home: Path, label: str, archive: Callable[[Path], Path]) -> Contents:
    """`archive` is given a scratch folder and says where the zip is. It is asked again if a file is damaged later.

    Any number of processes may call this at once.
    """
    restore = partial(unpacked, home, label, archive)
    if contents := _intact(home, label, restore):
        return contents
    home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.parent, prefix=".draft-") as scratch:
        draft = Path(scratch, "draft")
        (draft / _FILES).mkdir(parents=True)
        unpack(archive(Path(scratch)), label, draft / _FILES)
        cache.store(draft / _DIGEST, _fingerprint(_contents(draft, label, restore)))
        with _turn_at(home.parent):
            if contents := _intact(home, label, restore):
                return contents
            with contextlib.suppress(FileNotFoundError):
                home.rename(Path(scratch, "damaged"))
            draft.rename(home)
    if contents := _intact(home, label, restore):
        return contents
    raise JudgeFailure("problems.damaged_in_cache", file=label)


def _intact(home: Path, label: str, restore: Callable[[], object]) -> Contents | None:
    with contextlib.suppress(OSError, Refusal):
        if recorded := cache.load(home / _DIGEST):
            contents = _contents(home, label, restore)
            return contents if _fingerprint(contents) == recorded else None
    return None


def _fingerprint(contents: Contents) -> bytes:
    """The digest leaves out a measured time limit, which decides grades too."""
    measured = contents.file(MEASURED_TIME_LIMIT)
    return contents.digest.encode() + (contents.path(measured).read_bytes() if measured else b"")


def _contents(home: Path, label: str, restore: Callable[[], object]) -> Contents:
    root = problem_root(home / _FILES, label)
    return CheckedContents(Path(label).stem if root == home / _FILES else root.name, root, restore)


def _turn_at(folder: Path) -> contextlib.AbstractContextManager[object]:
    if os.name != "posix":
        return contextlib.nullcontext()
    import fcntl

    lock = (folder / ".lock").open("w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


def _sweep(zips: Path) -> None:
    """Each upload of a changed zip would otherwise leave its hundreds of megabytes here for good."""
    for home in zips.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - home.stat().st_mtime > UNUSED_ZIP_SECONDS:
                shutil.rmtree(home)
