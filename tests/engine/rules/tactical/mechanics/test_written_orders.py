import pytest

from engine.grid.hexes import Hex
from engine.rules.tactical.schema.orders import EndTurn, Fire, Move, Write
from tests.support.arena import Arena, altered, hand_to, is_likely, kit, next_turn, of_kind, state, weapon, where

rule = pytest.mark.rule
TANK = kit(weapon(hit=1, reach=8), armour=(60, 60))


def drilled(count=1, morale=7):
    """Blue's units stand in a file from row 2, and Red has a tank in row 9. Blue always acts first."""
    arena = Arena(rows=40)
    arena.rules(written_orders=True)
    arena.rules("movement", settling=0)
    arena.formation("blue", "blue", morale=morale, control=10), arena.formation("red", "red", control=1)
    units = [arena.add("blue", 2 + place, TANK) for place in range(count)]
    return arena, units, arena.add("red", 9, TANK, col=5)


def begin(game, *orders):
    for order in orders:
        game.apply(order)
    return next_turn(game)


def march(unit, *hexes):
    return Write(unit=unit, duty="move", hexes=[Hex(*at) for at in hexes])


def dispatch(game, unit):
    return of_kind(game.apply(march(unit, (0, 0))), "dispatch")[0]


@rule("OPT-01", "OPT-02")
def test_orders_are_written_freely_before_play_and_each_step_must_follow_them():
    arena, (marcher, follower, idler), _ = drilled(3)
    game = arena.start()
    assert game.decision.kind == "setup"
    begin(game, march(marcher, (2, 6), (0, 0)), Write(unit=follower, duty="follow", leader=marcher))
    assert not of_kind(game.events, "dispatch")
    assert (game.view("blue").reach(idler), game.view("blue").route(marcher)) == ([], ((2, 6), (0, 0)))
    assert game.refusal(Move(unit=marcher, to=Hex(2, 1))) == "Its written order does not take it that way."
    game.apply(Move(unit=marcher, to=Hex(2, 5)))
    assert game.refusal(Move(unit=marcher, to=Hex(2, 6)))
    game.apply(Move(unit=marcher, to=Hex(2, 4)))
    assert game.view("blue").reach(follower) == [(2, 4)]
    assert dict(game.view("blue").report(follower))["Written order"] == f"Follow {marcher}"


@rule("OPT-02")
def test_a_unit_goes_round_terrain_and_fire_support_halts_once_it_is_in_range():
    arena, (marcher, gunner), _ = drilled(2)
    arena.paint("lake", 4, col=2), arena.paint("lake", 4, col=1)
    game = begin(arena.start(), march(marcher, (2, 5)), Write(unit=gunner, duty="support", hexes=[Hex(2, 13)]))
    game.apply(Move(unit=marcher, to=Hex(2, 5)))
    assert where(game, marcher) == (2, 5)
    assert min(arena.board.grid.distance(at, Hex(2, 13)) for at in game.view("blue").reach(gunner)) == 8


@rule("OPT-02")
def test_a_unit_under_fire_may_leave_its_order_to_step_into_cover():
    arena, (unit,), enemy = drilled()
    arena.paint("woods", 1), arena.paint("woods", 0)
    arena.scenario.units[enemy] = arena.scenario.units[enemy].but(at=(2, 8))
    game = begin(arena.start())
    assert game.view("blue").reach(unit) == []
    hand_to(game, "red").apply(Fire(unit=enemy, at=Hex(2, 2)))
    assert next_turn(game).view("blue").reach(unit) == [(2, 1)]
    game.apply(Move(unit=unit, to=Hex(2, 1)))
    assert game.view("blue").reach(unit) == []


@rule("OPT-03", "OPT-04", "OPT-05")
def test_one_order_a_turn_may_be_sent_and_a_leader_that_adopts_it_may_relay_once_to_each_unit():
    arena, (leader, second, third), _ = drilled(3, morale=5)
    passed = set()
    for game in map(begin, arena.trials(30)):
        passed.add(adopted := dispatch(game, leader)["passed"])
        assert game.view("blue").route(leader) == ((0, 0),) * adopted
        for unit in (second, third) if adopted else ():
            assert dispatch(game, unit)["modifiers"] == {"engine off": 3, "relayed": -1}
        assert all("already sent" in game.refusal(march(unit, (1, 1))) for unit in (leader, second, third))
        dispatch(next_turn(game), second)
        assert game.refusal(march(third, (1, 1)))
    assert passed == {True, False}


def modifier(game, unit):
    return sum(dispatch(game.rewound_to(len(game.moves)), unit)["modifiers"].values())


@rule("OPT-06", "OPT-W02")
@pytest.mark.parametrize(("static", "expected"), [(True, [3, 4, 5, 6, 6]), (False, [1, 2, 3, 4, 4])])
def test_a_stationary_unit_listens_better_with_each_quiet_turn(static, expected):
    arena, (unit,), _ = drilled()
    game = altered(begin(arena.start()), unit, static=static)
    assert [(modifier(game, unit), next_turn(game))[0] for _ in expected] == expected


@rule("OPT-08")
def test_a_moving_unit_starts_at_minus_one_and_gains_with_each_quiet_turn():
    arena, (unit,), _ = drilled()
    game, found = next_turn(begin(arena.start(), march(unit, (2, 30)))), []
    for row in 3, 4, 5:
        game.apply(Move(unit=unit, to=Hex(2, row)))
        found.append(modifier(game, unit))
        next_turn(game)
    assert found == [-1, 0, 1]


def engaged(moving, fires, fired_on):
    arena, units, enemy = drilled(2)
    arena.scenario.units[enemy] = arena.scenario.units[enemy].but(at=(2, 8))

    def act(game):
        begin(game, march(units[1], (2, 30)))
        for order in [Move(unit=units[1], to=Hex(2, 4))] * moving + [Fire(unit=units[1], at=Hex(2, 8))] * fires:
            game.apply(order)
        if fired_on:
            hand_to(game, "red").apply(Fire(unit=enemy, at=where(game, units[1])))
        return next_turn(game)

    return arena, units, act


@pytest.mark.parametrize(
    ("moving", "fires", "fired_on", "expected"),
    [
        pytest.param(False, True, False, -1, marks=rule("OPT-07")),
        pytest.param(False, True, True, -3, marks=rule("OPT-07")),
        pytest.param(True, True, False, -2, marks=rule("OPT-09")),
        pytest.param(True, True, True, -4, marks=rule("OPT-09")),
    ],
)
def test_only_the_worst_row_counts_for_firing_or_being_under_fire(moving, fires, fired_on, expected):
    arena, (_, unit), act = engaged(moving, fires, fired_on)
    assert modifier(act(arena.start()), unit) == expected


@rule("OPT-07")
def test_firing_the_main_gun_counts_in_that_turn_and_the_next_and_no_longer():
    arena, (unit,), enemy = drilled()
    arena.scenario.units[enemy] = arena.scenario.units[enemy].but(at=(2, 8))
    game = begin(arena.start())
    game.apply(Fire(unit=unit, at=Hex(2, 8)))
    found = []
    for _ in range(3):
        found.append(dispatch(game, unit)["modifiers"])
        next_turn(game)
    assert found == [{"stationary and firing": -1}, {"stationary and firing": -1}, {"engine off": 3, "quiet turns": 1}]


@rule("OPT-07")
def test_firing_only_a_second_weapon_is_not_firing_the_gun_but_is_not_quiet_either():
    arena, _, _ = drilled()
    unit = arena.add("blue", 5, kit(weapon(reach=1), weapon(hit=1, reach=8)))
    arena.add("red", 8, pieces=20)
    game = next_turn(begin(arena.start()))
    game.apply(Fire(unit=unit, at=Hex(2, 8)))
    assert dispatch(game, unit)["modifiers"] == {"engine off": 3}
    assert dispatch(next_turn(game), unit)["modifiers"] == {"engine off": 3}


@rule("OPT-W01", "OPT-04")
def test_a_relayed_order_to_a_moving_unit_under_fire_is_at_minus_five():
    arena, (leader, unit), act = engaged(True, False, True)
    game = next(game for game in map(act, arena.trials(9)) if dispatch(game, leader)["passed"])
    assert sum(dispatch(game, unit)["modifiers"].values()) == -5


@pytest.mark.slow
@rule("OPT-05", "OPT-W03")
@pytest.mark.parametrize(
    ("doing", "chance"), [((False, True, False), 0.6), ((True, False, True), 0.3), ((False, False, False), 0.9)]
)
def test_the_chance_of_adopting_an_order_at_morale_seven(doing, chance):
    arena, (_, unit), act = engaged(*doing)
    games = list(map(act, arena.trials(300)))
    assert f"({chance:.0%} chance" in games[0].view("blue").previews(unit, Hex(0, 0))[-1].text
    assert is_likely((dispatch(game, unit)["passed"] for game in games), chance)


def test_the_computer_writes_its_orders_and_changes_them_when_its_task_changes():
    arena, (unit,), enemy = drilled(morale=10)
    arena.scenario.units[enemy] = arena.scenario.units[enemy].but(at=(5, 39))
    arena.formation("blue", "blue", stance="attack")
    arena.objective(10, owner="red"), arena.objective(20, owner="red")
    game = arena.start()
    while game.decision:
        game.apply(game.computer_order("strong") if game.decision.seat == "blue" else EndTurn())
    assert [flag.holder for flag in game.view(None).flags()] == ["blue", "blue"]
    assert state(game, unit)["written"][0] == "attack"
    assert of_kind(game.events, "dispatch")


def test_the_highest_roll_fails_an_order_test_whatever_the_morale():
    arena, (unit,), _ = drilled(morale=10)
    game = begin(arena.start())
    assert "(90% chance" in game.view("blue").previews(unit, Hex(0, 0))[-1].text
