import pytest

from labjudge.domain.errors import Refusal
from labjudge.services.teaching.comments import add_comment, earlier_comments
from tests.fixtures.confined_tas import confine
from tests.fixtures.databases import on_both_databases

pytestmark = on_both_databases

TWO_LINES = b"n = 1\r\nprint(n)\r\n"


def test_a_comment_on_a_line_with_no_file_is_in_the_main_one(site):
    comment = add_comment(site.db, site.actor("ta1"), site.graded("student1", content=TWO_LINES), "Why?", line=2)
    assert (comment.file, comment.line) == ("main.py", 2)


@pytest.mark.parametrize(
    ("file", "line", "reason"),
    [("main.py", 3, "from 1 to 2"), (None, 0, "from 1 to 2"), ("main.py", None, "from 1 to 2"), ("a.py", 1, "main.py")],
)
def test_a_place_that_is_not_in_the_program_is_refused(site, file, line, reason):
    with pytest.raises(Refusal) as refused:
        add_comment(site.db, site.actor("ta1"), site.graded("student1", content=TWO_LINES), "Why?", file, line)
    assert reason in refused.value.message.render("en")


def test_earlier_comments_come_commonest_first_and_only_from_a_confined_tas_groups(site):
    confine(site)
    first, second, elsewhere = site.graded("student1"), site.graded("student2"), site.graded("student2", slug="hanoi")
    for author, submission, text in [
        ("ta1", first, "Name it."),
        ("ta1", second, "Name it."),
        ("ta1", first, "For group A."),
        ("ta1", elsewhere, "The lead's, elsewhere."),
        ("ta_of_b", elsewhere, "My own, elsewhere."),
    ]:
        add_comment(site.db, site.actor(author), submission, text)

    def offered(login):
        return [
            (each.text, each.uses) for each in earlier_comments(site.db, site.actor(login), "lab", "samotnik").items
        ]

    assert offered("ta1") == [("Name it.", 2), ("For group A.", 1), ("The lead's, elsewhere.", 0)]
    assert offered("ta_of_b") == [("Name it.", 1), ("My own, elsewhere.", 0)]
