import pytest

from labjudge.cli.output.batch_text import as_table, summary
from labjudge.domain.verdicts import Verdict
from labjudge.services.batch.grading import Batch, grade_all
from labjudge.services.batch.hand_ins import hand_ins
from labjudge.services.batch.results import Result, Results


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


def test_the_files_of_a_moodle_group_with_no_number_are_one_hand_in(folder):
    (folder / "Default group_assignsubmission_file_main.py").write_text("import lib\nprint(1)")
    (folder / "Default group_assignsubmission_file_lib.py").write_text("x = 1")
    with hand_ins(folder) as (only,):
        assert (only.student, sorted(only.read().files)) == ("Default group", ["lib.py", "main.py"])


def test_a_linker_error_is_summed_up_by_its_cause(folder):
    (folder / "a.c").write_text("int mian() { return 0; }")
    (folder / "b.c").write_text("int f(); int main() { return f(); }")
    with hand_ins(folder) as found:
        first, second = grade_all(Batch("hanoi", {}, "en"), found, 1)
    assert first.message == "The program has no function main."
    assert "undefined reference to `f'" in second.message


def test_spaces_in_quotations_are_kept():
    results = Results("p", "", 100, [Result("a", Verdict.WRONG_ANSWER, 0, "Expected “  a”,\ngot “ a”")])
    assert "Expected “  a”, got “ a”" in summary(results, "en")
    assert "Expected “  a”, got “ a”".encode() in as_table(results, "en")
