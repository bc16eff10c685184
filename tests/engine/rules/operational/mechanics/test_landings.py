"""Landing craft and ships."""

import pytest

from engine.edit.edits import PaintIds
from engine.rules.operational.schema.orders import Attack, Shell
from engine.rules.registry import check
from tests.support.arena import of_kind
from tests.support.sector import (
    DE,
    GRID,
    RULES,
    TARGET,
    UK,
    US,
    Sector,
    act,
    at,
    attack,
    end,
    march,
    may,
    next_turn,
    ops,
    own_view,
    steps,
    unit,
)

rule = pytest.mark.rule


def coast(lane=True):
    """Sea down to row 11, a beach in row 12, and a lane to it in column 4."""
    sector = Sector(supplied=False)
    sector.across("sea", *range(12)), sector.across("beach", 12), sector.own("axis", [12])
    if lane:
        PaintIds("sea_lane", GRID.cells(map(at, range(12))), "allies").apply(sector.scenario)
    return sector


def craft(sector, row=11, **data):
    return sector.add(US, row, mode="amphibious", **data)


@rule("OPR-40")
def test_landing_craft_keep_to_their_lane_defend_at_one_and_leave_it_only_by_landing():
    sector = coast().always("-")
    id, enemy = craft(sector, 0), sector.add(DE, 13)
    game = sector.start()
    assert set(own_view(game).reach(id)) == {at(row) for row in range(1, 13)}
    assert not may(game, id, "land")
    march(game, id, 12), next_turn(game)
    assert game.refusal(Attack(at=TARGET, units=(id,))).endswith("It has not landed.")
    assert {place.row for place in own_view(game).reach(id)} == set(range(12))
    assert attack(end(game), enemy, on=12)["defence"] == 1
    act(end(game), id, "land")
    assert at(11) not in own_view(game).reach(id)
    assert attack(game, id)["attack"] > 0


@rule("OPR-41")
@pytest.mark.parametrize(
    ("stacked", "fort", "dice", "hits_on"),
    [([], 0, 0, 7), ([2], 0, 2, 6), ([4], 0, 3, 6), ([4], 4, 3, 5), ([4, 4], 4, 3, 4)],
)
def test_the_dice_of_a_landing_follow_the_enemy_steps_in_range_and_are_shown_first(stacked, fort, dice, hits_on):
    sector = coast()
    id = craft(sector, 12)
    for place, count in (15, 4), *((14, count) for count in stacked):
        sector.add(DE, place, **steps(count))
    if fort:
        sector.mark("strongpoint", 13, steps=fort)
    (landing,) = (one for one in own_view(sector.start()).actions(id) if one.order.deed == "land")
    assert landing.text.endswith(f"{dice} dice, each hitting on {hits_on}+" if dice else "no dice")
    for game in sector.trials(15):
        (facts,) = of_kind(game.apply(landing.order), "land")
        assert (len(facts["rolls"]), unit(game, id).steps) == (
            dice,
            3 - sum(roll >= hits_on for roll in facts["rolls"]),
        )


@rule("OPR-42")
@pytest.mark.parametrize(
    ("movement", "keeps_action", "left"), [("full", False, 14), ("half", True, 7), ("none", True, 0)]
)
def test_the_designer_chooses_what_a_unit_has_left_after_landing(movement, keeps_action, left):
    sector = coast()
    sector.rules("landings", movement=movement, keeps_action=keeps_action)
    id = craft(sector)
    game = sector.start()
    march(game, id, 12), act(game, id, "land")
    assert (ops(game, id), unit(game, id).has_action) == (left, keeps_action)
    assert ops(next_turn(game), id) == 14


@rule("OPR-68")
def test_all_ships_bombard_but_only_some_give_shifts_or_interdict():
    sector = coast().always("-")
    sector.mark("strongpoint", 13, steps=4)
    templates = RULES.catalogue.nations[UK].units
    battleship, destroyers = (sector.add(US, 10, **templates[key].data) for key in ("battleships", "destroyers"))
    id = sector.add(US, 12)
    game = sector.start()
    assert [game.refusal(Shell(unit=ship, at=TARGET)) for ship in (battleship, destroyers)] == [None, None]
    assert [bool(game.refusal(Shell(unit=ship, at=TARGET, interdict=True))) for ship in (battleship, destroyers)] == [
        False,
        True,
    ]
    assert game.refusal(Attack(at=TARGET, units=(id, battleship))).endswith("gives no shifts.")
    assert attack(game, id, destroyers)["shifts"]["Artillery"] == 1
    assert max(place.row for place in own_view(game).reach(battleship)) == 11


def test_landing_craft_whose_lane_reaches_no_beach_are_reported():
    sector = coast()
    craft(sector, 3), sector.add(DE, 20)
    assert not [one for one in check(sector.scenario) if one.severity == "error"]
    PaintIds("sea_lane", GRID.cells([at(8)]), "").apply(sector.scenario)
    (problem,) = (one for one in check(sector.scenario) if one.severity == "error")
    assert ("no sea lane leads it to a beach" in problem.message, problem.at) == (True, at(3))
