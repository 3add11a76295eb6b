"""What a problem's own program prints, computed in the sandbox once and then kept on disk."""

import contextlib
import hashlib
import zlib
from functools import cached_property, partial
from pathlib import Path

from labjudge.checkers.runner_pool import RunnerPool, built, how_it_ended
from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message
from labjudge.domain.paths import cache_dir, write_whole
from labjudge.problems.files.contents import Contents
from labjudge.problems.solutions import read_source

_SEAL_BYTES = 24


class Outputs:
    """Safe across threads and processes: an entry appears whole, and one that was damaged is computed again."""

    def __init__(self, contents: Contents, program: str) -> None:
        self.name = program
        self._contents = contents
        self._runners = RunnerPool(program, partial(built, program, partial(read_source, contents, program)))

    def on(self, case: Case, limits: Limits, occasion: Message) -> bytes:
        """`occasion` says, if the program fails, what it was run on."""
        path = f"{self._folder}/{_digest(case)}"
        if (kept := _read(path)) is not None:
            return kept
        output = self.afresh(case, limits, occasion)
        # A full disk only costs time.
        with contextlib.suppress(OSError):
            Path(self._folder).mkdir(parents=True, exist_ok=True)
            write_whole(Path(path), _seal(output), output, synced=False)
        return output

    def afresh(self, case: Case, limits: Limits, occasion: Message) -> bytes:
        with self._runners.runner() as runner:
            run = runner.run(case, limits)
        if not run.facts.succeeded:
            raise JudgeFailure("problems.program_failed", name=self.name, occasion=occasion, ending=how_it_ended(run))
        return run.facts.stdout

    def close(self) -> None:
        self._runners.close()

    @cached_property
    def _folder(self) -> str:
        files = self._contents.under(self.name) or [self.name]
        return str(cache_dir("answers") / self._contents.digest_of(files))


def _digest(case: Case) -> str:
    whole = hashlib.sha256(ascii((case.args, len(case.stdin), [(name, len(it)) for name, it in case.files])).encode())
    for content in (case.stdin, *(content for _, content in case.files)):
        whole.update(content)
    return whole.hexdigest()


def _seal(output: bytes) -> bytes:
    """Shows an entry that a power cut left short, at far less cost than an fsync for each."""
    return b"%08x%015x\n" % (zlib.crc32(output), len(output))


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            seal, output = file.read(_SEAL_BYTES), file.readall()
    except OSError:
        return None
    return output if seal == _seal(output) else None
