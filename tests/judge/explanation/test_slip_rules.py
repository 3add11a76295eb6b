import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.checkers.exact import Exact
from labjudge.checkers.extra_text import as_text
from labjudge.checkers.registry import CHECKERS
from labjudge.checkers.tokens import Tokens
from labjudge.checkers.trimmed import Trimmed
from labjudge.checkers.unordered import UnorderedBlocks, UnorderedLines
from labjudge.judge.comparing import comparison
from labjudge.judge.explanation.slips import rules
from labjudge.judge.explanation.slips.outputs import Output, Suite
from labjudge.judge.explanation.slips.patterns import pattern_in
from labjudge.problems.tasks.task import Task

EXACT, TOKENS, LINES, BLOCKS = Exact(), Tokens(), UnorderedLines(), UnorderedBlocks()
MEANS = ["Mean: 1.50\n", "Mean: 2.33\n"]


def diagnosis(checker, answers, printed, inputs=(), look=rules.slips_in):
    accepts = comparison(Task(), checker)
    outputs = [Output(*pair, accepts) for pair in zip(answers, printed, strict=True)]
    failed = [output for output in outputs if not output.is_right]
    suite = Suite(failed, lambda: inputs, lambda: answers, len(answers), len(failed))
    return look(suite) if failed else None


@pytest.mark.parametrize(
    ("checker", "answers", "printed", "code", "says"),
    [
        (EXACT, ["1 2\n", "3\n"], ["1 2 \n", "3\n"], "spacing", "ends of lines"),
        (EXACT, ["* *\n"], ["* *\n   \n"], "spacing", "hold only spaces"),
        (EXACT, ["* *\n"], ["* *\n   "], "spacing", "hold only spaces"),
        (EXACT, ["1\n"], ["\n1\n"], "spacing", "empty lines"),
        (Trimmed(), [" *\n**\n"], ["* \n**\n"], "spacing", "start of lines"),
        (EXACT, ["1\t2\n"], ["1 2\n"], "spacing", "other spaces or tabs"),
        (EXACT, ["1\n2\n"], ["1 2\n"], "spacing", "breaks its lines"),
        (TOKENS, ["1 2 3\n"], ["123"], "spacing", "runs together"),
        (LINES, ["a b\nc d\n"], ["c  d\na  b\n"], "spacing", "other spaces"),
        (BLOCKS, ["ab\ncd\n\nef\ngh\n\n"], ["ef\ngh\nab\ncd\n"], "spacing", "empty lines"),
        (TOKENS, ["ŻÓŁW\n"], ["żółw\n"], "letter_case", "capital"),
        (EXACT, MEANS, ["mean: 1.50 \n", "mean: 2.33 \n"], "letter_case", "ends of lines"),
        (EXACT, MEANS, ["Mean: 1.5\n", "Mean: 2.3333333\n"], "number_format", "decimal places"),
        (EXACT, ["1.55\n", "2.33\n", "1.50\n"], ["1.6\n", "2.3\n", "1.5\n"], "number_format", "decimal places"),
        (TOKENS, ["3\n"], ["3.0\n"], "number_format", "decimal places"),
        (TOKENS, MEANS, ["Mean: 1,50\n", "Mean: 2,33\n"], "number_format", "comma"),
        (TOKENS, ["2.33\n"], [" 2.3333333333333335E+000\n"], "number_format", "exponent"),
        (EXACT, ["00:01:00\n"], ["0:1:0\n"], "number_format", "leading zeros"),
        (LINES, ["1.50\n2.00\n"], ["2\n1.5\n"], "number_format", "decimal places"),
        (TOKENS, ["5\n", "7\n"], ["How many? 5\n", "How many? 7\n"], "extra_text", "besides"),
        (TOKENS, ["5\n", "7\n", "0\n"], ["i = 1\n5\n", "i = 1\ni = 2\n7\n", "0\n"], "extra_text", "besides"),
        (TOKENS, ["1 2\n", "3 4\n"], ["min 1, max 2.\n", "min 3, max 4.\n"], "extra_text", "besides"),
        (EXACT, ["  *\n", " *\n"], ["Size:   *\n", "Size:  *\n"], "extra_text", "besides"),
        (EXACT, MEANS, ["Values: mean: 1.5\n", "Values: mean: 2.333\n"], "extra_text", "capital"),
        (EXACT, MEANS, ["Average = 1.50\n", "Average = 2.33\n"], "wording", "other words"),
        (EXACT, ["Hello, world!\n"], ["Helo world\n"], "wording", "other words"),
        (EXACT, MEANS, ["1.50\n", "2.33\n"], "wording", "other words"),
        (TOKENS, ["prime\n", "not prime\n"] * 2, ["prime\n", "non prime\n"] * 2, "wording", "other words"),
        (TOKENS, ["1 2\n", "3\n"], ["[1, 2]\n", "[3]\n"], "wording", "brackets"),
        (TOKENS, ["1\n2\n"], ["2\n1\n"], "order", "lines in another order"),
        (EXACT, ["1 2\n"], ["2 1\n"], "order", "values in another order"),
        (LINES, ["1\n", "2\n"], ["", "\n"], "no_output", "on any test"),
        (TOKENS, ["1\n", "2\n"], ["1\n", ""], "no_output", "that it fails"),
        (TOKENS, ["ab\n", "c\n"], ["ab\0\n", "\x1b[2Jc\udcff"], "unprintable", "not text"),
        (TOKENS, ["1 2 3\n"], ["1 2\n"], "ends_early", "leaves out its end"),
        (TOKENS, ["1 2\n"], ["1 2 3\n"], "goes_on", "something more"),
    ],
)
def test_a_slip_is_named(checker, answers, printed, code, says):
    found = diagnosis(checker, answers, printed)
    assert found.code == code
    assert says in found.message.render()
    assert found.message.render("pl") != found.message.render()


@pytest.mark.parametrize(
    ("checker", "answers", "printed"),
    [
        (EXACT, ["1\n", "2\n"], ["1 \n", "3 \n"]),
        (TOKENS, ["1 23\n"], ["12 3\n"]),
        (TOKENS, ["3\n", "4\n"], ["3.4\n", "4\n"]),
        (TOKENS, ["3.33\n", "4.00\n"], ["3\n", "4\n"]),
        (TOKENS, ["2.54\n", "1.25\n"], ["2.5\n", "1.25\n"]),
        (TOKENS, ["5\n", "7\n"], ["-5\n", "-7\n"]),
        (TOKENS, ["5\n", "7\n"], ["15\n", "17\n"]),
        (TOKENS, ["prime\n", "prime\n"], ["not prime\n", "not prime\n"]),
        (TOKENS, ["7 is prime\n", "8 is not prime\n"] * 2, ["7 is not prime\n", "8 is not prime\n"] * 2),
        (TOKENS, ["yes\n", "no\n"] * 2, ["nie\n", "tak\n"] * 2),
        (TOKENS, ["yes\n", "no\n"], ["Say: yes\nno\n", "Say: yes\nno\n"]),
        (TOKENS, ["1\n", "4\n"], ["a: 1\nb: 2\n", "a: 3\nb: 4\n"]),
        (TOKENS, ["olleh\n", "dlrow\n"], ["olle\n", "dlro\n"]),
        (EXACT, ["* -\n- *\n", "* - -\n- *\n"], ["* *\n- *\n", "* * -\n- *\n"]),
        (TOKENS, ["(())\n", "()\n"], ["()()\n", ")(\n"]),
    ],
)
def test_a_wrong_answer_is_not_called_a_slip(checker, answers, printed):
    assert diagnosis(checker, answers, printed) is None


@pytest.mark.parametrize(
    ("answers", "printed", "code"),
    [
        (["3\n", "6\n", "7\n"], ["Hello\n"] * 3, "same_output"),
        (["yes\n", "no\n", "yes\n"], ["yes\n"] * 3, "same_output"),
        (["1 0 2\n", "0 5\n", "4\n"], ["1 2\n", "5\n", "4\n"], "values_missing"),
        (["no\n", "yes\n"], ["ab\nno\n", "aa\nyes\n"], "values_extra"),
        (["yes\n", "no\n", "no\n"], ["no\n"] * 3, "same_output"),
        (["1\n", "2\n", "3\n"], ["1\n", "9\n", "9\n"], None),
        (["1 2\n2 3\n", "1 2 3\n2 3 4\n3 4 5\n"], ["2", "3"], None),
        (["1\n"] * 3, ["2\n"] * 3, None),
        (["1 0 2\n", "4\n"], ["1 2\n", "4\n"], None),
        (["1 0 2\n", "4 5 6\n"], ["2 1\n", "4 6\n"], None),
        (["* * *\n", "* *\n"], ["* *\n", "*\n"], None),
    ],
)
def test_what_all_wrong_outputs_have_in_common_is_named(answers, printed, code):
    found = diagnosis(EXACT, answers, printed, look=pattern_in)
    assert (found and found.code) == code


def test_a_word_of_the_input_is_not_taken_for_a_prompt():
    assert diagnosis(LINES, ["ann\n", "bob\n"], ["eve\nann\n", "eve\nbob\n"], inputs=["ann eve", "bob eve"]) is None


def test_a_number_of_a_million_digits_is_just_wrong():
    assert diagnosis(TOKENS, ["1.5\n"], ["9" * 1_000_010 + ".55\n"]) is None


@pytest.mark.parametrize(
    ("answers", "printed", "look"),
    [
        (["1 2\n"], ["1 2 \n"], rules.slips_in),
        (["1 0 2\n", "0 5\n"], ["1 2\n", "5\n"], pattern_in),
        (["1\n", *["0\n"] * 9], ["0\n"] * 10, pattern_in),
    ],
)
def test_beyond_the_budget_nothing_is_named(monkeypatch, answers, printed, look):
    assert diagnosis(EXACT, answers, printed, look=look)
    monkeypatch.setattr("labjudge.judge.explanation.slips.outputs.BUDGET", 10)
    assert diagnosis(EXACT, answers, printed, look=look) is None


PIECES = [b"1", b"0", b".", b",", b"-", b"e", b"9999", b" ", b"\n", b"a", b":", b"\xff", b"\0", "²İ".encode()]
OUTPUTS = st.lists(st.lists(st.sampled_from(PIECES)).map(b"".join).map(as_text), min_size=2, max_size=2)


@given(st.sampled_from(list(CHECKERS.values())), OUTPUTS, OUTPUTS)
def test_any_output_gets_a_diagnosis_that_can_be_read_or_none(kind, answers, printed):
    found = diagnosis(kind(), answers, printed)
    assert found is None or found.message.render("pl")
