"""Any problem, whole, as one zip that a server can store under its digest."""

import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from labjudge.domain.encodings import Encodings
from labjudge.domain.errors import JudgeFailure, Refusal, TooLarge
from labjudge.domain.paths import cache_dir
from labjudge.problems.files.contents import MEASURED_TIME_LIMIT, Contents, combined_digest
from labjudge.problems.loading import contents_of, read_problem
from labjudge.problems.problem import Problem
from labjudge.problems.storage.unpacked import MAX_PACKAGE_BYTES, unpacked

__all__ = ["MAX_PACKAGE_BYTES", "open_package", "pack"]


def pack(name_or_path: str | Path, target: BinaryIO) -> str:
    """Returns the digest, which depends on the files alone: a folder and any zip of it have the same one."""
    contents = contents_of(name_or_path)
    problem = read_problem(contents, {})
    # Any other name could be taken for litter or for a path when the zip is unpacked.
    top = re.sub(r"[^\w-]+", "-", contents.name).strip("_-") or "problem"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        names = [name for name in contents.names() if name != MEASURED_TIME_LIMIT]
        digest = combined_digest((name, _written(contents, name, archive, top)) for name in names)
        if problem.imported:
            # Every worker must apply the same time limit, so one that had to be measured travels with the package.
            with archive.open(f"{top}/{MEASURED_TIME_LIMIT}", "w") as file:
                file.write(b"%.3f\n" % (problem.tests[0].limits.cpu_ms / 1000))
    return digest


def open_package(
    digest: str,
    fetch: Callable[[BinaryIO], None],
    settings: Mapping[str, str] | None = None,
    recorded_encodings: dict[str, str] | None = None,
) -> Problem:
    """`fetch` writes what `pack` wrote. It is called only if the cache has no sound copy."""

    def archive(scratch: Path) -> Path:
        with (scratch / "package.zip").open("w+b") as file:
            fetch(file)
        return scratch / "package.zip"

    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise Refusal("problems.not_a_digest", digest=digest[:80])
    home = cache_dir("packages") / digest
    contents = unpacked(home, "package.zip", archive)
    if contents.digest != digest:
        (home / "digest").unlink(missing_ok=True)
        raise JudgeFailure("problems.wrong_package", digest=digest)
    contents.encodings = Encodings(recorded=recorded_encodings or {})
    return read_problem(contents, settings or {})


def _written(contents: Contents, name: str, archive: zipfile.ZipFile, top: str) -> Iterator[bytes]:
    """The digest is taken of what is written, in case somebody is still editing the folder."""
    with archive.open(f"{top}/{name}", "w") as file:
        for piece in contents.pieces(name):
            file.write(piece)
            yield piece
    if archive.start_dir > MAX_PACKAGE_BYTES:
        raise TooLarge("problems.package_too_large", name=contents.name, limit=MAX_PACKAGE_BYTES)
