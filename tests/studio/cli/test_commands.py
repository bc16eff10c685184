import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from tests.support.commands import separately
from tests.support.ground import BOX, place, valley, write_tile
from tests.support.makers import ROOT
from tests.support.pictures import pixels

EXAMPLE = "example:sorelle-crossing"


def test_a_map_goes_from_import_to_a_verified_game_and_a_pack(hexfront):
    Path("a.map").write_text(
        "\n".join(", ".join(["Gg"] * 7 + ["1 Gg^Vh" if row == 5 else "Re"] + ["Gs"] * 8) for row in range(14))
    )
    assert hexfront("import a.map -o a.map.json")["warnings"] == []
    assert hexfront("info a.map.json --hex 6,4")["labels"] == ["Start 1"]
    hexfront("new -o a.scenario.json --random --map a.map.json --units 9 --turns 5")
    info = hexfront("info a.scenario.json")
    assert (info["columns"], info["terrain"]["village"], sum(side["units"] for side in info["sides"])) == (14, 1, 9)
    assert hexfront("check a.scenario.json") == {"problems": []}
    played = hexfront("play a.scenario.json --seed 4 --ai strong,weak --record a.game.json")
    assert sum(played["losses"].values()) > 0
    assert hexfront("replay a.game.json --verify") == played
    assert hexfront("pack a.scenario.json -o a.hexpack")["files"] == ["a.scenario.json", "thumbnails/a.png"]
    _, unpacked, _ = hexfront("unpack a.hexpack -o out")["files"]
    assert Path(unpacked).read_bytes() == Path("a.scenario.json").read_bytes()
    hexfront("export a.scenario.json -o a.png")
    assert QImage("a.png").height() > 12 * 62


def test_the_answer_no_has_exit_status_one(hexfront):
    hexfront("new -o blank.scenario.json --size 5x4")
    assert {problem["severity"] for problem in hexfront("check blank.scenario.json", 1)["problems"]} == {"error"}
    hexfront(f"play {EXAMPLE} --record a.game.json")
    Path("a.game.json").write_bytes(Path("a.game.json").read_bytes().replace(b'"seed": 1', b'"seed": 2'))
    hexfront("replay a.game.json --verify", 1)


def test_examples_are_listed_and_an_optional_rule_changes_the_game(hexfront):
    assert {"name": "sorelle-crossing", "ruleset": "tactical", "title": "The Sorelle Crossing"} in hexfront("examples")[
        "examples"
    ]
    assert hexfront(f"play {EXAMPLE} --rule simple_spotting")["digest"] != hexfront(f"play {EXAMPLE}")["digest"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("check absent.json", "absent.json: No such file"),
        ("play example:none", "no example called “none”"),
        (f"play {EXAMPLE} --ai clever,weak", "one level for each side"),
        (f"play {EXAMPLE} --rule magic", "no optional rule “magic”"),
        (f"info {EXAMPLE} --hex 99,1", "off the map"),
        (f"export {EXAMPLE} -o a.doc", "cannot export this kind"),
        ("new -o a.json --size 900000x9", "1 to 2,000 hexes"),
        ("new -o a.json --size big", "should look like 60x40"),
        ("new -o a.json --ruleset naval", "“naval” is not installed"),
        ("new -o a.json --random --units 100001", "at most 100,000 units"),
        ("new -o no/a.json --size 3x3", "Its folder does not exist"),
        ("import a.xyz -o a.json", "cannot import this kind"),
    ],
)
def test_unusable_input_has_exit_status_two_a_cause_and_no_output(hexfront, line, words):
    assert words in hexfront(line, 2)
    assert list(Path().iterdir()) == []


def test_a_game_is_the_same_in_any_process_and_needs_no_qt():
    no_qt = "import sys; sys.modules['PySide6'] = None; "
    first, second = (separately("play", EXAMPLE, "--json", PYTHONHASHSEED=seed, before=no_qt) for seed in "12")
    assert json.loads(first.stdout) == json.loads(second.stdout)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="other systems always have a display")
def test_with_no_display_the_studio_says_what_to_do():
    done = separately()
    assert done.returncode == 2
    assert "hexfront play example:" in done.stderr


def test_with_a_missing_qt_library_the_studio_says_what_to_install():
    done = separately(QT_QPA_PLATFORM="offscreen", before="import sys; sys.modules['PySide6.QtWidgets'] = None; ")
    assert done.returncode == 2
    assert "sudo apt install libegl1" in done.stderr


def test_the_studio_opens_a_file_and_is_sharp_on_a_high_resolution_screen(tmp_path):
    script = f"""
import faulthandler
faulthandler.dump_traceback_later(120, exit=True)  # A fault opens a dialog, which would wait for ever.
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from studio.shell.window import MainWindow
show = MainWindow.show
def watch(window):
    canvas, timer = window.workspaces["map"].canvas, QTimer(window, interval=100)
    def look():
        if window.document.scenario.units and canvas.terrain_cache.settled:
            canvas.grab().save({str(tmp_path / "canvas.png")!r})
            print(canvas.width())
            QApplication.quit()
    timer.timeout.connect(look)
    timer.start()
    show(window)
MainWindow.show = watch
"""
    done = separately(EXAMPLE, before=script, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="2")
    assert done.returncode == 0, done.stderr
    picture = pixels(QImage(str(tmp_path / "canvas.png")))
    assert picture.shape[1] == 2 * int(done.stdout)
    assert min((picture[start:-2:2] != picture[start + 1 : -1 : 2]).mean() for start in (0, 1)) > 0.02


def test_tilesets_templates_examples_pages_and_the_manual_load_from_a_wheel(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    inside = (
        f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r}); import engine; assert 'site' in engine.__file__; "
    )
    inside += (
        "from engine.disk.folders import bundled_folder as at; assert 'site' in str(*at('docs').glob('tutorial.md')); "
    )
    made = tmp_path / "a.json"
    for line in (
        f"new --random --size 12x10 --units 4 -o {made}",
        f"export {made} -o {made}.pdf --hex-mm 8",
        f"balance {made} --games 2 --workers 1 --report {made}.html",
        f"pack {EXAMPLE} -o {made}.hexpack",
    ):
        done = separately(*line.split(), before=inside)
        assert done.returncode == 0, done.stderr


def test_a_batch_counts_every_game_once_and_each_can_be_played_alone(hexfront):
    hexfront("new -o a.scenario.json --random --size 20x16 --units 8 --turns 5")
    batch = hexfront("balance a.scenario.json --games 6 --seed 2 --ai strong,random --workers 1")
    assert (batch["games"], sum(batch["wins"].values()) + batch["draws"], batch["failed"]) == (6, 6, 0)
    assert all(low <= batch["wins"][side] / 6 <= high for side, (low, high) in batch["intervals"].items())
    winners = [
        hexfront(f"play a.scenario.json --seed {2_000_000 + game} --ai strong,random")["winner"] for game in range(6)
    ]
    assert batch["wins"] == {side: winners.count(side) for side in ("blue", "red")}


def test_a_ruleset_from_another_package_is_found_through_its_entry_point(hexfront, tmp_path):
    (tmp_path / "winter.py").write_text(
        "from engine.rules.skirmish.ruleset import Skirmish\n\nclass Winter(Skirmish):\n    id = 'winter'\n"
    )
    (about := tmp_path / "winter-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: winter\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[hexfront.rulesets]\nwinter = winter:Winter\n")
    made = tmp_path / "a.scenario.json"
    assert separately("new", "--ruleset", "winter", "-o", made, PYTHONPATH=str(tmp_path)).returncode == 0
    assert json.loads(made.read_bytes())["ruleset"] == "winter"
    assert "“winter” is not installed" in hexfront(f"play {made.name}", 2)


def test_an_optional_rule_can_take_a_number(hexfront):
    play = "play example:winter-quarrel --ai random,random --record a.game.json --rule"
    hexfront(f"{play} hq_occupation=2")
    assert json.loads(Path("a.game.json").read_bytes())["scenario"]["settings"]["hq_occupation"] == 2
    assert "less than or equal to 3" in hexfront(f"{play} hq_occupation=9", 2)
    assert "takes a whole number" in hexfront(f"{play} hq_occupation=x", 2)
    assert "takes yes or no" in hexfront(f"{play} concentrated_fire=2", 2)


def test_real_ground_is_imported_asked_about_and_taken_through_tiled(hexfront, tmp_path):
    valley().save(tmp_path)
    write_tile(tmp_path / "N50E010.hgt", lambda east, north: 2000 * north)
    box = ",".join(map(str, BOX))
    made = f"import N50E010.hgt here.osm -o a.map.json --bbox {box} --hex-size 250 --levels 3 --roads none"
    assert hexfront(made)["warnings"] == []
    assert "road" not in (terrain := hexfront("info a.map.json")["terrain"])
    wood = hexfront("info a.map.json --at {1},{0}".format(*place(1, 4)))
    assert (wood["cover"], wood["level"], wood["metres"]) == ("woods", 2, pytest.approx(1027, abs=25))
    assert "off the map" in hexfront("info a.map.json --at 12,12", 2)
    for suffix in "tmx", "tmj":
        hexfront(f"export a.map.json -o b.{suffix}")
        assert "OpenStreetMap" in Path(f"b.{suffix}").read_text(encoding="utf-8")
        hexfront(f"import b.{suffix} -o c.map.json")
        assert hexfront("info c.map.json")["terrain"] == terrain
    assert "--bbox is not for" in hexfront("import b.tmx -o d.map.json --bbox 1,2,3,4", 2)
    assert "--bbox should look like" in hexfront("import here.osm -o d.map.json --bbox 1,2,3", 2)
    assert "roads" in hexfront("import here.osm -o d.map.json --roads some", 2)


def test_packing_stops_at_errors_and_unpacking_at_other_files_unless_told(hexfront):
    hexfront("new -o a.scenario.json --size 6x6")
    assert hexfront(f"pack {EXAMPLE} a.scenario.json -o a.hexpack", 1)["errors"]
    assert not Path("a.hexpack").exists()
    hexfront(f"pack {EXAMPLE} a.scenario.json -o a.hexpack --force --title Two --licence CC0")
    assert [hexfront("info a.hexpack")[key] for key in ("title", "licence")] == ["Two", "CC0"]
    hexfront("new -o a.scenario.json --size 7x7")
    assert "--overwrite" in hexfront("unpack a.hexpack -o .", 2)
    assert not Path("manifest.json").exists()
    hexfront("unpack a.hexpack -o . --overwrite")
    assert hexfront("info a.scenario.json")["columns"] == 6


def test_exports_take_their_options(hexfront):
    hexfront("new -o a.scenario.json --random --size 10x8 --units 4 --turns 3")
    hexfront("export a.scenario.json -o a.png --size 50 --no-frame --no-units")
    assert QImage("a.png").size().toTuple() == (279, 264)
    hexfront("export a.scenario.json -o a.pdf --hex-mm 12.5 --paper letter")
    assert b"/MediaBox [0 0 612" in Path("a.pdf").read_bytes()
    hexfront("play a.scenario.json --record a.game.json")
    hexfront("export a.game.json -o a.gif --pixels 400")
    assert Path("a.gif").read_bytes()[:8] == b"GIF89a" + (400).to_bytes(2, "little")
    assert "a saved game is needed" in hexfront("export a.scenario.json -o b.gif", 2)
    assert "'A4', 'A3', 'Letter'" in hexfront("export a.scenario.json -o b.pdf --paper B9", 2)
    assert "hex_mm" in hexfront("export a.scenario.json -o b.pdf --hex-mm nan", 2)
