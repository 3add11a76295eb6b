import json
import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from labjudge.domain import bounded as module
from labjudge.domain.bounded import CHILDREN_PER_POOL, MEMORY_BYTES, TooCostly, bounded
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.languages.uploads import read_upload

ENDLESS = partial(re.fullmatch, "(a+)+", "a" * 60 + "b")


def test_one_other_process_does_call_after_call():
    assert bounded(os.getpid, 1) == bounded(os.getpid, 1) != os.getpid()


@pytest.mark.parametrize("work", [ENDLESS, partial(bytes, MEMORY_BYTES), partial(json.loads, "[" * 1_000_000)])
def test_work_is_stopped_at_its_time_memory_or_depth_and_the_next_is_done(work):
    with pytest.raises(TooCostly):
        bounded(work, 0.05)
    assert bounded(partial(max, 1, 2), 1) == 2


def test_what_was_too_costly_is_not_tried_again():
    with pytest.raises(TooCostly):
        bounded(ENDLESS, 0.01)
    child = bounded(os.getpid, 1)
    with pytest.raises(TooCostly):
        bounded(ENDLESS, 0.01)
    assert bounded(os.getpid, 1) == child


def test_neither_waiting_nor_warming_up_counts():
    assert bounded(partial(time.sleep, 0.1), 0.03, warm_up=partial(sum, range(10_000_000))) is None


def test_a_refusal_comes_back_as_it_was_raised():
    with pytest.raises(Refusal, match=r"a\.c") as refused:
        bounded(partial(read_upload, "a.c", b""), 5)
    assert refused.value.message.code == "upload.empty"


def test_a_child_that_was_killed_is_replaced():
    os.kill(bounded(os.getpid, 1), signal.SIGKILL)
    assert bounded(partial(max, 1, 2), 1) == 2


def test_a_child_that_dies_is_not_blamed_on_the_text():
    with pytest.raises(JudgeFailure):
        bounded(partial(os._exit, 1), 1)


def test_urgent_work_does_not_wait_for_the_rest(monkeypatch):
    monkeypatch.setattr(module, "_ORDINARY", full := module._Pool())
    for _ in range(CHILDREN_PER_POOL):
        full._places.acquire()
    assert bounded(partial(max, 1, 2), 1, urgent=True) == 2


def test_callers_at_once_each_get_their_own_answer():
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda n: bounded(partial(abs, -n), 1), range(100))) == list(range(100))
