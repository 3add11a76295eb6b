from contextlib import closing

from labjudge.worker import grader
from labjudge.worker.grader import Grader
from labjudge.worker.work import Grading

NONSENSE = Grading(None, None)


def test_an_unexpected_error_is_a_failure_with_its_traceback_in_the_log_and_a_process_serves_only_so_many(
    caplog, monkeypatch
):
    monkeypatch.setattr(grader, "JOBS_PER_PROCESS", 2)
    with closing(Grader()) as process:
        assert (process.run(NONSENSE, None).code, process.usable) == ("worker.unexpected", True)
        assert (process.run(NONSENSE, None).code, process.usable) == ("worker.unexpected", False)
    assert "Traceback" in caplog.records[0].text


def test_a_process_that_ends_no_test_for_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(grader, "STALL_SECONDS", 0)
    with closing(Grader()) as process:
        assert (process.run(NONSENSE, None).code, process.usable) == ("worker.stuck", False)


def test_a_module_in_the_working_folder_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    with closing(Grader()) as process:
        assert process.run(NONSENSE, None).code == "worker.unexpected"
