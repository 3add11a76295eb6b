import pytest

from labjudge.domain.cache import cached, is_intact, load, record, store

DAMAGES = {
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "emptied": lambda path: path.write_bytes(b""),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "changed": lambda path: path.write_bytes(path.read_bytes()[:-1] + b"?"),
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("content", [b"", b"42\n"], ids=["empty", "text"])
def test_a_sound_entry_is_not_made_again(tmp_path, content):
    store(tmp_path / "entry", content)
    assert cached(tmp_path / "entry", lambda: b"again") == content


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_entry_is_made_again(tmp_path, damage):
    store(tmp_path / "entry", b"42\n")
    DAMAGES[damage](tmp_path / "entry")
    assert cached(tmp_path / "entry", lambda: b"again") == load(tmp_path / "entry") == b"again"


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("entry", ["folder", "folder/file"])
def test_damage_to_a_recorded_file_or_folder_is_noticed(tmp_path, entry, damage):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/file").write_bytes(b"42\n")
    assert not is_intact(tmp_path / entry)
    record(tmp_path / entry)
    (tmp_path / "folder/file").touch()
    assert is_intact(tmp_path / entry)
    DAMAGES[damage](tmp_path / "folder/file")
    assert not is_intact(tmp_path / entry)
