import pytest

from labjudge.domain.errors import Refusal
from labjudge.problems.unit_tests.java_suite import read_java_suite
from labjudge.problems.unit_tests.python_suite import read_python_suite

PYTHON = """
import pytest

@pytest.fixture
def test_data(): ...

@pytest.mark.parametrize("n", [111])
def test_zażółć(n): assert "ż"  # 222

@pytest.mark.skip
def test_later(): 333

class Shared:
    def test_inherited(self): 444

class TestOne(Shared):
    def helper(self): ...
    async def test_own(self):
        555
"""
JAVA = """package lab.one;
class SumTest {
    Runnable unused = new Runnable() { public void run() { } };
    @BeforeEach void prepare() { } // @Test void commented() { }
    @ParameterizedTest(name = "{0}") @ValueSource(ints = {111, 2})
    void many(int n) throws Exception { check(() -> { String s = "}"; }); }
    @Disabled("later") @Test void later() { int n = 222; }
    @Nested class WhenEmpty {
        @org.junit.jupiter.api.Test void inner() { Class<?> c = String.class; }
    }
}
"""


def test_python_tests_are_found_by_the_frameworks_rules():
    suite = read_python_suite("t.py", PYTHON, has_conftest=False)
    assert [test.name for test in suite.tests] == ["test_zażółć", "TestOne.test_inherited", "TestOne.test_own"]
    assert suite.text_of(suite.tests[2]) == "# TestOne.test_own\nasync def test_own(self):\n    555\n"
    public = suite.with_only(["TestOne.test_own"])
    compile(public, "t.py", "exec")
    assert [number for number in ("111", "222", "333", "444", "555") if number in public] == ["555"]


def test_a_file_of_test_cases_needs_no_pytest():
    text = "import unittest\nclass Base(unittest.TestCase): ...\nclass Sums(Base):\n    def test_it(self): ...\n"
    assert read_python_suite("t.py", text, has_conftest=False).framework == "unittest"
    assert read_python_suite("t.py", text + "def test_more(): ...\n", has_conftest=False).framework == "pytest"


def test_java_tests_are_found_by_their_annotations():
    suite = read_java_suite("SumTest.java", JAVA)
    assert [(test.name, test.address) for test in suite.tests] == [
        ("many", "SumTest.many"),
        ("WhenEmpty.inner", "SumTest.WhenEmpty.inner"),
    ]
    assert suite.classes == ("lab.one.SumTest",)
    assert suite.text_of(suite.tests[0]).startswith("// many\n@ParameterizedTest")
    public = suite.with_only(["WhenEmpty.inner"])
    assert [word for word in ("111", "222", "prepare", "inner") if word in public] == ["prepare", "inner"]


def test_junit_4_is_refused_by_name():
    with pytest.raises(Refusal, match="JUnit 3 or 4"):
        read_java_suite("T.java", "import org.junit.Test;\nclass T { @Test public void a() { } }")


@pytest.mark.parametrize("value", [hex(2**16_000), "+".join("1" * 900)], ids=["long number", "long sum"])
def test_the_arguments_of_a_decorator_or_a_base_may_be_too_long_for_python_to_write_out(value):
    text = f"class TestA(base({value})):\n @mark.skip({value})\n def test_a(self): ...\n def test_b(self): ...\n"
    assert [test.name for test in read_python_suite("t.py", text, has_conftest=False).tests] == ["TestA.test_b"]
