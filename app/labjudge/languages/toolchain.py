"""Finds a compiler or an interpreter on this host."""

import os
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Not PATH: a pyenv shim or a virtual environment lies where the sandbox cannot reach, and differs from shell to shell.
DEFAULT_COMPILER_PATH = "/usr/bin:/usr/local/bin"


@dataclass(frozen=True, slots=True)
class Toolchain:
    path: Path
    version: str
    """As a report records it, such as `gcc 12.2.0`."""
    readable: tuple[str, ...] = ()
    """What it needs beyond the system's folders."""

    @property
    def major(self) -> int:
        digits = self.version.rpartition(" ")[2].partition(".")[0]
        return int(digits) if digits.isdecimal() else 0


def find_tool(*names: str) -> Path | None:
    """With every link resolved, since /etc/alternatives is out of a sandbox's sight."""
    for folder in (os.environ.get("LABJUDGE_COMPILER_PATH") or DEFAULT_COMPILER_PATH).split(":"):
        for name in names:
            path = Path(folder, name)
            if os.access(path, os.X_OK) and path.is_file():
                return path.resolve()
    return None


def ask_version(tool: Path, option: str) -> str | None:
    """None if the tool does not run. It is asked once, and again only after an upgrade."""
    try:
        return _ask_version(tool, option, tool.stat().st_ctime_ns)
    except OSError:
        return None


@cache
def _ask_version(tool: Path, option: str, changed_at: int) -> str:
    done = subprocess.run([tool, option], env={}, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode or not done.stdout.split():
        raise OSError(f"{tool} {option} failed")
    return done.stdout.split()[-1].decode(errors="replace")


def installation(tool: Path) -> tuple[str, ...]:
    """The folders of a tool that is installed outside /usr, as in /usr/local or /opt."""
    prefix = tool.parent.parent
    if prefix == Path("/usr"):
        return ()
    names = ("bin", "lib", "lib64", "libexec", "include", "share/zoneinfo")
    return tuple(str(prefix / name) for name in names if (prefix / name).is_dir())
