import zipfile

import pytest

from engine.formats import packs
from engine.model.board import Tracing
from engine.model.limits import BadInput
from tests.support.makers import AWKWARD_NAMES, battle, blank, saved


@pytest.fixture
def pack(tmp_path):
    packs.save_pack([("first", battle()), ("second", blank())], tmp_path / "a.hexpack")
    return tmp_path / "a.hexpack"


def rewrite(path, change):
    with zipfile.ZipFile(path) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in change(entries).items():
            new.writestr(name, content)


def test_a_pack_gives_back_its_scenarios_and_always_has_the_same_bytes(pack, tmp_path):
    assert [path.read_bytes() for path in packs.unpack(pack, tmp_path / "out")] == [saved(battle()), saved(blank())]
    packs.save_pack([("first", battle()), ("second", blank())], tmp_path / "b.hexpack")
    assert (tmp_path / "b.hexpack").read_bytes() == pack.read_bytes()
    assert {entry.date_time[0] for entry in zipfile.ZipFile(pack).infolist()} == {1980}


def test_awkward_and_repeated_names_each_get_a_safe_file(tmp_path):
    names = [*AWKWARD_NAMES, "same", "SAME", "../up", "con", ""]
    packs.save_pack([(name, blank(2, 2)) for name in names], tmp_path / "a.hexpack")
    assert (
        len(packs.unpack(tmp_path / "a.hexpack", tmp_path / "out"))
        == len(list((tmp_path / "out").iterdir()))
        == len(names)
    )


def test_a_pack_names_no_file_on_the_designers_machine(tmp_path):
    scenario = blank()
    scenario.board.survey = scenario.board.survey.but(tracing=Tracing(file="private/scan.png"))
    packs.save_pack([("a", scenario)], tmp_path / "a.hexpack")
    assert packs.load_pack(tmp_path / "a.hexpack")["a.scenario.json"].board.survey.tracing is None
    assert scenario.board.survey.tracing


def test_a_pack_zipped_again_by_hand_still_opens(pack):
    rewrite(pack, lambda entries: {f"My pack/{name}": raw for name, raw in entries.items()} | {"__MACOSX/._x": b""})
    assert list(packs.load_pack(pack)) == ["first.scenario.json", "second.scenario.json"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda entries: entries | {"../stray.txt": b"x"}, "not safe to unpack"),
        (lambda entries: entries | {"C:\\stray.txt": b"x"}, "not safe to unpack"),
        (lambda entries: entries | {"extra.txt": b"x"}, "“extra.txt” is not in the manifest"),
        (lambda entries: entries | {"second.scenario.json": b"{}"}, "changed or damaged"),
        (lambda entries: dict(list(entries.items())[:2]), "listed in the manifest but missing"),
        (lambda entries: dict(list(entries.items())[1:]), "it has no manifest.json"),
        (lambda entries: entries | {f"{n}.txt": b"" for n in range(10_000)}, "at most 10,000"),
    ],
)
def test_an_unsound_pack_is_refused_before_anything_is_written(pack, tmp_path, change, words):
    rewrite(pack, change)
    with pytest.raises(BadInput, match=rf"a\.hexpack: .*{words}"):
        packs.unpack(pack, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [pack]


def test_a_pack_that_would_unpack_too_large_is_refused(pack, monkeypatch):
    monkeypatch.setattr(packs, "UNPACKED_BYTES", 1000)
    with pytest.raises(BadInput, match="larger than the limit"):
        packs.load_pack(pack)


def test_a_pack_that_is_cut_short_is_refused(pack):
    pack.write_bytes(pack.read_bytes()[:900])
    with pytest.raises(BadInput, match="not a pack, or it is damaged"):
        packs.load_pack(pack)
