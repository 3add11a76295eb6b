"""How gcc builds a program that reports its own errors. These options come last, so they win over any others."""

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
            return [*_DEBUG, *_ADDRESSES, *_UNDEFINED, *["-ftrivial-auto-var-init=pattern"] * (compiler.major >= 12)]
        case Checks.UNSET_VALUES:
            # Older versions of valgrind cannot read DWARF 5.
            return [*_DEBUG, "-gdwarf-4"]
        case Checks.MEMORY:
            # On its own, as it reads memory that a sanitizer guards, and need not suit the program's dialect.
            if ".leaks.o" not in workspace.staged:
                workspace.staged.add(".leaks.o")
                alone = [str(compiler.path), "-O1", "-x", "c", "-c", ".leaks.c", "-o", ".leaks.o"]
                workspace.attempt(alone, whole=False, files={".leaks.c": (SUPPORT / "leaks.c").read_bytes()})
            # C++ may end a function without its `return`, as the plain build lets it.
            lenient = ["-fno-unreachable-traps"] * (compiler.major >= 13)
            return [*_DEBUG, *_ADDRESSES, *lenient, "-Wl,--wrap=exit", "-x", "none", ".leaks.o"]
