def test_a_command_that_moves_scores_says_whose(site, command_line, tmp_path):
    site.graded("student1", 80, at="2026-01-10T10:00Z")
    site.graded("student2", 60, at="2026-01-10T10:00Z")
    (tmp_path / "list.csv").write_text("login,group\nstudent2,B\n")

    def told(*words):
        status, _, errors = command_line(*words, **site.env)
        assert status == 0, errors
        return errors.splitlines()

    late = ("--group-deadline", "A=2026-01-01 12:00", "--late-penalty", "50")
    changed = "Scores that this changed: 1."
    assert told("assignment", "set", "samotnik", *late) == [changed, "  student1  samotnik  80 / 100 → 40 / 100"]
    assert told("assignment", "set", "samotnik", *late) == []
    assert told("user", "set", "student2", "--group", "A") == [changed, "  student2  samotnik  60 / 100 → 30 / 100"]
    back = "  student2  samotnik  30 / 100 → 60 / 100"
    assert told("roster", "import", tmp_path / "list.csv", "--dry-run") == ["Scores that this would change: 1.", back]
    assert told("roster", "import", tmp_path / "list.csv") == [changed, back]
