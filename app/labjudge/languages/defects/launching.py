"""How a checked build is started: with its sanitizers' options, or under valgrind."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from labjudge.domain.limits import MIB, Limits
from labjudge.languages.language import Language, Launch, Program
from labjudge.languages.recipe import Checks
from labjudge.languages.toolchain import Toolchain, ask_version, find_tool, installation
from labjudge.sandbox.policy import Policy, Quota

SANITIZED = ("c", "cpp")
_SLOWDOWN = 10
_START_UP_MS = {Checks.ERRORS: 1000, Checks.UNSET_VALUES: 3000, Checks.MEMORY: 3000}
_SPARE_BYTES = 512 * MIB
_SANITIZER_OPTIONS = {
    "detect_leaks": 0,  # it needs ptrace
    "stack_trace_format": '"@%s:%l"',
    "handle_abort": 1,
    "allocator_may_return_null": 1,
    "detect_odr_violation": 0,
    "new_delete_type_mismatch": 0,
    "malloc_context_size": 16,
    "quarantine_size_mb": 64,
    "print_legend": 0,
    "print_summary": 0,
}
_ALLOCATING_CALLS = rb"\0(?:getline|getdelim|v?asprintf|realpath)\0"
_VALGRIND_OPTIONS = (
    *("-q", "--vgdb=no", "--track-origins=yes", "--read-inline-info=no", "--leak-check=no", "--fullpath-after="),
    *("--exit-on-first-error=yes", "--error-exitcode=1"),
)


def valgrind() -> Path | None:
    """Debian's `valgrind` is a shell script around `valgrind.bin`."""
    return find_tool("valgrind.bin", "valgrind")


def has_sanitizers(compiler: Toolchain) -> bool:
    """gcc answers with the bare name of a library that it does not find."""
    found = (ask_version(compiler.path, f"-print-file-name={name}") for name in ("libasan.so", "libubsan.so"))
    return all(path and Path(path).is_absolute() and Path(path).exists() for path in found)


def can_check(language: Language, checks: Checks) -> bool:
    if language.name not in SANITIZED or checks is Checks.NONE:
        return True
    compiler = language.toolchain()
    return bool(valgrind() if checks is Checks.UNSET_VALUES else compiler and has_sanitizers(compiler))


def prepared(program: Program, policy: Policy, checks: Checks) -> tuple[Program, Policy]:
    """The program as it is to be started, and what its sandbox must permit."""
    if program.language.name not in SANITIZED or checks is Checks.NONE:
        return program, policy
    quota = policy.quota or (Quota() if checks is Checks.UNSET_VALUES else None)
    return replace(program, language=_launching(program.language, checks)), replace(policy, checked=True, quota=quota)


def roomier(limits: Limits, checks: Checks) -> Limits:
    """The checks' own time and memory are not the student's."""
    if checks is Checks.NONE:
        return limits
    cpu_ms = _SLOWDOWN * limits.cpu_ms + _START_UP_MS[checks]
    return replace(limits, cpu_ms=cpu_ms, memory_bytes=limits.memory_bytes + _SPARE_BYTES)


@cache
def _launching(language: Language, checks: Checks) -> Language:
    def launch(program: Program, toolchain: Toolchain) -> Launch:
        plain = language.launch(program, toolchain)
        if checks is Checks.UNSET_VALUES and (tool := valgrind()):
            prefix = [str(tool), *_VALGRIND_OPTIONS]
            readable = (*plain.readable, *installation(tool))
            return replace(plain, argv=lambda limits: [*prefix, *plain.argv(limits)], readable=readable)
        # Only the slow unwinder finds the line that called getline, as libraries keep no frame pointers.
        in_a_library = re.search(_ALLOCATING_CALLS, program.files[program.entry])
        options = _SANITIZER_OPTIONS | {"fast_unwind_on_malloc": int(not in_a_library)}
        env = {"ASAN_OPTIONS": ":".join(f"{name}={value}" for name, value in options.items())}
        return replace(plain, env=plain.env | env, readable=(*plain.readable, *toolchain.readable))

    return replace(language, launch=launch)
