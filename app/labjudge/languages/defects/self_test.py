"""Whether the optional tools work on this host, in its sandbox."""

from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import Limits
from labjudge.languages.c_family.c import C
from labjudge.languages.compiling import compile_source, self_test_source
from labjudge.languages.defects.launching import can_check, prepared, roomier
from labjudge.languages.recipe import Checks, Recipe
from labjudge.languages.running import Runner
from labjudge.sandbox.policy import PROGRAM

_FLAWED = "#include <stdlib.h>\nint main(void) { int *lost = malloc(sizeof *lost); if (*lost) return 0; }\n"


def sanitizers_work() -> bool:
    return b"labjudge: lost 1" in _report(Checks.MEMORY)


def valgrind_works() -> bool:
    return b"uninitialised value" in _report(Checks.UNSET_VALUES)


def _report(checks: Checks) -> bytes:
    try:
        build = compile_source(self_test_source(C, _FLAWED), Recipe(checks=checks)) if can_check(C, checks) else None
        if not build or not build.program:
            return b""
        with Runner(*prepared(build.program, PROGRAM, checks)) as runner:
            return runner.run(Case(), roomier(Limits(cpu_ms=1000), checks)).facts.stderr
    except JudgeFailure:
        return b""
