import pytest

from labjudge.domain.limits import KIB, Limits
from labjudge.sandbox.facts import Exceeded
from labjudge.sandbox.policy import Policy, Quota
from labjudge.sandbox.sandbox import Sandbox

FILES, FILE_BYTES = 4, 8 * KIB
LIMITS = Limits(10_000)


@pytest.fixture
def box(tier):
    with Sandbox(Policy(quota=Quota(FILES, FILE_BYTES)), files={"program": b"kept", "package/part": b"too"}) as box:
        yield box


def python(box, code, **options):
    return box.run(["/usr/bin/python3", "-Sc", f"import os\n{code}"], LIMITS, **options)


def written(box):
    return box.collect(lambda _: True)


def test_what_a_run_wrote_is_collected_and_gone_by_the_next(box):
    script = """
open('out', 'w').write(open('program').read() + open('data/in').read())
open('in', 'a').write('2')
os.write(os.open('no mode', os.O_CREAT | os.O_WRONLY, 0), b'3')"""
    assert python(box, script, files=[("in", b"1"), ("data/in", b"!")]).succeeded
    assert written(box) == {"in": b"12", "no mode": b"3", "out": b"kept!"}
    assert python(box, "print(*sorted(os.listdir()))").stdout == b"package program\n"


def test_a_program_cannot_change_itself_and_is_not_collected(box):
    for attempt in ("open('program', 'w')", "open('package/new', 'w')", "os.remove('package/part')", "os.mkdir('d')"):
        assert python(box, attempt).exit_code == 1
    assert python(box, "os.remove('package')").succeeded
    assert written(box) == {}
    assert python(box, "print(open('program').read(), open('package/part').read())").stdout == b"kept too\n"


@pytest.mark.parametrize(("count", "exceeded"), [(FILES, None), (FILES + 1, Exceeded.FILES), (500, Exceeded.FILES)])
def test_a_burst_of_files_stops_at_the_quota(box, count, exceeded):
    assert python(box, f"for n in range({count}): open(str(n), 'w')").exceeded is exceeded
    assert len(written(box)) == min(count, FILES + 1)
    assert python(box, "open('next', 'w')").succeeded


def test_threads_that_race_gain_a_file_each_at_most(box):
    script = """
import threading
together = threading.Barrier(8)
def make(name):
    together.wait()
    for n in range(50): open(f'{name}-{n}', 'w')
for name in range(8): threading.Thread(target=make, args=[name]).start()"""
    assert python(box, script).exceeded is Exceeded.FILES
    assert len(written(box)) <= FILES + 8


@pytest.mark.parametrize(
    "hold",
    ["os.dup(file)", "os.open('f', os.O_PATH)", "ctypes.CDLL(None).mmap(None, 1, 1, 2, file, 0)"],
    ids=["open", "by its path", "mapped"],
)
def test_a_removed_file_counts_while_it_is_held(box, hold):
    script = f"""
import ctypes
for _ in range(50):
    file = os.open('f', os.O_CREAT | os.O_RDWR)
    {hold}
    os.close(file), os.remove('f'), os.write(1, b'.')"""
    facts = python(box, script)
    assert (facts.exceeded, facts.stdout) == (Exceeded.FILES, b"." * FILES)


def test_a_file_with_no_name_cannot_be_made(box):
    assert b"OSError" in python(box, "os.open('.', os.O_TMPFILE | os.O_RDWR)").stderr


def test_files_that_come_and_go_do_not_add_up(box):
    script = """
import shutil, sqlite3, tempfile
for n in range(50):
    open('log', 'a').close()
    open('draft', 'w').close()
    os.replace('draft', 'final')
    tempfile.TemporaryFile().close()
shutil.copy2('log', 'final')
sqlite3.connect('base').execute('create table t(a)')"""
    facts = python(box, script)
    assert facts.succeeded, facts


@pytest.mark.parametrize(("size", "exceeded"), [(FILE_BYTES, None), (9 * FILE_BYTES, Exceeded.FILE_SIZE)])
def test_a_file_stops_at_its_limit_whether_or_not_the_program_heeds_the_signal(box, size, exceeded):
    assert python(box, f"open('out', 'wb').write(bytes({size}))").exceeded is exceeded
    assert len(written(box)["out"]) == min(size, FILE_BYTES + 1)
    assert box.run(["/usr/bin/tee", "out"], LIMITS, stdin=bytes(size)).exceeded is exceeded


def test_neither_output_nor_a_given_file_is_held_to_the_limit_of_a_file(box):
    facts = box.run(["/usr/bin/cat", "in"], LIMITS, files=[("in", bytes(9 * FILE_BYTES))])
    assert (facts.succeeded, len(facts.stdout)) == (True, 9 * FILE_BYTES)
