from datetime import UTC, datetime

import pytest

from labjudge.services.access import OPERATOR
from labjudge.services.scores.marks import get_marks
from labjudge.services.submissions.submissions import list_submissions
from tests.web.pages.staff.reading import HOME, fields, rows, words

PAGE = f"{HOME}/students/student1/samotnik"


def marks_of(site):
    with site.database.session() as db:
        return get_marks(db, OPERATOR, "lab", "samotnik", "student1")


def test_points_an_override_and_an_extension_are_granted_shown_and_removed(site, visit):
    site.graded("student1", 60)
    ta, untouched = visit("ta1"), marks_of(site)
    grants = {
        "manual-points": {"points": "-2.5", "note": "Style\nand names"},
        "override": {"score": "0", "reason": "Copied"},
        "extension": {"deadline": "2027-07-01T12:00", "extra_attempts": "2", "reason": "Ill"},
    }
    for (name, typed), score in zip(grants.items(), (57.5, 0, 0), strict=True):
        shown = ta.post(f"{PAGE}/{name}", typed, follow_redirects=True)
        assert fields(shown, f"{PAGE}/{name}") == typed | {"csrf_token": ta.token}
        assert marks_of(site).standing.score == score
    assert marks_of(site).extension.deadline == datetime(2027, 7, 1, 10, tzinfo=UTC)
    for name in grants:
        ta.post(f"{PAGE}/{name}", {"remove": "true"})
    assert marks_of(site) == untouched


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("manual-points", {"points": "five", "note": "Neat"}),
        ("override", {"score": "50", "reason": " "}),
        ("extension", {"deadline": "", "extra_attempts": "", "reason": "Ill"}),
        ("upload", {"submitted_at": "2026-01-01T10:00"}),
    ],
)
def test_only_the_refused_form_shows_the_reason_and_what_was_typed(site, visit, name, typed):
    ta, before = visit("ta1"), marks_of(site)
    refused = ta.post(f"{PAGE}/{name}", typed)
    assert (refused.status_code, refused.text.count('role="alert"')) == (422, 1)
    assert fields(refused, f"{PAGE}/{name}") == typed | {"csrf_token": ta.token}
    other = f"{PAGE}/{'override' if name == 'extension' else 'extension'}"
    assert fields(refused, other)["reason"] == ""
    assert marks_of(site) == before


def test_an_upload_on_a_students_behalf_is_theirs_from_the_time_given(site, visit):
    typed, file = {"submitted_at": "2026-01-10T12:00"}, {"file": ("main.py", b"print(1)\n")}
    shown = visit("ta1").post(f"{PAGE}/upload", typed, files=file, follow_redirects=True)
    [sent] = list_submissions(site.db, site.actor("student1"), "lab", "samotnik").items
    assert (sent.uploaded_by, sent.created_at) == ("ta1", datetime(2026, 1, 10, 11, tzinfo=UTC))
    assert "uploaded by ta1 In the queue" in rows(shown)[0]


def test_a_diff_shows_changed_lines_as_text_and_only_within_its_course(site, visit):
    old = site.graded("student1", 0, content=b"x = 1\nprint(x)\n")
    new = site.graded("student1", 0, content=b"x = '<b>'\nprint(x)\n")
    elsewhere = site.graded("other_student", 0, course="other")
    admin = visit("admin")
    assert rows(admin.get(f"{HOME}/diff?old={old}&new={new}")) == ["1 − x = 1", "1 + x = '<b>'", "2 2 print(x)"]
    assert "The two programs are the same." in words(admin.get(f"{HOME}/diff?old={old}&new={old}"))
    assert admin.get(f"{HOME}/diff?old={old}&new={elsewhere}").status_code == 404
