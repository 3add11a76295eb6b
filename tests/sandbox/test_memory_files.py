import fcntl
import os

import pytest

from labjudge.domain.limits import Limits
from labjudge.sandbox.memory_files import memory_file, seal
from labjudge.sandbox.policy import PROGRAM
from labjudge.sandbox.sandbox import Sandbox


@pytest.mark.parametrize(
    "change",
    [lambda file: os.pwrite(file, b"x", 0), lambda file: os.ftruncate(file, 1), lambda file: os.ftruncate(file, 9)],
)
def test_a_sealed_file_cannot_be_changed_cut_or_grown(change):
    with os.fdopen(memory_file("input", sealable=True), "r+b", buffering=0) as file:
        file.write(b"abc")
        seal(file.fileno())
        with pytest.raises(PermissionError):
            change(file.fileno())
        assert os.pread(file.fileno(), 9, 0) == b"abc"
        assert not os.get_inheritable(file.fileno())


def test_a_refusal_by_the_system_is_an_os_error():
    with pytest.raises(OSError, match="Invalid argument"):
        memory_file("x" * 1000)


def test_programs_run_under_a_python_that_was_built_without_memory_files(monkeypatch):
    for module in (os, fcntl):
        for name in dir(module):
            if name.startswith(("memfd_", "MFD_", "F_ADD_SEALS", "F_SEAL_")):
                monkeypatch.delattr(module, name)
    with Sandbox(PROGRAM, files={}) as box:
        assert box.run(["/bin/cat"], Limits(cpu_ms=5000), stdin=b"echo").stdout == b"echo"
