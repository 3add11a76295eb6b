import pytest

from labjudge.judge.explaining import explain
from labjudge.problems.loading import open_problem
from tests.fixtures.kinds import hand_in, source_of


@pytest.mark.parametrize(("file", "named"), [("out.txt", True), ("/dev/null", False)])
def test_a_refused_freopen_is_named(kind, file, named):
    folder = kind("program")
    program = {"a.c": f'#include <stdio.h>\nint main(void) {{ freopen("{file}", "w", stdout); puts("3"); }}'}
    diagnosis = explain(open_problem(folder), source_of(folder, program), hand_in(folder, program)).diagnosis
    assert (diagnosis.code == "refused_freopen") is named
