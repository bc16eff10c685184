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
from engine.rules.operational.schema.definitions import Establishment
from engine.rules.operational.schema.settings import Settings

_NARROWER = 0.8, 0.6, 0.4, 0.25, 0.1, 0


def _notch(scenario: Scenario, unit: Unit, sign: int) -> Unit:
    kind = read_or_default(Establishment, unit.data)

    def scaled(figures: tuple[int, ...]) -> list[int]:
        return [one and min(max(one + sign * half_up(one / 5), 1), 999) for one in figures]

    return unit.with_data(attack=scaled(kind.attack), defence=scaled(kind.defence)) if kind.role == "combat" else unit


def _starting_points(side: str, scenario: Scenario, more: int) -> Adjustment:
    """The enemy gives up his own first."""
    own = scenario.sides[side]
    enemy = scenario.sides[levers.other_side(scenario, side)]
    had = [one.data.get("points", 0) for one in (own, enemy)]
    wanted = min(had[0] + max(more - had[1], 0), 99_999), max(had[1] - more, 0)
    changes = [(one, new, old) for one, new, old in zip((own, enemy), wanted, had, strict=True) if new != old]
    return Adjustment(
        put("sides", *(one.with_data(points=new) for one, new, _ in changes)),
        [f"The starting points of {one.title} are {new:,}, not {old:,}." for one, new, old in changes],
    )


def _narrow(scenario: Scenario, rung: int) -> Adjustment:
    victory = read_or_default(Settings, scenario.settings).victory
    lead = max(half_up(victory.marginal * _NARROWER[rung - 1]), 1)
    settings = scenario.settings | {"victory": scenario.settings.get("victory", {}) | {"marginal": lead}}
    return Adjustment(SetPart("settings", settings), [f"A victory needs a lead of {lead}, not {victory.marginal}."])


def _victory(staff: Staff, need: Need) -> Iterator[Dial]:
    if need.side:
        marginal = read_or_default(Settings, staff.scenario.settings).victory.marginal
        yield levers.head_start(marginal - need.lead, need, partial(_starting_points, need.side))
    else:
        yield Dial(len(_NARROWER), 0.3, _narrow)


LEVERS = {
    "objectives": levers.OBJECTIVES,
    "victory": levers.Lever("Victory thresholds", _victory),
    "length": levers.LENGTH,
    "arrivals": levers.ARRIVALS,
    "strength": levers.strength(_notch, "gets a fifth stronger", "gets a fifth weaker"),
}
