from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Diagnosis, Explanation, Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.services.names import MAX_NOTE
from labjudge.services.submissions.mistake_keys import told_key
from tests.web.pages.staff.reading import HOME, fields, rows, words

PAGE = f"{HOME}/assignments/samotnik"
SKIPS = Explanation(Diagnosis("slip", verbatim("You skip the last row.")))
NOTE = f"{PAGE}/mistakes/{told_key(SKIPS)}/note"
TESTS = (TestResult("easy", Verdict.ACCEPTED), TestResult("hard", Verdict.WRONG_ANSWER, message=verbatim("Too few.")))
SLIPPED = {
    "report": Report("samotnik", "", "python", Verdict.WRONG_ANSWER, 45, 100, tests=TESTS),
    "explanation": SKIPS,
}


def test_all_that_the_charts_draw_is_also_there_as_text(site, visit):
    site.graded("student1", at="2026-03-01T23:30+00:00", **SLIPPED)
    shown = visit("ta1").get(PAGE)
    assert 'aria-label="Spread of scores. 40–50: 1."' in shown.text
    assert {"40–50 1", "100 0", "2 Mar 2026 1 0"} <= set(rows(shown))
    assert "easy 1 / 1 hard 0 / 1" in words(shown)
    assert "Nothing submitted 1 Student2" in words(shown)
    assert "Submitted 0 / 1" in words(visit("ta1").get(f"{PAGE}?group=B"))


def test_a_note_on_a_group_reaches_whoever_makes_the_mistake_later_until_it_is_removed(site, visit):
    site.graded("student1", **SLIPPED)
    ta = visit("ta1")
    shown = ta.get(f"{PAGE}/mistakes?group=A")
    assert "1 student You skip the last row." in words(shown)
    assert "First failed test: hard #1 Too few." in words(shown)
    saved = ta.post(NOTE, fields(shown, NOTE) | {"text": "Count to 7."})
    assert saved.headers["location"] == f"{PAGE}/mistakes?group=A"
    later = f"/submissions/{site.graded('student2', **SLIPPED)}"
    assert "Count to 7." in words(visit("student2").get(later))
    ta.post(NOTE, {"remove": "true"})
    assert "Count to 7." not in words(visit("student2").get(later))


def test_a_refused_note_is_kept_even_if_its_group_has_gone(site, visit):
    for text in ("Count to 7.", "x" * (MAX_NOTE + 1)):
        refused = visit("ta1").post(NOTE, {"text": text})
        assert 'role="alert"' in refused.text
        assert fields(refused, NOTE)["text"] == text
