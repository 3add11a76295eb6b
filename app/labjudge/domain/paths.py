"""Where labjudge finds what it ships with, and where it keeps what it can make again."""

import os
import tempfile
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled(folder: str) -> Path:
    """`testcases`, `reference`, `kinds` or `migrations`: inside an installed package, or at the top of a checkout."""
    installed = _PACKAGE / "_bundled"
    return (installed if installed.is_dir() else _PACKAGE.parent.parent) / folder


def cache_dir(kind: str) -> Path:
    """A private folder that may be deleted whenever labjudge is not running."""
    import platformdirs

    try:
        named = os.environ.get("LABJUDGE_CACHE_DIR") or platformdirs.user_cache_dir("labjudge", appauthor=False)
        root = Path(named).expanduser().absolute()
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):  # the second says that there is no home
        root = _homeless_cache()
    if not os.access(root, os.W_OK):
        root = _homeless_cache()
    (root / kind).mkdir(mode=0o700, exist_ok=True)
    return root / kind


def _homeless_cache() -> Path:
    """For a user with no writable home, as in many containers. The name is guessable, so its owner is checked."""
    root = Path(tempfile.gettempdir(), f"labjudge-cache-{os.geteuid()}")
    root.mkdir(mode=0o700, exist_ok=True)
    found = root.lstat()
    if found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise PermissionError(f"{root} is not private to this user; set LABJUDGE_CACHE_DIR to a folder of your own")
    return root


def write_whole(path: Path, *pieces: bytes, synced: bool = True) -> None:
    """Replace a file so that a reader finds the old content or the new; if `synced`, even after a power cut."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(pieces)
            if synced:
                file.flush()
                os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
