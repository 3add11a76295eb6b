import io
import zipfile

from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignments import list_assignments
from labjudge.services.assignments.publishing import list_versions
from tests.fixtures.problem_folders import ADDS_SMALL_NUMBERS
from tests.web.pages.staff.reading import HOME, fields, problem_zip, words

NEW = f"{HOME}/new-assignment"


def visible(site):
    with site.database.session() as db:
        return {each.slug: each.visible for each in list_assignments(db, OPERATOR, "lab").items}


def test_a_problem_that_fails_verification_is_not_added_and_the_page_says_why(site, visit):
    wrongly_filed = problem_zip(**{"reference/accepted/small.py": ADDS_SMALL_NUMBERS})
    refused = visit("ta1").post(NEW, {"slug": "sum"}, files={"file": ("sum.zip", wrongly_filed)})
    assert refused.status_code == 422
    assert "accepted/small.py" in words(refused)
    assert (fields(refused, NEW)["slug"], "hidden" in fields(refused, NEW)) == ("sum", False)
    assert "sum" not in visible(site)


def test_a_new_assignment_takes_one_problem_and_starts_hidden(site, visit):
    ta = visit("ta1")
    typed = fields(ta.get(NEW), NEW) | {"slug": "Week2"}
    assert "Choose a file first." in words(ta.post(NEW, typed))
    assert "not both" in words(ta.post(NEW, typed | {"bundled": "hanoi"}, files={"file": ("a.zip", b"PK")}))
    assert ta.post(NEW, typed, files={"file": ("a.zip", b"not a zip")}).status_code == 422
    assert ta.post(NEW, typed | {"bundled": "hanoi"}).headers["location"] == f"{HOME}/assignments/week2/problem"
    assert visible(site)["week2"] is False


def test_a_new_version_waits_to_be_published_and_can_be_downloaded(site, visit):
    ta, page = visit("ta1"), f"{HOME}/assignments/hanoi"
    shown = ta.post(f"{page}/problem", files={"file": ("sum.zip", problem_zip())}, follow_redirects=True)
    new, old = list_versions(site.db, OPERATOR, "lab", "hanoi").items
    assert (new.published, old.published) == (False, True)
    assert fields(shown, f"{HOME}/rejudges")["version"] == new.digest
    package = zipfile.ZipFile(io.BytesIO(ta.get(f"{page}/versions/{new.digest}/package").content))
    assert any(name.endswith("secret/large/1.in") for name in package.namelist())
    published = ta.post(f"{page}/versions/{new.digest}/publish", follow_redirects=True)
    assert f"{new.digest[:12]} Published" in words(published)
