"""What a released Hexfront offered or stored keeps working. Nothing in `released/` may be changed, only added to."""

import json
import shutil
from dataclasses import replace

import pytest

import engine
from engine.disk import versions
from engine.formats import files, library, packs
from engine.formats.sheets.importing import import_sheet
from engine.formats.sheets.mapping import Mapping, read_mapping
from engine.formats.sheets.reading import read_sheet
from engine.formats.tiled.importing import import_tiled
from engine.formats.tiled.mapping import TileMapping, read_tile_mapping
from engine.formats.tiled.reading import read_tiled
from engine.play.campaign.progression import first_scenario, next_scenario
from engine.play.game import Game, seat_levels
from engine.play.verification import divergence
from engine.rules.registry import ruleset_named
from engine.templates.tilesets import find_tilesets
from tests.support.interface import RESULTS, interface
from tests.support.makers import AWKWARD_NAMES, RELEASED, blank

V1 = RELEASED / "v1"
RULESETS = "tactical", "skirmish", "operational", "theater"


def holds(today, then):
    """Whether all that was stored is still there. More may have been added."""
    if isinstance(then, dict):
        return all(key in today and holds(today[key], part) for key, part in then.items())
    return len(today) == len(then) and all(map(holds, today, then)) if isinstance(then, list) else today == then


def played_out(game):
    game.auto_play(seat_levels(game.scenario, ["weak", "weak"]))
    assert game.outcome
    return game


def catalogue():
    return type(ruleset_named("tactical"))().catalogue


def test_the_api_and_the_command_line_offer_all_that_they_did_and_nothing_unrecorded():
    recorded = (RELEASED / "interface.txt").read_text(encoding="utf-8")
    # The default level has changed on purpose, and the changelog tells how to get the old one.
    promised = recorded.replace("moderate", "strong").splitlines()
    assert sorted(set(promised) - set(interface())) == [], "this would break programs that people have written"
    assert sorted(set(interface()) - set(promised)) == [], "add these lines, if they are to be kept for good"


def test_results_keep_their_attributes():
    scenario = engine.load(V1 / "theater.scenario.json")
    results = [engine.auto_play(scenario), engine.play_batch(scenario, 1)]
    results.append(engine.check(replace(scenario, units={}))[0])
    assert all(hasattr(result, name) for result, names in zip(results, RESULTS.values(), strict=True) for name in names)


@pytest.mark.parametrize("path", sorted(V1.glob("*.*.json")), ids=lambda path: path.name)
def test_a_released_file_opens_whole(path):
    again, stored = (
        versions.upgraded(json.loads(raw)) for raw in (files.to_bytes(files.load(path)), path.read_bytes())
    )
    assert again[0] == stored[0]
    assert holds(again[1], stored[1])


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_released_scenario_plays_and_a_released_game_plays_on(ruleset):
    scenario, record = engine.load(V1 / f"{ruleset}.scenario.json"), files.load(V1 / f"{ruleset}.game.json")
    assert engine.check(scenario) == []
    played_out(Game(ruleset_named(ruleset), scenario, 1))
    game = played_out(Game.resume(ruleset_named(ruleset), record))
    assert (len(game.moves) > len(record.moves), tuple(game.events[: len(record.events)])) == (True, record.events)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_released_game_verifies_as_it_was_saved_and_after_it_is_played_out(ruleset):
    rules, record = ruleset_named(ruleset), files.load(V1 / f"{ruleset}.game.json")
    assert divergence(rules, record) is None
    finished = played_out(Game.resume(rules, record)).record()
    assert divergence(rules, files.from_bytes(files.to_bytes(finished))) is None


def test_a_released_design_keeps_the_defaults_that_it_relied_on_and_only_a_game_keeps_the_old_scoring():
    operational, tactical = (json.loads((V1 / f"{name}.scenario.json").read_bytes()) for name in RULESETS[2::-2])
    for side in operational["sides"]:
        del side["data"]["hidden"]
    del tactical["settings"]["variation"]
    operational, tactical = (files.from_bytes(json.dumps(content).encode()) for content in (operational, tactical))
    assert [side.data["hidden"] for side in operational.sides.values()] == [False, False]
    assert (tactical.settings["variation"], tactical.settings["literal_scoring"]) == (10, False)
    assert files.load(V1 / "tactical.game.json").scenario.settings["literal_scoring"] is True


def test_a_released_campaign_goes_on_from_its_start_or_from_a_saved_game():
    rules, record = ruleset_named("tactical"), files.load(V1 / "tactical.game.json")
    first, progress = first_scenario(files.load(V1 / "two.campaign.json"))
    for game, so_far in (Game(rules, first, 1), progress), (Game.resume(rules, record), record.campaign):
        second, after = next_scenario(played_out(game), so_far)
        assert (after.chapter, bool(played_out(Game(rules, second, 1)))) == ("c2", True)


def test_a_released_pack_installs_and_plays():
    installed = library.install(packs.load_pack(V1 / "two.hexpack"))
    scenario = engine.load(installed.folder / "first.scenario.json")
    assert (installed.manifest.about.title, find_tilesets().of(scenario.board).name) == ("Two <b>&", "Tuscany")
    assert (catalogue().faults, engine.auto_play(scenario).turns > 0) == ([], True)


def test_released_tilesets_and_templates_are_read(home):
    shutil.copytree(V1 / "home", home, dirs_exist_ok=True)
    tileset, read = find_tilesets().found["tuscany"], catalogue()
    assert (tileset.tree, tileset.colours.woods, tileset.terrain["vineyard"].like) == ("fir", "#a4b47c", "light_woods")
    assert (read.faults, read.lists["equipment"]["my_cromwell"].data["speed"]) == ([], 17)
    assert [unit.name for unit in read.nations["britain"].roster("squadron")] == ["Cruiser Troop"] * 3
    assert "Kampfgruppe Süd" in [one.name for one in read.nations["my_templates"].formations.values()]


def test_released_exports_and_mappings_are_read():
    board = import_tiled(read_tiled(V1 / "valley.tmx"), TileMapping())[0]
    assert board.terrain_counts() == files.load(V1 / "valley.map.json").terrain_counts()
    sheet = read_sheet(V1 / "forces.csv", Mapping())
    forces = import_sheet(sheet, Mapping(), ruleset_named("tactical"), blank(), False).forces
    assert set(AWKWARD_NAMES) <= {unit.name for unit in forces.units.values()}
    assert read_tile_mapping(V1 / "tiles.json").tiles["plain/1"] == ("road:03", "level:2")
    assert read_mapping(V1 / "columns.toml").columns == {"Einheit": "unit"}


def test_a_file_written_by_hand_is_upgraded_too_and_a_newer_one_is_named(home, monkeypatch):
    (home / "tilesets").mkdir()
    for version in 1, 2, 3:
        (home / f"tilesets/v{version}.toml").write_text(f'version = {version}\nbased_on = "arid"')
    monkeypatch.setitem(versions.HAND_UPGRADES, "tileset", (lambda old: old | {"tree": "fir"},))
    tilesets = find_tilesets()
    assert [tilesets.found[name].tree for name in ("v1", "v2")] == ["fir", "palm"]
    assert "v3.toml: It is version 3, and this Hexfront reads up to version 2" in tilesets.faults[0]
