"""Which of the sandbox's two layers this host allows. There is no unsandboxed tier."""

import os
import sys
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.messages import Message, say
from labjudge.sandbox.policy import PROGRAM
from labjudge.sandbox.supervisor import Supervisor

# Not /usr/local, /usr/src or the rest of /usr/share, where a site may keep its own files.
SYSTEM_FILES = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include", "/bin", "/lib", "/lib64"),
    *("/etc/ld.so.cache", "/dev/random", "/dev/urandom"),
    # Tables that standard libraries read.
    *("/usr/share/zoneinfo", "/etc/mime.types"),
)


class Tier(StrEnum):
    NAMESPACES = "namespaces"
    """Both layers; on a kernel without Landlock, the mounts alone guard the files."""
    INNER = "inner"
    """Landlock, seccomp and resource limits."""


@dataclass(frozen=True, slots=True)
class Host:
    tier: Tier
    landlock: int
    """The version of its ABI; 0 if the kernel has none."""
    why_no_namespaces: Message | None = None


def require_linux() -> None:
    if sys.platform != "linux":
        raise Refusal("sandbox.needs_linux")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tier() -> Tier:
    return host().tier


def host() -> Host:
    """Found by starting a supervisor, once in each process. `LABJUDGE_SANDBOX` may insist on one tier."""
    require_linux()
    asked = os.environ.get("LABJUDGE_SANDBOX", "").strip().lower() or "auto"
    if asked not in ("auto", *Tier):
        raise JudgeFailure("sandbox.unknown_tier", asked=asked)
    try:
        return _probe(asked)
    except OSError as error:
        raise JudgeFailure("sandbox.failed", reason=str(error)) from error


@cache
def _probe(asked: str) -> Host:
    if asked != "auto":
        inner = say("sandbox.inner_by_choice") if asked == Tier.INNER else None
        return Host(Tier(asked), _try(Tier(asked)), inner)
    try:
        return Host(Tier.NAMESPACES, _try(Tier.NAMESPACES))
    except JudgeFailure as outer:
        try:
            return Host(Tier.INNER, _try(Tier.INNER), outer.message)
        except JudgeFailure as inner:
            if inner.message == outer.message:
                raise
            raise JudgeFailure("sandbox.neither_layer", outer=outer.message, inner=inner.message) from inner


def _try(wanted: Tier) -> int:
    supervisor = Supervisor(PROGRAM, "/", SYSTEM_FILES, (), namespaces=wanted is Tier.NAMESPACES)
    try:
        return supervisor.greet()
    finally:
        supervisor.close()
