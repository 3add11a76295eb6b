"""The hard limits that the judge was started under. A command inherits them, and must not be blamed for them."""

import contextlib
import os
from pathlib import Path

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB
from labjudge.sandbox.stage import NOBODY, is_root
from labjudge.sandbox.supervisor import Request

# As in confine.c.
_OPEN_FILES, _SPARE_SECONDS = 256, 3


def require_room(request: Request, address_bytes: int) -> None:
    """`address_bytes` is what the command may need, even where the request sets no bound."""
    import resource

    # With the option and the unit that `ulimit` has for each.
    for limit, option, unit, needed in (
        (resource.RLIMIT_AS, "-v", KIB, address_bytes),
        (resource.RLIMIT_DATA, "-d", KIB, address_bytes),
        (resource.RLIMIT_STACK, "-s", KIB, request.stack_bytes),
        (resource.RLIMIT_FSIZE, "-f", KIB, max(request.output_bytes, request.file_bytes) + 1),
        (resource.RLIMIT_CPU, "-t", 1, request.cpu_ms // 1000 + _SPARE_SECONDS),
        (resource.RLIMIT_NOFILE, "-n", 1, _OPEN_FILES),
    ):
        _, hard = resource.getrlimit(limit)
        if hard != resource.RLIM_INFINITY and hard < needed:
            raise JudgeFailure("sandbox.host_limit", option=option, found=hard // unit, needed=-(-needed // unit))


def require_threads(wanted: int) -> None:
    """This limit counts all of the user's threads, which is slow to do, so ask only after a command has failed."""
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_NPROC)
    if hard == resource.RLIM_INFINITY or hard >= wanted + _threads_of_the_host():
        return
    needed = wanted + _threads_of(NOBODY if is_root() else os.getuid())
    if hard < needed:
        raise JudgeFailure("sandbox.host_limit", option="-u", found=hard, needed=needed)


def _threads_of_the_host() -> int:
    """The fourth field reads `running/all`. A service that sees only its own part of /proc has no such file."""
    try:
        return int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
    except FileNotFoundError:
        return 2**31


def _threads_of(user: int) -> int:
    count = 0
    for tasks in Path("/proc").glob("[0-9]*/task"):
        with contextlib.suppress(OSError):
            if tasks.stat().st_uid == user:
                count += len(list(tasks.iterdir()))
    return count
