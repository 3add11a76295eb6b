"""A worker's handle on one grading process."""

import io
import logging
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, BinaryIO, cast

from labjudge.domain.messages import say
from labjudge.worker.protocol import Beat, Logged, PackageWanted
from labjudge.worker.work import Result, Work

SILENCE_SECONDS = 20
STALL_SECONDS = 30 * 60
# Whatever a checker or a library may leak is given back by starting afresh.
JOBS_PER_PROCESS = 500
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)

_log = logging.getLogger(__name__)

Fetch = Callable[[str, BinaryIO], None]


class Interrupted(Exception):
    """The grading process was told to stop, which says nothing about its job."""


class Grader:
    def __init__(self) -> None:
        self._channel, theirs = Pipe()
        with theirs:
            # -P keeps the working folder, where a student's files may lie, off the import path.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "labjudge.worker.grading_process", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self._jobs = 0
        self._interrupted = False
        self.beat = Beat()

    @property
    def usable(self) -> bool:
        return not self._interrupted and self._jobs < JOBS_PER_PROCESS and self._process.poll() is None

    def run(self, work: Work, fetch: Fetch) -> Result:
        self._jobs += 1
        self.beat = Beat()
        try:
            self._channel.send(work)
            return self._listen(fetch)
        except (EOFError, ConnectionError):
            status = self._end()
            if self._interrupted or -status in _STOP_SIGNALS:
                raise Interrupted from None
            return say("worker.died", cause=signal.strsignal(-status) if status < 0 else f"exit {status}")
        except BaseException:
            self._end()
            raise

    def interrupt(self) -> None:
        """From any thread."""
        self._interrupted = True
        self._process.kill()

    def close(self) -> None:
        self._channel.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._end()

    def _listen(self, fetch: Fetch) -> Result:
        moved = time.monotonic()
        # Counted in waits, not by the clock: if this process was frozen too, the other has had no chance to speak.
        silence = 0
        while silence < SILENCE_SECONDS and time.monotonic() - moved < STALL_SECONDS:
            if not self._channel.poll(1):
                silence += 1
                continue
            silence = 0
            match self._channel.recv():
                case Beat() as beat:
                    if beat != self.beat:
                        self.beat, moved = beat, time.monotonic()
                case Logged(level, text):
                    _log.log(level, "grading process says", extra={"text": text})
                case PackageWanted(digest):
                    with io.BufferedWriter(_Pieces(self._channel)) as pieces:
                        fetch(digest, pieces)
                    self._channel.send_bytes(b"")
                case result:
                    return cast(Result, result)
        self._end()
        return say("worker.stuck")

    def _end(self) -> int:
        self._process.kill()
        return self._process.wait()


class _Pieces(io.RawIOBase):
    def __init__(self, channel: Connection) -> None:
        self._channel = channel

    def writable(self) -> bool:
        return True

    def write(self, piece: Any) -> int:
        self._channel.send_bytes(piece)
        return len(piece)
