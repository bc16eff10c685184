import io
import json
import stat
import zipfile
from pathlib import Path

import pytest

from engine.formats import library, packs, zips
from engine.formats.packs import Cover, Offering
from engine.model.limits import BadInput
from tests.support.makers import battle, blank, saved


def made(edition="1", title="Two battles", **extra):
    contents = {"first.scenario.json": saved(battle()), "second.scenario.json": saved(blank())} | extra
    offerings = [Offering(file=name) for name in contents if name.endswith(".json")]
    return packs.make_pack(Cover(title=title, author="Me", edition=edition), offerings, contents)


@pytest.fixture
def pack(tmp_path):
    packs.save_pack(made(), tmp_path / "a.hexpack")
    return tmp_path / "a.hexpack"


def rewrite(path, change):
    with zipfile.ZipFile(path) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in change(entries).items():
            new.writestr(name, content)


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def offering(file):
    def change(entries):
        manifest = json.loads(entries["manifest.json"]) | {"offerings": [{"file": file}]}
        return entries | {"manifest.json": json.dumps(manifest)}

    return change


def test_a_pack_gives_back_its_files_and_always_has_the_same_bytes(pack, tmp_path):
    written = packs.unpack(packs.load_pack(pack), tmp_path / "out")
    assert [path.read_bytes() for path in written[1:]] == [saved(battle()), saved(blank())]
    packs.save_pack(made(), tmp_path / "b.hexpack")
    assert (tmp_path / "b.hexpack").read_bytes() == pack.read_bytes()
    assert {entry.date_time[0] for entry in zipfile.ZipFile(pack).infolist()} == {1980}


def test_a_pack_zipped_again_by_hand_still_opens(pack):
    rewrite(pack, lambda entries: {f"My pack/{name}": raw for name, raw in entries.items()} | {"__MACOSX/._x": b""})
    assert packs.load_pack(pack) == made()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda entries: entries | {"../stray.txt": b"x"}, "“../stray.txt” has a name that leaves its folder"),
        (lambda entries: entries | {"tilesets/../../a.toml": b""}, "leaves its folder"),
        (lambda entries: entries | {"/stray.txt": b"x"}, "leaves its folder"),
        (lambda entries: entries | {"C:\\stray.txt": b"x"}, "not safe to unpack"),
        (lambda entries: entries | {link("tilesets/a.toml"): b"../../x"}, "“tilesets/a.toml” is a link"),
        (lambda entries: entries | {"FIRST.scenario.json": b"x"}, "twice"),
        (lambda entries: entries | {"extra.txt": b"x"}, "“extra.txt” is not in the manifest"),
        (lambda entries: entries | {"second.scenario.json": b"{}"}, "“second.scenario.json” has been changed"),
        (lambda entries: dict(list(entries.items())[:2]), "listed in the manifest but missing"),
        (lambda entries: dict(list(entries.items())[1:]), "it has no manifest.json"),
        (lambda entries: entries | {f"{n}.txt": b"" for n in range(10_000)}, "at most 10,000"),
        (offering("../../other.scenario.json"), "is offered, but"),
        (lambda _: made(**{"run.py": b""}).files, "“run.py” is not a kind of file that belongs"),
        (lambda _: made(**{"tilesets/a.toml": b"= ="}).files, "tilesets/a.toml: It is not valid TOML"),
        (lambda _: made(**{"c.scenario.json": b"{"}).files, "c.scenario.json: Line 1"),
    ],
)
def test_an_unsound_pack_is_refused_by_name(pack, change, words):
    rewrite(pack, change)
    with pytest.raises(BadInput, match=rf"a\.hexpack: .*{words}"):
        packs.load_pack(pack)


def test_a_pack_past_the_limits_is_neither_read_nor_written(pack, monkeypatch):
    monkeypatch.setattr(zips, "UNPACKED_BYTES", 1000)
    for attempt in lambda: packs.load_pack(pack), lambda: packs.save_pack(made(), pack):
        with pytest.raises(BadInput, match="larger than the limit"):
            attempt()


def test_an_entry_that_lies_about_its_size_is_refused(pack):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", bytes(5_000_000))
        archive.infolist()[0].file_size = 10
    pack.write_bytes(buffer.getvalue())
    with pytest.raises(BadInput, match="damaged"):
        packs.load_pack(pack)


def test_unpacking_never_overwrites_unasked(tmp_path):
    (mine := tmp_path / "second.scenario.json").write_text("my work")
    with pytest.raises(BadInput, match=r"already has other files called second\.scenario\.json"):
        packs.unpack(made(), tmp_path)
    assert list(tmp_path.iterdir()) == [mine]
    packs.unpack(made(), tmp_path, overwrite=True)
    assert (mine.read_bytes(), Path(f"{mine}.bak1").read_text()) == (saved(blank()), "my work")
    assert len(packs.unpack(made(), tmp_path)) == 3, "files that are the same are not in the way"


@pytest.mark.fault("L7")
def test_installing_a_pack_removes_no_other_even_with_the_same_title_and_author(home):
    older = library.install(made("1", **{"old.scenario.json": saved(blank())}))
    other, newer = library.install(made(title="../Other")), library.install(made("2", title="two  BATTLES"))
    assert set(map(str, library.installed())) == {str(older), str(other), str(newer)}
    assert library.namesakes(newer.manifest) == [older]
    assert library.install(made("2", title="two  BATTLES")) == newer
    assert sorted(path.name for path in newer.folder.iterdir()) == sorted(made().files)
    library.remove(newer), library.remove(older)
    assert list((home / "library").iterdir()) == [other.folder]


@pytest.mark.slow
def test_installing_a_pack_again_leaves_the_old_copy_if_it_fails(monkeypatch):
    old, rename = library.install(made("1")), Path.rename

    def failing(path, to):
        if path.name == "new":
            raise OSError(28, "No space left on device")
        return rename(path, to)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(BadInput, match="No space left"):
        library.install(made("1"))
    assert library.installed() == [old]
