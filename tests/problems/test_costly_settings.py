"""Small files that would take a server very long to read."""

import pytest

from tests.fixtures.problem_folders import refusal_of


def test_aliases_of_aliases_are_refused(write_package):
    lines = [f"a{depth + 1}: &a{depth + 1} [*a{depth}, *a{depth}]" for depth in range(21)]
    assert "With its aliases written out" in refusal_of(write_package("\n".join(["a0: &a0 x", *lines])))


def test_a_long_constant_that_is_used_many_times_is_refused(write_package):
    folder = write_package("constants:\n  a: " + "x" * 2000, {"data/testdata.yaml": "# " + "{{a}}" * 2000})
    assert "constants would add more than" in refusal_of(folder)


@pytest.mark.parametrize("part", ["a", ' "a\\"." ', "'a'"])
def test_a_key_of_very_many_parts_is_refused(write_problem, part):
    assert "more than 32 parts" in refusal_of(write_problem(".".join([part] * 40) + " = 1"))
