from labjudge.domain.cases import Case
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import refusal_of

PRINTS_ITS_ARGUMENTS = """#include <stdio.h>
int main(int count, char **args) { printf("args: %s\\n%s\\n", args[1], args[1]); }
"""


def test_a_generator_gives_the_smallest_counterexample(write_problem):
    generator = "import sys\nprint(*[1] * int(sys.argv[1]))\n"
    files = {"generator.py": generator, "secret/long.in": "1 2 3 4 5 6 7 8 9\n"}
    problem = open_problem(write_problem('generator = "generator.py"', files))
    source = read_upload("two.py", b"print(sum(map(int, input().split()[:2])))\n")
    found = explain(problem, source, grade(problem, source)).counterexample
    assert (found.evidence.input.text, found.evidence.expected.text, found.secret) == ("1 1 1\n", "3\n", False)


def test_generated_cases_have_arguments_and_grow_from_the_least_size_to_the_most(write_problem):
    toml = 'input_file = "in.txt"\ngenerator = { program = "g.c", min_size = 0, max_size = 1000 }'
    problem = open_problem(write_problem(toml, {"g.c": PRINTS_ITS_ARGUMENTS}))
    cases = list(problem.inputs.fresh())
    problem.close()
    sizes = [int(case.args[0]) for case in cases]
    assert cases[0] == Case(("0",), b"0\n", (("in.txt", b"0\n"),))
    assert (sizes[:10], sizes[-1], len(sizes), sizes) == (list(range(10)), 1000, 20, sorted(sizes))
    assert problem.inputs.size(cases[-1]) < problem.inputs.size(problem.tests[0].case())


def test_a_generator_needs_a_reference(write_problem):
    files = {"problem.toml": 'generator = "g.c"', "g.c": "", "sample/1.in": "", "sample/1.ans": ""}
    assert "key generator: this needs a reference solution" in refusal_of(write_problem(base=files))
