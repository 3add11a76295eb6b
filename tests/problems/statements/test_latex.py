import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.problems.statements.formulas import plain_text, with_plain_formulas
from labjudge.problems.statements.latex import latex_to_markdown


def markdown(latex):
    return latex_to_markdown(latex, "en", {"max_n": "50"}, ["map.png"])


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("\\problemname{Sum}\nAdd\n   them.\n\n\\section*{Input}\nTwo.", "# Sum\n\nAdd them.\n\n## Input\n\nTwo."),
        ("\\begin{Output}\nOne line.\n\\end{Output}", "## Output\n\nOne line."),
        (r"$1\le n\leq10^{15}$, $a_i \ne b_{j+1}$", "1 ≤ n ≤ 10¹⁵, aᵢ ≠ bⱼ₊₁"),
        (r"$\frac{n+1}{2} \cdot \sqrt{x} \bmod 7$, $2^{k-1}$", "(n+1)/2 · √x mod 7, 2^(k-1)"),
        (r"$\gcd(a, b) < 10^{-6}$ and $n \le \constant{max_n}$", "gcd(a, b) < 10⁻⁶ and n ≤ 50"),
        (r"$\overline{ab}$", "a\u0305b\u0305"),
        (r"\[ \sum_{i=1}^n x_i \]", "> ∑ᵢ₌₁ⁿ xᵢ"),
        (
            r"\textbf{Bold }\emph{thin} {\tt a\_b} \verb|x*y| ``q''~--- 5\% % gone",
            "**Bold** *thin* `a_b` `x*y` “q”\xa0— 5%",
        ),
        (r"Print ``\texttt{--x|y}'' or \texttt{*}.", "Print “`--x|y`” or `*`."),
        (r"Za\.z\'o\l{}\'c \k{a} 2*3 <b>", r"Zażółć ą 2\*3 \<b>"),
        (
            "\\begin{itemize}\n \\item A\n \\begin{enumerate}\\item B\\end{enumerate}\n \\item C\n\\end{itemize}",
            "- A\n\n  1. B\n- C",
        ),
        (
            r"\begin{tabular}{|l|l|}\hline G & $|s|$ \\ \hline 1 & 30 \\ \hline\end{tabular}",
            "| G | \\|s\\| |\n| --- | --- |\n| 1 | 30 |",
        ),
        ("\\begin{lstlisting}\n a % $b\n\\end{lstlisting}", "```\n a % $b\n```"),
        (r"\illustration{0.3}{map}{A map}Text", "![](map.png)\n\n*A map*\n\nText"),
        (r"\includegraphics[width=3cm]{plan.pdf}", "*The picture plan.pdf cannot be shown here.*"),
        (r"\newcommand{\maxn}{10^5}At most $\maxn$, \unknown{still} read.", "At most 10⁵, still read."),
        (r"\href{https://example.org/a}{Here}", "[Here](https://example.org/a)"),
    ],
)
def test_usual_latex_becomes_readable_markdown(latex, expected):
    assert markdown(latex) == expected


def test_formulas_in_markdown_become_text_but_code_and_prices_stay():
    assert with_plain_formulas(r"$n \le 10^9$, `$a$`, $5 or $6") == "n ≤ 10⁹, `$a$`, $5 or $6"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("\\$5, $n \\le % why\n \\constant{max_n}$0", r"\$5, <span>$n \le {50}$</span>0"),
        (r"\begin{equation}a\label{x}\end{equation}", "$$a$$"),
        (r"\begin{align}a&=1\\b&=2\end{align}", r"$$\begin{align*}a&=1\\b&=2\end{align*}$$"),
        (r"\texttt{add $x_1$}", "`add x₁`"),
    ],
)
def test_formulas_may_stay_as_tex(latex, expected):
    assert latex_to_markdown(latex, "en", {"max_n": "50"}, [], keep_tex=True) == expected


def test_a_title_that_takes_too_long_stays_as_it_was_typed():
    assert plain_text(r"$\frac{" * 30) == r"$\frac{" * 30


def test_what_cannot_be_parsed_is_shown_as_it_was_typed():
    assert "{" * 5000 + "deep" in markdown("{" * 5000 + "deep")


PIECES = r"{ } $ $$ [ ] ^ _ & % \\ \ \item \frac \verb \begin{tabular} \end{itemize} \begin{verbatim} \texttt a"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=20).map("".join))
def test_the_words_before_any_broken_latex_survive(broken):
    assert "Add the numbers" in markdown(f"Add the numbers\n\n{broken}")
