"""The supervisor and its filters, made at first use and cached under a digest of what they are made from."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from labjudge.domain.cache import cached, is_intact, record
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.paths import cache_dir, write_whole
from labjudge.domain.text import printable
from labjudge.sandbox.policy import Policy
from labjudge.sandbox.stage import lend

SYSTEM_PATH = "/usr/bin:/bin"
_HERE = Path(__file__).parent
_SOURCES = ("supervisor.c", "confine.c", "watch.c", "calls.c", "quota.c", "dialogue.c")


def supervisor_path() -> str:
    # Bound at start: the child of vfork must not enter the dynamic linker.
    return _compiled(f"supervisor-{_digest('supervisor.h', *_SOURCES)}", "-Wl,-z,now", *_SOURCES)


def terminal_library() -> str:
    return _compiled(f"terminal-{_digest('terminal.c')}.so", "-shared", "-fPIC", "terminal.c")


def _compiled(name: str, *arguments: str) -> str:
    built = cache_dir("sandbox") / name
    if not is_intact(built, thorough=True):
        _compile(built, arguments)
        record(built)
    return lend(built, executable=True, thorough=True)


@cache
def seccomp_filter(policy: Policy) -> bytes:
    name = hashlib.sha256(repr(policy).encode()).hexdigest()[:16]
    built = cache_dir("sandbox") / f"{name}-{_digest('syscalls.py', 'seccomp.py')}.bpf"
    return cached(built, lambda: _compile_filter(policy))


def _compile_filter(policy: Policy) -> bytes:
    from labjudge.sandbox.seccomp import compile_filter
    from labjudge.sandbox.syscalls import rules

    return compile_filter(rules(policy))


@cache
def _digest(*names: str) -> str:
    sources = b"".join((_HERE / name).read_bytes() for name in names)
    return hashlib.sha256(os.uname().machine.encode() + sources).hexdigest()[:16]


def _compile(target: Path, arguments: tuple[str, ...]) -> None:
    compiler = shutil.which("gcc", path=SYSTEM_PATH) or shutil.which("cc", path=SYSTEM_PATH)
    if not compiler:
        raise JudgeFailure("sandbox.no_compiler")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        built = Path(folder, "built")
        command = [compiler, "-std=gnu11", "-O1", "-pipe", "-o", str(built), *arguments]
        environment = {"PATH": SYSTEM_PATH, "TMPDIR": folder}
        done = subprocess.run(command, cwd=_HERE, env=environment, capture_output=True, check=False)
        if done.returncode:
            raise JudgeFailure("sandbox.failed", reason=printable(done.stderr[:500]).strip())
        write_whole(target, built.read_bytes())
