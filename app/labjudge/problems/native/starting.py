"""Writes the folder that a TA starts a problem from."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.domain.messages import Lang
from labjudge.domain.paths import bundled
from labjudge.domain.text import printable
from labjudge.problems.files.contents import MEASURED_TIME_LIMIT
from labjudge.problems.files.roots import MANIFEST
from labjudge.problems.files.tables import plain, suggestion
from labjudge.problems.loading import contents_of

DEFAULT_KIND = "program"


def kind_names() -> list[str]:
    return sorted(path.parent.name for path in bundled("kinds").glob(f"*/{MANIFEST}"))


def start_problem(folder: Path, origin: str | None, lang: Lang, kind: str | None = None) -> None:
    """Nothing that exists is written over, and a failure leaves nothing behind."""
    if origin and kind:
        raise Refusal("authoring.kind_or_origin")
    existed = folder.exists() or folder.is_symlink()
    if existed and (not folder.is_dir() or any(folder.iterdir())):
        raise Conflict("authoring.exists", folder=str(folder))
    own_name = printable(folder.resolve().name)
    files = list(_copy_of(origin) if origin else _example_of(kind or DEFAULT_KIND, own_name, lang))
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


def _example_of(kind: str, name: str, lang: Lang) -> Iterator[tuple[str, Iterable[bytes]]]:
    """A kind's folder, with the problem's title and only the statement in its author's language."""
    folder = plain(kind).replace("_", "-")
    if folder not in kind_names():
        raise NotFound("authoring.unknown_kind", kind=kind[:80], advice=suggestion(kind, kind_names()))
    contents = contents_of(bundled("kinds") / folder)
    title = " ".join(name.replace("-", " ").replace("_", " ").split()).capitalize() or name
    yield MANIFEST, [f"title = {json.dumps(title, ensure_ascii=False)}\n".encode(), contents.read(MANIFEST)]
    yield "statement.md", [f"# {title}\n\n".encode(), contents.read(f"statement.{lang}.md")]
    for file in contents.names():
        if file != MANIFEST and not file.startswith("statement."):
            yield file, contents.pieces(file)
