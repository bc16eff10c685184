"""What the computer does with its turn."""

import pytest

from engine.examples import examples
from engine.formats import files
from engine.play.game import Game
from tests.support.arena import of_kind
from tests.support.makers import true_state
from tests.support.sector import (
    DE,
    GRID,
    GUNS,
    RING,
    RULES,
    SUPPORT,
    TRUCK,
    US,
    Sector,
    at,
    end,
    owner,
    steps,
    unit,
    where,
)

competent = pytest.mark.parametrize("level", ["moderate", "strong"])


def played(sector, level, turns=1, seat="allies"):
    """The other side does nothing."""
    game = sector.start()
    while game.decision and game.view(None).turn <= turns:
        game.apply(game.computer_order(level)) if game.decision.seat == seat else end(game)
    return game


@competent
def test_it_masses_from_several_hexes_with_its_guns_and_declines_a_hopeless_attack(level):
    sector = Sector()
    for col in 3, 4, 5:
        sector.add(US, (col, 11))
    sector.add(US, 10, **GUNS, guns={})
    sector.add(DE, 13, entrenched=True)
    first = of_kind(played(sector, level).events, "combat")[0]
    assert (first["column"] >= 7, dict(first["shifts"])["Tactical"] >= 4, dict(first["shifts"])["Artillery"]) == (
        True,
        True,
        2,
    )
    sector = Sector()
    sector.paint("city", 13), sector.add(US, 12), sector.add(DE, 13, **steps(4, defence=12), entrenched=True)
    assert not of_kind(played(sector, level, 2).events, "combat")


@competent
def test_it_surrounds_an_enemy_that_it_cannot_shift(level):
    sector = Sector().always("-")
    sector.objective(13)
    units, _ = [sector.add(US, 11) for _ in range(4)], sector.add(DE, 13, attack=[1, 1, 1])
    game = played(sector, level, 3)
    assert all(any(GRID.distance(where(game, id), way_out) <= 1 for id in units) for way_out in RING)


@competent
def test_defenders_spread_across_the_enemys_front_dig_in_and_take_replacements(level):
    sector = Sector()
    sector.formation(DE, orders={"stance": "defend"})
    units = [sector.add(DE, 14, steps=count) for count in (3, 3, 3, 2)]
    for col in 2, 4, 6:
        sector.add(US, (col, 11), **steps(3, 6, 30))
    game = played(sector, level, 4, "axis")
    assert len({where(game, id).col for id in units}) >= 2
    assert [unit(game, id).steps for id in units] == [3] * 4
    assert sum(unit(game, id).entrenched for id in units) >= 3


@competent
def test_a_truck_follows_its_division_and_engineers_mend_its_bridge(level):
    sector = Sector(supplied=False)
    sector.link("road", 0, 25), sector.river(8, "major_river", "blown_bridge")
    sector.mark("supply_source", 0), sector.objective(20)
    tanks, truck = sector.add(US, 4, movement="tracked"), sector.add(US, 2, **TRUCK, truck={})
    sector.add(US, 4, **SUPPORT, abilities=["repair"])
    game = played(sector, level, 7)
    assert (owner(game, 20), unit(game, tanks).supplied, where(game, truck).row > 12) == ("Allies", True, True)


@pytest.mark.parametrize(
    ("orders", "row"),
    [
        ({"stance": "attack", "hold_until": 3}, 2),
        ({"stance": "defend"}, 2),
        ({"stance": "attack"}, 13),
        ({"stance": "stay"}, 2),
        ({"stance": None}, 13),
    ],
)
def test_it_obeys_the_designers_orders(orders, row):
    sector = Sector()
    sector.objective(13), sector.formation(US, orders=orders)
    id = sector.add(US, 2)
    assert GRID.distance(where(played(sector, "strong", 2), id), at(row)) == 0


@pytest.mark.slow
def test_the_landing_gets_ashore_builds_up_supply_and_pushes_inland():
    game = Game(RULES, files.load(examples()["normandy"]), 1)
    assert len(game.scenario.units) >= 80

    def ashore_by(turn):
        while game.view(None).turn < turn:
            game.apply(game.computer_order("moderate"))
        state = true_state(game)
        own = [one for one in state.forces[0] if not one.afloat]
        return len(own), sum(one.supplied for one in own), int((state.owners == 0).sum()), len(state.supply[US])

    first, later = ashore_by(2), ashore_by(8)
    assert first[0] >= 25
    assert later[0] >= 55
    assert later[1] >= 0.75 * later[0]
    assert (later[2] > 2.5 * first[2], later[3] > 1.5 * first[3]) == (True, True)
    assert sum(flag.holder == "allies" for flag in game.view(None).flags()) >= 3


@pytest.mark.parametrize(
    ("line", "goal", "action"), [("rail", 25, "rail"), ("rail", (9, 0), None), ("road", 25, "truck")]
)
def test_a_unit_with_far_to_go_takes_transport_that_goes_its_way(line, goal, action):
    sector = Sector()
    sector.allot(US, trains=1, trucks=1), sector.link(line, 0, 12)
    sector.formation(US, orders={"stance": "attack", "waypoints": [at(goal)]})
    sector.add(US, 0, capacity=2, extended=0)
    kinds = {event.kind for event in played(sector, "strong").events}
    assert kinds & {"rail", "truck"} == {action} - {None}
