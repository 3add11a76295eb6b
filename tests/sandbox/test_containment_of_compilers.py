"""What a source file can make its compiler do."""

from dataclasses import replace

import pytest

from labjudge.domain.limits import MIB
from labjudge.languages import compiling, workspace
from tests.fixtures.programs import built, printed

INCLUDES = {
    "a.c": '#include "PATH"\nint main() {}',
    "angles.cpp": "#include <PATH>\nint main() {}",
    "quoting.c": '#line 1 "PATH"\nint oops = ;',
    "embedding.c": '__asm__(".incbin \\"PATH\\"");\nint main() {}',
    "assembling.c": '__asm__(".include \\"PATH\\"");\nint main() {}',
    "a.pas": "begin {$I PATH} end.",
    "linking.pas": "{$L PATH} begin end.",
    "unit.dpr": "{$UNITPATH PATH} uses secret in 'PATH'; begin end.",
}


@pytest.mark.parametrize("name", INCLUDES)
def test_a_file_outside_cannot_be_included(tier, canary, name):
    build = built({name: INCLUDES[name].replace("PATH", str(canary.path))})
    assert build.program is None
    assert canary.secret not in build.log


def test_a_file_that_the_compiler_can_reach_would_be_quoted(canary):
    assert canary.secret in built({"a.c": '#include "b.h"\nint main() {}', "b.h": canary.secret}).log


def test_the_environment_cannot_be_included(tier, canary, monkeypatch):
    monkeypatch.setenv("LABJUDGE_TOKEN", canary.secret)
    shown = printed({"a.pas": "begin write({$I %LABJUDGE_TOKEN%}, {$I %PATH%}) end."})
    assert "/usr/bin" in shown
    assert canary.secret not in shown


def test_python_is_not_run_while_it_is_checked():
    assert (
        built({"site.py": "import marshal\nraise SystemExit('ran')", "marshal.py": "raise SystemExit('ran')"}).log == ""
    )


def doubling(times):
    return "#define X0 1 +\n" + "".join(f"#define X{n + 1} X{n} X{n}\n" for n in range(times))


SPINNING = "constexpr long spin(long seed) { for (int i = 0; i < 200000; i++) seed ^= i; return seed; }\n"
GREEDY = {
    "time": ("a.cpp", SPINNING + "".join(f"static_assert(spin({n}) >= 0);\n" for n in range(200)), {"cpu_ms": 500}),
    "memory": ("a.c", doubling(23) + "int main() { return X23 0; }", {"memory_bytes": 64 * MIB}),
    "output": ("a.c", "char a[9000000] = {1}; int main() { return a[0]; }", {"output_bytes": 4 * MIB}),
    "pascal output": (
        "a.pas",
        "const a: array[1..2200000] of char = 'x'; begin write(a[1]) end.",
        {"output_bytes": 2 * MIB},
    ),
}
NOTES = {"time": "compile.too_slow", "memory": "compile.too_much_memory", "output": "compile.too_much_output"}


@pytest.mark.parametrize("kind", GREEDY)
def test_a_greedy_compiler_is_stopped_with_a_compile_error(tier, kind, monkeypatch):
    name, text, lowered = GREEDY[kind]
    for module in (workspace, compiling):
        monkeypatch.setattr(module, "COMPILE_LIMITS", replace(workspace.COMPILE_LIMITS, **lowered))
    build = built({name: text})
    assert build.program is None
    assert build.notes[-1].code == NOTES[kind.split()[-1]], build.log
