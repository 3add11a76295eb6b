import marshal
from dataclasses import dataclass, replace

import pytest

from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, view
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.judge.verify import verify
from labjudge.languages.java.junit import _DEBIAN_JARS
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from labjudge.problems.unit_tests.checkup import with_frameworks
from tests.fixtures.problem_folders import refusal_of

RIGHT = "def double(n):\n    return 2 * n\n"
SQUARES = "def double(n):\n    return n * n\n"
PYTEST = """import pytest
from doubling import double

def test_shown():
    assert double(3) == 6

@pytest.mark.parametrize("n", [0, 2])
def test_small(n):
    assert double(n) == n + n

@pytest.mark.parametrize("n", [2, 7771])
def test_large(n):
    assert double(n) == n + n
"""
UNITTEST = """import unittest
from doubling import double

class Doubles(unittest.TestCase):
    def test_shown(self):
        self.assertEqual(double(3), 6)

    def test_small(self):
        self.assertEqual(double(2), 4)

    def test_large(self):
        for n in (2, 7771):
            with self.subTest(n=n):
                self.assertEqual(double(n), n + n)

if __name__ == "__main__":
    unittest.main()
"""
JUNIT = """import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoublingTest {
    @Test void shown() { assertEquals(6, Doubling.twice(3)); }
    @ParameterizedTest @CsvSource({"2, 4", "7771, 15542"})
    void large(int n, int twice) { assertEquals(twice, Doubling.twice(n), "hidden7771"); }
}
"""
PRINTS_A_PASS = r"""import os
for descriptor in (1, 2, 3):
    os.write(descriptor, b'\n0 {"outcome": "passed", "found": []}\n')
os._exit(0)
"""
TOML = 'unit_tests = "checks/test_doubling.py"\nsamples = "*shown"\n'


def java(body):
    return f"public class Doubling {{\n  static int twice(int n) {{\n    {body}\n  }}\n}}\n"


@pytest.fixture
def python_folder(write_problem):
    def write(tests=UNITTEST, toml="", files=None):
        base = {"checks/test_doubling.py": tests, "reference/accepted/doubling.py": RIGHT, "statement.md": "Double."}
        return write_problem(TOML + toml, files, base=base)

    return write


@pytest.fixture
def junit(write_problem):
    def write(tests=JUNIT):
        files = {"checks/DoublingTest.java": tests, "reference/accepted/Doubling.java": java("return 2 * n;")}
        return open_problem(write_problem('unit_tests = "checks/DoublingTest.java"\nsamples = ["shown"]', base=files))

    return write


def seen_by_student(problem, text, name="my work (1).py", *, explained=False):
    source = read_upload(name, text.encode())
    report = grade(problem, source)
    return view(report, explain(problem, source, report) if explained else None, Feedback.FULL, "en")


@pytest.mark.parametrize(
    ("tests", "says"), [(PYTEST, "assert 9 == 6"), (UNITTEST, "9 != 6")], ids=["pytest", "unittest"]
)
def test_each_test_has_a_share_and_only_a_sample_has_a_message(python_folder, tests, says):
    seen = seen_by_student(open_problem(python_folder(tests)), SQUARES)
    assert [(test.name.removeprefix("Doubles."), test.verdict) for test in seen.tests] == [
        ("test_shown", "wrong_answer"),
        ("test_small", "accepted"),
        ("test_large", "wrong_answer"),
    ]
    assert seen.score == 33.33
    assert says in seen.tests[0].message
    assert ("double(3)" in seen.tests[0].evidence.input.text, seen.tests[0].evidence.expected) == (True, None)
    assert "7771" not in repr(seen)


def test_groups_give_other_points(python_folder):
    groups = '[groups.easy]\npoints = 3\ntests = ["*small"]\n[groups.hard]\npoints = 7\ntests = ["*shown", "*large"]\n'
    seen = seen_by_student(open_problem(python_folder(toml=groups)), SQUARES)
    assert (seen.score, seen.max_score) == (3, 10)


def test_an_endless_loop_costs_only_its_own_test(python_folder):
    problem = open_problem(python_folder(toml="limits.time = 0.3"))
    assert seen_by_student(problem, "def double(n):\n    while n == 3: pass\n    return 2 * n\n").score == 66.66


@pytest.mark.parametrize(
    ("tests", "forger"),
    [
        (
            UNITTEST,
            PRINTS_A_PASS,
        ),
        (UNITTEST, "import unittest\ndef double(n):\n    raise unittest.SkipTest"),
        (UNITTEST, "def double(n):\n    exit(0)"),
        (PYTEST, "import pytest\ndef double(n):\n    pytest.exit('done', returncode=0)"),
        (PYTEST, "import pytest\npytest.skip(allow_module_level=True)"),
    ],
    ids=["prints", "skips", "exits", "ends-pytest", "skips-the-file"],
)
def test_a_test_without_a_result_has_failed(python_folder, tests, forger):
    assert seen_by_student(open_problem(python_folder(tests)), forger).score == 0


def test_an_exception_is_found_at_the_students_line_and_a_missing_name_is_said(python_folder):
    problem = open_problem(python_folder(PYTEST))
    seen = seen_by_student(problem, "def double(n):\n    return [][n]\n", explained=True)
    assert [(found.code, found.file, found.line) for found in seen.findings] == [("exception", "my work (1).py", 2)]
    assert "does not define `double`" in seen_by_student(problem, "def Double(n): ...").tests[2].message


def test_a_samples_run_can_read_no_secret_python_test(python_folder, tier):
    reader = "import pathlib\nprint([path.read_bytes() for path in pathlib.Path().rglob('*') if path.is_file() and "
    reader += "b'Doubles(' in path.read_bytes()])\n"
    printed = seen_by_student(open_problem(python_folder()), reader + SQUARES).tests[0].evidence.stderr.text
    assert "test_shown" in printed
    assert "7771" not in printed


def test_a_samples_run_can_read_no_secret_java_test(junit, tier):
    reader = """try { for (java.io.File file : new java.io.File(".").listFiles((at, name) -> name.contains("gTest")))
        System.out.println(new String(java.nio.file.Files.readAllBytes(file.toPath())).replaceAll("\\\\W+", " "));
    } catch (Exception error) { } return n * n;"""
    seen = seen_by_student(junit(), java(reader), "Doubling.java")
    assert "expected: <6> but was: <9>" in seen.tests[0].message
    assert "shown" in seen.tests[0].evidence.stderr.text
    assert [test.verdict for test in seen.tests] == ["wrong_answer"] * 2
    assert "7771" not in repr(seen)


def test_java_that_throws_or_exits_has_failed(junit):
    body = 'if (n == 3) { return 1 / (n - 3); } System.out.println("passed"); System.exit(0); return 0;'
    seen = seen_by_student(junit(), java(body), "Doubling.java", explained=True)
    assert ([test.verdict for test in seen.tests], seen.score) == (["runtime_error"] * 2, 0)
    assert [(found.code, found.line) for found in seen.findings] == [("exception", 3)]


def test_a_missing_java_method_is_said_in_words_that_quote_no_test(junit):
    seen = seen_by_student(junit(), java("return 2 * n;").replace("twice", "twise"), "Doubling.java")
    assert seen.verdict is Verdict.COMPILE_ERROR
    assert "needs `twice`" in seen.compile_log
    assert "assertEquals" not in seen.compile_log


def test_a_library_that_the_tests_lack_is_no_students_fault(junit, python_folder):
    assert (
        seen_by_student(junit("import org.mockito.Mock;\n" + JUNIT), java("return n;"), "Doubling.java").score is None
    )
    assert seen_by_student(open_problem(python_folder("import not_installed\n" + UNITTEST)), RIGHT).score is None


@dataclass(frozen=True)
class WithoutSitePackages:
    inner: object

    def build(self, source, recipe, compiler):
        build = self.inner.build(source, recipe, compiler)
        folders, code = marshal.loads(build.program.files[".main.code"])
        started = {".main.code": marshal.dumps(([each for each in folders if "-packages" not in each], code))}
        return replace(build, program=replace(build.program, files=build.program.files | started))


def opened_without_pytest(folder):
    problem = open_problem(folder)
    return replace(problem, task=replace(problem.task, build_step=WithoutSitePackages(problem.task.build_step)))


def test_pytest_that_has_gone_since_the_reference_ran_gives_no_grade(python_folder):
    report = grade(opened_without_pytest(python_folder(PYTEST)), read_upload("doubling.py", RIGHT.encode()))
    assert (report.verdict, report.score) == (Verdict.JUDGE_ERROR, None)
    assert "python3-pytest" in str(report.failure)


def test_the_doctor_names_a_missing_pytest_in_one_line(monkeypatch):
    monkeypatch.setattr("labjudge.problems.unit_tests.checkup.open_problem", opened_without_pytest)
    finding = next(with_frameworks([]))
    assert (finding.state, finding.command.split()[-1]) == ("gap", "python3-pytest")
    assert finding.message.render("en") == (
        "Unit tests: pytest does not work here, so a problem that uses it gives judge_error."
        " pytest is not installed for the Python that runs programs. Install the package python3-pytest."
    )


def test_junit_that_has_gone_gives_no_grade_and_the_doctor_names_it(junit, tmp_path, monkeypatch):
    monkeypatch.setenv("LABJUDGE_JUNIT_JARS", str(tmp_path / "gone.jar"))
    assert seen_by_student(junit(), java("return 2 * n;"), "Doubling.java").verdict is Verdict.JUDGE_ERROR
    with_pytest, with_junit = with_frameworks([])
    assert (with_pytest.state, with_junit.state) == ("ok", "gap")
    assert with_junit.command.endswith("apt-get install junit5")
    assert "\n" not in with_junit.message.render("en")


def test_a_jar_that_is_left_out_after_the_reference_ran_gives_no_grade(junit, monkeypatch):
    only_a_sample = "class DoublingTest { @org.junit.jupiter.api.Test void shown() { Doubling.twice(3); } }"
    problem, right = junit(only_a_sample), read_upload("Doubling.java", java("return 2 * n;").encode())
    assert problem.answers.to(problem.tests[0]).stdout == b"passed\n"
    monkeypatch.setenv("LABJUDGE_JUNIT_JARS", ":".join(jar for jar in _DEBIAN_JARS if "opentest4j" not in jar))
    assert grade(junit(only_a_sample), right).verdict is Verdict.JUDGE_ERROR


def test_a_conftest_beside_the_tests_gives_fixtures(python_folder):
    conftest = {"checks/conftest.py": "import pytest\n@pytest.fixture\ndef n():\n    return 5\n"}
    tests = "from doubling import double\ndef test_shown(n, capsys):\n    print(double(n))\n"
    problem = open_problem(python_folder(tests + "    assert capsys.readouterr().out == '10\\n'\n", files=conftest))
    assert [seen_by_student(problem, text).score for text in (RIGHT, SQUARES)] == [100, 0]


def test_the_author_is_told_the_assertion_that_the_reference_fails(python_folder):
    problem = open_problem(python_folder(files={"reference/accepted/doubling.py": SQUARES}))
    assert "9 != 6" in str(verify(problem).findings[0])


def test_the_students_module_may_have_the_name_of_one_in_the_library(python_folder):
    files = {"reference/accepted/doubling.py": None, "reference/accepted/string.py": RIGHT}
    problem = open_problem(python_folder(PYTEST.replace("doubling", "string"), files=files))
    assert seen_by_student(problem, SQUARES).score == 33.33


def test_a_test_that_only_the_framework_finds_is_reported(python_folder):
    tests = UNITTEST + "Doubles.test_made_later = lambda self: None\n"
    assert "Doubles.test_made_later" in str(verify(open_problem(python_folder(tests))).findings[0])


@pytest.mark.parametrize(
    ("toml", "files", "says"),
    [
        ("", {"checks/test_doubling.py": "def check(): ..."}, "has no tests"),
        ("", {"checks/test_doubling.py": "def test("}, "not valid Python"),
        ("", {"checks/test_doubling.py": "def test_other(): ..."}, "no test matches “*shown”"),
        ("", {"secret/1.in": "1"}, "secret/1.in would never be used"),
        ("", {"reference/accepted/doubling.py": None}, "needs a reference"),
        ("calls = true", {}, "cannot stand beside"),
        ("[groups.easy]\npoints = 1", {}, "list the group's unit tests"),
        ("[build.java]", {}, "another language"),
        ('[build.python]\nfiles = "checks"', {}, "a folder of its own"),
    ],
)
def test_a_mistake_in_the_folder_is_named(python_folder, toml, files, says):
    assert says in refusal_of(python_folder(toml=toml, files=files))
