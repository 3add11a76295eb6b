import re
from datetime import UTC, datetime, timedelta

import pytest
from markupsafe import Markup

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import verbatim
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.uploads import MAX_UPLOAD_BYTES
from labjudge.services.access import OPERATOR
from labjudge.services.assignments import statements
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.scores import marks
from labjudge.services.submissions.submissions import get_source, list_submissions
from labjudge.services.teaching.withdrawals import withdraw
from labjudge.web.pages.assignment import RECENT
from labjudge.web.pages.submission import HISTORY_PAGE
from tests.web.pages.small_problems import PNG, add_problem

PAGE = "/courses/lab/assignments/samotnik"
FILE = {"file": ("main.py", b"print(1)\n")}


def words(reply):
    return Markup(reply.text).striptags()


def settle(site, **changes):
    update_settings(site.db, OPERATOR, "lab", "samotnik", changes)


def stored(site):
    actor = site.actor("student1")
    return [get_source(site.db, actor, each.id) for each in list_submissions(site.db, actor, "lab", "samotnik").items]


def paste(visitor, code, language="python"):
    """As a browser sends it: with an empty file beside the text."""
    return visitor.post(PAGE, {"code": code, "language": language}, files={"file": ("", b"")})


def test_a_file_is_stored_byte_for_byte_and_goes_before_pasted_code(site, visit):
    content = "# zażółć\r\nprint(1)\r\n".encode("cp1250")
    reply = visit("student1").post(PAGE, {"code": "print(2)", "language": "python"}, files={"file": ("ż.py", content)})
    assert reply.headers["location"] == "/submissions/1"
    assert [(file.filename, file.content) for file in stored(site)] == [("ż.py", content)]


def test_code_can_be_pasted_in_every_language(site, visit):
    visitor = visit("student1")
    for name, language in LANGUAGES.items():
        assert paste(visitor, language.self_test.replace("\n", "\r\n"), name).status_code == 303
        assert (stored(site)[0].language, stored(site)[0].content) == (name, language.self_test.encode())


def test_a_form_sent_twice_uses_one_attempt_but_another_file_in_it_is_taken(site, visit):
    visitor = visit("student1")
    form = {"form_id": re.search(r'name="form_id" value="(.+?)"', visitor.get(PAGE).text)[1]}
    sent = [FILE, FILE, {"file": ("main.py", b"print(2)\n")}]
    places = [visitor.post(PAGE, form, files=files).headers["location"] for files in sent]
    assert places == ["/submissions/1", "/submissions/1", "/submissions/2"]


def test_a_file_that_is_sent_from_the_same_form_after_another_or_after_its_withdrawal_is_a_new_upload(site, visit):
    visitor, another = visit("student1"), {"file": ("main.py", b"print(2)\n")}

    def send(files):
        return visitor.post(PAGE, {"form_id": "one"}, files=files).headers["location"].removeprefix("/submissions/")

    assert [send(files) for files in (FILE, another, FILE, FILE)] == ["1", "2", "3", "3"]
    withdraw(site.db, OPERATOR, 3, "Sent by mistake.")
    assert [send(FILE), send(FILE)] == ["4", "4"]


def test_refused_code_is_still_in_the_form(site, visit):
    settle(site, attempt_limit=1)
    site.graded("student1", 0)
    reply = paste(visit("student1"), "\nprint('</textarea>')")
    assert reply.status_code == 409
    assert "Nothing was submitted." in words(reply)
    assert ">\n\nprint(&#39;&lt;/textarea&gt;&#39;)</textarea>" in reply.text
    assert '<option value="python" selected>' in reply.text


@pytest.mark.parametrize(
    ("code", "language", "said"), [(" \r\n", "c", "Choose a file"), ("1", "cobol", "Choose the language")]
)
def test_an_incomplete_form_says_what_is_missing(site, visit, code, language, said):
    reply = paste(visit("student1"), code, language)
    assert (reply.status_code, stored(site)) == (422, [])
    assert said in words(reply)


def test_a_paste_at_the_limit_is_taken_and_one_over_it_is_refused_with_the_limit(site, visit):
    visitor = visit("student1")
    assert paste(visitor, "#" * (MAX_UPLOAD_BYTES - 4) + "\r\nx=1").status_code == 303
    reply = paste(visitor, "#" * 3 * MAX_UPLOAD_BYTES)
    assert (reply.status_code, len(stored(site))) == (413, 1)
    assert "1 MiB" in re.search(r'role="alert">(.*?)</div>', reply.text, re.DOTALL)[1]


def test_the_deadline_is_the_students_own_in_the_courses_zone(site, visit):
    settle(
        site,
        deadline=datetime(2030, 1, 10, 22, 59, tzinfo=UTC),
        group_deadlines={"B": datetime(2030, 7, 1, 10, tzinfo=UTC)},
    )
    for address in ("/courses/lab", PAGE):
        assert "Thu, 10 Jan 2030, 23:59 CET" in words(visit("student1").get(address))
        assert "Mon, 1 Jul 2030, 12:00 CEST" in words(visit("student2").get(address))


def test_a_late_student_is_told_the_cost_before_uploading_and_after(site, visit):
    settle(site, deadline=datetime.now(UTC) - timedelta(hours=30), late_penalty=12.5, late_penalty_per="day")
    visitor = visit("student1")
    assert "loses 25% of its points" in words(visitor.get(PAGE))
    assert "The tests gave 80, less 25% for lateness. 60 / 100" in words(
        visitor.get(f"/submissions/{site.graded('student1', 80)}")
    )


def test_a_closed_assignment_takes_a_trial_run_and_nothing_else(site, visit):
    settle(site, deadline=datetime(2020, 1, 1, tzinfo=UTC), accept_late=False)
    visitor = visit("student1")
    assert '<button class="button primary" disabled>' in visitor.get(PAGE).text
    assert visitor.post(PAGE, files=FILE).status_code == 409
    assert visitor.post(PAGE, {"trial": "true"}, files=FILE).status_code == 303
    assert visitor.post("/submissions/1/submit").status_code == 409


def test_a_hidden_assignment_is_nowhere_for_a_student(site, visit):
    settle(site, hidden=True)
    student = visit("student1")
    assert PAGE not in student.get("/courses/lab").text
    assert (student.get(PAGE).status_code, student.post(PAGE, files=FILE).status_code) == (404, 404)
    assert "Hidden from students" in words(visit("ta1").get(PAGE))


def test_points_from_staff_are_shown_with_their_reasons(site, visit):
    site.graded("student1", 40)
    marks.set_manual_points(site.db, OPERATOR, "lab", "samotnik", "student1", 7.5, "Clear names")
    assert "47.5 / 100 From the tests40 Points from staff7.5 Clear names" in words(visit("student1").get(PAGE))


@pytest.mark.parametrize("site_settings", [{"uploads_per_minute": 1000}])
def test_the_submission_that_counts_can_be_found_however_old_it_is(site, visit):
    best, visitor = site.graded("student1", 90), visit("student1")
    for _ in range(HISTORY_PAGE):
        site.graded("student1", 10)
    page = visitor.get(PAGE).text
    assert len(re.findall('href="/submissions/', page)) == RECENT.limit + 1
    assert re.search(rf'href="/submissions/{best}">.*An earlier submission counts', page)
    assert f'href="?offset={HISTORY_PAGE}"' in visitor.get(f"{PAGE}/submissions").text
    assert "90 / 100" in words(oldest := visitor.get(f"{PAGE}/submissions?offset={HISTORY_PAGE}"))
    assert "Counts" in words(oldest)


def test_uploads_are_still_offered_when_the_statement_cannot_be_made(visit, monkeypatch):
    def fail(*_, **__):
        raise JudgeFailure(verbatim("no sandbox"))

    monkeypatch.setattr(statements, "get_statement", fail)
    reply = visit("student1").get(PAGE)
    assert reply.status_code == 200
    assert "You can still upload" in reply.text


def test_a_formula_is_mathml_on_the_page_and_stays_text_for_programs(site, visit, tmp_path):
    page = add_problem(site, tmp_path, "echo", {"statement.tex": r"At most $10^9$."})
    assert "<msup><mn>10</mn><mn>9</mn></msup>" in visit("student1").get(page).text
    assert "At most 10⁹." in statements.get_statement(site.db, site.actor("student1"), "lab", "echo").text


def test_a_pdf_statement_is_offered_with_the_samples_and_limits_beside_it(site, visit, tmp_path):
    page, visitor = add_problem(site, tmp_path, "echo", {"statement.pdf": b"%PDF-1.4\n"}), visit("student1")
    assert re.search(r"Open the statement.*Input 7 Expected output 49.*Memory256 MiB", words(visitor.get(page)))
    pdf = visitor.get(f"{page}/statement.pdf")
    assert (pdf.headers["content-type"], pdf.content) == ("application/pdf", b"%PDF-1.4\n")


def test_an_html_statement_is_only_served_clean_and_with_its_own_pictures(site, visit, tmp_path):
    files = {"statement.html": '<p>Hi<script>alert(1)</script><img src="a.png">', "a.png": PNG, "answer.png": PNG}
    page, visitor = add_problem(site, tmp_path, "echo", files), visit("student1")
    assert f'<p>Hi<img src="{page}/pictures/a.png">' in visitor.get(page).text
    assert visitor.get(f"{page}/pictures/a.png").content == PNG
    for hidden in ("statement.pdf", "pictures/answer.png", "pictures/statement.html", "pictures/sample/1.ans"):
        assert visitor.get(f"{page}/{hidden}").status_code == 404
