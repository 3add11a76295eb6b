import json
import subprocess

import pytest

from labjudge.cli.output.reproduce import reproducing_command
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import CounterexampleView

ECHO = (
    "import json, pathlib, sys; print(json.dumps([sys.argv[1:], sys.stdin.read(), pathlib.Path('in put').read_text()]))"
)


def example(args, text, files, cut=None):
    return CounterexampleView(args, text, "", "", "", files, cut or {}, Verdict.WRONG_ANSWER, "", (), secret=False)


@pytest.mark.parametrize("text", ["  * \n\n", "", "no end", "$(echo 1) 'q' %s \\n\n", "END\n" * 99 + "$HOME \n"])
@pytest.mark.parametrize("same_file", [True, False])
def test_the_command_gives_the_program_exactly_the_counterexample(tmp_path, text, same_file):
    (tmp_path / "my echo.py").write_text(ECHO)
    args, content = ("a b", "$X;", ""), text if same_file else "other\n"
    lines = reproducing_command(example(args, text, {"in put": content}), "python", "my echo.py")
    shell = ["sh", "-c", "\n".join(lines)]
    printed = subprocess.run(shell, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
    assert json.loads(printed) == [list(args), text, content]


def test_there_is_no_command_for_an_input_that_was_cut():
    assert reproducing_command(example((), "start", {}, cut={"input": 99}), "c", "main.c") is None
