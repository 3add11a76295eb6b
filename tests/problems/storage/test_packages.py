import io
import os
import shutil
import stat
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from labjudge.domain.errors import JudgeFailure, TooLarge
from labjudge.problems.files import contents
from labjudge.problems.loading import bundled_names, open_problem
from labjudge.problems.storage import unpacked
from labjudge.problems.storage.packages import open_package, pack
from tests.fixtures.problem_folders import ADDS, FOLDER, graded, refusal_of

pytestmark = pytest.mark.usefixtures("own_cache")


def packed(problem):
    target = io.BytesIO()
    return pack(problem, target), target.getvalue()


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.fixture
def write_zip(tmp_path):
    def write(*members, base=FOLDER, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / "week1.zip", "w", method) as archive, warnings.catch_warnings(action="ignore"):
            for name, content in (*base.items(), *members):
                archive.writestr(name, content)
        return tmp_path / "week1.zip"

    return write


@pytest.mark.parametrize("name", bundled_names())
def test_a_package_holds_a_bundled_problem_whole(name):
    digest, content = packed(name)
    before, after = open_problem(name), open_package(digest, lambda file: file.write(content), {})
    assert (after.name, after.digest, after.groups) == (name, before.digest, before.groups)
    assert [test.case() for test in after.tests] == [test.case() for test in before.tests]
    assert [each.source().files for each in after.solutions] == [each.source().files for each in before.solutions]


def test_the_digest_depends_on_the_files_alone_and_never_changes(write_problem, write_zip):
    plain, littered = write_problem(), write_problem(files={".DS_Store": "", "sample/1.in~": "", ".git/HEAD": ""})
    os.utime(littered / "sample/1.in", (0, 0))
    assert packed(plain) == packed(littered)
    assert packed(write_zip())[0] == packed(plain)[0] != packed(write_problem(files={"sample/1.in": "2 1\n"}))[0]
    assert (
        contents.combined_digest([("a", [b"b"])]) == "b1d476e73940d0e0aa693caff45c4790c8a5ca55de9f8933cdcbee6c629ce86b"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp852"])
def test_a_polish_name_that_the_zip_does_not_mark_is_read_as_in_the_folder(write_zip, encoding):
    written = "żółć".encode(encoding)
    stand_in = "X" * len(written)
    archive = write_zip((f"sample/{stand_in}.in", "1 2\n"), (f"sample/{stand_in}.ans", "3\n"))
    archive.write_bytes(archive.read_bytes().replace(stand_in.encode(), written))
    assert "sample/żółć" in [test.name for test in open_problem(archive).tests]


def test_a_zip_from_a_mac_or_windows_is_the_same_problem(write_problem, write_zip):
    wrapped = {f"lab\\sum\\{name}".replace("/", "\\"): content for name, content in FOLDER.items()}
    problem = open_problem(write_zip(("__MACOSX/lab/._sum", "x"), base=wrapped))
    assert (problem.name, problem.digest) == ("sum", open_problem(write_problem()).digest)
    assert open_problem(write_zip()).name == "week1"


def test_a_package_is_fetched_only_when_the_cache_has_no_sound_copy(write_problem, own_cache):
    digest, content = packed(write_problem())
    fetches = []

    def first_input():
        return open_package(digest, lambda file: fetches.append(file.write(content)), {}).tests[0].case().stdin

    assert (first_input(), first_input(), len(fetches)) == (b"1 2\n", b"1 2\n", 1)
    next(own_cache.glob("packages/*/files/sum/sample/1.in")).write_bytes(b"")
    assert (first_input(), len(fetches)) == (b"1 2\n", 2)


@pytest.mark.parametrize("name", ["sample/1.in", "sample/1.ans", "reference/accepted/adds.py"])
@pytest.mark.parametrize("damage", ["cut", "changed", "gone"])
def test_a_file_that_is_damaged_while_its_problem_is_open_is_unpacked_again(write_problem, own_cache, name, damage):
    digest, content = packed(write_problem())
    problem = open_package(digest, lambda file: file.write(content))
    path = own_cache / "packages" / digest / "files/sum" / name
    if damage == "gone":
        shutil.rmtree(own_cache)
    else:
        path.write_bytes(b"" if damage == "cut" else b"7" + path.read_bytes()[1:])
    assert (graded(problem, ADDS).score, path.read_text()) == (100, FOLDER[name])


def test_many_may_unpack_one_package_at_once(write_problem, own_cache):
    digest, content = packed(write_problem())
    with ThreadPoolExecutor(8) as pool:
        problems = list(pool.map(lambda _: open_package(digest, lambda file: file.write(content), {}), range(8)))
    assert {problem.tests[0].case().stdin for problem in problems} == {b"1 2\n"}
    assert [path.name for path in (own_cache / "packages").iterdir() if path.is_dir()] == [digest]


def test_other_files_than_the_digest_names_are_never_graded_with(write_problem):
    (digest, right), (_, other) = packed(write_problem()), packed(write_problem('title = "Other"'))
    with pytest.raises(JudgeFailure, match="is damaged"):
        open_package(digest, lambda file: file.write(other), {})
    assert open_package(digest, lambda file: file.write(right), {}).digest == digest


def test_links_inside_the_problem_are_followed(write_problem, write_zip):
    folder = write_problem()
    (folder / "secret/twin.in").symlink_to("../sample/1.in")
    archive = write_zip((link("secret/twin.in"), "../sample/1.in"))
    assert open_problem(folder).tests[-1].case().stdin == b"1 2\n"
    assert open_problem(archive).digest == open_problem(folder).digest


@pytest.mark.parametrize(
    ("target", "said"), [("../../canary", "leads out"), ("gone", "leads nowhere"), ("..", "circle")]
)
def test_other_links_are_refused(write_problem, write_zip, target, said):
    folder = write_problem()
    (folder.parent / "canary").write_text("secret")
    (folder / "secret/x.in").symlink_to(target)
    assert said in refusal_of(folder)
    assert said in refusal_of(write_zip((link("secret/x.in"), target)))


def test_a_zip_writes_nothing_outside_its_folder(write_zip, tmp_path, own_cache):
    escapes = [
        [("../../../../../escaped", "x")],
        [(f"{tmp_path}/escaped", "x")],
        [("a\\..\\..\\..\\..\\..\\..\\escaped", "x")],
        [(link("out"), str(tmp_path)), ("out/escaped", "x")],
    ]
    for members in escapes:
        assert "leads out of the problem's folder" in refusal_of(write_zip(*members))
    assert not list(tmp_path.rglob("escaped"))
    assert not [path for path in (own_cache / "zips").iterdir() if path.is_dir()]


def test_a_pipe_in_a_folder_is_refused_unread(write_problem):
    folder = write_problem()
    os.mkfifo(folder / "secret/x.in")
    assert "secret/x.in is neither a file nor a folder" in refusal_of(folder)


def test_a_damaged_or_unusual_zip_is_refused(write_zip):
    assert "holds sample/1.in twice" in refusal_of(write_zip(("sample/1.in", "x")))
    assert "compressed in an unusual way" in refusal_of(write_zip(method=zipfile.ZIP_BZIP2))
    assert "is damaged" in refusal_of(write_zip(("sample/1.in/x", "x")))
    assert "is not a problem" in refusal_of(write_zip(base={"a.txt": ""}))
    archive = write_zip()
    archive.write_bytes(archive.read_bytes()[:200])
    assert "week1.zip is not a zip, or is damaged" in refusal_of(archive)


@pytest.mark.parametrize(
    ("limit", "enough", "more", "said"),
    [
        ("MAX_FILE_BYTES", len(FOLDER["reference/accepted/adds.py"]), {"big": "x" * 10**6}, "big has 976.6 KiB"),
        ("MAX_TOTAL_BYTES", sum(map(len, FOLDER.values())), {"big": "x" * 10**6}, "take more than"),
        ("MAX_FILES", len(FOLDER) + 6, {f"f{number}": "" for number in range(50)}, "holds more than 13 files"),
        ("MAX_DEPTH", 3, {"a/" * 40 + "b": ""}, "folders deep"),
    ],
)
def test_a_problem_may_reach_each_limit_but_not_pass_it(
    write_problem, write_zip, monkeypatch, limit, enough, more, said
):
    monkeypatch.setattr(contents, limit, enough)
    assert open_problem(write_problem()).digest == open_problem(write_zip()).digest
    assert said in refusal_of(write_problem(files=more))
    assert said in refusal_of(write_zip(*more.items()))


def test_a_zip_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.zip").open("wb") as file:
        file.truncate(100 * unpacked.MAX_PACKAGE_BYTES)
    assert "huge.zip has 100 GiB; the limit is 1 GiB" in refusal_of(tmp_path / "huge.zip")


def test_a_zip_that_was_not_opened_for_a_week_leaves_the_cache(write_zip, own_cache):
    open_problem(write_zip())
    [old] = own_cache.glob("zips/[0-9a-f]*")
    os.utime(old, (0, 0))
    open_problem(write_zip(("README.md", "")))
    assert not old.exists()


def test_a_folder_that_would_make_too_large_a_zip_is_refused(write_problem, monkeypatch):
    monkeypatch.setattr("labjudge.problems.storage.packages.MAX_PACKAGE_BYTES", len(packed(write_problem())[1]))
    packed(write_problem())
    with pytest.raises(TooLarge, match="even as a zip"):
        packed(write_problem(files={"noise": os.urandom(100_000)}))


@pytest.mark.parametrize("unzipped", [False, True])
def test_the_one_problem_inside_a_folder_or_zip_is_found_whatever_lies_beside_it(write_zip, tmp_path, unzipped):
    digest = open_problem(write_zip()).digest
    path = write_zip(("README.txt", "Week 1"), ("slides/1.txt", ""), base={f"sum/{k}": v for k, v in FOLDER.items()})
    if unzipped:
        shutil.unpack_archive(path, tmp_path / "week1")
        path = tmp_path / "week1"
    assert (open_problem(path).name, open_problem(path).digest) == ("sum", digest)


def test_a_whole_contest_is_refused_with_a_problem_to_choose(write_zip):
    contest = write_zip(base={f"contest/{each}/{name}": text for each in "ba" for name, text in FOLDER.items()})
    assert "week1.zip holds 2 problems. Give the folder or a zip of one of them, such as “a”." in refusal_of(contest)


def test_a_package_of_nothing_but_tests_survives_packing(write_zip):
    digest, content = packed(write_zip(base={"data/sample/1.in": "1 2\n", "data/sample/1.ans": "3\n"}))
    assert [test.name for test in open_package(digest, lambda file: file.write(content)).tests] == ["sample/1"]
