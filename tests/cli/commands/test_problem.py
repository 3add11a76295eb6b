import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from labjudge.cli.main import build
from labjudge.domain.errors import Refusal
from labjudge.problems.loading import open_problem
from labjudge.problems.native.starting import kind_names
from tests.fixtures.problem_folders import ADDS


def labjudge(*words):
    return CliRunner().invoke(build(words[0]), list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize("kind", kind_names())
def test_every_kind_passes_verify_as_it_is_and_has_a_recipe(tmp_path, kind):
    labjudge("problem", "new", tmp_path / "own", "--kind", kind)
    verified = labjudge("verify", tmp_path / "own")
    assert (verified.exit_code, "Note" in verified.stdout) == (0, False), verified.stdout
    labjudge("problem", "new", tmp_path / "polish", "--kind", kind, "--lang", "pl")
    assert (tmp_path / "polish/statement.md").read_text() != (tmp_path / "own/statement.md").read_text()
    assert f"--kind {kind}`" in (Path(__file__).parents[3] / "docs/kinds.md").read_text()


def test_a_misspelt_kind_is_corrected(tmp_path):
    with pytest.raises(Refusal, match="Did you mean “program”"):
        labjudge("problem", "new", tmp_path / "own", "--kind", "porgram")


def test_a_new_problem_is_titled_after_its_folder(tmp_path):
    assert "labjudge verify" in labjudge("problem", "new", tmp_path / 'my_"sum"').stdout
    assert '# My "sum"' in labjudge("problem", "statement", tmp_path / 'my_"sum"').stdout


def test_a_copy_of_a_bundled_problem_keeps_its_solutions_inside(tmp_path):
    labjudge("problem", "new", tmp_path / "pegs", "--from", "samotnik")
    copy = open_problem(tmp_path / "pegs")
    assert (copy.name, copy.digest) == ("pegs", open_problem("samotnik").digest)
    assert all(solution.path.is_relative_to(tmp_path) for solution in copy.solutions)


def test_a_new_problem_overwrites_nothing_and_a_refused_one_leaves_nothing(tmp_path):
    (tmp_path / "problem.toml").write_text("mine")
    with pytest.raises(Refusal, match="already exists"):
        labjudge("problem", "new", tmp_path)
    with pytest.raises(Refusal, match="Did you mean “hanoi”"):
        labjudge("problem", "new", tmp_path / "towers", "--from", "hannoi")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("problem.toml", "mine")]


def test_verify_exits_with_1_and_names_the_solution_if_any_problem_fails(write_problem):
    sound, faulty = write_problem(), write_problem(files={"reference/wrong_answer/right.py": ADDS})
    shown = labjudge("verify", faulty, sound, "--lang", "pl")
    assert shown.exit_code == 1
    assert "Błąd: wrong_answer/right.py powinien dostać wrong_answer, a dostaje accepted." in shown.stdout
    problems = json.loads(labjudge("verify", faulty, sound, "--json", "--lang", "en").stdout)["problems"]
    assert [(each["ok"], len(each["findings"]), len(each["solutions"])) for each in problems] == [
        (False, 1, 2),
        (True, 0, 1),
    ]
