"""Builds a project with its own Makefile, in the compiler's sandbox."""

import posixpath
import re
import shlex

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import Message, say
from labjudge.languages.c_family import gcc
from labjudge.languages.c_family.c_sources import STAND_INS
from labjudge.languages.c_family.checked_builds import checked_options
from labjudge.languages.language import Language, Program, SourceFiles
from labjudge.languages.shapes import is_makefile
from labjudge.languages.toolchain import find_tool
from labjudge.languages.workspace import Workspace

_COMPILERS = {"gcc": "gcc", "cc": "gcc", "g++": "g++", "c++": "g++"}
_WRAPPERS = f"{STAND_INS}/bin"
# A sanitizer cannot start in a plain run's sandbox, and many a Makefile asks for one.
_ALWAYS = ("-fno-sanitize=all", "-fdiagnostics-color=never")


def build(language: Language, source: SourceFiles, workspace: Workspace) -> Program | None:
    target, make = workspace.recipe.make or "", find_tool("make")
    if make is None:
        raise JudgeFailure("compile.no_compiler", language=language.title, tool="make")
    makefiles = [name for name in source.files if is_makefile(name)]
    folder, makefile = posixpath.split(min(makefiles, key=lambda name: name.count("/"), default=""))
    wrappers = _wrappers()
    workspace.stage({**source.files, **wrappers}, {name: name for name in source.files}, executable=wrappers)
    options = [*_ALWAYS, *(workspace.recipe.flags or ()), *checked_options(workspace, workspace.toolchain)]
    command = [
        str(make),
        "--no-print-directory",
        "-C",
        f"./{folder}",
        *(["-f", f"./{makefile}"] if makefile else ["-r"]),
        target,
    ]
    if not workspace.attempt(["/bin/sh", "-c", _script(command, options)]):
        workspace.notes += filter(
            None, [_hint(workspace.log(), target) if makefile else say("compile.no_makefile", target=target)]
        )
        return None
    path = posixpath.join(folder, target)
    made = workspace.collect(lambda name: name == path).get(path, b"")
    if not made.startswith(b"\x7fELF"):
        workspace.notes.append(say("compile.target_not_made", target=target))
        return None
    return Program(language, {"main": made}, "main", workspace.names)


def _wrappers() -> dict[str, str]:
    """They come first on the path, so the options reach a compiler whichever way the Makefile names it."""
    found = {name: gcc.find(tool) for name, tool in _COMPILERS.items()}
    return {
        f"{_WRAPPERS}/{name}": f"""#!/bin/sh\neval exec {shlex.quote(str(tool.path))} '"$@"' "$LABJUDGE_OPTIONS"\n"""
        for name, tool in found.items()
        if tool
    }


def _script(command: list[str], options: list[str]) -> str:
    """make may change folders, so a file of labjudge's own among the options gets its whole path."""
    words = " ".join('"$LABJUDGE_TOP"/' * word.startswith(".") + shlex.quote(word) for word in options)
    variables = f'LABJUDGE_TOP="$PWD" LABJUDGE_OPTIONS={shlex.quote(words)} TMPDIR="$PWD" PATH="$PWD/{_WRAPPERS}:$PATH"'
    return f"export {variables}; exec {shlex.join(command)}"


def _hint(log: str, target: str) -> Message | None:
    if re.search(rf"No rule to make target .{re.escape(target)}'\.", log):
        return say("compile.no_target", target=target)
    return say("compile.spaces_for_tabs") if "*** missing separator" in log else None
