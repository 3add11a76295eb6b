"""Finds JUnit 5 on this host."""

import os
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
    named = os.environ.get("LABJUDGE_JUNIT_JARS")
    paths = filter(None, named.split(":")) if named else _DEBIAN_JARS
    try:
        return {f"{JARS_FOLDER}{number}.jar": Path(path).read_bytes() for number, path in enumerate(paths)}
    except OSError as error:
        raise JudgeFailure("unit_tests.no_junit", file=str(error.filename), package=PACKAGE) from error
