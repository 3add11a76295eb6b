"""A problem's files in the cache, checked at each reading, as a server keeps a problem open for weeks."""

import contextlib
import threading
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from labjudge.domain.errors import JudgeFailure
from labjudge.problems.files.contents import Contents, combined_digest


class CheckedContents(Contents):
    """A file must read as it did when this was made, which is also what `digest` stands for."""

    def __init__(self, name: str, root: Path, restore: Callable[[], object]) -> None:
        """`restore` puts sound files back in the same place."""
        super().__init__(name, {"": root})
        self._restore, self._restoring = restore, threading.Lock()
        self._checksums: dict[str, int] = {}
        self.digest = combined_digest((file, self._first_reading(file)) for file in self.names())

    def read(self, name: str) -> bytes:
        content = self._if_sound(name)
        if content is None:
            with self._restoring:
                self._restore()
            content = self._if_sound(name)
        if content is None:
            raise JudgeFailure("problems.damaged_in_cache", file=name)
        return content

    def pieces(self, name: str) -> Iterator[bytes]:
        yield self.read(name)

    def _if_sound(self, name: str) -> bytes | None:
        with contextlib.suppress(OSError):
            content = super().read(name)
            if zlib.crc32(content) == self._checksums[name]:
                return content
        return None

    def _first_reading(self, name: str) -> Iterator[bytes]:
        self._checksums[name] = 0
        for piece in super().pieces(name):
            self._checksums[name] = zlib.crc32(piece, self._checksums[name])
            yield piece
