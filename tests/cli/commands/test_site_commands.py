import shutil

import pytest
from typer.testing import CliRunner

from labjudge.cli.main import build
from labjudge.domain.errors import Refusal
from labjudge.services.accounts.credentials import token_actor
from labjudge.services.accounts.links import link_owner
from tests.web.api.test_versions import FILES


@pytest.fixture
def labjudge(site, monkeypatch):
    for name, value in site.env.items():
        monkeypatch.setenv(name, value)

    def run(*words):
        result = CliRunner().invoke(build(words[0]), list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def rows(text):
    return [line.split() for line in text.splitlines()]


def test_a_user_is_added_moved_and_given_a_link_and_a_token(site, labjudge):
    labjudge("course", "add", "algo", "--time-zone", "UTC")
    labjudge("course", "set", "algo", "--title", "Algorithms")
    assert ["algo", "UTC", "Algorithms"] in rows(labjudge("course", "list"))
    labjudge("user", "add", "anna", "--role", "ta", "--course", "algo", "--group", "A", "--student-id", "007")
    labjudge("user", "set", "anna", "--course", "algo", "--group", "B", "--role", "student")
    labjudge("user", "add", "boss", "--role", "admin", "--course", "lab")
    labjudge("user", "demote", "admin")
    listed = rows(labjudge("user", "list", "--course", "algo"))
    assert listed == [["anna", "student", "B", "007", "-"], ["boss", "admin", "-", "-", "-"]]
    assert link_owner(site.db, labjudge("user", "link", "anna").strip().rpartition("/")[2]).login == "anna"
    token = labjudge("token", "create", "anna").removesuffix("\n")
    assert token_actor(site.db, token).login == "anna"
    labjudge("token", "revoke", "anna", rows(labjudge("token", "list", "anna"))[0][0])
    assert labjudge("token", "list", "anna") == ""


def test_an_assignment_outlives_the_folder_that_it_came_from(site, labjudge, tmp_path):
    folder = tmp_path / "double"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    labjudge("assignment", "add", "double", folder)
    (folder / "statement.en.md").write_text("A clearer statement.")
    labjudge("assignment", "replace", "double", folder, "--draft")
    shutil.rmtree(folder)
    draft, published = rows(labjudge("assignment", "versions", "double"))
    assert (draft[-1], published[-1]) == ("UTC", "*")
    labjudge("assignment", "publish", "double", draft[0])
    assert (
        "A clearer statement." in site.client("student1").get("/api/v1/courses/lab/assignments/double/statement").text
    )


def test_settings_are_given_and_shown_on_the_courses_clocks(labjudge):
    options = ["--opens-at", "2027-03-01", "--deadline", "2027-03-28", "--group-deadline", "A=2027-03-27 12:00"]
    shown = rows(labjudge("assignment", "set", "samotnik", *options, "--set", "duplicates=once", "--counting", "last"))
    assert ["opens_at", "2027-03-01", "00:00", "CET"] in shown
    assert ["deadline", "2027-03-28", "23:59", "CEST"] in shown
    assert ["group_deadlines", "A=2027-03-27", "12:00", "CET"] in shown
    assert ["problem_settings", "duplicates=once"] in shown
    assert "2027-03-28 23:59 CEST" in labjudge("assignment", "list")
    assert ["deadline", "-"] in rows(labjudge("assignment", "set", "samotnik", "--deadline", "none"))
    assert ["line_to_change", "True"] in rows(labjudge("assignment", "set", "samotnik", "--line-to-change", "on"))
    assert ["line_to_change", "False"] in rows(labjudge("assignment", "set", "samotnik", "--line-to-change", "off"))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("user add student1", "already in"),
        ("user add anna --course nowhere", "no course"),
        ("token create nobody", "no user"),
        (f"token revoke ta1 {10**30}", "no token"),
        ("assignment add samotnik samotnik", "already has"),
        ("assignment add chess no-such-folder", "no-such-folder"),
        ("assignment set samotnik --deadline tomorrow", "not a time"),
        ("assignment set samotnik --set duplicates", "NAME=VALUE"),
    ],
)
def test_a_slip_is_refused_with_its_cause(labjudge, command, words):
    with pytest.raises(Refusal, match=words):
        labjudge(*command.split())
