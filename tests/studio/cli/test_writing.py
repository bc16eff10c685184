"""What a command may write over, and what it says when the disk or the memory gives out."""

import json
import shutil
from pathlib import Path

import pytest

from engine.formats import files
from tests.support.commands import separately
from tests.support.makers import battle, saved

fault = pytest.mark.fault
BALANCE = "balance a.scenario.json --games 2 --workers 1 --report"


@pytest.fixture(autouse=True)
def designs(hexfront):
    for name, seed in ("a", 1), ("b", 2):
        files.save(battle(seed, (12, 10), 6, turns=2), Path(f"{name}.scenario.json"))


@fault("L1", "L2")
@pytest.mark.parametrize(
    "command", ["pack a.scenario.json -o", BALANCE, "play a.scenario.json --record", "import a.map -o"]
)
def test_no_command_replaces_a_document_with_a_file_of_another_kind(hexfront, command):
    Path("a.map").write_text("Gg, Gg, Gg\n" * 3)
    shutil.copy("b.scenario.json", "b.map.json")
    before = Path("b.map.json").read_bytes()
    assert "b.map.json could not be saved: It holds a scenario" in hexfront(f"{command} b.map.json", 2)
    assert Path("b.map.json").read_bytes() == before


def test_a_pack_is_not_replaced_by_a_scenario(hexfront):
    hexfront("pack a.scenario.json -o a.hexpack")
    assert "It holds a pack" in hexfront("new -o a.hexpack", 2)


@fault("L3")
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "tmx", "png", "svg", "vmod"])
def test_an_export_keeps_the_file_that_it_replaces(hexfront, suffix):
    Path(f"mine.{suffix}").write_text("made by hand")
    hexfront(f"export a.scenario.json -o mine.{suffix}")
    assert Path(f"mine.{suffix}.bak1").read_text() == "made by hand"


@fault("L4")
@pytest.mark.parametrize(
    "command",
    [
        "pack a.scenario.json -o {}",
        BALANCE + " {}",
        "play a.scenario.json --record {}",
        "tune a.scenario.json --workers 1 -o {}",
        "new --map a.scenario.json -o {}",
        "pack b.scenario.json a.scenario.json -o {}",
    ],
)
def test_no_command_replaces_its_own_input_under_any_name(hexfront, command):
    before = Path("a.scenario.json").read_bytes()
    Path("alias").symlink_to("a.scenario.json")
    for name in Path("a.scenario.json").absolute(), "alias":
        assert "own inputs" in hexfront(command.format(name), 2)
    assert Path("a.scenario.json").read_bytes() == before


@fault("L4")
def test_an_import_replaces_neither_its_source_nor_its_mapping(hexfront):
    hexfront("export a.scenario.json -o a.tmx")
    Path("tiles.json").write_text("{}")
    for name in "a.tmx", "tiles.json":
        assert "own inputs" in hexfront(f"import a.tmx --mapping tiles.json -o {name}", 2)


@fault("L12")
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_an_answer_that_meets_a_full_disk_gives_a_message():
    with Path("/dev/full").open("w") as full:
        done = separately("info", "a.scenario.json", "--json", stdout=full)
    assert (done.returncode, done.stderr) == (2, "The answer could not be written: No space left on device.\n")


@fault("L13")
def test_a_lack_of_memory_gives_a_message(hexfront, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("studio.cli.making.random_board", exhausted)
    assert "not enough memory" in hexfront("new -o c.scenario.json --random", 2)


@fault("K6")
def test_a_saved_game_holds_no_local_path_note_or_unused_equipment(hexfront):
    content = json.loads(saved(battle(turns=2)))
    content["map"]["survey"]["tracing"] = {"file": "/Quillonia/scan.png"}
    content["units"][0]["notes"] = "Quillonia"
    content["lists"]["equipment"].append(content["lists"]["equipment"][0] | {"id": "spare", "name": "Quillonia"})
    Path("c.scenario.json").write_text(json.dumps(content))
    played = hexfront("play c.scenario.json --record c.game.json")
    assert b"Quillonia" not in Path("c.game.json").read_bytes()
    assert hexfront("replay c.game.json --verify") == played
