import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtGui import QImage

import engine
from engine.balance.batch import Plan, play_batch
from engine.balance.kept_verdicts import remember
from engine.balance.matchup import Matchup
from engine.balance.study import Study
from engine.balance.summary import Summary
from engine.balance.worker_pools import WorkerPool
from engine.examples import campaigns
from engine.formats import files, library, packs
from engine.grid import plane
from engine.model.board import Tracing
from engine.model.limits import BadInput
from engine.model.numbering import Numbering
from engine.play.game import Game, seat_levels
from engine.rules.registry import ruleset_named
from engine.templates.own import save_as_template
from engine.templates.tilesets import change_tileset, find_tilesets
from studio.publish.animation import AnimationOptions, GameAnimation
from studio.publish.packing import build_pack, cover_for
from studio.publish.picture import PictureOptions, picture_zoom, save_picture
from studio.publish.vassal import save_module
from tests.support.makers import AWKWARD_NAMES, awkward, battle, blank, saved
from tests.support.pictures import difference
from tests.support.vassal import Module, split, traits

pytestmark = pytest.mark.usefixtures("qapp")
CREDIT = "© OpenStreetMap contributors"


def packed(*contents):
    return build_pack(contents, cover_for(contents))


def test_each_choice_changes_the_picture_and_the_size_is_as_asked(tmp_path):
    def drawn(**options):
        save_picture(awkward(), tmp_path / "a.png", PictureOptions(**options))
        return QImage(str(tmp_path / "a.png"))

    usual = drawn()
    assert usual.text("Copyright") == CREDIT
    assert all(difference(usual, drawn(**{name: False})) > 0.001 for name in ("units", "objectives", "grid", "numbers"))
    assert drawn(frame=False, size=50).size().toTuple() == (441, 388)


def test_a_picture_too_large_is_refused_with_the_largest_size_that_fits(tmp_path):
    scenario = blank(400, 300)
    with pytest.raises(BadInput, match="largest size that fits is 39%"):
        save_picture(scenario, tmp_path / "a.png", PictureOptions(size=40))
    assert [picture_zoom(scenario, PictureOptions(size=size)) for size in (39, None)] == [0.39, 0.39]
    with pytest.raises(BadInput, match="largest map that fits an SVG has 12,000 hexes"):
        save_picture(scenario, tmp_path / "a.svg", PictureOptions())
    assert not list(tmp_path.iterdir())


def test_an_svg_is_made_of_shapes_and_nothing_is_left_clipped_away(tmp_path):
    scenario = engine.load("example:sorelle-crossing")
    scenario.about = scenario.about.but(title=" ".join(AWKWARD_NAMES), credits=CREDIT)
    save_picture(scenario, tmp_path / "a.svg", PictureOptions(frame=False))
    root, svg = ElementTree.parse(tmp_path / "a.svg").getroot(), "{http://www.w3.org/2000/svg}"
    assert (root.findtext(f"{svg}title"), root.findtext(f"{svg}desc")) == (scenario.about.title, CREDIT)
    used = {one.get("{http://www.w3.org/1999/xlink}href")[1:] for one in root.iter(f"{svg}use")}
    assert used == {one.get("id") for one in root.find(f"{svg}defs")} != set()
    assert len(list(root.iter(f"{svg}image"))) == 1, "only the hill shading is an image"
    clipped = {id(one) for group in root.iter() if group.get("clip-path") for one in group.iter()}
    numbers = [one for one in root.iter(f"{svg}text") if id(one) not in clipped]
    assert (len(numbers) > 650, all(re.fullmatch(r"\d{4}", one.text) for one in numbers)) == (True, True)


@pytest.mark.parametrize("ruleset", ["tactical", "skirmish", "operational", "theater"])
def test_a_game_becomes_an_animation_that_follows_its_units(tmp_path, ruleset):
    game = Game(ruleset_named(ruleset), scenario := awkward(ruleset), 1)
    game.auto_play(seat_levels(scenario, ["moderate"] * 2))
    before = game.digest
    GameAnimation(game, AnimationOptions(pixels=500)).save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["comment"].decode() == f"{scenario.about.title}\n{CREDIT}"
        first, *between, last = [np.asarray(one.convert("RGB"), int) for one in ImageSequence.Iterator(gif)]
    starts, zoom = scenario.stacks(), 500 / plane.extent(scenario.board.grid)[0]
    arrived = [one.at for one in game.view(None).counters() if one.at not in starts]
    assert (len(between) > 3, bool(arrived), game.digest) == (True, True, before)
    for x, y in ((np.array(plane.centre(scenario.board.grid, at)) * zoom).astype(int) for at in arrived):
        assert np.abs(first - last)[y - 8 : y + 8, x - 8 : x + 8].mean() > 15


@pytest.mark.parametrize("name", ["sorelle-crossing", "winter-quarrel", "aller-crossing", "ister-line"])
def test_a_module_has_each_unit_in_its_hex_or_a_tray(tmp_path, name):
    scenario = engine.load(f"example:{name}")
    scenario.units |= {
        id: one.but(name=new) for (id, one), new in zip(scenario.units.items(), AWKWARD_NAMES, strict=False)
    }
    scenario.board.survey = scenario.board.survey.but(credit=CREDIT)
    assert save_module(scenario, tmp_path / "a.vmod") == []
    module, board = Module(tmp_path / "a.vmod"), scenario.board

    def names(within):
        return [traits(slot.text)[-1][0][4] for slot in module.all("PieceSlot", within)]

    placed = [
        (name, module.number_at(int(stack.get("x")), int(stack.get("y"))))
        for stack in module.all("SetupStack", module.all("Map")[0])
        for name in names(stack)
    ]
    assert sorted(placed) == sorted((unit.title, board.number(unit.at)) for unit in scenario.on_map())
    later = [unit.title for unit in scenario.units.values() if unit not in scenario.on_map()]
    assert sorted(name for window in module.all("PrivateMap") for name in names(window)) == sorted(later)
    ids = [int(slot.get("gpid")) for slot in module.all("PieceSlot")]
    assert (len(set(ids)), int(module.root.get("nextPieceSlotId")) > max(ids)) == (len(ids), True)
    fields = [fields for slot in module.all("PieceSlot") for fields, _ in traits(slot.text)]
    shown = {
        image
        for one in fields
        if one[0] in ("emb2", "piece")
        for image in split(one[-2 if one[0] == "piece" else 16], ",")
    }
    shown |= {one[2] for one in fields if one[0] == "obs"} | {one.get("image") for one in module.all("Board")}
    assert {f"images/{image}" for image in shown} == {one for one in module.files if "/" in one}
    assert Image.open(io.BytesIO(module.files["images/board.jpg"])).size == tuple(
        np.array(plane.extent(board.grid)) * 2
    )
    assert [entry.text for entry in module.root.iter("entry")] == [side.title for side in scenario.sides.values()]
    assert CREDIT in module.root.get("description")


def test_a_numbering_that_vassal_cannot_follow_is_changed_with_a_warning(tmp_path):
    scenario = battle(size=(8, 8), units=4)
    scenario.board.survey = scenario.board.survey.but(numbering=Numbering(origin="bottom_right"))
    assert "from the top left" in save_module(scenario, tmp_path / "a.vmod")[0]
    assert scenario.board.survey.numbering.origin == "bottom_right"


def test_a_pack_has_a_cover_thumbnails_and_a_safe_file_for_every_name(tmp_path):
    first = awkward()
    first.about = first.about.but(licence="CC BY 4.0", edition="1.2", credits="Thanks")
    first.board.survey = first.board.survey.but(tracing=Tracing(file="private/scan.png"))
    names = [*AWKWARD_NAMES, "same", "SAME", "../up", "con", ""]
    contents = [("a", first), ("road", files.load(*campaigns().values())), *((name, blank(2, 2)) for name in names)]
    packs.save_pack(packed(*contents), tmp_path / "a.hexpack")
    pack = packs.load_pack(tmp_path / "a.hexpack")
    about, offerings = pack.manifest.about, pack.manifest.offerings
    assert (about.title, about.author) == (first.about.title, first.about.author)
    assert (about.licence, about.edition, about.credits) == ("CC BY 4.0", "1.2", f"Thanks\n{CREDIT}")
    assert (offerings[0].briefing, offerings[1].extent) == (first.about.briefing, "A campaign of 3 scenarios")
    assert all(QImage.fromData(pack.files[one.thumbnail]).width() > 250 for one in offerings)
    assert len([path for path in packs.unpack(pack, tmp_path / "out") if path.exists()]) == 2 * len(contents) + 1
    assert (b"private" in pack.files["a.scenario.json"], bool(first.board.survey.tracing)) == (False, True)
    assert packed(*contents) == pack


def test_a_pack_brings_its_tileset_and_templates_to_a_machine_that_has_others_of_the_same_name(
    home, tmp_path, monkeypatch
):
    def own_tileset(folder, water):
        (folder / "tilesets").mkdir(parents=True)
        for name in "moor", "unused":
            (folder / f"tilesets/{name}.toml").write_text(f'based_on = "temperate"\n[colours]\nwater = "{water}"\n')

    scenario, rules = battle(), type(ruleset_named("tactical"))
    own_tileset(home, "#112233")
    change_tileset(scenario.board, "moor", find_tilesets().found["moor"]).apply(scenario)
    formation = scenario.formations[next(iter(scenario.units.values())).formation].but(name="My own")
    scenario.formations[formation.id] = formation
    scenario.units |= {unit.id: unit.but(name="Picket") for unit in scenario.units_under(formation.id)}
    save_as_template(scenario, rules.schema, rules().catalogue, formation, "My own")
    ruleset_named("tactical").reload_templates()
    pack = packed(("a", scenario))
    assert [name.split("/")[0] for name in pack.files if name.endswith(".toml")] == ["oob_templates", "tilesets"]
    monkeypatch.setenv("HEXFRONT_HOME", str(tmp_path))
    own_tileset(tmp_path, "#445566")
    theirs = engine.load(library.install(pack).folder / "a.scenario.json")
    assert (find_tilesets().of(theirs.board).colours.water, find_tilesets().found["moor"].colours.water) == (
        "#112233",
        "#445566",
    )
    assert "My own" in [one.name for nation in rules().catalogue.nations.values() for one in nation.formations.values()]
    assert engine.auto_play(theirs) == engine.auto_play(scenario)
    assert saved(packed(("a", theirs)).playable("a.scenario.json")) == saved(theirs)


def test_a_pack_repeats_the_balance_only_while_it_is_current():
    scenario = battle()
    matchup, plan = Matchup(ruleset_named("tactical"), scenario, ["weak"] * 2), Plan(4)
    remember(Study(Summary(matchup, play_batch(matchup, plan, WorkerPool())), plan))
    reworded, longer = (
        replace(scenario, about=scenario.about.but(**one)) for one in ({"licence": "CC0"}, {"turns": 9})
    )
    current, stale = (one.balance for one in packed(("a", reworded), ("b", longer)).manifest.offerings)
    assert ("4 games" in current, "weak" in current, stale) == (True, True, "")
