"""One command that a supervisor has started. Its input and output lie in memory files, so the judge tends no pipe."""

import os
import signal
from collections.abc import Sequence
from contextlib import ExitStack

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB
from labjudge.sandbox.memory_files import memory_file, seal
from labjudge.sandbox.supervisor import Order, Reply, Request, Stop, Supervisor

_KEPT_OF_A_FLOOD = 64 * KIB


class Command(ExitStack):
    """Each step returns once the command has ended or, in a dialogue, waits for input."""

    def __init__(self, supervisor: Supervisor, request: Request) -> None:
        super().__init__()
        self._supervisor, self._request = supervisor, request
        self._given = self._heard = 0
        self._reply: Reply | None = None

    def start(self, argv: Sequence[str], env: Sequence[str], stdin: bytes) -> None:
        self._input = memory_file("stdin", sealable=True)
        self.callback(os.close, self._input)
        self._output = memory_file("stdout")
        self.callback(os.close, self._output)
        self._add(stdin)
        if not self._request.dialogue:
            seal(self._input)
        self._reply = self._supervisor.run(self._request, argv, env, self._input, self._output)

    @property
    def waits(self) -> bool:
        """Away from a terminal, this also holds for a command that has printed and then computed for long."""
        return self._reply is None

    def hear(self) -> bytes:
        """What it has printed since the last call."""
        fresh = self._read(self._heard, self.printed - self._heard)
        self._heard += len(fresh)
        return fresh

    def tell(self, text: bytes) -> None:
        """If it is told nothing, and no other thread of it prints more, it ends as stuck."""
        if self.waits:
            self._add(text)
            self._reply = self._supervisor.order(self._request, Order.GO_ON)

    def end_input(self) -> Reply:
        return self._ended_by(Order.END_INPUT)

    def stop(self) -> Reply:
        return self._ended_by(Order.STOP)

    @property
    def is_stuck(self) -> bool:
        return self._reply is not None and self._reply.stop == Stop.STUCK

    @property
    def was_disturbed(self) -> bool:
        """By a busy host, or by a signal that usually comes from outside, as the out-of-memory killer's does."""
        if (reply := self._reply) is None:
            return False
        if reply.stop == Stop.NOT_STOPPED:
            return -os.waitstatus_to_exitcode(reply.wait_status) in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
        return reply.stop == Stop.STARVED or (reply.stop == Stop.WALL and reply.delayed_us > reply.wall_us / 10)

    @property
    def printed(self) -> int:
        return os.fstat(self._output).st_size

    def stdout(self) -> bytes:
        printed, limit = self.printed, self._request.output_bytes
        return self._read(0, printed if printed <= limit else min(limit, _KEPT_OF_A_FLOOD))

    def _ended_by(self, order: Order) -> Reply:
        while self._reply is None:
            self._reply = self._supervisor.order(self._request, order)
        return self._reply

    def _add(self, text: bytes) -> None:
        rest = memoryview(text)
        while rest:
            written = os.pwrite(self._input, rest, self._given)
            self._given, rest = self._given + written, rest[written:]

    def _read(self, start: int, size: int) -> bytes:
        output = os.pread(self._output, size, start)
        if len(output) != size:
            raise JudgeFailure("sandbox.failed", reason="the output could not be read whole")
        return output
