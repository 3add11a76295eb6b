"""Release 1.0.0, taken from the git history into a temporary folder, to be run beside this checkout."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FIRST_RELEASE = "c6720c4"
_TOP = Path(__file__).parent.parent


@dataclass(frozen=True, slots=True)
class Release:
    top: Path
    env: dict[str, str]

    def python(self, *words: str | Path, status: int = 0) -> bytes:
        """What this interpreter prints, when it imports `labjudge` and `benchmarks` from that release."""
        command = [sys.executable, *map(str, words)]
        done = subprocess.run(command, cwd=self.top, env=os.environ | self.env, stdout=subprocess.PIPE, check=False)
        if done.returncode != status:
            raise SystemExit(f"{command} ended with status {done.returncode}, not {status}")
        return done.stdout


THIS_CHECKOUT = Release(_TOP, {})


@contextmanager
def first_release() -> Iterator[Release]:
    with tempfile.TemporaryDirectory(prefix="labjudge-benchmark-") as folder:
        top = Path(folder)
        archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=_TOP, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "-x"], cwd=top, input=archive.stdout, check=True)
        release = Release(top, {"PYTHONPATH": str(top / "app"), "LABJUDGE_CACHE_DIR": str(top / "cache")})
        for each in (release, THIS_CHECKOUT):  # as when installed, even where Python is told to write no bytecode
            each.python("-m", "compileall", "-q", "app")
        if not release.python("-c", "import labjudge; print(labjudge.__file__)").startswith(bytes(top)):
            raise SystemExit("the installed labjudge hides the one of release 1.0.0")
        yield release
