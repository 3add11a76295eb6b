import pytest

from labjudge.domain.errors import Refusal
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import CRASHES


def text_of(problem, lang="en"):
    return problem.statement(lang).content.decode()


def test_a_statement_gains_its_title_samples_and_limits(write_problem):
    toml = 'title = "Sum"\n[groups.small]\n[groups.large]\ntitle = "Big"\nlimits = { time = 2.5 }\n'
    problem = open_problem(write_problem(toml, {"sample/2.in": "5 6\n", "sample/2.args": "'a b'"}))
    text = text_of(problem)
    assert text.startswith("# Sum\n\nAdd the numbers.\n\n## Examples\n")
    assert "Arguments:\n\n```\n'a b'\n```\n\nInput:\n\n```\n5 6\n```\n\nOutput:\n\n```\n11\n```" in text
    assert "- 1 s of processor time, 256 MiB of memory and 16 MiB of output" in text
    assert "In the group “Big”: 2.5 s" in text
    assert "Python, Java: 3 times" in text
    assert "400 500" not in text


def test_a_reader_gets_their_language_or_else_another(write_problem):
    both = open_problem(write_problem(files={"statement.pl.md": "Dodaj.\n\n<!-- limits -->\nKoniec.\n"}))
    assert text_of(both, "pl").index("## Limity") < text_of(both, "pl").index("Koniec.")
    assert "Add the numbers." in text_of(both, "en")
    assert "Dodaj." in text_of(open_problem(write_problem(files={"statement.md": None, "statement.pl.md": "Dodaj."})))
    assert open_problem(write_problem(files={"statement.md": None})).statement("en") is None


def test_a_statement_and_its_samples_follow_a_setting():
    texts = {value: text_of(open_problem("samotnik", {"duplicates": value})) for value in ("keep", "once", "either")}
    assert len(set(texts.values())) == 3
    assert texts["once"].count("*") < texts["keep"].count("*")
    assert not any("<!--" in text for text in texts.values())


@pytest.mark.parametrize(
    ("marker", "said"),
    [
        (
            "<!-- if duplicates = one -->",
            "line 2: “one” is not a setting of this problem, or a value of one. Did you mean “once”",
        ),
        ("<!-- if duplicates = once -->", "line 2: this <!-- if … --> has no <!-- end -->"),
    ],
)
def test_a_slip_in_a_condition_is_named(write_problem, marker, said):
    problem = open_problem(
        write_problem(
            'puzzle = "samotnik"', {"statement.md": f"# A\n{marker}\n", "sample/1.in": None, "sample/1.ans": None}
        )
    )
    with pytest.raises(Refusal, match=said):
        problem.statement("en")


def test_a_sample_stays_text(write_problem):
    files = {"sample/1.in": "```\n<script>\n<!-- end -->\n", "statement.html": "<body><p>Add.</p></body>"}
    assert "````\n```\n<script>\n<!-- end -->\n````" in text_of(open_problem(write_problem(files=files)))
    page = open_problem(write_problem(files=files | {"statement.md": None})).statement("en")
    assert (page.media_type, b"<script>" in page.content, b"&lt;script&gt;" in page.content) == (
        "text/html",
        False,
        True,
    )


def test_a_pdf_is_served_as_it_is(write_problem):
    pdf = open_problem(write_problem(files={"statement.md": None, "statement.pdf": b"%PDF\r\n\xff"})).statement("pl")
    assert (pdf.media_type, pdf.content) == ("application/pdf", b"%PDF\r\n\xff")


def test_the_task_can_be_read_while_the_reference_is_broken(write_problem):
    text = text_of(open_problem(write_problem(files={"reference/accepted/adds.py": CRASHES, "sample/1.ans": None})))
    assert ("Input:" in text, "Output:" in text) == (True, False)


def test_only_a_picture_that_the_statement_shows_is_given(write_problem):
    files = {
        "statement.md": "![](img/a.png) [](sample/1.in)",
        "img/a.png": "A",
        "solution.png": "B",
        "secret/small/1.png": "C",
    }
    problem = open_problem(write_problem(files=files))
    assert problem.picture("img/a.png").content == b"A"
    assert not any(map(problem.picture, ["solution.png", "secret/small/1.png", "sample/1.in", "../sum/img/a.png"]))


@pytest.mark.parametrize("kind", ["tex", "md"])
def test_a_packages_formulas_are_plain_text_for_programs_and_tex_for_pages(write_package, kind):
    package = write_package(files={f"problem_statement/problem.pl.{kind}": r"Dane $n \le 10^9$."})
    statement = open_problem(package).statement("pl")
    assert "Dane n ≤ 10⁹." in statement.content.decode()
    assert r"$n \le 10^9$" in statement.with_tex


def test_latex_that_takes_too_long_is_shown_as_it_was_typed(write_package, monkeypatch):
    monkeypatch.setattr("labjudge.problems.statements.statement._CONVERSION_SECONDS", 0.2)
    endless = "Dodaj " + r"$\frac{" * 22
    statement = open_problem(write_package(files={"problem_statement/problem.pl.tex": endless})).statement("pl")
    assert endless in statement.content.decode()
    assert endless in statement.with_tex
