import json
import os
import pty
import subprocess
import sys
import zipfile

import pytest

from labjudge.domain.paths import bundled
from labjudge.domain.reports import Explanation

SOLUTIONS = bundled("reference") / "samotnik"
LABJUDGE = [sys.executable, "-m", "labjudge"]


def grade(*words, **env):
    return subprocess.run(
        [*LABJUDGE, "grade", *words], capture_output=True, text=True, env=os.environ | env, check=False
    )


def test_a_right_program_exits_0_with_the_promised_fields():
    done = grade("samotnik", SOLUTIONS / "accepted/beginner.pas", "--json")
    report = json.loads(done.stdout)
    promised = {"problem": "samotnik", "language": "pascal", "verdict": "accepted", "score": 100, "max_score": 100}
    assert (done.returncode, done.stderr) == (0, "")
    assert report.items() >= (promised | {"diagnosis": None, "counterexample": None}).items()
    assert report["tests"][0].keys() >= {"name", "verdict", "cpu_ms", "wall_ms", "memory_kib", "message"}


def test_a_wrong_program_is_told_what_is_wrong_then_shown_it_then_how_to_see_it():
    done = grade("samotnik", SOLUTIONS / "wrong_answer/never-from-the-left.pas")
    places = [done.stdout.index(words) for words in ("from the left", "[*][*][.]", "| ./never-from-the-left 1")]
    assert (done.returncode, places) == (1, sorted(places))
    assert "\x1b" not in done.stdout


@pytest.mark.parametrize(("words", "env"), [(["--lang", "pl"], {}), ([], {"LABJUDGE_LANG": "", "LANGUAGE": "pl_PL"})])
def test_the_option_or_the_locale_chooses_polish(words, env):
    assert (
        "Błąd kompilacji" in grade("samotnik", SOLUTIONS / "compile_error/missing-semicolon.pas", *words, **env).stdout
    )


def test_the_judges_own_failure_exits_3_with_a_report_and_no_score():
    done = grade("samotnik", SOLUTIONS / "accepted/beginner.c", "--json", LABJUDGE_SANDBOX="none")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["score"]) == (3, "judge_error", None)


@pytest.mark.parametrize(
    ("problem", "name", "content", "says"),
    [
        ("samotnik", "empty.pas", b"", "empty.pas"),
        ("samotnik", "essay.pdf", b"%PDF-1.7", "PDF"),
        ("samotnik", "main.rs", b"fn main() {}", "main.rs"),
        ("samotnik", "absent.c", None, "absent.c"),
        ("samotnk", "main.py", b"pass", "samotnik"),
    ],
)
def test_bad_input_exits_2_with_one_line_that_names_it(tmp_path, problem, name, content, says):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = grade(problem, tmp_path / name)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert says in done.stderr


def test_what_a_program_prints_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "wild.c").write_text(
        r"#include <unistd.h>" "\n" r'int main() { write(1, "\33[2J\0\377", 6); write(2, "\33]0;", 4); }'
    )
    done = grade("samotnik", tmp_path / "wild.c")
    assert r"\x1b]0;" in done.stdout
    assert not {"\x1b", "\0"} & set(done.stdout)


def test_a_polish_file_name_is_graded_in_a_locale_without_utf_8(tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.write(SOLUTIONS / "accepted/beginner.py", "żółw.py")
    done = grade("samotnik", tmp_path / "work.zip", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_input_is_shown_where_only_the_outputs_are_drawn(tmp_path):
    (tmp_path / "sample").mkdir()
    (tmp_path / "problem.toml").write_text('title = "Blocks"\nchecker = "unordered-blocks"\n')
    (tmp_path / "sample/1.in").write_text("the input\n")
    (tmp_path / "sample/1.ans").write_text("ab\ncd\n\nef\ngh\n")
    (tmp_path / "mine.py").write_text("print('ab\\ncd')")
    assert "\n  the input" in grade(tmp_path, tmp_path / "mine.py").stdout


def test_a_terminal_is_shown_progress():
    ours, theirs = pty.openpty()
    command = [*LABJUDGE, "grade", "samotnik", SOLUTIONS / "accepted/beginner.c"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError, match="Input/output"):
            while True:
                shown += os.read(ours, 4096)
    os.close(ours)
    assert b"Grading beginner.c" in shown


def test_grading_loads_nothing_that_only_a_server_needs():
    imported = grade("samotnik", SOLUTIONS / "accepted/beginner.c", "--json", PYTHONPROFILEIMPORTTIME="1").stderr
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in imported.splitlines()}
    assert packages & {"labjudge", "pydantic", "sqlalchemy", "fastapi", "rich", "yaml", "jinja2"} == {"labjudge"}


def test_the_verdict_is_printed_before_the_explanation_is_sought(
    command_line, write_problem, tmp_path, monkeypatch, capsys
):
    printed_before = []

    def explain(*_, **__):
        printed_before.append(capsys.readouterr().out)
        return Explanation()

    monkeypatch.setattr("labjudge.judge.explaining.explain", explain)
    (tmp_path / "a.py").write_text("print(0)")
    assert command_line("grade", write_problem(), tmp_path / "a.py")[0] == 1
    assert "Wrong answer" in printed_before[0]
