import io
import zipfile
from html.parser import HTMLParser

import pytest
from markupsafe import Markup

from labjudge.domain.figures import Figure, Shape
from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Counterexample, Diagnosis, Evidence, Explanation, GroupResult, Report, TestResult
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR
from labjudge.services.accounts import tokens
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.courses import courses, people
from labjudge.services.scores import marks
from labjudge.services.teaching import comments, mistake_notes, mistakes

HOSTILE = "\"'><x-evil x-evil=1>{{7*7}}"
POLL = {"HX-Request": "true"}


def words(reply):
    return Markup(reply.text).striptags()


def evidence(text):
    stream = excerpt(text.encode())
    figure = Figure(verbatim(text), ("*.", text), {"*": Shape.DISC}, ((0, 0),))
    return Evidence((text,), stream, stream, stream, stream, verbatim(text), (figure,))


def failed(site, *, sample="in-sample", secret="in-secret", example="in-example", said="the-diagnosis", **upload):
    tests = (
        TestResult("sample/1", Verdict.WRONG_ANSWER, sample=True, evidence=evidence(sample)),
        TestResult("secret/1", Verdict.WRONG_ANSWER, evidence=evidence(secret)),
    )
    groups = (GroupResult("all", verbatim(f"group {sample}"), 0, 100, ("sample/1", "secret/1")),)
    report = Report("samotnik", "", "python", Verdict.WRONG_ANSWER, 0, 100, "", f"log {sample}", tests, groups)
    explanation = Explanation(
        Diagnosis("slip", verbatim(said)), Counterexample(Verdict.WRONG_ANSWER, evidence(example))
    )
    return site.graded("student1", report=report, explanation=explanation, **upload)


def write_note(site, text):
    ta = site.actor("ta1")
    (group,) = mistakes.mistake_groups(site.db, ta, "lab", "samotnik", "en").items
    mistake_notes.set_note(site.db, ta, "lab", "samotnik", group.key, text)


def test_the_report_reads_from_the_diagnosis_down_to_the_source(site, visit):
    address = f"/submissions/{failed(site, content=b'the_source = 1')}"
    write_note(site, "the-note")
    page = words(visit("student1").get(address))
    parts = ("Wrong answer", "the-diagnosis", "in-example", "the-note", "group in-sample", "Compile log", "the_source")
    places = [page.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("login", "feedback", "shown"),
    [
        ("student1", "score", set()),
        ("student1", "tests", {"secret/1"}),
        ("student1", "full", {"secret/1", "the-diagnosis", "in-example", "the-note"}),
        ("ta1", "score", {"secret/1", "the-diagnosis", "in-example", "the-note", "in-secret"}),
    ],
)
def test_a_page_tells_no_more_than_the_level_of_feedback(site, visit, login, feedback, shown):
    address = f"/submissions/{failed(site)}"
    write_note(site, "the-note")
    update_settings(site.db, OPERATOR, "lab", "samotnik", {"feedback": feedback})
    page = visit(login).get(address).text
    assert {
        part for part in ("secret/1", "the-diagnosis", "in-example", "the-note", "in-secret") if part in page
    } == shown


def test_huge_output_is_cut_and_its_size_is_stated(site, visit):
    huge = Evidence(actual=excerpt(b"*" * 50 * 1024 * 1024))
    test = TestResult("sample/1", Verdict.WRONG_ANSWER, sample=True, evidence=huge)
    report = Report("samotnik", "", "python", Verdict.WRONG_ANSWER, 0, 100, tests=(test,))
    explanation = Explanation(None, Counterexample(Verdict.WRONG_ANSWER, huge))
    reply = visit("student1").get(f"/submissions/{site.graded('student1', report=report, explanation=explanation)}")
    assert reply.text.count("the whole is 50 MiB") == 2
    assert len(reply.text) < 30_000


def test_a_judge_error_is_no_zero_and_its_cause_is_for_staff(site, visit):
    report = Report("samotnik", "", "python", Verdict.JUDGE_ERROR, None, 100, failure=verbatim("the-cause"))
    address = f"/submissions/{site.graded('student1', report=report)}"
    page = words(visit("student1").get(address))
    assert "has no score yet" in page
    assert "/ 100" not in page
    assert "the-cause" not in page
    assert "the-cause" in words(visit("ta1").get(address))


def test_a_waiting_page_is_told_its_place_in_the_queue_and_reloads_when_there_is_more(site, visit):
    visitor = visit("student1")
    site.submit("student2")
    waiting = visitor.get(f"/submissions/{site.submit('student1')}/progress?stage=grading", headers=POLL)
    assert "behind 1 program…" in words(waiting)
    assert "hx-refresh" not in waiting.headers
    done = site.graded("student1")
    assert visitor.get(f"/submissions/{done}/progress?stage=grading", headers=POLL).headers["hx-refresh"] == "true"
    assert "hx-trigger" not in visitor.get(f"/submissions/{done}").text


def test_a_trial_run_is_handed_in_once_however_often_the_button_is_pressed(site, visit):
    visitor, tried = visit("student1"), site.submit("student1", b"print(7)\n", trial=True)
    (address,) = {visitor.post(f"/submissions/{tried}/submit").headers["location"] for _ in range(2)}
    assert "Submission 2" in words(visitor.get(address))
    assert visitor.get(f"{address}/source").content == b"print(7)\n"
    assert visitor.post(f"/submissions/{tried}/submit", {"form_id": "opened again"}).headers["location"] == address


def test_every_file_of_a_zip_is_listed_with_the_program_first(site, visit):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("board.h", "int size;\n")
        files.writestr("main.c", "int main(void) { return 0; }\n")
    page = words(
        visit("student1").get(f"/submissions/{site.graded('student1', content=archive.getvalue(), name='a.zip')}")
    )
    assert page.index("main.c") < page.index("return 0;") < page.index("board.h") < page.index("int size;")


class Names(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found |= {tag, *dict(attributes)}


def test_hostile_names_sources_and_output_stay_text(site, visit):
    db, ta, where = site.db, site.actor("ta1"), ("lab", "samotnik", "student1")
    for login in ("student1", "ta1"):
        people.update_person(db, OPERATOR, "lab", login, {"name": HOSTILE})
    courses.update_course(db, ta, "lab", {"title": HOSTILE})
    update_settings(db, ta, "lab", "samotnik", {"title": HOSTILE})
    tokens.create_token(db, site.actor("student1"), HOSTILE)
    marks.set_override(db, ta, *where, 1, HOSTILE)
    source = f"# {HOSTILE}\n{HOSTILE}\n".encode()
    number = failed(
        site, sample=HOSTILE, secret=HOSTILE, example=HOSTILE, said=HOSTILE, content=source, name=f"{HOSTILE}.py"
    )
    comments.add_comment(db, ta, number, HOSTILE)
    write_note(site, HOSTILE)
    assignment = "/courses/lab/assignments/samotnik"
    pages = ["/courses/lab", assignment, f"{assignment}/submissions", f"/submissions/{number}", "/account"]
    replies = [visitor.get(page) for visitor in (visit("student1"), visit("ta1")) for page in pages]
    replies += [visit("admin").get("/"), visit().post("/sign-in", {"login": HOSTILE, "next": f"/{HOSTILE}"})]
    replies += [visit("student1").post(assignment, files={"file": (HOSTILE, b"1")})]
    for reply in replies:
        assert "&lt;x-evil x-evil=1&gt;{{7*7}}" in reply.text, reply.url
        assert "x-evil" not in Names(reply.text).found, reply.url
    download = visit("ta1").get(f"/submissions/{number}/source")
    assert (download.content, download.headers["content-type"]) == (source, "application/octet-stream")
    assert not set('<"') & set(download.headers["content-disposition"])


def test_a_comment_is_pointed_out_to_its_reader_alone(site, visit):
    comments.add_comment(site.db, site.actor("ta1"), site.graded("student1"), "Good")
    site.graded("student1")
    site.graded("student2")
    for page in ("/courses/lab", "/courses/lab/assignments/samotnik"):
        assert [words(visit(login).get(page)).count("Comment") for login in ("student1", "student2")] == [1, 0]


def test_staff_can_open_an_upload_of_an_admin_who_is_in_no_course(site, visit):
    assert visit("ta1").get(f"/submissions/{site.graded('admin')}").status_code == 200
