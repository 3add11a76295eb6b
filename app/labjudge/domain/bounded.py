"""Runs work whose cost a user's text decides in a child process, under limits of processor time and memory.

A thread would not do: one regular expression holds the interpreter until it ends, and nothing can stop it. Here the
kernel ends a child that passes its time. Children are started when first needed, serve one call after another, and
leave when their parent does. They are no sandbox: the code is ours, and only the text is a stranger's.
"""

import atexit
import hashlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from labjudge.domain.errors import JudgeFailure, TooLarge
from labjudge.domain.limits import MIB

MEMORY_BYTES = 1024 * MIB
CHILDREN_PER_POOL = 2
# Only for a child that is frozen. One that is merely waiting for a processor must have time to finish.
_WALL_SECONDS = 120
_CALLS_PER_CHILD = 5000
_COSTLY_CALLS_REMEMBERED = 1000

Result = TypeVar("Result")


class TooCostly(TooLarge):
    """The work passed its limit of time, memory or depth."""

    def __init__(self) -> None:
        super().__init__("bounded.too_costly")


def bounded(
    work: Callable[[], Result], seconds: float, *, warm_up: Callable[[], object] | None = None, urgent: bool = False
) -> Result:
    """Returns or raises what `work` does, or raises TooCostly after `seconds` of processor time.

    `work` is a `partial` of a module's function, with no side effect; its arguments and result must pickle. Neither
    importing that module nor `warm_up` is timed. Urgent work has children of its own, so it never waits for a page.
    """
    if os.name != "posix":  # where nothing is served, and there is no timer
        return work()
    reply = (_URGENT if urgent else _ORDINARY).call(pickle.dumps((work, seconds, warm_up)))
    result: Result
    result, raised = pickle.loads(reply)
    if raised:
        # Pickle would call the constructor with `args`, which those with parameters of their own do not take.
        kind, args, attributes = raised
        error = kind.__new__(kind)
        error.args = args
        vars(error).update(attributes)
        raise error
    return result


class _Child:
    def __init__(self) -> None:
        self._channel, theirs = Pipe()
        with theirs:
            # -P keeps the working folder, where a student's files may lie, off the import path.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve({theirs.fileno()})"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                # Each of numpy's threads, which openpyxl would start, takes address space.
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            )
        self.calls = 0

    def call(self, request: bytes) -> bytes:
        self.calls += 1
        try:
            self._channel.send_bytes(request)
            if not self._channel.poll(_WALL_SECONDS):
                raise TimeoutError
            return self._channel.recv_bytes()
        except BaseException:
            if self.end() == -signal.SIGPROF:
                raise TooCostly from None
            raise

    def end(self) -> int:
        self._channel.close()
        self._process.kill()
        return self._process.wait()


class _Pool:
    def __init__(self) -> None:
        self._places = threading.Semaphore(CHILDREN_PER_POOL)
        self._idle: list[_Child] = []
        # So that reloading a page does not spend the time again.
        self._costly: deque[bytes] = deque(maxlen=_COSTLY_CALLS_REMEMBERED)
        self._lock = threading.Lock()
        atexit.register(self._close)

    def call(self, request: bytes) -> bytes:
        digest = hashlib.sha256(request).digest()
        with self._places:
            with self._lock:
                if digest in self._costly:
                    raise TooCostly
                idle = self._idle.pop() if self._idle else None
            try:
                return self._call_on(idle, request)
            except TooCostly:
                with self._lock:
                    self._costly.append(digest)
                raise

    def _call_on(self, idle: _Child | None, request: bytes) -> bytes:
        if idle:
            with suppress(EOFError, OSError):  # it may have been killed while it waited
                return self._use(idle, request)
        try:
            return self._use(_Child(), request)
        except (EOFError, OSError) as error:
            raise JudgeFailure("bounded.no_process", error=repr(error)) from error

    def _use(self, child: _Child, request: bytes) -> bytes:
        reply = child.call(request)
        if child.calls < _CALLS_PER_CHILD:
            with self._lock:
                self._idle.append(child)
        else:
            child.end()
        return reply

    def _close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().end()


_ORDINARY, _URGENT = _Pool(), _Pool()


def _serve(descriptor: int) -> None:
    import resource

    with suppress(ValueError, OSError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    with Connection(descriptor) as parent, suppress(EOFError, ConnectionError):
        while True:
            parent.send_bytes(_answer(parent.recv_bytes()))


def _answer(request: bytes) -> bytes:
    try:
        work, seconds, warm_up = pickle.loads(request)
        if warm_up:
            warm_up()
        signal.setitimer(signal.ITIMER_PROF, seconds)
        return pickle.dumps((work(), None))
    except (MemoryError, RecursionError):
        # Ending as if out of time also gives the memory back.
        signal.raise_signal(signal.SIGPROF)
        raise
    except Exception as error:
        error.add_note(traceback.format_exc())
        raised: tuple[Any, ...] = (type(error), error.args, vars(error))
        return pickle.dumps((None, raised))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
