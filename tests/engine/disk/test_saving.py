import errno
import os
import shutil
import time
from itertools import count
from pathlib import Path

import pytest

from engine.disk.saving import backup_path, backups_of, write_whole
from engine.model.limits import BadInput

STEPS = [(Path, "open"), (os, "fsync"), (shutil, "copymode"), (shutil, "copystat"), (Path, "replace")]


@pytest.mark.parametrize("fault", [errno.ENOSPC, errno.EACCES])
def test_a_save_that_fails_at_any_step_leaves_the_old_file_whole(tmp_path, monkeypatch, fault):
    path, left = tmp_path / "a.json", [0]

    def failing(step):
        def attempt(*arguments, **options):
            left[0] -= 1
            if left[0] == -1:
                raise OSError(fault, os.strerror(fault))
            return step(*arguments, **options)

        return attempt

    for version in b"1", b"2", b"3", b"old":
        write_whole(path, version, backups=3)
    for owner, name in STEPS:
        monkeypatch.setattr(owner, name, failing(getattr(owner, name)))
    for sound_steps in count():
        left[0] = sound_steps
        try:
            write_whole(path, b"new", backups=3)
            break
        except BadInput as failure:
            refusal = str(failure)
        assert f"a.json could not be saved: {os.strerror(fault)}" in refusal
        assert (path.read_bytes(), list(tmp_path.glob(".*"))) == (b"old", [])
        assert [backup.read_bytes() for backup in backups_of(path)] == [b"3", b"2", b"1"]
    assert (sound_steps > 10, path.read_bytes(), backups_of(path)[0].read_bytes()) == (True, b"new", b"old")


@pytest.mark.fault("L5")
def test_saves_that_fail_at_the_swap_cost_no_backup(tmp_path, monkeypatch):
    path, swap = tmp_path / "a.json", Path.replace

    def locked(source, target):
        if target == path:
            raise PermissionError(errno.EACCES, "It is in use")
        return swap(source, target)

    for version in b"1", b"2", b"3", b"4":
        write_whole(path, version, backups=3)
    monkeypatch.setattr(Path, "replace", locked)
    for _ in range(3):
        with pytest.raises(BadInput, match="It is in use"):
            write_whole(path, b"5", backups=3)
    assert [file.read_bytes() for file in (path, *backups_of(path))] == [b"4", b"3", b"2", b"1"]


def test_a_backup_that_cannot_be_moved_costs_no_version(tmp_path, monkeypatch):
    path, swap = tmp_path / "a.json", Path.replace

    def locked(source, target):
        if source == backup_path(path, 1):
            raise PermissionError(errno.EACCES, "It is in use")
        return swap(source, target)

    for version in b"1", b"2", b"3", b"4":
        write_whole(path, version)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        write_whole(path, b"5")
    assert [file.read_bytes() for file in (path, *backups_of(path))] == [b"5", b"4", b"3", b"2"]
    write_whole(path, b"6")
    assert [file.read_bytes() for file in (path, *backups_of(path))] == [b"6", b"5", b"4", b"3"]


@pytest.mark.parametrize(
    "document",
    [
        b'{"format": "hexfront.scenario", "version": 2, "cut sh',
        b'{"about": {"format": "hexfront.map"}, "format": "hexfront.scenario"}',
        '{\r\n "format": "hexfront.scenario"}'.encode("utf-16"),
    ],
)
def test_a_document_is_replaced_only_by_its_own_kind_however_it_was_saved(tmp_path, document):
    (path := tmp_path / "a").write_bytes(document)
    for other in b"<html>", b'{"format": "hexfront.map"}':
        with pytest.raises(BadInput, match="It holds a scenario"):
            write_whole(path, other)
    write_whole(path, b'{"format": "hexfront.scenario"}')
    assert backups_of(path)[0].read_bytes() == document


def test_a_disk_that_fills_in_mid_write_leaves_the_old_file_whole(tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / "a.json").write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        with pytest.raises(BadInput, match="could not be saved"):
            write_whole(path, bytes(2 << 20), backups=3)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "a.json").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a superuser may write to anything
    with pytest.raises(BadInput, match="It is read-only"):
        write_whole(path, b"new")


def test_the_draft_that_a_crash_left_is_swept_up_later(tmp_path, monkeypatch):
    (draft := tmp_path / ".hexfront-0123456789ab.tmp").touch()
    write_whole(tmp_path / "a.json", b"1", backups=3)
    assert draft.exists(), "it may be another window's"
    monkeypatch.setattr(time, "time", lambda: draft.stat().st_ctime + 4000)
    write_whole(tmp_path / "a.json", b"2", backups=3)
    assert not draft.exists()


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
