"""Cache entries that are checked before use, so that a damaged one is made again and costs nobody a point.

An entry that is read into memory carries its checksum: `store`, `load` and `cached`. One that a tool opens by its path,
a file or a folder, has its checksum in a file beside it: `record` and `is_intact`.
"""

import os
import zlib
from collections.abc import Callable
from pathlib import Path

from labjudge.domain.paths import write_whole

_HEADER_BYTES = 8
_CHUNK_BYTES = 1 << 20


def store(path: Path, content: bytes) -> None:
    # Not synced: what a power cut spoils fails the check.
    write_whole(path, _header(content), content, synced=False)


def load(path: Path) -> bytes | None:
    """What was stored, or None if it is missing or damaged."""
    try:
        with path.open("rb", buffering=0) as file:
            header, content = file.read(_HEADER_BYTES), file.readall()
    except OSError:
        return None
    return content if header == _header(content) else None


def cached(path: Path, make: Callable[[], bytes]) -> bytes:
    content = load(path)
    if content is None:
        content = make()
        store(path, content)
    return content


def record(path: Path) -> None:
    """Note a finished file or folder as sound, once it is in its final place."""
    store(record_of(path), _checksum(path) + _status(path))


def is_intact(path: Path, *, thorough: bool = False) -> bool:
    """Whether it is as it was recorded.

    Its bytes are read only if a file's size, times or inode have changed, or if `thorough`: ask for that when a tool
    has failed on it, as a failing disk changes none of those.
    """
    recorded = load(record_of(path))
    try:
        if recorded is None or not path.exists():
            return False
        checksum, status = recorded[:4], recorded[4:]
        return (not thorough and status == _status(path)) or checksum == _checksum(path)
    except OSError:
        return False


def record_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.sum")


def _header(content: bytes) -> bytes:
    return b"crc:" + zlib.crc32(content).to_bytes(4)


def _files(path: Path) -> list[Path]:
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


def _status(path: Path) -> bytes:
    found = map(Path.stat, _files(path))
    return ascii([(each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found]).encode()


def _checksum(path: Path) -> bytes:
    checksum = 0
    for each in _files(path):
        found = each.stat()
        checksum = zlib.crc32(os.fsencode(f"{each.relative_to(path)}:{found.st_size}:{found.st_mode}"), checksum)
        with each.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                checksum = zlib.crc32(chunk, checksum)
    return checksum.to_bytes(4)
