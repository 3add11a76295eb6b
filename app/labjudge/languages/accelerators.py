"""Files that make a compiler or a runtime start faster. A verdict is the same with them and without.

Each takes seconds to make, so it is made only when it has been missed a few times, or by `labjudge doctor`. They are
made from the toolchain and labjudge's own text, never from a submission, so no sandbox is needed.
"""

import contextlib
import hashlib
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from labjudge.domain.cache import is_intact, record, record_of
from labjudge.domain.paths import cache_dir
from labjudge.languages.toolchain import Toolchain
from labjudge.sandbox.parts import SYSTEM_PATH
from labjudge.sandbox.stage import lend

MISSES_BEFORE_MAKING = 3
_PATIENCE_SECONDS = 120
_T = TypeVar("_T")
_eager = ContextVar("eager", default=False)
_used: ContextVar[list[Path] | None] = ContextVar("used", default=None)


@contextlib.contextmanager
def eagerly() -> Iterator[None]:
    """Inside, whatever is missed is made at once, even if an earlier attempt failed."""
    token = _eager.set(True)
    try:
        yield
    finally:
        _eager.reset(token)


def with_sound_accelerators(compile_it: Callable[[], _T], failed: Callable[[_T], bool]) -> _T:
    """Compiles once more if it failed on a damaged accelerator. Only a failure pays for reading every byte."""
    used: list[Path] = []
    token = _used.set(used)
    try:
        result = compile_it()
    finally:
        _used.reset(token)
    damaged = [made for made in used if failed(result) and not is_intact(made, thorough=True)]
    for made in damaged:
        record_of(made).unlink(missing_ok=True)
    return compile_it() if damaged else result


def accelerator(
    name: str, depends_on: Sequence[object], make: Callable[[Path], None], *, thorough: bool = False
) -> str | None:
    """Where a sandbox finds the folder that `make` fills, or None: it is not due, is being made, or cannot be.

    `thorough` reads every byte first. It is for a runtime, whose failure would pass for the program's own.
    """
    try:
        home = cache_dir("accelerators") / name
        made = home / hashlib.sha256(ascii([_identity(part) for part in depends_on]).encode()).hexdigest()[:16]
        if thorough and not is_intact(made, thorough=True):
            record_of(made).unlink(missing_ok=True)
        if not is_intact(made) and not _make_if_due(made, make):
            return None
        if (used := _used.get()) is not None:
            used.append(made)
        return lend(made, thorough=thorough)
    except (OSError, subprocess.SubprocessError):
        return None


def run_tool(argv: Sequence[str | Path], folder: Path) -> None:
    environment = {"PATH": SYSTEM_PATH, "LANG": "C.UTF-8", "TMPDIR": str(folder)}
    subprocess.run(
        argv, cwd=folder, env=environment, input=b"", capture_output=True, check=True, timeout=_PATIENCE_SECONDS
    )


def precompiled_header(toolchain: Toolchain, flags: Sequence[str]) -> str | None:
    """A folder for `-I`. g++ passes over the header in it whenever it does not fit the compilation."""

    def make(folder: Path) -> None:
        (folder / "bits").mkdir()
        (folder / "everything.h").write_text("#include <bits/stdc++.h>\n")
        run_tool([toolchain.path, *flags, "-x", "c++-header", "everything.h", "-o", "bits/stdc++.h.gch"], folder)
        (folder / "everything.h").unlink()
        # For a second inclusion, and for one that the precompiled header does not fit.
        (folder / "bits/stdc++.h").write_text("#define LABJUDGE_NOT_PRECOMPILED\n#include_next <bits/stdc++.h>\n")

    return accelerator("cpp-header", [toolchain.path, *flags], make)


def _identity(part: object) -> object:
    """A path stands for its file as it is now, so that an upgrade makes a new accelerator."""
    return (str(part), part.stat().st_size, part.stat().st_mtime_ns) if isinstance(part, Path) else part


def _make_if_due(made: Path, make: Callable[[Path], None]) -> bool:
    """One that is there but damaged is due at once."""
    import fcntl

    made.parent.mkdir(exist_ok=True)
    with made.with_suffix(".misses").open("ab", buffering=0) as misses:
        misses.write(b".")
        # Due again after every hundred misses, in case a full disk or a kill spoiled the attempt.
        if misses.tell() % 100 != MISSES_BEFORE_MAKING + 1 and not _eager.get() and not made.exists():
            return False
        fcntl.flock(misses, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if is_intact(made):
            return True
        draft = made.with_suffix(".draft")
        shutil.rmtree(made, ignore_errors=True)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            make(draft)
            draft.rename(made)
            record(made)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return True
