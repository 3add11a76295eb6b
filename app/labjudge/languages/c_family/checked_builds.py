"""How gcc builds a program that reports its own errors. These options come last, so they win over any others."""

import re
from collections.abc import Sequence

from labjudge.languages.recipe import Checks
from labjudge.languages.toolchain import Toolchain
from labjudge.languages.workspace import SUPPORT, Workspace

_DEBUG = ("-g", "-O0", "-w", "-fno-omit-frame-pointer")
# A common symbol gets no guard zone. Two files may still define one variable, as -fcommon lets them.
_ADDRESSES = ("-fsanitize=address,bounds", "-fno-common", "-Wl,-z,muldefs")
_UNDEFINED = (
    *("-fsanitize=signed-integer-overflow,integer-divide-by-zero,null,vla-bound,return", "-fno-wrapv"),
    "-D_GLIBCXX_ASSERTIONS",
)


def attempt_with_checks(workspace: Workspace, compiler: Toolchain, argv: Sequence[str], *, whole: bool) -> bool:
    """`argv` compiles and links the plain program."""
    checked = [*argv, *checked_options(workspace, compiler)]
    if workspace.attempt(checked, whole=whole):
        return True
    # C's `inline` function may have no body to call unless it is optimised.
    needs_inlining = workspace.recipe.checks and b"undefined reference" in workspace.attempts[-1].stderr
    return bool(needs_inlining) and workspace.attempt([*checked, "-O2"], whole=whole)


def checked_options(workspace: Workspace, compiler: Toolchain) -> list[str]:
    match workspace.recipe.checks:
        case Checks.NONE:
            return ["-s"]
        case Checks.ERRORS:
            filling = ["-ftrivial-auto-var-init=pattern"] * (compiler.major >= 12)
            return [*_DEBUG, *_ADDRESSES, *_UNDEFINED, *filling, *_checked_extraction(workspace, compiler)]
        case Checks.UNSET_VALUES:
            # Older versions of valgrind cannot read DWARF 5.
            return [*_DEBUG, "-gdwarf-4"]
        case Checks.MEMORY:
            leaks = ["-Wl,--wrap=exit", *_support_object(workspace, compiler, "leaks")]
            # C++ may end a function without its `return`, as the plain build lets it.
            lenient = ["-fno-unreachable-traps"] * (compiler.major >= 13)
            return [*_DEBUG, *_ADDRESSES, *lenient, *leaks, *_checked_extraction(workspace, compiler)]


def _checked_extraction(workspace: Workspace, compiler: Toolchain) -> list[str]:
    if not compiler.version.startswith("g++"):
        return []
    names = re.findall(r"(?m)^CHECKED\((\w+),", (SUPPORT / "extraction.c").read_text())
    return [*(f"-Wl,--wrap={name}" for name in names), *_support_object(workspace, compiler, "extraction")]


def _support_object(workspace: Workspace, compiler: Toolchain, name: str) -> list[str]:
    """Compiled on its own, as it touches memory that a sanitizer guards, and need not suit the program's dialect."""
    source, compiled = f".{name}.c", f".{name}.o"
    if compiled not in workspace.staged:
        workspace.staged.add(compiled)
        alone = [str(compiler.path), "-O1", "-x", "c", "-c", source, "-o", compiled]
        workspace.attempt(alone, whole=False, files={source: (SUPPORT / f"{name}.c").read_bytes()})
    return ["-x", "none", compiled]
