"""What the tuner may change."""

from collections.abc import Iterator

from engine.edit.edits import SetPart
from engine.model.fields import read_or_default
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.words import half_up
from engine.play import levers
from engine.play.levers import Adjustment, Dial
from engine.play.staff import Staff
from engine.play.victory_levers import victory_lever
from engine.rules.operational.schema.definitions import UnitSetup
from engine.rules.operational.schema.settings import Settings

_NARROWER_LEADS = 0.8, 0.6, 0.4, 0.25, 0.1, 0
"""The lead for a marginal victory at each setting of its dial, as a share of the designer's."""
_MOST_STRENGTH = 999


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


def _narrow_draws(scenario: Scenario, setting: int) -> Adjustment:
    """Make fewer games end in a draw, by lowering the lead that a victory needs."""
    victory = read_or_default(Settings, scenario.settings).victory
    lead = max(half_up(victory.marginal * _NARROWER_LEADS[setting - 1]), 1)
    stored_victory = scenario.settings.get("victory", {}) | {"marginal": lead}
    edit = SetPart("settings", scenario.settings | {"victory": stored_victory})
    return Adjustment(edit, [f"A victory needs a lead of {lead}, not {victory.marginal}."])


def _cut_draws(staff: Staff) -> Iterator[Dial]:
    yield Dial(rungs=len(_NARROWER_LEADS), size=0.3, turn=_narrow_draws)


LEVERS = {
    "objectives": levers.OBJECTIVES,
    "victory": victory_lever(_cut_draws),
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_change_strength, "gets a fifth stronger", "gets a fifth weaker"),
}
