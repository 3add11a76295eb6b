"""`labjudge similar` against copydetect, on made-up classes of 200-line programs with disguised copies among them."""

import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.disguises import disguised, independent_program
from benchmarks.rows import Row
from benchmarks.timing import LABJUDGE

CLASS = 1000
COPIES = 20
# Its comparison alone, as ours writes no HTML here either. Left to finish, it would take many minutes.
PATIENCE = 10
_COPYDETECT = """import os, signal, sys, copydetect
signal.signal(signal.SIGPROF, lambda *_: os._exit(0))
signal.setitimer(signal.ITIMER_PROF, float(sys.argv[2]))
copydetect.CopyDetector(test_dirs=[sys.argv[1]], extensions=["c"], silent=True, autoopen=False).run()"""


@dataclass(frozen=True, slots=True)
class _Cost:
    seconds: float
    """Of the processor."""
    mib: float
    output: bytes


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (_write_class(Path(scratch, str(size)), size) for size in (CLASS, 10 * CLASS))
        ours, tenfold = (_run(LABJUDGE, "similar", folder, "--json") for folder in (small, large))
        theirs = _run(sys.executable, "-c", _COPYDETECT, small, str(PATIENCE * ours.seconds))
    ratio, growth = ours.seconds / theirs.seconds, tenfold.seconds / ours.seconds
    peer = f"copydetect: {_in_words(theirs)}" + ", stopped unfinished" * (theirs.seconds >= PATIENCE * ours.seconds)
    return [
        Row(f"similar, {CLASS} programs", _in_words(ours), peer, f"{ratio:.3f}×", "at most 1×", ratio <= 1),
        Row("ten times as many", _in_words(tenfold), _in_words(ours), f"{growth:.1f}×", "at most 20×", growth <= 20),
        Row("their memory", f"{tenfold.mib:.0f} MiB", target="under 1024 MiB", met=tenfold.mib < 1024),
        _found(CLASS, ours),
        _found(10 * CLASS, tenfold),
    ]


def _write_class(folder: Path, size: int) -> Path:
    rng = random.Random(size)
    folder.mkdir()
    for number in range(size - COPIES):
        text = independent_program(rng)
        (folder / f"own{number}.c").write_text(text)
        if number < COPIES:
            (folder / f"copy{number}.c").write_text(disguised(text, rng))
    return folder


def _run(*command: str | Path) -> _Cost:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode:
        raise SystemExit(f"{command[0]} ended with status {process.returncode}")
    return _Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def _in_words(cost: _Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.mib:.0f} MiB"


def _found(size: int, cost: _Cost) -> Row:
    marked = {(pair["a"], pair["b"]) for pair in json.loads(cost.output)["pairs"] if pair["stands_out"]}
    copies = {(f"copy{number}", f"own{number}") for number in range(COPIES)}
    result = f"{len(marked - copies)} other pairs do"
    return Row(f"disguised copies among {size}", f"{len(marked & copies)} of {COPIES} stand out", result=result)
