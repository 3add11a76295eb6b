import logging


def test_a_worker_without_a_sandbox_says_why_and_touches_no_database(command_line, tmp_path, monkeypatch):
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)
    status, _, err = command_line("worker", LABJUDGE_SANDBOX="none", LABJUDGE_DATA_DIR=str(tmp_path / "data"))
    assert (status, "LABJUDGE_SANDBOX" in err, (tmp_path / "data").exists()) == (3, True, False)
