"""Units that go by sea from port to port."""

import pytest

from engine.rules.operational.schema.orders import Sail
from engine.rules.registry import check
from tests.support.sector import (
    DE,
    GRID,
    US,
    Sector,
    act,
    at,
    march,
    next_turn,
    ops,
    own_view,
    reloaded,
    report,
    told,
    unit,
    where,
)

HOME, FAR = (4, 2), (4, 10)


def strait(ships=1, **far_port):
    """Two allied ports, eight hexes apart, on either side of a sea that runs from edge to edge."""
    sector = Sector()
    sector.across("sea", *range(3, 10))
    sector.mark("supply_source", HOME, kind="port")
    sector.mark("supply_source", FAR, **{"kind": "port"} | far_port)
    sector.allot(US, ships=ships)
    return sector


def refusal(game, id, to=FAR):
    return game.refusal(Sail(unit=id, to=at(to)))


def test_a_unit_sails_from_port_to_port_for_its_whole_turn_and_one_of_the_allotment():
    sector = strait()
    first, second = sector.add(US, HOME, entrenched=True), sector.add(US, HOME)
    game = sector.start()
    assert own_view(game).searches(US)["Can go by sea (1 left)"] == [first, second]
    voyage = own_view(game).previews(first, at(FAR))[0]
    assert voyage in own_view(game).actions(first)
    assert own_view(game).aim(first, at(FAR)) == ""
    assert (len(voyage.path), voyage.text.startswith("Go by sea")) == (9, True)
    game.apply(voyage.order)
    assert "goes by sea to" in told(game)[-1]
    game = reloaded(game)
    sailed = unit(game, first)
    assert (where(game, first), ops(game, first), sailed.has_action, sailed.entrenched) == (at(FAR), 0, False, False)
    assert refusal(game, second) == "No sea transport is left."
    assert (refusal(next_turn(game), second), ops(game, first)) == (None, 14)
    assert set(report(game, "Forecast", game.decision.seat)) > {"Sea transport"}


def test_there_is_none_unless_the_schedule_has_some_and_unused_transport_is_lost():
    sector = strait()
    id = sector.add(US, HOME)
    sector.country(US, schedule=[{}, {"ships": 1}, {}])
    game = sector.start()
    assert [refusal(game, id) is None, *(refusal(next_turn(game), id) is None for _ in range(2))] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("unable", "not able"),
        ("inland", "must begin"),
        ("moved", "must begin"),
        ("acted", "action is spent"),
        ("fixed", "is fixed"),
        ("enemy hex", "next to an enemy hex"),
        ("too far", "within 7 hexes"),
        ("no port", "only to another"),
        ("shut", "only to another"),
        ("taken", "only to another"),
        ("land between", "only to another"),
        ("full", "full"),
    ],
)
def test_what_keeps_a_unit_from_sailing(case, reason):
    sector = strait(**{"no port": {"kind": "edge"}, "shut": {"first": 2}, "taken": {"country": US}}.get(case, {}))
    start = (4, 1) if case in ("inland", "moved") else HOME
    id = sector.add(US, start, **{"abilities": []} if case == "unable" else {})
    sector.country(US, sea_hexes=7 if case == "too far" else 8)
    if case == "fixed":
        sector.amend("formations", US, fixed={})
    elif case in ("enemy hex", "taken"):
        sector.add(DE, FAR if case == "taken" else (4, 1))
    elif case == "land between":
        sector.across("open", 6)
    elif case == "full":
        for _ in range(4):
            sector.add(US, FAR)
    game = sector.start()
    if case == "moved":
        march(game, id, HOME)
    elif case == "acted":
        act(game, id, "entrench")
    assert reason in refusal(game, id)
    assert not any(isinstance(action.order, Sail) for action in own_view(game).actions(id))


def test_an_enemy_who_sees_neither_port_learns_nothing_of_a_voyage():
    sector = strait()
    sector.side("allies", hidden=True)
    id = sector.add(US, HOME)
    game = sector.start()
    (event,) = game.apply(Sail(unit=id, to=at(FAR)))
    assert event.seen_by(game.scenario.seat_of(DE)) is None


def test_the_computer_ships_a_unit_whose_goal_is_over_the_sea():
    sector = strait()
    id = sector.add(US, HOME)
    sector.objective(16)
    game = sector.start()
    while game.view(None).turn < 3:
        game.apply(game.computer_order("strong"))
    assert GRID.hex(unit(game, id).cell).row > 10


@pytest.mark.parametrize("kind", ["port", "beachhead", "dump"])
def test_sea_transport_with_nowhere_to_go_is_reported(kind):
    scenario = strait(kind=kind).start().scenario
    assert any("two ports" in problem.message for problem in check(scenario)) == (kind == "dump")
