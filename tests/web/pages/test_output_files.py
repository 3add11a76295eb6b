from labjudge.domain.reports import Counterexample, Evidence, Explanation, OutputFile, Report, TestResult
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict


def test_a_report_shows_each_output_file_beside_the_expected_one(site, visit):
    files = (
        OutputFile("sum.txt", excerpt(b"Sum: 3\n"), excerpt(b"<b>4\n")),
        OutputFile("log.txt", excerpt(b"x"), None),
    )
    evidence = Evidence(input=excerpt(b"1 2\n"), output_files=files)
    tests = (TestResult("sample/1", Verdict.WRONG_ANSWER, sample=True, evidence=evidence),)
    report = Report("samotnik", "", "python", Verdict.WRONG_ANSWER, 0, 100, tests=tests)
    explanation = Explanation(counterexample=Counterexample(Verdict.WRONG_ANSWER, evidence))
    page = visit("student1").get(f"/submissions/{site.graded('student1', report=report, explanation=explanation)}").text
    assert [page.count(text) for text in ("Expected sum.txt", "&lt;b&gt;4", "(no such file)")] == [2, 2, 2]
    assert "Expected output" not in page
