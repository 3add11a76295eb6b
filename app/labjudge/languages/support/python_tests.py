"""Runs in the program's sandbox: runs one test of a pytest or unittest file.

Standard input gives a token, the framework, the file and the test's name. Standard output gets `ready` before any of
the student's code is loaded, and at last a line with the token and the result. All else goes to standard error.
If the framework is not installed, it gets only `missing`.
"""
# ruff: noqa: E402

import sys

# A student's `json.py` or `pytest.py` must not take the place of the modules that judge it.
sys.path[:] = [folder for folder in sys.path if not folder.startswith(".")]

import importlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from types import TracebackType
from typing import Any, NoReturn

_MESSAGE_CHARACTERS = 2000


class Result:
    def __init__(self, send: Callable[[dict[str, object]], NoReturn]) -> None:
        self._send = send
        self.found: list[str] = []
        """Every test that the framework sees in the file."""

    def end(self, outcome: str, message: str = "") -> NoReturn:
        self._send({"outcome": outcome, "message": message[:_MESSAGE_CHARACTERS], "found": self.found})

    def raised(self, error: BaseException, failures: tuple[type[BaseException], ...]) -> NoReturn:
        """An `assert` of the student's own is an exception like any other."""
        own = _from_the_students_code(error.__traceback__)
        if isinstance(error, failures) and not own:
            self.end("failed", str(error))
        sys.stdout.flush()
        sys.stderr = sys.__stderr__
        # The test's own lines are left out.
        print('  File "<test>", line 1', file=sys.stderr)
        error.__suppress_context__, error.__cause__ = True, None
        sys.excepthook(type(error), error.with_traceback(own), own)
        os._exit(1)


def _from_the_students_code(trace: TracebackType | None) -> TracebackType | None:
    """The student's files lie in the working folder, and no name of theirs starts with a dot."""
    here = f"{Path.cwd()}/"
    while trace:
        file = trace.tb_frame.f_code.co_filename.removeprefix(here).removeprefix("./")
        if not file.startswith(("/", ".", "<")):
            break
        trace = trace.tb_next
    return trace


def admit_the_students_modules() -> None:
    """The tests of a `queue.py` must get that, though the framework has loaded the library's."""
    main = Path(sys.argv[0])
    sys.path[:0] = [f"./{main.parent}".removesuffix("/."), "."]
    if main.stem in sys.stdlib_module_names - {"unittest", "sys", "__main__"}:
        sys.modules.pop(main.stem, None)


def run_unittest(file: str, name: str, result: Result) -> NoReturn:
    import unittest

    def cases(suite: Any) -> Iterator[unittest.TestCase]:
        for each in suite:
            yield from cases(each) if isinstance(each, unittest.TestSuite) else [each]

    class Watch(unittest.TestResult):
        def addError(self, test: object, err: Any) -> None:
            result.raised(err[1], (AssertionError,))

        addFailure = addError

        def addSubTest(self, test: object, subtest: object, err: Any) -> None:
            if err:
                self.addError(test, err)

        def addSkip(self, test: object, reason: str) -> None:
            result.end("skipped")

    admit_the_students_modules()
    sys.path.insert(0, str(Path(file).parent))
    try:
        module = importlib.import_module(Path(file).stem)
    except BaseException as error:
        result.raised(error, (AssertionError,))
    found = {
        ".".join(case.id().split(".")[-2:]): case for case in cases(unittest.TestLoader().loadTestsFromModule(module))
    }
    result.found = list(found)
    watch = unittest.TestSuite([found[name]] if name in found else []).run(Watch())
    result.end("passed" if watch.testsRun and watch.wasSuccessful() and not watch.expectedFailures else "skipped")


def run_pytest(file: str, name: str, result: Result) -> NoReturn:
    import pytest

    failures = (AssertionError, pytest.fail.Exception)

    def name_of(item: Any) -> str:
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        return ".".join([*classes, item.name.partition("[")[0]])

    class Watch:
        passed = 0

        def pytest_sessionstart(self) -> None:
            """pytest has by now taken the stream for its own report, and loaded the modules that it needs."""
            sys.stdout = sys.__stdout__
            if not has_conftest:
                admit_the_students_modules()

        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            result.found = list(dict.fromkeys(map(name_of, items)))
            left_out = ("skip", "xfail")
            items[:] = [it for it in items if name_of(it) == name and not any(map(it.get_closest_marker, left_out))]

        def pytest_exception_interact(self, call: Any) -> None:
            error = call.excinfo.value
            cause = error.__cause__ if isinstance(error, pytest.Collector.CollectError) else None
            result.raised(cause or error, failures)

        def pytest_runtest_makereport(self, call: Any) -> None:
            """Ends before pytest formats a failure, which takes it seconds after a deep recursion."""
            if call.excinfo and call.excinfo.errisinstance((pytest.skip.Exception, pytest.xfail.Exception)):
                result.end("skipped")
            if call.excinfo:
                result.raised(call.excinfo.value, failures)

        def pytest_runtest_logreport(self, report: Any) -> None:
            if not report.passed:
                result.end("skipped" if report.skipped else "failed", report.longreprtext)
            self.passed += report.when == "call"

    watch, folder = Watch(), str(Path(file).parent)
    if has_conftest := Path(folder, "conftest.py").exists():
        admit_the_students_modules()
    sys.stdout = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    options = ["--capture=no", "--tb=native", f"--rootdir={folder}", f"--confcutdir={folder}", "-c", os.devnull]
    unused = [f"-pno:{plugin}" for plugin in ("cacheprovider", "faulthandler", "doctest", "junitxml", "pastebin")]
    status = pytest.main([*options, *unused, file], plugins=[watch])
    result.end("passed" if status == 0 and watch.passed else "skipped")


def main() -> None:
    token, framework, file, name = sys.stdin.read().split("\n")
    channel = os.dup(1)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]

    def send(report: dict[str, object]) -> NoReturn:
        sys.stdout.flush()
        with os.fdopen(channel, "w", encoding="utf-8") as stream:
            stream.write(f"\n{token} {json.dumps(report)}\n")
        os._exit(0)

    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    try:
        importlib.import_module(framework)
    except ModuleNotFoundError:
        os.write(channel, b"missing\n")
        os._exit(1)
    os.write(channel, b"ready\n")
    (run_pytest if framework == "pytest" else run_unittest)(file, name, Result(send))


main()
