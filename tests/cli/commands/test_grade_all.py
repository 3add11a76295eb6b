import csv
import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def course(tmp_path):
    problem = {"problem.toml": 'title = "Double"\n', "secret/1.in": "2\n", "secret/1.ans": "4\n"}
    write(tmp_path / "double", problem)
    programs = {
        "anna.py": "print(2 * int(input()))",
        "jan/a.py": "print(4)",
        "=ola.py": "print(5)",
        "ewa.pdf": "%PDF-1",
    }
    write(tmp_path / "class", programs)
    return tmp_path


def grade_all(course, *options):
    words = [sys.executable, "-m", "labjudge", "grade-all", "double", "class", *options]
    return subprocess.run(words, cwd=course, capture_output=True, text=True, check=False)


def outcomes(path):
    return {case.get("name"): [each.tag for each in case] for case in ElementTree.parse(path).iter("testcase")}


def test_a_class_is_graded_and_later_compared_with_that_result(course):
    first = grade_all(course, "--csv", "out/a.csv", "--json", "a.json", "--junit", "a.xml")
    assert (first.returncode, first.stderr) == (0, "")
    rows = csv.DictReader((course / "out/a.csv").read_text("utf-8-sig").splitlines())
    assert [(row["student"], row["verdict"], row["score"]) for row in rows] == [
        ("'=ola", "wrong_answer", "0"),
        ("anna", "accepted", "100"),
        ("ewa", "", ""),
        ("jan", "accepted", "100"),
    ]
    assert outcomes(course / "a.xml") == {"=ola": ["failure"], "anna": [], "ewa": ["failure"], "jan": []}
    assert grade_all(course, "--baseline", "a.json", "--no-explain").returncode == 0

    write(course, {"double/secret/2.in": "3\n", "double/secret/2.ans": "6\n", "class/zofia.py": "print(4)"})
    (course / "class/ewa.pdf").unlink()
    second = grade_all(course, "--baseline", "a.json", "--json", "-", "--junit", "b.xml")
    result = json.loads(second.stdout)
    assert (second.returncode, result["new"], result["missing"]) == (1, ["zofia"], ["ewa"])
    assert {each["student"]: each["change"] for each in result["students"] if each["change"]} == {
        "jan": {"old_verdict": "accepted", "old_score": 100, "first_test": "secret/2", "same_source": True}
    }
    assert [name for name, tags in outcomes(course / "b.xml").items() if tags] == ["jan", "ewa"]


def test_a_broken_reference_gives_judge_errors_and_no_zeros(course):
    (course / "double/secret/1.ans").unlink()
    settings = 'title = "Double"\nreference = "solutions/accepted/a.py"\n'
    write(course / "double", {"problem.toml": settings, "solutions/accepted/a.py": "raise SystemExit(1)"})
    done = grade_all(course, "--json", "-", "--junit", "a.xml")
    assert done.returncode == 3, done.stderr
    assert {each["score"] for each in json.loads(done.stdout)["students"]} == {None}
    assert outcomes(course / "a.xml")["anna"] == ["error"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--baseline", "class/anna.py"], "is not a result"),
        (["--csv", "class"], "cannot be written"),
        (["--csv", "a", "--json", "./a"], "its own file"),
    ],
)
def test_bad_options_are_refused_before_anything_is_graded(course, options, cause):
    done = grade_all(course, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
