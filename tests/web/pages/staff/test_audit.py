import re
from datetime import UTC, datetime
from pathlib import Path

from labjudge import services
from labjudge.domain.messages import catalogue
from labjudge.services.assignments.assignment_settings import SettingsChanges, update_settings
from labjudge.services.audit import AuditView
from labjudge.services.courses.people import PersonChanges
from labjudge.services.scores import marks
from labjudge.web.pages.staff.audit import in_words
from tests.web.pages.staff.reading import HOME, words


def test_the_log_tells_who_changed_what_from_what_in_the_courses_time(site, visit):
    ta = site.actor("ta1")
    for score in (50, 62.5):
        marks.set_override(site.db, ta, "lab", "hanoi", "student1", score, "Oral defence")
    noon = datetime(2027, 7, 1, 10, tzinfo=UTC)
    update_settings(site.db, ta, "lab", "samotnik", {"group_deadlines": {"A": noon}, "accept_late": False})
    everything, own = (words(visit("ta1").get(f"{HOME}/audit{query}")) for query in ("", "?user=student1&by=ta1"))
    assert "ta1 Score overridden · student1 · hanoi score: 50 →changes to 62.5" in own
    assert "groups' deadlines: A: 1 Jul 2027, 12:00" in everything
    assert "late uploads accepted: yes →changes to no" in everything
    assert "Settings changed" not in own
    assert "Made an admin · admin" in words(visit("admin").get("/admin/audit"))


def test_every_action_and_setting_that_is_recorded_has_words():
    code = "".join(path.read_text() for path in Path(services.__file__).parent.rglob("*.py"))
    actions = set(re.findall(r'(?:record|record_about|_decide)\(\s*[^()"]*"(\w+\.\w+)"', code))
    settings = {*SettingsChanges.__annotations__, *PersonChanges.__annotations__} - {"due_after_release"}  # is ignored
    assert {"rejudge.applied", "comment.added", "person.changed"} <= actions
    keys = {f"action_{action.replace('.', '_')}" for action in actions} | {f"field_{name}" for name in settings}
    assert keys - catalogue("staff_audit").keys() == set()


def test_an_entry_that_has_no_words_is_shown_as_it_was_stored():
    line = in_words(AuditView(1, datetime.now(UTC), None, "thing.done", None, None, {"size": [1, 2]}), "pl", "UTC")
    assert (line.action, line.details[0].label, line.details[0].after) == ("thing.done", "size", "1, 2")
