"""Finds JUnit 5 on this host."""

import io
import os
from functools import cache
from pathlib import Path

from labjudge.domain.errors import JudgeFailure

PACKAGE = "junit5"
JARS_FOLDER = ".jars/"

_DEBIAN_JARS = tuple(
    f"/usr/share/java/{name}.jar"
    for name in (
        *("junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params"),
        *("junit-platform-commons", "junit-platform-engine", "junit-platform-launcher"),
        *("opentest4j", "apiguardian-api", "univocity-parsers"),
    )
)


def junit_jars() -> dict[str, bytes]:
    """Copies, by their names in a working folder. So a sandbox needs no right to the host's own."""
    import zipfile

    named = os.environ.get("LABJUDGE_JUNIT_JARS")
    jars = {}
    for number, path in enumerate(map(Path, filter(None, named.split(":")) if named else _DEBIAN_JARS)):
        try:
            jars[f"{JARS_FOLDER}{number}.jar"] = _without_manifest(path, path.stat().st_ctime_ns)
        except (OSError, zipfile.BadZipFile) as error:
            raise JudgeFailure("unit_tests.no_junit", file=str(path), package=PACKAGE) from error
    return jars


@cache
def _without_manifest(jar: Path, changed_at: int) -> bytes:
    """Debian's manifests point at the host's other jars, and javac stops at one that it can see but not read."""
    import zipfile

    copy = io.BytesIO()
    with zipfile.ZipFile(jar) as original, zipfile.ZipFile(copy, "w") as stripped:
        for name in original.namelist():
            if name != "META-INF/MANIFEST.MF":
                stripped.writestr(name, original.read(name))
    return copy.getvalue()
