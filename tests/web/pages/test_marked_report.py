from playwright.sync_api import expect

from labjudge.checkers.exact import Exact
from labjudge.checkers.marking import mark_differences
from labjudge.domain.messages import say, verbatim
from labjudge.domain.reports import Counterexample, Diagnosis, Evidence, Explanation, Finding
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from tests.fixtures.browser import PHONE, fits_the_screen

SOURCE = b"values = input().split()\nprint(values[len(values)])\nprint('done')\n"


def test_differences_are_marked_in_the_outputs_and_a_finding_in_the_source(site, browse):
    expected, actual = excerpt(b"Mean: 2.33\n* * *\n1\t2\n"), excerpt(b"mean: 2.33<b>\n* * * \n1 2\n\n")
    seen = Evidence(expected=expected, actual=actual, marks=mark_differences(Exact(), expected, actual))
    found = Finding(
        "exception", "a.py", 2, verbatim("Line 2 reads <i>past</i> the end of `values`."), verbatim("title")
    )
    diagnosis = Diagnosis("spacing", say("slips.line_end_spaces"))
    explanation = Explanation(diagnosis, Counterexample(Verdict.WRONG_ANSWER, seen), findings=(found,))
    submission = site.graded("student1", 0, explanation=explanation, name="a.py", content=SOURCE)
    page = browse("student1")
    page.goto(f"/submissions/{submission}")
    output = page.locator(".stream pre").last
    assert output.text_content() == actual.text
    assert output.locator("mark").all_text_contents() == ["m", "<b>", " ", " ", "\n"]
    page.get_by_role("link", name="a.py, line 2").click()
    expect(page.locator("li:has(:target)")).to_contain_text("print(values[len(values)])Line 2 reads <i>past</i>")
    assert page.locator("code.quoted").all_text_contents() == ["values", "values"]
    page.set_viewport_size(PHONE["viewport"])
    assert fits_the_screen(page)
