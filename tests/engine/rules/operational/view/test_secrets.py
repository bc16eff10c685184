"""What the operational rules keep from a seat."""

import pytest

from engine.play.undo import undo_refusal
from engine.rules.operational.schema.orders import Attack
from engine.rules.operational.schema.orders import Move as March
from tests.support import sector
from tests.support.sector import DE, GUNS, TARGET, US, Sector, steps

fault = pytest.mark.fault


@fault("K8")
def test_a_match_allows_no_undo_of_a_march_that_looks_into_hidden_ground():
    (ground := Sector()).side("axis", hidden=True)
    unit, _ = ground.add(US, 5), ground.add(DE, 25)
    game = ground.start()
    game.apply(March(unit=unit, to=sector.at(7)))
    assert undo_refusal(game, 0, strict=True) is None
    game.apply(March(unit=unit, to=sector.at(11)))
    assert "sighting" in undo_refusal(game, 1, strict=True)


def attack_with_help(helper=None):
    """On a unit of a hidden division, which may have a gun or a division-mate out of sight."""
    (ground := Sector().always("-")).side("axis", hidden=True)
    ground.formation(DE, integrity=50, radius=4)
    attacker = ground.add(US, 12, **steps(3, attack=24))
    ground.add(DE, 13, **steps(3))
    ground.add(DE, 16 if helper == "mate" else 25)
    ground.add(DE, 16 if helper == "gun" else 24, "guns", **GUNS, guns={"defence": 3, "range": 3})
    game = ground.start()
    view = game.view("allies")
    shown = [view.previews(attacker, TARGET), view.engagement(TARGET, US, frozenset([attacker])), view.advice(US)]
    shown += [game.refusal(Attack(at=TARGET, units=(attacker,))), game.computer_order("strong")]
    return shown, sector.attack(game, attacker)


@fault("K12")
@pytest.mark.parametrize("helper", ["gun", "mate"])
def test_hidden_help_tells_in_an_operational_combat_but_not_before_it(helper):
    (shown, combat), (shown_with_help, harder) = attack_with_help(), attack_with_help(helper)
    assert shown == shown_with_help
    assert harder["column"] < combat["column"]


@pytest.mark.parametrize("hidden", [False, True])
def test_contested_hexes_do_not_show_the_enemy_where_a_hidden_unit_has_gone(hidden):
    (ground := Sector()).side("allies", hidden=hidden)
    unit = ground.add(US, 12)
    game = ground.start()
    game.apply(March(unit=unit, to=sector.at(14)))
    for seat, may_know in ("allies", True), ("axis", not hidden):
        view = game.view(seat)
        assert bool(view.shading("front", "", "").areas) == may_know
        assert ("contested" in dict(view.hex_report(sector.at(14)))["Owner"]) == may_know
