"""Mines, abatis and digging in."""

from collections.abc import Iterator

from engine.model.fields import Data
from engine.play.events import Event
from engine.rules.tactical.mechanics.losses import PendingLosses
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit

_OBSTACLES = ("mines", "abatis")


def _alter(state: TacticalState, unit: TacticalUnit, works: str, built: bool, arithmetic: Data) -> Event:
    """The other side's map is corrected once it sees the hex."""
    present = state.field.footing(unit.cell).works
    state.field.works[unit.cell] = present | {works} if built else present - {works}
    state.intelligence[unit.side].field.works[unit.cell] = state.field.works[unit.cell]
    state.intelligence[1 - unit.side].learn_works(state.field.works)
    return state.local("works", {"works": works, "built": built} | arithmetic, unit)


def _attempt(state: TacticalState, unit: TacticalUnit, works: str, percent: int) -> Iterator[Event]:
    if (roll := state.dice.share()) < percent / 100:
        yield _alter(state, unit, works, works == "fort", {"chance": percent / 100, "roll": round(roll, 4)})


def meet_obstacles(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    """As a ground unit enters a hex. Every piece rolls for mines before any loss rolls to remove them."""
    rules = state.settings.engineering
    dice = state.dice
    works = state.field.footing(unit.cell).works
    if "mines" in works:
        state.chronicle.engage((), [unit])
        toll = PendingLosses(state, unit)
        rolls = []
        for kit, count in unit.fighting:
            for _ in range(count):
                rolls.append(round(roll := dice.share(), 4))
                if roll < rules.mine_kill / 100:
                    toll.kill(kit)
        yield state.local("mines", {"kills": toll.kills, "chance": rules.mine_kill / 100, "rolls": rolls}, unit)
        if any(dice.chance(rules.mine_spent / 100) for _ in range(toll.kills)):
            yield _alter(state, unit, "mines", False, {})
        yield from toll.settle("mines")
    plate = max((kit.armour.front for kit, _ in unit.fighting if kit.armour), default=0)
    if "abatis" in works and plate and unit.alive:
        yield from _attempt(state, unit, "abatis", min(rules.crushing * plate, rules.most_crushing))


def _trade(unit: TacticalUnit) -> str | None:
    """Only units on foot clear or dig."""
    return (
        None
        if unit.mounted
        else "engineers"
        if "engineer" in unit.traits
        else "infantry"
        if "infantry" in unit.traits
        else None
    )


def clear_obstacles(state: TacticalState) -> Iterator[Event]:
    for unit in state.units.values():
        for works in _OBSTACLES if (trade := _trade(unit)) else ():
            if works in state.field.footing(unit.cell).works:
                yield from _attempt(state, unit, works, getattr(state.settings.engineering, f"{trade}_clear"))


def dig_in(state: TacticalState, idle: list[TacticalUnit]) -> Iterator[Event]:
    for unit in idle:
        footing = state.field.footing(unit.cell)
        if (trade := _trade(unit)) and "fort" not in footing.works and not footing.afloat:
            yield from _attempt(state, unit, "fort", getattr(state.settings.engineering, f"{trade}_dig"))
