from collections import Counter

import pytest

from engine import check
from engine.edit.edits import put
from engine.edit.names import automatic_names
from engine.edit.transfers import Detachment, copy_forces, transfer
from engine.generate.maps import Landscape, random_board
from engine.grid.hexes import Grid
from engine.model.limits import BadInput
from engine.model.problems import errors
from engine.rules.registry import ruleset_named
from engine.rules.tactical.ruleset import Tactical
from engine.templates.catalogue import UnitTemplate
from engine.templates.muster import ForceBuilder
from engine.templates.own import OWN_NATION, save_as_template
from tests.support.makers import blank, having, saved

rule = pytest.mark.rule
RULES = ruleset_named("tactical")
AMERICANS = RULES.catalogue.nations["late_war_united_states"]


def raised(key="task_force", country="blue", scenario=None, rules=RULES, nation=AMERICANS):
    scenario = scenario or blank()
    muster = ForceBuilder(scenario, rules.schema, rules.catalogue)
    formation = muster.whole_formation(country, nation, key)
    muster.edit().apply(scenario)
    return scenario, formation


def outfitted(pieces, equipment, variation, count=1):
    scenario = blank()
    scenario.settings["variation"] = variation
    muster = ForceBuilder(scenario, RULES.schema, RULES.catalogue, by_the_book=False)
    formation = muster.formation("blue", "Company", AMERICANS).with_data(equipment=equipment)
    return [
        muster.unit(formation, UnitTemplate(name="Tanks", data={"equipment": "m4_sherman", "pieces": pieces})).data
        for _ in range(count)
    ]


@rule("ED-21", "ED-W02", "ED-W03")
@pytest.mark.parametrize(("template", "equipment", "pieces"), [(10, 7, 7), (5, 7, 4), (3, 1, 1), (20, 10, 20)])
def test_a_formations_equipment_scales_the_units_added_to_it(template, equipment, pieces):
    assert outfitted(template, equipment, 0)[0]["pieces"] == pieces


@rule("ED-21")
def test_new_units_vary_a_little_and_the_same_way_every_time():
    units = outfitted(5, 10, 10, 1000)
    for key, usual in ("pieces", 5), ("ammunition", 0):
        counts = Counter(unit[key] - usual for unit in units)
        assert [counts[change] / 1000 for change in (-1, 0, 1)] == pytest.approx([0.1, 0.8, 0.1], abs=0.03)
    assert units == outfitted(5, 10, 10, 1000)


@rule("ED-27")
@pytest.mark.parametrize(
    ("first", "count", "name"),
    [
        ("medium_tanks", 5, "Tank Company"),
        ("rifles", 6, "Infantry Battalion"),
        ("howitzers", 1, "Artillery Battalion"),
        ("howitzers", 6, "Artillery Brigade"),
    ],
)
def test_a_formation_is_named_after_its_first_unit_and_its_size(first, count, name):
    scenario = blank()
    muster = ForceBuilder(scenario, RULES.schema, RULES.catalogue)
    for formation in [muster.named_after_units("blue", None) for _ in range(2)] + [
        muster.formation("blue", "Mine", None)
    ]:
        for key in [first] + ["mortars"] * (count - 1):
            muster.unit(formation, AMERICANS.units[key])
    muster.edit().apply(scenario)
    automatic_names(scenario, RULES.staff(scenario).formation_name).apply(scenario)
    assert [one.name for one in scenario.formations.values()] == [f"1st {name}", f"2nd {name}", "1st Mine"]


@rule("ED-24")
@pytest.mark.parametrize("budget", [300, 1500, 20_000])
@pytest.mark.parametrize(
    "nation", ["late_war_germany", next(key for key in RULES.catalogue.nations if "great_war" in key)]
)
def test_random_forces_come_within_a_tenth_of_their_budget(budget, nation):
    scenario = blank()
    put("countries", scenario.countries["blue"].but(nation=nation)).apply(scenario)
    RULES.forces_to_budget(scenario, {"blue": budget, "red": 2 * budget}, 5).apply(scenario)
    values = [sum(map(RULES.staff(scenario).value, scenario.units_of_side(side))) for side in scenario.sides]
    assert values == pytest.approx([budget, 2 * budget], rel=0.1)
    assert scenario.countries["red"].nation in RULES.catalogue.nations[nation].opponents


@rule("ED-34")
@pytest.mark.parametrize("defender", ["blue", "red"])
def test_random_deployment_places_orders_fortifies_and_chooses_objectives(defender):
    scenario = RULES.new_scenario(random_board(Grid(30, 22), Landscape(seed=2)))
    for country in "blue", "red", "blue", "red":
        raised("rifle_company" if country == defender else "tank_company", country, scenario)
    RULES.random_deployment(scenario, 1, defender=defender).apply(scenario)
    assert errors(check(scenario)) == []
    assert {(scenario.side_of(one) == defender, one.orders.stance) for one in scenario.formations.values()} == {
        (True, "defend"),
        (False, "attack"),
    }
    assert [objective.owner for objective in scenario.objectives.values()] == [defender] * 3
    infantry = {unit.at for unit in scenario.units_of_side(defender) if RULES.staff(scenario).digs_in(unit)}
    assert having(scenario.board, "fort") < infantry
    assert len(having(scenario.board, "fort")) == len(infantry) // 2 == 4


def test_a_formation_changes_sides_with_all_under_it_but_never_joins_itself():
    scenario, task_force = raised()
    whole = Detachment.of(scenario, [task_force.id], ())
    with pytest.raises(BadInput, match="part of itself"):
        transfer(scenario, whole, "blue", whole.formations[-1].id)
    transfer(scenario, whole, "red", None).apply(scenario)
    assert len(scenario.units_of_side("red")) == len(scenario.units) == len(scenario.units_under(task_force.id))


def test_a_copy_brings_its_own_equipment_without_touching_what_is_there():
    (source, company), (target, _) = raised("tank_company"), raised("tank_company")
    put("equipment", source.lists["equipment"]["m4_sherman"].with_data(speed=1)).apply(source)
    before = saved(target)
    edit, copies = copy_forces(
        target, RULES.schema, Detachment.of(source, [company.id], ()).alone(source, RULES.schema), "red", None
    )
    undo, _ = edit.apply(target)
    assert [RULES.staff(target).value(unit) for unit in copies.units] == list(
        map(RULES.staff(source).value, source.units.values())
    )
    assert (
        len(target.units),
        len(target.lists["equipment"]),
        target.lists["equipment"]["m4_sherman"].data["speed"],
    ) == (6, 3, 13)
    undo.apply(target)
    assert saved(target) == before


def test_a_saved_template_raises_the_same_formation_again_edited_equipment_included():
    source, task_force = raised()
    put("equipment", source.lists["equipment"]["m4_sherman"].with_data(speed=1)).apply(source)
    put("formations", task_force := task_force.with_data(morale=9)).apply(source)
    for name in "5-я гв. ТА", "<b>&":
        save_as_template(source, RULES.schema, RULES.catalogue, task_force, name)
    rules = Tactical()
    own = rules.catalogue.nations[OWN_NATION]
    assert rules.catalogue.faults == []
    copy, formation = raised(
        next(key for key, one in own.formations.items() if one.name == "<b>&"), rules=rules, nation=own
    )
    assert (formation.name, formation.data["morale"], len(copy.formations)) == ("1st <b>&", 9, 3)
    assert list(map(rules.staff(copy).report, copy.units.values())) == list(
        map(RULES.staff(source).report, source.units.values())
    )
