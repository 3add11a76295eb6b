"""What one more test of a trivial C program costs through `labjudge grade`, on one core."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.rows import Row
from benchmarks.timing import medians, run_labjudge
from labjudge.languages.compiling import compile_source
from labjudge.languages.uploads import read_path

PROGRAM = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", n + 1); }\n'


def measure() -> list[Row]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with tempfile.TemporaryDirectory() as folder:
            return _measure(Path(folder))
    finally:
        os.sched_setaffinity(0, cores)


def _measure(folder: Path) -> list[Row]:
    source = folder / "next.c"
    source.write_text(PROGRAM)
    program = compile_source(read_path(source)).program
    assert program
    binary = folder / "next"
    binary.write_bytes(program.files[program.entry])
    binary.chmod(0o755)

    def bare() -> None:
        for number in range(500):
            subprocess.run([binary], input=b"%d\n" % number, stdout=subprocess.PIPE, check=True)

    problems = (counting_problem(folder, count) for count in (1, 501, 5001))
    grades = [partial(run_labjudge, "grade", problem, source, "--json") for problem in problems]
    one, usual, tenfold, baseline = medians(*grades, bare, rounds=5)
    each_ms, tenfold_ms, bare_ms = 2 * (usual - one), (tenfold - one) / 5, 2 * baseline
    usual_kib, tenfold_kib = (grade() for grade in grades[1:])
    return [
        Row(
            "One more test (501 tests against 1)",
            f"{each_ms:.2f} ms",
            f"{bare_ms:.2f} ms for `subprocess.run` of the same binary",
            f"{each_ms / bare_ms:.1f}×",
            "at most 4×; 2× wanted",
            each_ms <= 4 * bare_ms,
        ),
        Row(
            "One more test among 5,001",
            f"{tenfold_ms:.2f} ms, {tenfold_kib / 1024:.0f} MiB in all",
            f"{each_ms:.2f} ms, {usual_kib / 1024:.0f} MiB with 501",
            f"{tenfold_ms / each_ms:.2f}×",
            "no faster growth than the work's (1.2× allowed for noise)",
            tenfold_ms <= 1.2 * each_ms and tenfold_kib <= 10 * usual_kib,
        ),
    ]


def counting_problem(folder: Path, tests: int) -> Path:
    problem = folder / f"next-{tests}"
    (problem / "secret").mkdir(parents=True)
    (problem / "problem.toml").write_text('title = "The next number"\nchecker = "tokens"\n')
    for number in range(tests):
        (problem / f"secret/{number}.in").write_text(f"{number}\n")
        (problem / f"secret/{number}.ans").write_text(f"{number + 1}\n")
    return problem
