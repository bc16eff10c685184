"""How the computer answers a question that a scenario asks. It weighs only what its side knows."""

from collections.abc import Callable

from engine.model.scenario import Scenario
from engine.model.triggers import Offer, SimpleEffect
from engine.play.special_rules.choices import ACCEPT, Question
from engine.play.victory.situation import UnitStatus

_SMALL_HELP = 0.05
"""What fresh supply or better morale is taken to be worth, as a share of the side's force."""


def _gain(scenario: Scenario, side: str, effects: tuple[SimpleEffect, ...], shares: Callable[[str], float]) -> float:
    """What some effects add to a side's force, as a share of it. `shares` has that for one of its formations."""
    gain = 0.0
    for effect in effects:
        if effect.release:
            gain += shares(effect.release.formation)
        elif effect.withdraw:
            gain -= shares(effect.withdraw.formation)
        elif change := effect.supply or effect.morale:
            helps = (change.side == side) == (change.by > 0)
            gain += _SMALL_HELP if helps else -_SMALL_HELP
        elif effect.end and effect.end.winner:
            gain += 1000 if effect.end.winner == side else -1000
        elif effect.kind not in ("message", "points"):
            # A designer seldom offers a side what would harm it.
            gain += _SMALL_HELP
    return gain


def _points(side: str, effects: tuple[SimpleEffect, ...]) -> int:
    awards = [effect.points for effect in effects if effect.points]
    return sum(award.points if award.side == side else -award.points for award in awards)


def _accepts(
    scenario: Scenario, offer: Offer, status: Callable[[str], UnitStatus], time_left: float, points_at_stake: float
) -> bool:
    if offer.computer != "weighs_it":
        return offer.computer == "accepts"
    side = offer.side
    values = {unit.id: status(unit.id).value for unit in scenario.units_of_side(side)}
    whole = sum(values.values()) or 1

    def share(formation: str) -> float:
        return sum(values.get(unit.id, 0) for unit in scenario.units_under(formation)) / whole

    force = _gain(scenario, side, offer.then, share) - _gain(scenario, side, offer.otherwise, share)
    points = _points(side, offer.then) - _points(side, offer.otherwise) - offer.price
    if not scenario.points_count:
        return force > 0
    return force * time_left + points / max(points_at_stake, 1) > 0


def _nearest_entry(scenario: Scenario, question: Question) -> int:
    """The entry that is nearest to where the formation is sent or, with no orders, to an objective."""
    formation = scenario.formations[question.formation]
    entries = formation.arrival.entries if formation.arrival else ()
    commander = scenario.commander(formation.id)
    goals = commander.orders.waypoints[:1] if commander else ()
    goals = goals or tuple(objective.at for objective in scenario.objectives.values())
    gaps = [min((scenario.board.grid.distance(at, goal) for goal in goals), default=0) for at in entries]
    return gaps.index(min(gaps))


def advised_option(
    scenario: Scenario,
    question: Question,
    status: Callable[[str], UnitStatus],
    time_left: float,
    points_at_stake: float,
) -> int:
    """The option to choose. `time_left` is a share of the game, and `status` is asked only of the side's units."""
    if question.offer is None:
        return _nearest_entry(scenario, question)
    return ACCEPT if _accepts(scenario, question.offer, status, time_left, points_at_stake) else 0
