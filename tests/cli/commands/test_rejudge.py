import threading
from xml.etree import ElementTree

import pytest

from labjudge.cli.output import rejudge_summary
from labjudge.domain.messages import say
from labjudge.domain.reports import Explanation
from tests.fixtures.queue import made_up, play, queued_jobs, seen, serving, until


@pytest.fixture
def rejudge(site, command_line, tmp_path):
    """Runs the command while the given results come in."""
    with serving(site.app) as url:

        def run(*words, results=(), login="ta1"):
            worker = threading.Thread(
                target=lambda: results and until(lambda: queued_jobs(site)) and play(site, *results)
            )
            worker.start()
            files = ("--junit", tmp_path / "out/junit.xml", "--markdown", tmp_path / "out/summary.md")
            ending = command_line("rejudge", *words, *files, LABJUDGE_URL=url, LABJUDGE_TOKEN=site.tokens[login])
            worker.join()
            return ending

        yield run


def outcomes(tmp_path):
    return [[child.tag for child in case] for case in ElementTree.parse(tmp_path / "out/junit.xml").iter("testcase")]


def test_nothing_changed_is_status_0_and_a_passing_case_for_each_submission(site, rejudge, tmp_path, monkeypatch):
    monkeypatch.setattr("labjudge.cli.client._PAGE", 2)
    for _ in range(3):
        site.graded("student1")
    status, out, _ = rejudge("--course", "lab", results=[made_up(100)] * 3)
    assert (status, outcomes(tmp_path)) == (0, [[], [], []])
    assert out == (tmp_path / "out/summary.md").read_text()


def test_a_change_is_status_1_and_a_failure_and_counts_only_when_applied(site, rejudge, tmp_path):
    submission = site.graded("student1", report=made_up(100))
    site.graded("student2")
    status, out, _ = rejudge("--course", "lab", "--user", "student1", results=[made_up(40, "time_limit")])
    assert (status, outcomes(tmp_path), seen(site, submission).score) == (1, [["failure"]], 100)
    assert "| student1 | samotnik | 100 | 40 |" in out
    assert "| Accepted (100) | Time limit exceeded (40) | t1: Accepted → Time limit exceeded |" in out
    assert "labjudge rejudge --id 1 --apply" in out
    assert (rejudge("--id", 1, "--apply")[0], seen(site, submission).score) == (1, 40)
    assert (rejudge("--id", 1, "--undo")[0], seen(site, submission).score) == (0, 100)
    play(site, Explanation())  # of the time limit, asked for when that was applied
    status, *_ = rejudge("--course", "lab", "--user", "student1", "--apply", results=[made_up(70, "time_limit")])
    assert (status, seen(site, submission).score) == (1, 70)


def test_a_judge_error_is_status_3_and_keeps_ci_from_applying(site, rejudge, tmp_path):
    submission = site.graded("student1")
    site.graded("student2")
    status, out, _ = rejudge("--course", "lab", "--apply", "--lang", "pl", results=[made_up(0), say("worker.stuck")])
    assert (status, outcomes(tmp_path), seen(site, submission).score) == (3, [["failure"], ["error"]], 100)
    assert say("worker.stuck").render("pl") in out


def test_with_no_worker_it_gives_up_with_status_3_and_an_error_in_the_junit_file(site, rejudge, tmp_path):
    site.graded("student1")
    status, _, err = rejudge("--course", "lab", "--timeout", 1)
    assert (status, outcomes(tmp_path), "no progress" in err) == (3, [["error"]], True)
    assert (rejudge("--id", 1, "--discard")[0], queued_jobs(site)) == (0, [])


def test_a_long_summary_is_cut_and_the_junit_file_is_not(site, rejudge, tmp_path, monkeypatch):
    monkeypatch.setattr(rejudge_summary, "MAX_SUMMARY_ROWS", 1)
    for _ in range(3):
        site.graded("student1")
    _, out, _ = rejudge("--course", "lab", results=[made_up(0)] * 3)
    assert (out.count("And 2 more."), len(outcomes(tmp_path))) == (1, 3)


def test_a_refusal_is_status_2_and_one_sentence(site, rejudge):
    for words, login, cause in (
        (["--course", "lab"], "student1", "staff"),
        (["--course", "nope"], "ta1", "no course"),
        ([], "ta1", "--course"),
        (["--course", "lab", "--undo"], "ta1", "need --id"),
    ):
        status, out, err = rejudge(*words, login=login)
        assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True)
