import pytest

from labjudge.domain.errors import Conflict, NotFound
from labjudge.services.teaching import appeals, comments
from labjudge.services.teaching.appeals import AppealFilter
from labjudge.services.teaching.feedback_export import export_feedback
from tests.fixtures.confined_tas import confine
from tests.fixtures.databases import on_both_databases

pytestmark = on_both_databases


def ask(site, login="student1", submission=None, text="Why?"):
    return appeals.open_appeal(site.db, site.actor(login), "lab", "samotnik", text, submission)


def test_an_appeal_goes_back_and_forth_until_staff_close_it(site):
    db, ta, student, first = site.db, site.actor("ta1"), site.actor("student1"), ask(site)
    assert appeals.reply(db, ta, first.id, "Because.").state == "answered"
    again = ask(site, text="But why?")
    assert (again.id, again.state) == (first.id, "open")
    closed = appeals.close_appeal(db, ta, first.id, "See the statement.")
    assert (closed.state, [each.from_staff for each in closed.messages]) == ("closed", [False, True, False, True])
    with pytest.raises(Conflict):
        appeals.reply(db, student, first.id, "No.")
    assert ask(site).id != first.id


def test_an_appeal_is_not_closed_over_a_message_that_was_not_read(site):
    shown = ask(site)
    ask(site, text="And one more thing.")
    with pytest.raises(Conflict):
        appeals.close_appeal(site.db, site.actor("ta1"), shown.id, "Done.", last_read=shown.messages[-1].id)
    assert appeals.get_appeal(site.db, site.actor("ta1"), shown.id).state == "open"


def test_an_appeal_names_only_the_students_own_submission_in_that_assignment(site):
    for submission in (site.graded("student2"), site.graded("student1", slug="hanoi")):
        with pytest.raises(NotFound):
            ask(site, submission=submission)


def test_each_reader_lists_only_the_appeals_that_are_theirs_to_see(site):
    def listed(login, **only):
        return [
            each.user for each in appeals.list_appeals(site.db, site.actor(login), "lab", AppealFilter(**only)).items
        ]

    confine(site)
    ask(site)
    appeals.close_appeal(site.db, site.actor("ta1"), ask(site, "student2").id)
    assert (listed("ta1"), listed("ta1", state="open")) == (["student1", "student2"], ["student1"])
    assert listed("ta_of_b") == listed("student2") == listed("ta1", lab_group="B") == ["student2"]
    assert listed("student2", user="student1") == []


def test_the_export_has_comments_and_appeals_as_text(site):
    submission = site.graded("student1")
    comments.add_comment(site.db, site.actor("ta1"), submission, "Why?", line=1)
    ask(site, submission=submission, text="=1+1")
    _, comment, appeal = export_feedback(site.db, site.actor("ta1"), "lab", "csv").content.decode().splitlines()
    assert comment.startswith("student1,Student1,samotnik,comment,1,Why?,Ta1,") and comment.endswith(",main.py,1")
    assert "appeal 1 (Open),1,'=1+1," in appeal
