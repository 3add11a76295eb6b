import json
import os
import subprocess
import sys

import pytest


def roster_import(site, tmp_path, content, *options):
    (tmp_path / "list.csv").write_bytes(content)
    words = [sys.executable, "-m", "labjudge", "roster", "import", tmp_path / "list.csv", "--course", "lab", *options]
    return subprocess.run(words, env=os.environ | site.env, capture_output=True, text=True, check=False)


def test_a_dry_run_prints_the_students_as_json_and_imports_none(site, tmp_path):
    content = "Nazwisko;Imię;Nr albumu;E-mail\nŻółć;Łucja;001234;lz@example.edu\n".encode("cp1250")
    (student,) = json.loads(roster_import(site, tmp_path, content, "--dry-run", "--json").stdout)["students"]
    expected = {"login": "lz", "name": "Łucja Żółć", "email": "lz@example.edu", "student_id": "001234"}
    assert student.items() >= expected.items()
    assert "1 student in the list: 1 new" in roster_import(site, tmp_path, content).stdout


def test_an_unclear_list_is_one_line_on_standard_error(site, tmp_path):
    done = roster_import(site, tmp_path, b"name,email\nJan Kos,nowhere\n", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("labjudge: Nothing was imported from list.csv. Row 2:")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("saved_as", "options", "env"),
    [("cp1250", [], {}), ("iso8859-2", [], {"LABJUDGE_CODE_PAGE": "latin2"}), ("cp852", ["--encoding", "cp852"], {})],
)
def test_a_list_too_short_to_guess_from_is_read_as_the_site_or_the_option_says(
    site, command_line, tmp_path, saved_as, options, env
):
    (tmp_path / "list.csv").write_bytes("Imie;Nazwisko\nJan;Bąk\n".encode(saved_as))
    status, printed, _ = command_line("roster", "import", tmp_path / "list.csv", "--json", *options, **site.env, **env)
    assert (status, json.loads(printed)["students"][0]["name"]) == (0, "Jan Bąk")
