import os
import tempfile
from pathlib import Path

import pytest

from labjudge.domain.limits import Limits
from labjudge.sandbox import parts, stage
from labjudge.sandbox.policy import PROGRAM
from labjudge.sandbox.sandbox import Sandbox


@pytest.fixture
def base(monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        monkeypatch.setenv("TMPDIR", folder)
        yield Path(folder)


def test_a_private_cached_file_can_be_lent_to_a_sandbox(tier, base, tmp_path):
    (tmp_path / "cached").write_bytes(b"kept")
    (tmp_path / "cached").chmod(0o600)
    lent = stage.lend(tmp_path / "cached")
    with Sandbox(readable=[lent]) as box:
        assert box.run(["/usr/bin/cat", lent], Limits(10_000)).stdout == b"kept"


def test_a_stage_that_others_can_write_is_not_used(base):
    squatted = base / f"labjudge-sandbox-{os.geteuid()}"
    squatted.mkdir()
    squatted.chmod(0o777)
    folder = stage.Folder(writable=False)
    folder.remove()
    assert folder.path.parent != squatted


def test_the_folder_of_a_killed_judge_is_swept_and_one_in_use_is_not(base):
    in_use = stage.Folder(writable=False)
    abandoned = in_use.path.parent / "work-abandoned"
    abandoned.mkdir()
    for folder in (in_use.path, abandoned):
        os.utime(folder, (0, 0))
    stage._sweep.__wrapped__(in_use.path.parent)
    assert (in_use.path.exists(), abandoned.exists()) == (True, False)
    in_use.remove()


def test_no_link_is_followed_when_a_folder_is_read(base, tmp_path):
    (tmp_path / "canary").write_bytes(b"secret")
    folder = stage.Folder(writable=True)
    folder.write("plain", b"made")
    (folder.path / "file").symlink_to(tmp_path / "canary")
    (folder.path / "folder").symlink_to(tmp_path)
    assert folder.read(lambda _: True) == {"plain": b"made"}
    folder.remove()
    assert (tmp_path / "canary").exists()


@pytest.mark.parametrize("damaged", ["cached", "lent"])
def test_a_damaged_supervisor_is_built_again_while_the_judge_runs(base, tmp_path, monkeypatch, damaged):
    monkeypatch.setenv("LABJUDGE_CACHE_DIR", str(tmp_path))
    lent = Path(parts.supervisor_path())
    target = lent if damaged == "lent" else tmp_path / "sandbox" / lent.name
    target.write_bytes(target.read_bytes()[:1000])
    with Sandbox() as box:
        assert box.run(["/usr/bin/true"], Limits(10_000)).succeeded


def test_a_damaged_filter_is_built_again(tmp_path, monkeypatch):
    monkeypatch.setenv("LABJUDGE_CACHE_DIR", str(tmp_path))
    sound = parts.seccomp_filter.__wrapped__(PROGRAM)
    (cached,) = tmp_path.glob("sandbox/*.bpf")
    cached.write_bytes(cached.read_bytes()[:-8])
    assert parts.seccomp_filter.__wrapped__(PROGRAM) == sound


def test_a_damaged_copy_of_a_folder_is_made_again(base, tmp_path):
    (tmp_path / "header").write_bytes(b"whole")
    Path(stage.lend(tmp_path), "header").write_bytes(b"wh")
    assert Path(stage.lend(tmp_path), "header").read_bytes() == b"whole"
