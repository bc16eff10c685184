"""The theater reserve, special forces, missiles and campaigns beyond the map."""

import pytest

from engine.edit.edits import put
from engine.rules.theater.mechanics import campaigns
from engine.rules.theater.schema.orders import Special
from tests.support.arena import of_kind
from tests.support.front import (
    BLUE,
    RED,
    RULES,
    Front,
    at,
    flying,
    items,
    morale,
    part,
    share,
    turn,
    turns,
    unit,
    where,
)
from tests.support.makers import true_state
from tests.support.sector import report


def paratroops(front, side=RED, role="airborne", plain=100):
    return front.add(side, None, part(plain=plain), role=role)


def drop(id, place):
    return [Special(reserve=id, at=at(place))]


def atlantic(front, **states):
    """The library's three campaigns."""
    for id, entry in RULES.catalogue.lists["campaigns"].items():
        put("campaigns", entry.with_data(**{"state": states[id]} if id in states else {})).apply(front.scenario)
    return front


def chances(game, id):
    return [campaigns.chance(true_state(game), id, side) for side in (0, 1)]


@pytest.mark.rule("THR-54")
def test_one_reserve_unit_is_picked_each_turn_and_can_be_unpicked():
    front = Front()
    first, second, line, game = paratroops(front), paratroops(front), front.add(RED, 2), front.start()
    assert game.refusal(*drop(line, 20)) == "That unit is not in your theater reserve."
    turn(game, [*drop(first, 20), Special()])
    assert (where(game, first), where(game, second)) == (None, None)
    turn(game, drop(first, 20) + drop(second, 22))
    assert (where(game, first), where(game, second)) == (None, at(22))


@pytest.mark.rule("THR-54", "THR-W14")
def test_the_last_drop_is_on_turn_ten_of_twenty_but_units_can_still_go_overseas():
    (front := Front()).entry("campaigns", "north", first={"chance": 0}, second={"chance": 0})
    id = paratroops(front)
    game = turns(front.start(), 9)
    assert (game.view(None).turn, game.refusal(*drop(id, 20))) == (10, None)
    turn(game)
    assert game.refusal(*drop(id, 20)) == "There are no landings in the last 10 turns."
    turn(game, [Special(reserve=id, campaign="north")])
    assert report(game, "Reserves", RED)[id][0] == "Sent to North"


@pytest.mark.rule("THR-55")
@pytest.mark.parametrize(
    ("role", "row", "lands"),
    [("marine", 20, True), ("marine", 18, False), ("airborne", 18, True), ("airborne", 2, False)],
)
def test_marines_abort_inland_and_anybody_over_a_full_hex_without_loss(role, row, lands):
    (front := Front()).paint("sea", 21), front.add(RED, 2), front.add(RED, 2)
    id, game = paratroops(front, role=role), front.start()
    aborts = of_kind(turn(game, drop(id, row)), "abort")
    assert (where(game, id), len(aborts), items(game, id) == 100) == ((at(row), 0, False) if lands else (None, 1, True))
    assert lands or game.refusal(*drop(id, 16)) is None


@pytest.mark.rule("THR-56")
@pytest.mark.parametrize(
    ("pm", "aircraft", "col", "lost", "tired"),
    [
        (False, 0, 11, 6, 10),
        (True, 0, 11, 3, 20),
        (False, 2499, 11, 10, 10),
        (False, 0, 1, 8, 10),
        (True, 99_999, 1, 30, 20),
    ],
)
def test_a_landing_costs_more_by_day_under_aircraft_and_deep_behind_the_line(pm, aircraft, col, lost, tired):
    (front := Front()).aircraft("hawk", BLUE, count=aircraft), pm and front.night()
    id, game = paratroops(front), front.start()
    turn(game, drop(id, (col, 20)))
    assert (100 - items(game, id), 100 - unit(game, id).readiness) == (lost, tired)


@pytest.mark.rule("THR-57")
@pytest.mark.parametrize(("defence", "taken"), [({"plain": 1}, True), ({"bunker": 9000}, False)])
def test_a_landing_on_the_enemy_has_surprise_and_must_take_the_hex_or_die(defence, taken):
    (front := Front()).rules("special", day_loss=0, day_fatigue=0, depth=99), front.aircraft("jet", RED)
    front.side(BLUE, anti_aircraft=0), front.add(BLUE, 20, part(**defence))
    id, game = paratroops(front, plain=250), front.start()
    combat = of_kind(turn(game, [*drop(id, 20), flying("jet", support=100)]), "combat")[0]
    assert (combat["lethality"][0], combat["artillery"][0]) == (166, 16.6)
    assert unit(game, id).status == ("active" if taken else "lost")
    assert where(game, id) == (at(20) if taken else None)


@pytest.mark.rule("THR-58", "THR-59")
def test_raids_use_up_teams_at_the_end_of_the_turn_unless_they_are_cancelled():
    (front := Front()).aircraft("hawk", BLUE), front.rules("air", recovery=0), front.side(BLUE, stockpile=1000)
    game, raids = front.start(), Special(teams=(3, 0, 1))
    assert game.refusal(Special(teams=(41,))) == "There are only 40 teams and 30 salvos."
    turn(game, [raids, Special()]), game.apply(raids)
    hawks = true_state(game).wings["hawk"]
    assert (true_state(game).now.teams[0], hawks.count) == (40, 100)
    turns(game, 2)
    assert (
        true_state(game).now.teams[0],
        70 <= hawks.count <= 97,
        hawks.readiness,
        true_state(game).now.stockpiles[1],
    ) == (
        36,
        True,
        85,
        999,
    )


@pytest.mark.rule("THR-59")
def test_a_rear_area_raid_has_a_chance_of_the_stockpile_in_a_thousand():
    front = Front()
    taken = (
        turn(game, [Special(teams=(0, 0, 10))]) and 300 - true_state(game).now.stockpiles[1]
        for game in front.trials(40)
    )
    assert share(taken) == pytest.approx(3, abs=0.6)


@pytest.mark.rule("THR-60")
def test_each_port_raid_tires_one_arrival_and_teams_with_no_target_are_kept():
    (
        (front := Front()).formation(BLUE, "late", {"turn": 2, "entry": at(25)}),
        front.rules("postures", forward={"recovery": 0}),
    )
    units, game = [front.add(BLUE, None, part(), part(50), corps="late") for _ in range(2)], front.start()
    turn(game, [Special(teams=(0, 5))])
    assert true_state(game).now.teams[0] == 40
    for teams, hit in (1, [55, 75]), (5, [55, 55]):
        turn(trial := turns(game.again(1), 1), [Special(teams=(0, teams))])
        assert (sorted(unit(trial, id).readiness for id in units), true_state(trial).now.teams[0]) == (
            hit,
            40 - hit.count(55),
        )


@pytest.mark.rule("THR-62")
@pytest.mark.parametrize(("chemical", "worked"), [(True, 30), (False, 15)])
def test_missiles_go_in_salvos_of_twelve_and_half_fail_without_chemicals(chemical, worked):
    front, raids = Front(chemical=chemical), []
    for game in front.trials(20):
        raids.append(of_kind(turn(game, [Special(salvos=(10, 0, 20))]), "raids")[0]["raids"])
    assert (share(raids), true_state(game).now.missiles) == (pytest.approx(worked, abs=1.5), [0, 0])
    assert game.refusal(Special(salvos=(1,))) == "There are only 40 teams and 0 salvos."
    assert front.start().refusal(Special(salvos=(0, 0, 0, 1))) == "Missiles cannot gather intelligence."


@pytest.mark.slow
@pytest.mark.rule("THR-07")
def test_with_special_operations_off_only_the_campaigns_default_forces_fight():
    front = atlantic(Front(special_operations=False), atlantic="first")
    id, states = paratroops(front), []
    for game in front.trials(8):
        assert (
            game.refusal(*drop(id, 20))
            == game.refusal(Special(teams=(1,)))
            == "Special operations are off in this game."
        )
        game.auto_play({RED: "strong", BLUE: "strong"})
        states.append(true_state(game).now.campaigns)
    assert ({one["iceland"] for one in states}, {one["norway"] for one in states}) == (
        {"unattacked"},
        {"contested", "first"},
    )
    assert (unit(game, id).status, true_state(game).now.teams, true_state(game).now.missiles) == (
        "reserve",
        [40, 20],
        [360, 0],
    )


@pytest.mark.slow
@pytest.mark.rule("THR-63")
@pytest.mark.parametrize(("first", "second", "won"), [(100, 100, (1, 0)), (0, 100, (0, 1)), (50, 50, (0.5, 0.25))])
def test_a_contested_campaign_tests_for_the_first_side_and_then_the_second(first, second, won):
    (front := Front()).entry("campaigns", "north", first={"chance": first}, second={"chance": second})
    front.entry("campaigns", "south", state="unattacked", first={"chance": 100})
    states = [true_state(turns(game, 1)).now.campaigns for game in front.trials(150 if first == 50 else 5)]
    assert [share(one["north"] == state for one in states) for state in ("first", "second")] == pytest.approx(
        won, abs=0.1
    )
    assert {one["south"] for one in states} == {"unattacked"}


@pytest.mark.rule("THR-64")
@pytest.mark.parametrize(
    ("side", "sea", "expected"),
    [(None, "contested", [3.33, 1]), (RED, "first", [6.66, 0]), (BLUE, "second", [1.665, 2])],
)
def test_reserves_and_the_sea_move_the_odds_in_a_land_campaign(side, sea, expected):
    front = atlantic(Front(), atlantic=sea)
    red, blue, game = paratroops(front, plain=500), paratroops(front, BLUE, plain=500), front.start()
    turn(game, *([Special(reserve=id, campaign="norway")] * (side == own) for id, own in ((red, RED), (blue, BLUE))))
    assert chances(game, "norway") == pytest.approx(expected)


@pytest.mark.rule("THR-65")
@pytest.mark.parametrize(
    ("opening", "plain", "expected"), [({"norway": "first"}, 250, [10, 5]), ({"atlantic": "first"}, 9000, [50, 0])]
)
def test_a_locked_campaign_opens_with_another_and_starts_when_a_unit_is_sent(opening, plain, expected):
    front = atlantic(Front())
    order = Special(reserve=paratroops(front, plain=plain), campaign="iceland")
    assert front.start().refusal(order) == "That campaign has not opened."
    turn(game := atlantic(front, **opening).start())
    assert report(game, "Strategic")["Iceland"] == ("Unattacked",)
    assert of_kind(turn(game, [order]), "assault") == [{"campaign": "iceland", "side": RED}]
    assert chances(game, "iceland") == pytest.approx(expected)


@pytest.mark.rule("THR-66")
@pytest.mark.parametrize(
    ("states", "odds", "lost"),
    [
        ({"atlantic": "second", "norway": "second"}, [2, 5], 0),
        ({}, [2, 3], 20),
        ({"norway": "first", "iceland": "first"}, [6, 3], 40),
        ({"atlantic": "first"}, [2, 3], 50),
    ],
)
def test_land_campaigns_sway_the_sea_which_sets_a_convoys_losses(states, odds, lost):
    (front := atlantic(Front(), **states)).entry("convoys", "first", side=BLUE, turn=1)
    front.formation(BLUE, "late", {"entry": at(25)}, convoy="first")
    id, game = front.add(BLUE, None, corps="late"), front.start()
    assert chances(game, "atlantic") == odds
    turn(game)
    assert (where(game, id), items(game, id), true_state(game).now.stockpiles[1]) == (at(25), 100 - lost, 400 - lost)


@pytest.mark.rule("THR-76")
def test_losing_a_campaign_costs_every_member_of_the_side_morale():
    (front := Front()).entry("campaigns", "north", first={"chance": 100}), front.country("green", BLUE)
    assert morale(turns(front.start(), 3)) == {RED: 100, BLUE: 95, "green": 95}
