"""Repair, rebuilding and returning."""

import pytest

from engine.grid.hexes import Hex
from engine.model.records import Seat
from engine.rules.skirmish.schema.orders import Consent, EndTurn, Fire, Rebuild, Repair, RequestMoves, Return, Scrap
from tests.support.arena import of_kind, where
from tests.support.frontier import (
    COUNTRIES,
    Frontier,
    announced,
    drive,
    duel,
    next_turn,
    pass_turn,
    status,
)

rule = pytest.mark.rule


def doomed(result, count=1, *at_war):
    """Cars of Aldria, each facing a tank that will not miss."""
    frontier = Frontier(*at_war).sure(result)
    pairs = [(frontier.add("aldria", 10, 1, col), frontier.add("corvany", 11, 5, col)) for col in range(4, 4 + count)]
    return frontier, pairs


@rule("SKI-27", "SKI-W07")
def test_damaged_units_go_to_the_nearest_free_depot_until_none_is_left():
    frontier, pairs = doomed("damaged", 3, *COUNTRIES)
    game = announced(frontier.start(), *(own for own, _ in pairs))
    for pair, depot, other in zip(pairs, ("aldria_2", "aldria_1"), ("aldria_1", "brevia_2"), strict=False):
        duel(game, *pair)
        assert game.refusal(Repair(depot=other)) == "A damaged unit goes to the nearest free depot."
        game.apply(Repair(depot=depot))
        assert where(game, pair[0]) == game.scenario.markers[depot].at
    duel(game, *pairs[2])
    assert [status(game, own) for own, _ in pairs] == ["repair", "repair", "lost"]
    assert game.decision.kind == "fire"


@rule("SKI-27")
def test_the_owner_chooses_between_equal_depots_or_removes_the_unit():
    frontier = Frontier().sure("damaged")
    own, enemy, _ = (
        frontier.add("aldria", 3, 1, col=12),
        frontier.add("corvany", 4, 5, col=12),
        frontier.add("aldria", 1),
    )
    duel(game := frontier.start(), own, enemy)
    assert game.decision.hexes == ((12, 0), (12, 6))
    assert game.view("aldria").previews("", Hex(12, 0))[0].order == Repair(depot="aldria_1")
    game.apply(Scrap())
    assert status(game, own) == "lost"


@rule("SKI-28")
def test_a_destroyed_attacker_is_rebuilt_if_the_yard_is_free_and_a_defender_never():
    frontier, pairs = doomed("destroyed", 3)
    game = frontier.start(country="corvany")
    duel(game, *pairs[2][::-1])
    assert status(game, pairs[2][0]) == "lost"
    announced(next_turn(game), pairs[0][0], pairs[1][0])
    duel(game, *pairs[0])
    game.apply(Rebuild())
    duel(game, *pairs[1])
    assert [status(game, own) for own, _ in pairs] == ["rebuild", "lost", "lost"]
    assert where(game, pairs[0][0]) == (6, 0)


@rule("SKI-28")
@pytest.mark.parametrize(("agree", "fate"), [(True, "rebuild"), (False, "lost")])
def test_an_ally_is_asked_for_the_yard_and_may_refuse(agree, fate):
    frontier, (pair,) = doomed("destroyed", 1, *COUNTRIES)
    duel(game := frontier.start(), *pair)
    game.apply(Rebuild())
    assert (game.decision.seat, game.decision.kind) == ("brevia", "consent")
    assert {game.computer_order(level) for level in ("random", "weak", "strong")} == {Consent(agree=True)}
    game.apply(Consent(agree=agree))
    assert (status(game, pair[0]), game.decision.seat) == (fate, "aldria")


@rule("SKI-28")
def test_a_player_who_runs_the_whole_alliance_decides_alone():
    frontier, (pair,) = doomed("destroyed", 1, *COUNTRIES)
    frontier.scenario.seats["aldria"] = Seat(id="aldria", countries=("aldria", "brevia"))
    del frontier.scenario.seats["brevia"]
    duel(game := frontier.start(), *pair)
    game.apply(Rebuild())
    assert status(game, pair[0]) == "rebuild"


@rule("SKI-29", "SKI-18")
@pytest.mark.parametrize(
    ("result", "answer", "days"),
    [("damaged", Repair(depot="aldria_2"), {2, 3, 4}), ("destroyed", Rebuild(), {6, 7, 8, 9})],
)
def test_work_takes_days_that_nobody_knows_and_a_player_with_no_unit_waits_for_it(result, answer, days):
    frontier, (pair,) = doomed(result)
    taken = set()
    for game in frontier.trials(40):
        duel(game, *pair)
        admitted = game.apply(answer)[0]
        assert all("days" not in admitted.seen_by(seat).facts for seat in game.scenario.seats)
        game.apply(EndTurn())
        while game.decision.seat != "aldria":
            pass_turn(game)
        taken.add(waited := game.view(None).turn - 1)
        assert (game.decision.kind, len(of_kind(game.events, "idle"))) == ("return", waited - 1)
    assert taken == days


@rule("SKI-29", "SKI-10")
def test_a_finished_unit_must_first_come_out_nearby_and_may_then_move_and_fire():
    frontier, ((own, enemy),) = doomed("damaged")
    frontier.rules("workshops", repair_days=0, repair_die=1)
    frontier.add("aldria", 5, col=12)
    frontier.paint("lake", 7, col=12)
    duel(game := frontier.start(), own, enemy)
    game.apply(Repair(depot="aldria_2"))
    next_turn(game)
    assert game.events[-1].facts == {"unit": own, "marker": "aldria_2", "work": "repair", "addressed": "aldria"}
    assert set(game.decision.hexes) == {(11, 5), (11, 6), (13, 5), (13, 6)}
    assert all(map(game.refusal, (RequestMoves(), EndTurn(), Return(to=(12, 7)), Return(to=(12, 8)))))
    game.apply(Return(to=(11, 6)))
    assert drive(game, own, 10) == 4
    assert announced(game, own).refusal(Fire(unit=own, target=enemy)) is None
