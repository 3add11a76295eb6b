import os
from pathlib import Path

from labjudge.services.batch.grading import Batch, grade_all
from labjudge.services.batch.hand_ins import HandIn


class Fatal(HandIn):
    """Ends the process that receives it, as the kernel does when memory runs out."""

    def __reduce__(self):
        return os._exit, (9,)


def test_a_process_that_dies_costs_one_judge_error_and_the_rest_are_graded():
    nothing = (Path(os.devnull),)
    results = grade_all(Batch("samotnik", {}, "en"), [Fatal("anna", nothing), HandIn("jan", nothing)], 1)
    assert [(each.student, each.verdict, each.score) for each in results] == [
        ("anna", "judge_error", None),
        ("jan", None, None),
    ]
