"""How much of each unit stands forward, and how much of it rests."""

from engine.rules.theater.ai.assessment import ALARM, Assessment
from engine.rules.theater.ai.moves import Move
from engine.rules.theater.ai.prospects import Prospects
from engine.rules.theater.mechanics import postures
from engine.rules.theater.schema.settings import Deployment
from engine.rules.theater.state.units import FULL_READINESS, Division


def when_exposed(
    assessment: Assessment, prospects: Prospects, division: Division, move: Move
) -> tuple[Deployment, ...]:
    """A lifted unit's freshest sub-units go forward, as many as make up in safety for the rest that they lose."""
    forward = assessment.knowledge.postures["forward"]
    rest = assessment.knowledge.postures["rest"]
    freshest_first = sorted(division.living, key=lambda sub_unit: -sub_unit.readiness)
    weights = [sub_unit.readiness * sub_unit.value + 1 for sub_unit in freshest_first]
    size = assessment.fighters[division].size / len(freshest_first)
    (supply,) = prospects.supply(division, [move])
    strength = rest.strength / 100
    forgone = 0.0
    costs = [prospects.danger.cost(division, move, strength)]
    for sub_unit, weight in zip(freshest_first, weights, strict=True):
        strength += (forward.strength - rest.strength) / 100 * weight / sum(weights)
        if supply.is_open:
            forgone += size * prospects.wear.of_readiness(sub_unit.readiness, rest.recovery)
            forgone -= size * prospects.wear.of_readiness(sub_unit.readiness, forward.recovery)
        costs.append(forgone + prospects.danger.cost(division, move, strength))
    number = min(reversed(range(len(costs))), key=costs.__getitem__)
    return tuple("forward" if sub_unit in freshest_first[:number] else "rest" for sub_unit in division.sub_units)


def is_exposed(assessment: Assessment, prospects: Prospects, division: Division, move: Move) -> bool:
    """Whether a unit must reckon with an attack in this turn. A garrison takes no chances."""
    is_garrison = division.cell in assessment.key_cells and assessment.threat.item(division.cell) > 0
    return is_garrison or prospects.danger.is_imminent(division, move)


def by_the_book(assessment: Assessment, division: Division, is_attacking: bool) -> tuple[Deployment, ...]:
    """The deployments that the staff would give a unit."""
    safe = min(assessment.knowledge.settings.combat.safe, ALARM)
    return postures.suitable(division, is_attacking, assessment.enemy_distance(division.cell), safe)


def at_ease(assessment: Assessment, division: Division) -> tuple[Deployment, ...]:
    """The deployments of a unit that is safe for this turn."""
    # A sub-unit that has nothing to gain by resting may as well be ready for a surprise.
    gains_nothing = FULL_READINESS - assessment.knowledge.postures["forward"].recovery
    return tuple("forward" if sub_unit.readiness >= gains_nothing else "rest" for sub_unit in division.sub_units)
