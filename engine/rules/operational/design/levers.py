"""What the tuner may change."""

from collections.abc import Iterator
from functools import partial

from engine.edit.edits import SetPart, put
from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play import levers
from engine.play.levers import Adjustment, Dial, Need
from engine.play.staff import Staff
from engine.rules.operational.schema.definitions import UnitSetup
from engine.rules.operational.schema.settings import Settings

_NARROWER_LEADS = 0.8, 0.6, 0.4, 0.25, 0.1, 0
"""The lead for a marginal victory at each setting of its dial, as a share of the designer's."""
_MOST_STRENGTH = 999
_MOST_STARTING_POINTS = 99_999


def _by_a_fifth(strength: int, sign: int) -> int:
    """A strength raised or lowered by a fifth. None stays none, and no other falls to it."""
    if not strength:
        return 0
    return min(max(strength + sign * half_up(strength / 5), 1), _MOST_STRENGTH)


def _change_strength(scenario: Scenario, unit: Unit, sign: int) -> Unit:
    setup = read_or_default(UnitSetup, unit.data)
    if setup.role != "combat":
        return unit
    return unit.with_data(
        attack=[_by_a_fifth(strength, sign) for strength in setup.attack],
        defence=[_by_a_fifth(strength, sign) for strength in setup.defence],
    )


def _starting_points(side: str, scenario: Scenario, more: int) -> Adjustment:
    """Give a side a head start of some more points. The enemy gives up his own first."""
    enemy = levers.other_side(scenario, side)
    old_points = {id: scenario.sides[id].data.get("points", 0) for id in (side, enemy)}
    given_up = min(more, old_points[enemy])
    new_points = {
        side: min(old_points[side] + more - given_up, _MOST_STARTING_POINTS),
        enemy: old_points[enemy] - given_up,
    }
    records = []
    sentences = []
    for id, points in new_points.items():
        if points != old_points[id]:
            record = scenario.sides[id]
            records.append(record.with_data(points=points))
            sentences.append(f"The starting points of {record.title} are {points:,}, not {old_points[id]:,}.")
    return Adjustment(put("sides", *records), sentences)


def _narrow_draws(scenario: Scenario, setting: int) -> Adjustment:
    """Make fewer games end in a draw, by lowering the lead that a victory needs."""
    victory = read_or_default(Settings, scenario.settings).victory
    lead = max(half_up(victory.marginal * _NARROWER_LEADS[setting - 1]), 1)
    stored_victory = scenario.settings.get("victory", {}) | {"marginal": lead}
    edit = SetPart("settings", scenario.settings | {"victory": stored_victory})
    return Adjustment(edit, [f"A victory needs a lead of {lead}, not {victory.marginal}."])


def _victory(staff: Staff, need: Need) -> Iterator[Dial]:
    """A head start for the side that needs help or, if neither does, a narrower draw. Goals leave neither a use."""
    if staff.scenario.goals:
        return
    if need.side:
        marginal = read_or_default(Settings, staff.scenario.settings).victory.marginal
        yield levers.head_start(marginal - need.lead, need, partial(_starting_points, need.side))
    else:
        yield Dial(rungs=len(_NARROWER_LEADS), size=0.3, turn=_narrow_draws)


LEVERS = {
    "objectives": levers.OBJECTIVES,
    "victory": levers.Lever("Victory thresholds", _victory),
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_change_strength, "gets a fifth stronger", "gets a fifth weaker"),
}
