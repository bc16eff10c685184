"""What is published holds nothing that is the designer's alone, and a side's secrets only where that side reads."""

import zipfile

import pypdfium2
import pytest

import engine
from engine.formats import library
from engine.model.triggers import Trigger
from engine.rules.registry import ruleset_named
from engine.templates.muster import ForceBuilder
from studio.publish.packing import build_pack, cover_for
from studio.publish.printing.booklet import Booklet
from studio.publish.printing.pages import PrintOptions
from studio.publish.vassal import save_module
from tests.support.makers import battle, blank
from tests.support.vassal import Module, split, traits

fault = pytest.mark.fault
pytestmark = pytest.mark.usefixtures("qapp")
RULES = ruleset_named("tactical")


def write_templates(home, nation, equipment=""):
    for folder, text in ("nations", nation), ("equipment", equipment):
        (home / "oob_templates/tactical" / folder).mkdir(parents=True, exist_ok=True)
        (home / "oob_templates/tactical" / folder / "private.toml").write_text(text, encoding="utf-8")
    RULES.reload_templates()


def tank(id, name, speed):
    return f'[{id}]\nname = "{name}"\nshort = "T"\nrole = "tank"\nroad_kmh = {3 * speed}\n'


def nation(**units):
    lines = [f'{id} = {{ name = "{name}", data = {{ equipment = "{id}" }} }}' for id, name in units.items()]
    return '# Commentword\nname = "Quillonia"\nperiod = "1944"\n[units]\n' + "\n".join(lines)


def with_unit(scenario, key, template):
    muster = ForceBuilder(scenario, RULES.schema, RULES.catalogue)
    muster.unit(muster.formation("blue", "Guard", None), RULES.catalogue.nations[key].units[template])
    muster.edit().apply(scenario)
    return scenario


def packed(scenario, title="Pack"):
    return build_pack([("a", scenario)], cover_for([("a", scenario)], title=title))


@fault("K1")
def test_a_private_nation_stays_out_of_a_pack_that_only_has_a_namesake_of_its_unit(home):
    scenario = battle()
    namesake = next(iter(scenario.units.values())).name.split(" ", 1)[1]
    write_templates(home, nation(cromwell=namesake))
    assert [name for name in packed(scenario).files if name.endswith(".toml")] == []


@fault("K1")
def test_a_pack_has_only_the_private_templates_and_equipment_that_are_used(home):
    equipment = tank("my_tank", "Usedtank", 17) + tank("my_next", "Secrettank", 18)
    write_templates(home, nation(my_tank="Usedtroop", my_next="Secrettroop"), equipment)
    scenario = with_unit(with_unit(blank(), "private", "my_tank"), "private", "my_next")
    del scenario.units["u2"]
    scenario.units["u1"] = scenario.units["u1"].but(notes="Noteword")
    files = packed(scenario).files
    templates = b"".join(content for name, content in files.items() if name.endswith(".toml"))
    assert (b"Usedtroop" in templates, b"Usedtank" in templates) == (True, True)
    assert [word for word in (b"Secret", b"Commentword", b"Noteword") if word in b"".join(files.values())] == []


@fault("L8")
def test_two_packs_and_the_player_each_keep_their_own_equipment_under_one_id(home):
    packs = []
    for speed in 11, 12:
        write_templates(home, nation(my_tank="Troop"), tank("my_tank", "Tank", speed))
        packs.append(packed(with_unit(blank(), "private", "my_tank"), f"Pack {speed}"))
    write_templates(home, nation(my_tank="Troop"), tank("my_tank", "Tank", 13))
    first = engine.load(library.install(packs[0]).folder / "a.scenario.json")
    library.install(packs[1])
    RULES.reload_templates()
    for key in [key for key in RULES.catalogue.nations if key.startswith("private")]:
        with_unit(first, key, "my_tank")
    speeds = [first.lists["equipment"][unit.data["equipment"]].data["speed"] for unit in first.units.values()]
    assert (speeds[:3], RULES.catalogue.lists["equipment"]["my_tank"].data["speed"]) == ([11, 11, 12], 13)


def with_secrets(ruleset="tactical"):
    """Each word that one side alone may read begins with that side's id."""
    scenario = battle(size=(12, 10), units=16, ruleset=ruleset)
    scenario.about = scenario.about.but(briefing="Commonword")
    scenario.units = {
        id: unit.but(name=f"{scenario.side_of(unit)}unit", notes="Noteword") for id, unit in scenario.units.items()
    }
    turn = [{"turn": {"turn": 2}}]
    for id, side in scenario.sides.items():
        scenario.sides[id] = side.but(briefing=f"{id}plan")
        late = scenario.formations[scenario.units_of_side(id)[-1].formation]
        scenario.formations[late.id] = late.but(name=f"{id}reserve", arrival={"turn": 3, "entry": (0, 4)})
        then = [{"message": {"text": f"{id}message", "side": id}}, {"message": {"text": "Bulletinword"}}]
        scenario.triggers[id] = Trigger(id=id, name=f"{id}ambush", when=turn, then=then)
        after = [{"fired": {"trigger": id}}]
        scenario.triggers[f"{id}2"] = Trigger(id=f"{id}2", name="Bonus", when=after, then=[{"points": {"side": id}}])
    return scenario


def secrets_in(text):
    kinds = "plan", "message", "ambush", "reserve", "unit"
    return {(side, kind) for side in ("blue", "red") for kind in kinds if side + kind in text}


def printed(scenario, tmp_path):
    """The text of each page."""
    Booklet(scenario, PrintOptions()).save(tmp_path / "a.pdf")
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes())]


@fault("K2")
def test_a_designers_notes_are_not_published(tmp_path):
    assert "Noteword" not in "".join(printed(with_secrets(), tmp_path))
    save_module(with_secrets(), tmp_path / "a.vmod")
    with zipfile.ZipFile(tmp_path / "a.vmod") as module:
        assert not any(b"Noteword" in module.read(name) for name in module.namelist())


@fault("K3")
def test_each_sides_secrets_are_printed_on_its_own_pages_and_no_others(tmp_path):
    pages = printed(with_secrets(), tmp_path)
    assert ("Commonword" in pages[0], "Bulletinword" in pages[0], len(secrets_in("".join(pages)))) == (True, True, 10)
    for page in pages:
        owners = {side for side in ("blue", "red") if f"{side.title()} only" in page}
        assert len(owners) <= 1
        assert {side for side, _ in secrets_in(page)} <= owners
        assert owners or "Counters of" not in page, "a counter shows where it starts"


def hiding(slot):
    """Who may see a counter, and who has hidden it."""
    return next(((fields[4], state) for fields, state in traits(slot.text) if fields[0] == "hide"), None)


@fault("K4")
def test_each_sides_briefing_set_up_and_reinforcements_are_under_its_seat_in_vassal(tmp_path):
    save_module(with_secrets(), tmp_path / "a.vmod")
    module = Module(tmp_path / "a.vmod")
    help = module.files["briefing.html"].decode()
    assert (secrets_in(help), "Commonword" in help, "Bulletinword" in help) == (set(), True, True)
    on_map = module.all("PieceSlot", module.all("Map")[0])
    assert {(traits(slot.text)[-1][0][4], *hiding(slot)) for slot in on_map} == {
        ("blueunit", "sides:Blue", "Blue"),
        ("redunit", "sides:Red", "Red"),
    }
    for window, side in zip(module.all("PrivateMap"), ("blue", "red"), strict=True):
        assert (window.get("side"), window.get("visible")) == (side.title(), "false")
        assert {traits(slot.text)[-1][0][4] for slot in module.all("PieceSlot", window)} == {f"{side}unit"}
    assert not secrets_in("".join(slot.text for slot in module.all("PieceSlot", module.all("PieceWindow")[0])))


def test_counters_start_in_view_or_face_down_where_the_rules_show_them_so(tmp_path):
    scenario = battle(size=(12, 10), units=8, ruleset="skirmish")
    scenario.sides = {id: side.but(name="Same: name") for id, side in scenario.sides.items()}
    save_module(scenario, tmp_path / "a.vmod")
    module = Module(tmp_path / "a.vmod")
    slots = module.all("PieceSlot", module.all("Map")[0])
    masks = {
        (split(fields[6].removeprefix("sides:"), ":")[0], split(state, ";")[0])
        for slot in slots
        for fields, state in traits(slot.text)
        if fields[0] == "obs"
    }
    assert {hiding(slot)[1] for slot in slots} == {"null"}
    assert masks == {(seat.text, seat.text) for seat in module.root.iter("entry")}
    assert len(masks) == 2
