"""What a command finds in its working folder, and what is left there of the run before: nothing."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import MIB
from labjudge.sandbox.policy import FEEDBACK, Policy
from labjudge.sandbox.stage import Folder


class WorkingFolder(ExitStack):
    """Under a quota it is a second folder with links to the program's files, so that it cannot change them."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self._policy = policy
        self._for_one_run: list[str] = []
        self._given_bytes: dict[str, int] = {}
        with ExitStack() as undo:
            self.program = self._current = Folder(writable=policy.builds)
            undo.callback(self.program.remove)
            if policy.quota:
                self._current = Folder(writable=True)
                undo.callback(self._current.remove)
            self.path = str(self._current.path)
            self.readable = [] if policy.builds else [str(self.program.path)]
            self.writable = [self.path] if policy.builds or policy.quota else []
            if policy.feedback:
                self.writable.append(str(self.program.make_writable(FEEDBACK)))
            self.push(undo.pop_all())

    def lay_out(self, files: Sequence[tuple[str, bytes]]) -> None:
        """Under a quota the command may change these files, unless they lie in a subfolder."""
        while self._for_one_run:
            self.program.unlink(self._for_one_run.pop())
        if self._policy.feedback:
            for left in (self.program.path / FEEDBACK).iterdir():
                left.unlink()
        changeable = {name: content for name, content in files if self._policy.quota and "/" not in name}
        for name, content in files:
            if name not in changeable:
                self.program.write(name, content)
                self._for_one_run.append(name)
        if self._policy.quota:
            self._current.empty()
            for name, content in changeable.items():
                self._current.write(name, content, changeable=True)
            self._given_bytes = self._current.sizes()
            self._current.link_to_all_in(self.program)

    def has_a_file_grown_past(self, limit: int) -> bool:
        """Python and Java outlive the signal that says so."""
        sizes = self._current.sizes()
        return any(size > limit and size != self._given_bytes.get(name) for name, size in sizes.items())

    def require_space(self) -> None:
        """A full disk would pass for the program's mistake."""
        disk = os.statvfs(self.path)
        if disk.f_bavail * disk.f_frsize < MIB:
            raise JudgeFailure("sandbox.disk_full", folder=str(self._current.path.parent))

    def read(self, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        return self._current.read(wanted)

    def without_its_path(self, text: bytes) -> bytes:
        """Tracebacks and compilers name files by their full path, which differs from run to run."""
        for folder in {self.program, self._current}:
            text = text.replace(os.fsencode(folder.path) + b"/", b"")
        return text
