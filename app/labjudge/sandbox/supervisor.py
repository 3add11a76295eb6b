"""The judge's end of the conversation with supervisor.c."""

import contextlib
import errno
import os
import socket
import struct
import subprocess
import time
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.text import printable
from labjudge.sandbox.namespaces import bubblewrap
from labjudge.sandbox.parts import seccomp_filter, supervisor_path
from labjudge.sandbox.policy import Policy
from labjudge.sandbox.stage import NOBODY, is_root

# These mirror supervisor.h and watch.c.
_STDERR_START_BYTES, _STDERR_END_BYTES = 32 * 1024, 64 * 1024
_REQUEST, _REPLY, _NUMBER = struct.Struct("14q"), struct.Struct("8q"), struct.Struct("q")
_PATIENCE = 20
UNCOUNTED = -1

_SLACK_SECONDS = 120


class Stop(IntEnum):
    NOT_STOPPED = 0
    CPU = 1
    WALL = 2
    MEMORY = 3
    OUTPUT = 4
    THREADS = 5
    STARVED = 6
    FILES = 7
    ORDERED = 8
    STUCK = 9


class Order(IntEnum):
    GO_ON = 0
    END_INPUT = 1
    STOP = 2


class Request(NamedTuple):
    cpu_ms: int
    wall_ms: int
    memory_bytes: int
    output_bytes: int
    threads: int
    stack_bytes: int
    address_bytes: int
    file_bytes: int
    files: int
    merge_streams: bool
    inspects_itself: bool
    dialogue: bool
    terminal: bool = False


class Reply(NamedTuple):
    wait_status: int
    stop: int
    cpu_us: int
    wall_us: int
    delayed_us: int
    memory_kib: int
    stack_kib: int
    stderr_size: int
    stderr: bytes
    stderr_end: bytes


class Supervisor:
    """Starts without waiting, so that the judge can stage files meanwhile."""

    def __init__(
        self, policy: Policy, folder: str, readable: Sequence[str], writable: Sequence[str], *, namespaces: bool
    ) -> None:
        program, syscall_filter = supervisor_path(), seccomp_filter(policy)
        # /etc/alternatives holds only links, which must exist for Debian's compilers to be found.
        outer = bubblewrap([*readable, program, "/etc/alternatives"], writable) if namespaces else []
        grants = [*(f"r:{path}" for path in readable), *(f"w:{path}" for path in writable)]
        # Asking subprocess to change user would make it fork this large process instead of using vfork.
        drop = [program, "become", str(NOBODY)] if is_root() else []
        self._namespaces = namespaces
        self._landlock: int | None = None
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        try:
            self._socket.send(syscall_filter)
            self._process = _spawn([*drop, *outer, program, "serve", folder, *grants], theirs)
        except BaseException:
            self._socket.close()
            raise
        finally:
            theirs.close()

    def greet(self) -> int:
        """Wait until it is ready. Returns the version of Landlock, or 0 if the kernel has none."""
        if self._landlock is None:
            (self._landlock,) = _NUMBER.unpack(self._receive(_SLACK_SECONDS))
        if not (self._landlock or self._namespaces):
            raise JudgeFailure("sandbox.no_landlock")
        return self._landlock or 0

    def run(self, request: Request, argv: Sequence[str], env: Sequence[str], stdin: int, stdout: int) -> Reply | None:
        """None if the command, in a dialogue, waits for input. `order` then lets it go on."""
        self.greet()
        strings = "\0".join((*argv, *env, "")).encode(errors="surrogateescape")
        if strings.count(0) != len(argv) + len(env):
            raise JudgeFailure("sandbox.failed", reason="an argument holds a NUL")
        # If the supervisor has gone, its last words say more than the broken pipe does.
        with contextlib.suppress(ConnectionError):
            socket.send_fds(self._socket, [_REQUEST.pack(*request, len(argv)), strings], [stdin, stdout])
        return self._reply(request)

    def order(self, request: Request, order: Order) -> Reply | None:
        with contextlib.suppress(ConnectionError):
            self._socket.send(_NUMBER.pack(order))
        return self._reply(request)

    def _reply(self, request: Request) -> Reply | None:
        packet = self._receive(_PATIENCE * request.wall_ms // 1000 + _SLACK_SECONDS)
        if len(packet) == _NUMBER.size:
            return None
        start = packet[_REPLY.size : _REPLY.size + _STDERR_START_BYTES]
        return Reply._make((*_REPLY.unpack_from(packet), start, packet[_REPLY.size + len(start) :] or start))

    def close(self) -> bytes:
        """Ends it and whatever it runs. Returns what it said on stderr."""
        if self._socket.fileno() < 0:
            return b""
        self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        try:
            return self._process.communicate(timeout=_SLACK_SECONDS)[1]
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
            return b"it did not end"

    def _receive(self, seconds: int) -> bytes:
        if self._socket.gettimeout() != seconds:
            self._socket.settimeout(seconds)
        with contextlib.suppress(ConnectionError, TimeoutError):
            if packet := self._socket.recv(_REPLY.size + _STDERR_START_BYTES + _STDERR_END_BYTES):
                return packet
        last_words = printable(self.close()[:500]).strip()
        raise JudgeFailure("sandbox.failed", reason=last_words or f"it ended with status {self._process.returncode}")


def _spawn(command: list[str], connection: socket.socket) -> subprocess.Popen[bytes]:
    """In a session of its own: Ctrl-C must not reach a program and pass for its crash."""
    deadline = time.monotonic() + 2
    while True:
        try:
            return subprocess.Popen(
                command,
                stdin=connection.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=os.sep,
                env={},
                start_new_session=True,
            )
        except OSError as error:
            # A file just copied is "busy" while a child forked by another thread still holds it open.
            if error.errno != errno.ETXTBSY or time.monotonic() > deadline:
                raise
            time.sleep(0.001)
