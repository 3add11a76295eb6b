"""The process in which one slot of a worker grades. It knows no database.

Checking a large output keeps an interpreter busy, so it happens here and not beside the web server; and a job that
crashes this process takes nothing else with it.

SIGTERM and SIGINT end it at once. A signal sent to a whole service reaches the student's program too, and the verdict
that would follow must never be stored.
"""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import lru_cache, partial
from multiprocessing.connection import Connection
from typing import BinaryIO

from labjudge.domain.errors import LabjudgeError
from labjudge.domain.messages import say
from labjudge.problems.problem import Problem
from labjudge.problems.storage.packages import open_package
from labjudge.worker.protocol import Beat, Logged, PackageWanted
from labjudge.worker.work import Result, Tools, Version, Work, failure_in

NICENESS = 5
BEAT_SECONDS = 0.25
OPEN_PROBLEMS = 16

_Pairs = tuple[tuple[str, str], ...]


class GradingProcess:
    def __init__(self, worker: Connection) -> None:
        self._worker = worker
        self._sending = threading.Lock()
        self._busy = threading.Event()
        self._beat = Beat()
        self._problem = lru_cache(OPEN_PROBLEMS)(self._open)

    def serve(self) -> None:
        logging.root.addHandler(_Forwarding(self._tell))
        threading.Thread(target=self._keep_beating, daemon=True).start()
        while True:
            work = self._worker.recv()
            self._beat = Beat()
            self._busy.set()
            reply = self._attempt(work)
            if failure_in(reply):
                self._problem.cache_clear()  # its files may have been cleaned away, and are then fetched again
            with self._sending:
                self._busy.clear()
                self._worker.send(reply)

    def _attempt(self, work: Work) -> Result:
        try:
            return work.do(Tools(self._open_problem, self._note))
        except LabjudgeError as error:
            return error.message
        except Exception as error:
            logging.exception("unexpected failure")
            return say("worker.unexpected", error=f"{type(error).__name__}: {error}")

    def _tell(self, news: Logged | PackageWanted) -> None:
        with self._sending:
            self._worker.send(news)

    def _note(self, done: int, total: int) -> None:
        self._beat = Beat(done, total)

    def _open_problem(self, version: Version) -> Problem:
        return self._problem(version.digest, _pairs(version.settings), _pairs(version.recorded_encodings))

    def _open(self, digest: str, settings: _Pairs, recorded_encodings: _Pairs) -> Problem:
        return open_package(digest, partial(self._fetch, digest), dict(settings), dict(recorded_encodings))

    def _fetch(self, digest: str, target: BinaryIO) -> None:
        self._tell(PackageWanted(digest))
        pieces = iter(self._worker.recv_bytes, b"")
        try:
            target.writelines(pieces)
        finally:
            for _ in pieces:  # after a full disk, the rest must not be taken for the next job
                pass

    def _keep_beating(self) -> None:
        while self._busy.wait():
            time.sleep(BEAT_SECONDS)
            try:
                with self._sending:
                    if self._busy.is_set():
                        self._worker.send(self._beat)
            except OSError:
                os.kill(os.getpid(), signal.SIGTERM)  # the worker is dead, and nobody could store the result


class _Forwarding(logging.Handler):
    def __init__(self, tell: Callable[[Logged], None]) -> None:
        super().__init__()
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        self._tell(Logged(record.levelno, self.format(record)))


def _pairs(mapping: dict[str, str]) -> _Pairs:
    return tuple(sorted(mapping.items()))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.nice(NICENESS)
    descriptor = int(sys.argv[1])
    os.set_inheritable(descriptor, False)
    try:
        GradingProcess(Connection(descriptor)).serve()
    except (EOFError, ConnectionError):
        return


if __name__ == "__main__":
    main()
