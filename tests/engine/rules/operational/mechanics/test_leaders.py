"""Named leaders and aces."""

import pytest

from tests.support.sector import (
    DE,
    RULES,
    TARGET,
    US,
    Sector,
    attack,
    own_view,
    steps,
    told,
)


def fight(results="-"):
    sector = Sector().always(results)
    attackers = sector.add(US, 12, **steps(3, attack=20)), sector.add(US, 12, **steps(3, attack=20))
    return sector, attackers, sector.add(DE, 13, **steps(1, defence=20))


def test_an_ace_helps_his_own_unit_and_the_best_leader_all_of_them():
    sector, (first, second), defender = fight()
    sector.amend("units", first, leader={"name": "Roe", "role": "ace", "rating": 2})
    sector.amend("units", second, leader={"name": "Doe", "rating": 2})
    sector.amend("units", sector.add(US, 11), leader={"name": "Poe", "rating": 1})
    sector.amend("units", defender, leader={"name": "Noe", "role": "ace"})
    game = sector.start()
    panel = own_view(game).engagement(TARGET, US, frozenset([first, second]))
    lines = [("Roe", "6 of the attack"), ("Doe", "4 of the attack"), ("Noe", "3 of the defence")]
    assert (panel.strengths, list(panel.notes[-3:])) == (("50", "23"), lines)
    (combat,) = game.apply(panel.order)
    assert RULES.explain(combat, game.scenario)[:4] == [("Strengths", "50 against 23: 2:1"), *lines]


@pytest.mark.parametrize(("row", "defence"), [(15, 23), (16, 20)])
def test_a_leader_helps_from_two_hexes_away_but_is_not_betrayed(row, defence):
    sector, attackers, _ = fight()
    sector.side("axis", hidden=True)
    sector.amend("units", sector.add(DE, row), leader={"name": "Noe", "rating": 3})
    game = sector.start()
    assert own_view(game).engagement(TARGET, US, frozenset(attackers)).strengths == ("40", "20")
    combat = attack(game, *attackers)
    assert combat["defence"] == defence
    assert "Noe" not in repr(combat)


def test_a_leader_is_on_his_counter_and_is_lost_with_it():
    sector, attackers, defender = fight("D1")
    sector.amend("units", defender, leader={"name": "Noe", "rating": 2})
    game = sector.start()
    assert [counter.face.badge for counter in own_view(game).counters() if counter.id == defender] == ["L2"]
    assert dict(own_view(game).report(defender))["Leader"].startswith("Noe, rating 2: +10%")
    attack(game, *attackers)
    assert f"Noe is lost with {defender}." in told(game, "allies")
