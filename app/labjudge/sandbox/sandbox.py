"""A folder of files in which commands run, one at a time, under limits."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Self

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB, MIB, Limits
from labjudge.sandbox.command import Command
from labjudge.sandbox.deadline import require_time
from labjudge.sandbox.facts import Exceeded, Facts
from labjudge.sandbox.host_limits import require_room, require_threads
from labjudge.sandbox.parts import SYSTEM_PATH, terminal_library
from labjudge.sandbox.policy import FEEDBACK, PROGRAM, Policy
from labjudge.sandbox.supervisor import UNCOUNTED, Reply, Request, Stop, Supervisor
from labjudge.sandbox.tiers import SYSTEM_FILES, Tier, tier
from labjudge.sandbox.working_folder import WorkingFolder

ATTEMPTS = 2

_COMPILER_STACK_BYTES = 64 * MIB
_SHADOW_BYTES = 1 << 45  # AddressSanitizer reserves about 20 TiB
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
        self._turn = threading.RLock()  # files are collected within a dialogue's turn
        with _own_failures(), contextlib.ExitStack() as undo:
            self._folder = folder = undo.enter_context(WorkingFolder(policy))
            readable, writable = [*SYSTEM_FILES, *readable, *folder.readable], ["/dev/null", *folder.writable]
            if policy.dialogue:
                library = terminal_library()
                self._as_at_a_terminal = {"LD_PRELOAD": library, "PYTHONUNBUFFERED": "1"}
                readable.append(library)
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
        require_time()
        request = self._request(limits, bound_address_space)
        with self._turn, _own_failures(), contextlib.ExitStack() as commands:
            for _ in range(ATTEMPTS):
                self._folder.lay_out(files)
                command = commands.enter_context(Command(self._supervisor, request))
                command.start(argv, self._environment(env or {}), stdin)
                command.end_input()
                if not command.was_disturbed:
                    break
            return self.facts_of(command, limits)

    @contextlib.contextmanager
    def converse(
        self,
        argv: Sequence[str],
        limits: Limits,
        *,
        terminal: bool = False,
        files: Sequence[tuple[str, bytes]] = (),
        env: Mapping[str, str] | None = None,
        bound_address_space: bool = True,
    ) -> Iterator[Command]:
        """As `run`, under a policy of `dialogue`. It is for the caller to repeat a dialogue that was disturbed.

        With `terminal` the usual runtimes flush their output before they read, as they do for a person.
        """
        require_time()
        request = self._request(limits, bound_address_space)._replace(terminal=terminal)
        environment = self._environment({**(env or {}), **(self._as_at_a_terminal if terminal else {})})
        with self._turn, _own_failures(), Command(self._supervisor, request) as command:
            self._folder.lay_out(files)
            command.start(argv, environment, b"")
            try:
                yield command
            finally:
                command.stop()

    def facts_of(self, command: Command, limits: Limits) -> Facts:
        """Stops it if it still waits for input."""
        reply = command.stop()
        if reply.wait_status:
            require_threads(limits.threads)
        exceeded = self._exceeded_quota(reply) or _exceeded(reply, command.printed, limits)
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
            stdout=command.stdout(),
            stderr=stderr,
            stderr_end=self._folder.without_its_path(reply.stderr_end),
            stderr_size=reply.stderr_size - (len(reply.stderr) - len(stderr)),
        )

    def collect(self, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        """The regular files in the working folder whose relative path is wanted, as the last run left them."""
        with self._turn, _own_failures():
            return self._folder.read(wanted)

    def _environment(self, env: Mapping[str, str]) -> list[str]:
        variables = {**_ENVIRONMENT, "TMPDIR": FEEDBACK if self._policy.feedback else ".", **env}
        return [f"{name}={value}" for name, value in variables.items()]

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
            stack_bytes=_stack_bytes(policy, limits),
            address_bytes=address if bound_address_space and not policy.checked else 0,
            file_bytes=quota.file_bytes if quota else limits.output_bytes,
            files=quota.files if quota else UNCOUNTED,
            merge_streams=policy.builds,
            inspects_itself=policy.inspects_itself or policy.checked,
            dialogue=policy.dialogue,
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


def _exceeded(reply: Reply, printed: int, limits: Limits) -> Exceeded | None:
    """From the final figures first, so that the answer does not depend on when the supervisor last looked."""
    ended_by = -os.waitstatus_to_exitcode(reply.wait_status)
    if printed > limits.output_bytes or ended_by == signal.SIGXFSZ:
        return Exceeded.OUTPUT
    if reply.memory_kib * KIB > limits.memory_bytes or ended_by == signal.SIGSYS:
        return Exceeded.MEMORY
    if reply.cpu_us > limits.cpu_ms * 1000 or ended_by == signal.SIGXCPU:
        return Exceeded.CPU
    if reply.stop in (Stop.NOT_STOPPED, Stop.ORDERED):
        return None
    return Exceeded.WALL if reply.stop == Stop.STUCK else Exceeded[Stop(reply.stop).name]


@contextlib.contextmanager
def _own_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JudgeFailure("sandbox.failed", reason=str(error)) from error


def _stack_bytes(policy: Policy, limits: Limits) -> int:
    if policy.builds:
        return _COMPILER_STACK_BYTES
    # A sanitizer can report a full stack, but not a run that was ended for its memory.
    return limits.memory_bytes // 2 if policy.checked else limits.memory_bytes
