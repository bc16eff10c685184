import os
import shutil
from pathlib import Path

import pytest

from engine.disk.reading import decode
from engine.disk.saving import backup_path, write_whole
from engine.model.limits import BadInput


@pytest.mark.parametrize(("owner", "step"), [(os, "fsync"), (shutil, "copymode"), (shutil, "copy2"), (Path, "replace")])
def test_a_save_that_fails_at_any_step_leaves_the_old_file_whole(tmp_path, monkeypatch, owner, step):
    path = tmp_path / "a.json"
    path.write_bytes(b"old")

    def fail(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(owner, step, fail)
    with pytest.raises(BadInput, match=r"a\.json could not be saved: No space left"):
        write_whole(path, b"new", backups=3)
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_the_last_three_versions_are_kept(tmp_path):
    path = tmp_path / "a.json"
    for version in b"123455":
        write_whole(path, bytes([version]), backups=3)
    assert [file.read_bytes() for file in (path, *(backup_path(path, age) for age in (1, 2, 3)))] == [
        b"5",
        b"4",
        b"3",
        b"2",
    ]
    assert len(list(tmp_path.iterdir())) == 4


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(BadInput, match="Its folder does not exist"):
        write_whole(tmp_path / "nowhere" / "a.json", b"new")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_reads_alike_however_it_was_saved(encoding):
    assert decode("Garde à Pied\r\nGroßdeutschland\r".encode(encoding)) == "Garde à Pied\nGroßdeutschland\n"
