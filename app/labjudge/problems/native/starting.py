"""Writes the folder that a TA starts a problem from."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from labjudge.domain.errors import Conflict
from labjudge.domain.messages import Lang, say
from labjudge.domain.text import printable
from labjudge.problems.files.contents import MEASURED_TIME_LIMIT
from labjudge.problems.loading import contents_of

_MANIFEST = """\
title = {title}
# tokens, exact, trimmed, unordered-lines, unordered-blocks, or a program of your own, such as "checker.py".
checker = "tokens"
# A program that prints a small input for a size and a seed gives students smallest counterexamples.
# generator = "generator.py"

[limits]
time = 1      # seconds of processor time; Python and Java get three times as much
memory = 256  # MiB
output = 16   # MiB

# With no groups, passing every test gives 100 points. A group holds the tests in secret/<its name>/.
# [groups.small]
# points = 40
# [groups.large]
# points = 60
# limits = {{ time = 5 }}

# Whoever prints what this wrong solution prints is given its hint.
# [solutions."wrong_answer/subtracts.py"]
# hint = "Your program prints the difference, not the sum."
"""
_FILES = {
    "sample/1.in": "2 3\n",
    "sample/1.ans": "5\n",
    "secret/1.in": "-7 1000000\n",
    "reference/accepted/solution.py": "first, second = map(int, input().split())\nprint(first + second)\n",
}


def start_problem(folder: Path, origin: str | None, lang: Lang) -> None:
    """Nothing that exists is written over, and a failure leaves nothing behind."""
    existed = folder.exists() or folder.is_symlink()
    if existed and (not folder.is_dir() or any(folder.iterdir())):
        raise Conflict("authoring.exists", folder=str(folder))
    files = list(_copy_of(origin) if origin else _small_problem(printable(folder.resolve().name), lang))
    try:
        for name, pieces in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.writelines(pieces)
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        if existed:
            folder.mkdir(exist_ok=True)
        raise


def _copy_of(origin: str) -> Iterator[tuple[str, Iterable[bytes]]]:
    contents = contents_of(origin)
    return ((name, contents.pieces(name)) for name in contents.names() if name != MEASURED_TIME_LIMIT)


def _small_problem(name: str, lang: Lang) -> Iterator[tuple[str, Iterable[bytes]]]:
    title = " ".join(name.replace("-", " ").replace("_", " ").split()).capitalize() or name
    written = {
        "problem.toml": _MANIFEST.format(title=json.dumps(title, ensure_ascii=False)),
        "statement.md": say("authoring.sample_statement", title=title).render(lang) + "\n",
    }
    return ((file, [text.encode()]) for file, text in (written | _FILES).items())
