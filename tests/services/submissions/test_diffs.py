from hypothesis import given
from hypothesis import strategies as st

from labjudge.languages.registry import LANGUAGES
from labjudge.languages.source import Source
from labjudge.languages.uploads import read_upload
from labjudge.services.submissions import diffs
from labjudge.services.submissions.diffs import MAX_DIFF_LINES, diff_sources


def source(main, **others):
    files = {name: "".join(f"{line}\n" for line in lines) for name, lines in {"main.py": main, **others}.items()}
    return Source("work.zip", LANGUAGES["python"], files, "main.py")


def patched(before, files):
    lines = [line for file in files for hunk in file.hunks for line in hunk.lines]
    removed = {line.old_number for line in lines if line.kind == "removed"}
    after = [text for number, text in enumerate(before, 1) if number not in removed]
    for line in lines:
        if line.kind == "added":
            after.insert(line.new_number - 1, line.text)
    return after


def test_a_renamed_file_saved_by_another_editor_differs_only_where_it_was_edited():
    old = read_upload("v1.py", "# żółć\nx = 1\nprint(x)\n".encode())
    new = read_upload("v2.py", "# żółć\r\nx = 2\r\nprint(x)".encode("cp1250"))
    (file,) = diff_sources(old, new)
    assert (file.old_name, file.new_name, file.added, file.removed) == ("v1.py", "v2.py", 1, 1)
    assert [(line.kind, line.old_number, line.new_number) for line in file.hunks[0].lines] == [
        ("same", 1, 1),
        ("removed", 2, None),
        ("added", None, 2),
        ("same", 3, 3),
    ]


def test_only_files_that_came_went_or_changed_are_listed():
    files = diff_sources(source(["a"], gone=["b"]), source(["a"], come=["c"]))
    assert [(file.old_name, file.new_name) for file in files] == [(None, "come"), ("gone", None)]


@given(st.lists(st.sampled_from("abcd"), max_size=30), st.lists(st.sampled_from("abcd"), max_size=30))
def test_a_diff_turns_the_old_text_into_the_new(before, after):
    assert patched(before, diff_sources(source(before), source(after))) == after


def test_a_diff_is_still_true_when_the_search_for_matches_gives_up(monkeypatch):
    before = [f"line {number}" for number in range(2000)]
    after = [line if number % 2 else "changed" for number, line in enumerate(before)]
    monkeypatch.setattr(diffs, "_SECONDS", 0.01)
    files = diff_sources(source(before), source(after))
    assert files[0].added == 2000
    assert patched(before, files) == after


def test_a_huge_diff_is_cut_and_says_so():
    assert not diff_sources(source([]), source(range(MAX_DIFF_LINES)))[0].cut
    (file,) = diff_sources(source([]), source(range(20 * MAX_DIFF_LINES)))
    assert (file.cut, file.added, len(file.hunks[0].lines)) == (True, 20 * MAX_DIFF_LINES, MAX_DIFF_LINES)
