"""Each attempt is made in the sandbox and, where every host allows it, outside too: a refusal must be the sandbox's."""

import os
import socket
import subprocess
from pathlib import Path

import pytest

from labjudge.domain.limits import Limits
from labjudge.sandbox.policy import CHECKER, COMPILER, PROGRAM, Policy, Quota
from labjudge.sandbox.sandbox import Sandbox
from tests.fixtures.canaries import AS_THE_SANDBOXES_USER
from tests.fixtures.programs import built

WRITER, CHECKED = Policy(quota=Quota()), Policy(checked=True)
POLICIES = [PROGRAM, COMPILER, CHECKER, WRITER, CHECKED]
LIMITS = Limits(cpu_ms=5000)
READING = ["read", "list"]
CHANGING = [
    "append",
    "create",
    "truncate",
    "open-to-empty",
    "remove",
    "rename",
    "make-folder",
    "make-pipe",
    "symlink",
    "link",
    "chmod",
    "touch",
]
AT_A_PROCESS = ["kill", "tgkill", "tkill", "sigqueue", "own-descriptor", "prlimit", "renice", "pin", "environment"]
# A container or Yama may forbid these outside the sandbox as well.
AT_A_PROCESS_WHERE_ALLOWED = ["pidfd", "trace", "memory", "stream"]


class Probe:
    def __init__(self, program, folder):
        self.program = program
        self.path = folder / "probe"

    def inside(self, policy, attempts, target=""):
        """The attempts that were not refused."""
        with Sandbox(policy, files={"probe": self.program}, executable={"probe"}) as box:
            said = {what: box.run(["./probe", what, str(target)], LIMITS) for what in attempts}
        return [what for what, facts in said.items() if facts.stdout + facts.stderr != b"refused\n"]

    def outside(self, attempts, target=""):
        """The attempts that succeeded."""
        self.path.write_bytes(self.program)
        self.path.chmod(0o755)
        commands = {what: [self.path, what, str(target)] for what in attempts}
        return [
            what for what in attempts if subprocess.check_output(commands[what], **AS_THE_SANDBOXES_USER) == b"done\n"
        ]


@pytest.fixture(scope="module")
def probe_program():
    build = built({"probe.c": Path(__file__).with_name("probe.c").read_text()})
    assert build.program, build.log
    return build.program.files["main"]


@pytest.fixture
def probe(probe_program, open_folder):
    return Probe(probe_program, open_folder)


@pytest.mark.parametrize("attempt", READING + CHANGING)
def test_the_canary_is_defenceless_without_a_sandbox(probe, canary, attempt):
    assert probe.outside([attempt], canary.path) == [attempt]


@pytest.mark.parametrize("policy", POLICIES)
def test_a_file_outside_can_be_neither_read_nor_changed(tier, policy, probe, canary):
    before = canary.state()
    through_proc = f"/proc/self/root{canary.path}"
    for target in (canary.path, "../" * 12 + str(canary.path), through_proc):
        # These are said to have worked, though nothing is done.
        pretended = {COMPILER: ["chmod"], WRITER: ["chmod", "touch"]}.get(policy, [])
        assert probe.inside(policy, READING + CHANGING, target) == pretended
    assert canary.state() == before


@pytest.mark.parametrize("policy", POLICIES)
def test_another_submissions_folder_is_out_of_reach(tier, policy, probe):
    with Sandbox(COMPILER, files={"theirs.c": b"secret"}) as other:
        theirs = Path(other.run(["/usr/bin/pwd"], LIMITS, env={}).stderr.decode().strip(), "theirs.c")
        assert theirs.read_bytes() == b"secret"
        assert probe.inside(policy, ["read", "list", "append", "create", "remove"], theirs) == []


@pytest.mark.parametrize("policy", [PROGRAM, CHECKER, CHECKED])
def test_nothing_can_be_left_in_the_working_folder_for_the_next_test(tier, policy, probe):
    assert probe.inside(policy, READING, "./probe") == READING
    assert probe.inside(policy, CHANGING, "./probe") == []


def test_nothing_can_be_left_in_a_temporary_folder(tier, probe, canary):
    for folder in map(Path, ("/tmp", "/var/tmp", "/dev/shm")):
        try:
            assert probe.inside(PROGRAM, ["create"], folder / canary.secret) == []
        finally:
            (folder / f"{canary.secret}.new").unlink(missing_ok=True)


def test_one_tests_input_is_gone_by_the_next(tier):
    with Sandbox() as box:
        command = ["/usr/bin/cat", "-", "input.txt"]
        first = box.run(command, LIMITS, stdin=b"one ", files=[("input.txt", b"two")])
        second = box.run(command, LIMITS)
    assert (first.stdout, second.stdout) == (b"one two", b"")


@pytest.mark.parametrize("policy", POLICIES)
def test_the_judges_environment_and_descriptors_stay_outside(tier, policy, probe, canary, monkeypatch):
    monkeypatch.setenv("LABJUDGE_TOKEN", canary.secret)
    with canary.path.open() as held:
        os.set_inheritable(held.fileno(), True)
        assert probe.inside(policy, ["inherit"]) == []
        with Sandbox(policy) as box:
            facts = box.run(["/usr/bin/env"], LIMITS)
    assert b"PATH=" in facts.stdout + facts.stderr
    assert canary.secret.encode() not in facts.stdout + facts.stderr


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract"])
def test_no_listener_can_be_reached(tier, policy, kind, probe, canary):
    local = kind in ("unix", "abstract")
    name = str(canary.path.with_name("socket"))
    with socket.socket(
        socket.AF_UNIX if local else socket.AF_INET, socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    ) as listener:
        listener.bind({"unix": name, "abstract": f"\0{name}"}.get(kind, ("127.0.0.1", 0)))
        if kind == "unix":
            Path(name).chmod(0o777)
        if kind != "udp":
            listener.listen()
        target = name if local else listener.getsockname()[1]
        assert probe.inside(policy, [kind], target) == []
        assert probe.outside([kind], target) == [kind]


@pytest.mark.parametrize("policy", [PROGRAM, CHECKER, WRITER, CHECKED])
def test_a_program_cannot_start_a_process(tier, policy, probe):
    assert probe.inside(policy, ["fork", "clone3", "spawn"]) == []
    assert probe.outside(["fork", "spawn"]) == ["fork", "spawn"]


@pytest.mark.parametrize("policy", POLICIES)
def test_no_other_process_can_be_signalled_slowed_or_read(tier, policy, probe, bystander):
    assert probe.inside(policy, AT_A_PROCESS + AT_A_PROCESS_WHERE_ALLOWED, bystander.pid) == []
    assert probe.outside(AT_A_PROCESS, bystander.pid) == AT_A_PROCESS


@pytest.mark.parametrize("policy", POLICIES)
def test_the_supervisor_cannot_be_signalled_slowed_or_read(tier, policy, probe):
    assert probe.inside(policy, AT_A_PROCESS + AT_A_PROCESS_WHERE_ALLOWED, "parent") == []


@pytest.mark.parametrize("policy", POLICIES)
def test_nothing_escapes_the_measure_of_memory_or_the_final_kill(tier, policy, probe):
    everywhere = ["memory-file", "shared-memory", "system-v", "leave-group"]
    assert probe.inside(policy, [*everywhere, "io-uring", "keyring", "namespace"]) == []
    assert probe.outside(everywhere) == everywhere


def running(marker):
    def command_line(process):
        try:
            return (process / "cmdline").read_bytes()
        except OSError:
            return b""

    return [process.name for process in Path("/proc").glob("[0-9]*") if marker.encode() in command_line(process)]


def test_a_compilers_children_do_not_outlive_it(tier, canary):
    script = "import os, time\nif os.fork() == 0:\n    time.sleep(30)\nprint('forked')"
    with Sandbox(COMPILER) as box:
        facts = box.run(["/usr/bin/python3", "-Sc", script, canary.secret], LIMITS)
        assert facts.stderr == b"forked\n"
        assert running(canary.secret) == []


def test_a_thread_does_not_outlive_its_test(tier, canary):
    script = "import threading, time\nthreading.Thread(target=time.sleep, args=[30]).start()"
    with Sandbox() as box:
        assert box.run(["/usr/bin/python3", "-Sc", script, canary.secret], Limits(cpu_ms=100)).exceeded
        assert running(canary.secret) == []


def test_a_report_cannot_be_forged_through_any_descriptor(tier):
    script = """
import os
all_went_well = bytes(64)
for descriptor in range(256):
    try:
        os.write(descriptor, all_went_well)
    except OSError:
        pass
os._exit(9)"""
    with Sandbox() as box:
        forging = box.run(["/usr/bin/python3", "-Sc", script], LIMITS)
        after = box.run(["/usr/bin/false"], LIMITS)
    assert (forging.exit_code, forging.stdout, after.exit_code) == (9, bytes(64), 1)


def test_a_command_reads_its_own_maps_only_where_the_policy_says_so(tier, probe):
    assert probe.inside(PROGRAM, ["read"], "/proc/self/maps") == []
    inspecting = Policy(inspects_itself=True)
    assert probe.inside(inspecting, ["read", "list", "read"], "/proc/self/maps") == ["read"]
    for other in ("/proc/self/mem", "/proc/self/mountinfo", "/proc/1/cmdline", f"/proc/{os.getpid()}/cmdline"):
        assert probe.inside(inspecting, ["read"], other) == []
