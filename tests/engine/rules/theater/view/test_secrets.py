"""What the theater rules keep from a seat."""

import pytest

from engine.rules.theater.ai.assessment import Assessment
from engine.rules.theater.ai.skills import SKILLS
from tests.support import front
from tests.support.front import BLUE, RED, Front, part, plotting

fault = pytest.mark.fault


@fault("K10")
@pytest.mark.parametrize("limited", [True, False])
def test_a_theater_combat_tells_each_side_only_its_own_figures(limited):
    line = Front(bloody=True, limited_intelligence=limited)
    attacker, _ = line.add(RED, 12, part(plain=310, gun=17)), line.add(BLUE, 13, part(plain=190, gun=23))
    combat = next(one for one in front.turn(line.start(), [plotting(attacker, 13)]) if one.kind == "combat")
    for own, seat in enumerate((RED, BLUE)):
        told = dict(front.RULES.explain(combat.seen_by(seat), line.scenario))
        for heading, key in ("Lethality", "lethality"), ("Artillery", "artillery"), ("Items lost", "items"):
            figures = [one.split(" ", 1)[1] for one in told[heading].split(", ")]
            assert figures[own] == f"{combat.facts[key][own]:g}"
            assert figures[1 - own] == ("not known" if limited else f"{combat.facts[key][1 - own]:g}")


@fault("K11")
def test_the_theater_computer_judges_an_enemy_by_his_looks():
    def reckoned(items):
        line = Front()
        line.add(RED, 12), line.add(BLUE, 13, part(plain=items))
        return Assessment(line.start().view(RED).knowledge, SKILLS["strong"]).enemies

    assert reckoned(10) == reckoned(1000) != {}
