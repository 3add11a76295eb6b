"""A folder of files in which commands run, one at a time, under limits."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Self

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB, MIB, Limits
from labjudge.sandbox.facts import Exceeded, Facts
from labjudge.sandbox.host_limits import require_room, require_threads
from labjudge.sandbox.memory_files import memory_file, seal
from labjudge.sandbox.parts import SYSTEM_PATH
from labjudge.sandbox.policy import FEEDBACK, PROGRAM, Policy
from labjudge.sandbox.supervisor import UNCOUNTED, Reply, Request, Stop, Supervisor
from labjudge.sandbox.tiers import SYSTEM_FILES, Tier, tier
from labjudge.sandbox.working_folder import WorkingFolder

_COMPILER_STACK_BYTES = 64 * MIB
_SHADOW_BYTES = 1 << 45  # AddressSanitizer reserves about 20 TiB
_KEPT_OF_A_FLOOD = 64 * KIB
_ENVIRONMENT = {
    "PATH": SYSTEM_PATH,
    "LANG": "C.UTF-8",
    "HOME": "/nonexistent",
    "USER": "nobody",
    "MALLOC_ARENA_MAX": "1",
}


class Sandbox:
    """Any failure of its own is a JudgeFailure."""

    def __init__(
        self,
        policy: Policy = PROGRAM,
        *,
        files: Mapping[str, bytes] | None = None,
        executable: Collection[str] = (),
        readable: Sequence[str] = (),
    ) -> None:
        namespaces = tier() is Tier.NAMESPACES
        self._policy = policy
        self._turn = threading.Lock()
        with _own_failures(), contextlib.ExitStack() as undo:
            self._folder = folder = undo.enter_context(WorkingFolder(policy))
            readable, writable = [*SYSTEM_FILES, *readable, *folder.readable], ["/dev/null", *folder.writable]
            self._supervisor = Supervisor(policy, folder.path, readable, writable, namespaces=namespaces)
            undo.callback(self._supervisor.close)
            for name, content in (files or {}).items():
                folder.program.write(name, content, executable=name in executable)
            self._undo = undo.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._undo.close()

    def run(
        self,
        argv: Sequence[str],
        limits: Limits,
        *,
        stdin: bytes = b"",
        files: Sequence[tuple[str, bytes]] = (),
        env: Mapping[str, str] | None = None,
        bound_address_space: bool = True,
    ) -> Facts:
        """`argv[0]` is absolute or starts with `./`. `files` lie in the working folder for this run alone.

        A runtime that reserves far more address space than it uses, as the JVM does, needs the bound lifted.
        """
        request = self._request(limits, bound_address_space)
        scratch = FEEDBACK if self._policy.feedback else "."
        variables = {**_ENVIRONMENT, "TMPDIR": scratch, **(env or {})}
        environment = [f"{name}={value}" for name, value in variables.items()]
        with self._turn, _own_failures():
            for _ in range(2):
                self._folder.lay_out(files)
                reply, stdout, printed = self._attempt(request, argv, environment, stdin)
                if not _was_disturbed(reply):
                    break
            if reply.wait_status:
                require_threads(limits.threads)
            exceeded = self._exceeded_quota(reply) or _exceeded(reply, printed, limits)
        if reply.stop == Stop.STARVED:
            raise JudgeFailure("sandbox.overloaded")
        code = os.waitstatus_to_exitcode(reply.wait_status)
        stderr = self._folder.without_its_path(reply.stderr)
        return Facts(
            exit_code=code if code >= 0 else None,
            signal=-code if code < 0 else None,
            exceeded=exceeded,
            cpu_ms=round(reply.cpu_us / 1000),
            wall_ms=round(reply.wall_us / 1000),
            memory_kib=reply.memory_kib,
            stack_kib=reply.stack_kib,
            stdout=stdout,
            stderr=stderr,
            stderr_end=self._folder.without_its_path(reply.stderr_end),
            stderr_size=reply.stderr_size - (len(reply.stderr) - len(stderr)),
        )

    def collect(self, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        """The regular files in the working folder whose relative path is wanted, as the last run left them."""
        with self._turn, _own_failures():
            return self._folder.read(wanted)

    def _request(self, limits: Limits, bound_address_space: bool) -> Request:
        policy, quota = self._policy, self._policy.quota
        # Each thread reserves a whole stack. A compiler's children are not watched, so its bound is the tighter.
        address = 2 * limits.memory_bytes + (0 if policy.builds and bound_address_space else 4096 * MIB)
        if policy.checked:
            address += _SHADOW_BYTES
        request = Request(
            cpu_ms=limits.cpu_ms,
            wall_ms=limits.wall_ms,
            memory_bytes=limits.memory_bytes,
            output_bytes=limits.output_bytes,
            threads=limits.threads,
            stack_bytes=_COMPILER_STACK_BYTES if policy.builds else limits.memory_bytes,
            address_bytes=address if bound_address_space and not policy.checked else 0,
            file_bytes=quota.file_bytes if quota else limits.output_bytes,
            files=quota.files if quota else UNCOUNTED,
            merge_streams=policy.builds,
            inspects_itself=policy.inspects_itself or policy.checked,
        )
        require_room(request, address)
        return request

    def _exceeded_quota(self, reply: Reply) -> Exceeded | None:
        if not self._policy.quota:
            return None
        if reply.stop == Stop.FILES:
            return Exceeded.FILES
        signalled = -os.waitstatus_to_exitcode(reply.wait_status) == signal.SIGXFSZ
        if signalled or self._folder.has_a_file_grown_past(self._policy.quota.file_bytes):
            return Exceeded.FILE_SIZE
        self._folder.require_space()
        return None

    def _attempt(self, request: Request, argv: Sequence[str], env: list[str], stdin: bytes) -> tuple[Reply, bytes, int]:
        """Input and output lie in memory files, so the judge has no pipe to tend while it waits."""
        given, taken = memory_file("stdin", sealable=True), -1
        try:
            taken = memory_file("stdout")
            written = 0
            while written < len(stdin):
                written += os.pwrite(given, memoryview(stdin)[written:], written)
            seal(given)
            reply = self._supervisor.run(request, argv, env, given, taken)
            printed = os.fstat(taken).st_size
            wanted = printed if printed <= request.output_bytes else min(request.output_bytes, _KEPT_OF_A_FLOOD)
            stdout = os.pread(taken, wanted, 0)
            if len(stdout) != wanted:
                raise JudgeFailure("sandbox.failed", reason="the output could not be read whole")
            return reply, stdout, printed
        finally:
            os.close(given)
            if taken >= 0:
                os.close(taken)


def _was_disturbed(reply: Reply) -> bool:
    """By a busy host, or by a signal that usually comes from outside, as the out-of-memory killer's does."""
    if reply.stop == Stop.NOT_STOPPED:
        return -os.waitstatus_to_exitcode(reply.wait_status) in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
    return reply.stop == Stop.STARVED or (reply.stop == Stop.WALL and reply.delayed_us > reply.wall_us / 10)


def _exceeded(reply: Reply, printed: int, limits: Limits) -> Exceeded | None:
    """From the final figures first, so that the answer does not depend on when the supervisor last looked."""
    ended_by = -os.waitstatus_to_exitcode(reply.wait_status)
    if printed > limits.output_bytes or ended_by == signal.SIGXFSZ:
        return Exceeded.OUTPUT
    if reply.memory_kib * KIB > limits.memory_bytes or ended_by == signal.SIGSYS:
        return Exceeded.MEMORY
    if reply.cpu_us > limits.cpu_ms * 1000 or ended_by == signal.SIGXCPU:
        return Exceeded.CPU
    return Exceeded[Stop(reply.stop).name] if reply.stop else None


@contextlib.contextmanager
def _own_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JudgeFailure("sandbox.failed", reason=str(error)) from error
