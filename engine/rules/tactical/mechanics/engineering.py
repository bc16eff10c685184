"""Mines, abatis and digging in."""

from collections.abc import Iterator

from engine.play.events import Event
from engine.rules.tactical.mechanics.losses import PendingLosses
from engine.rules.tactical.schema.events import MinesFacts, WorksFacts
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit

_OBSTACLES = ("mines", "abatis")


def _change_works(state: TacticalState, unit: TacticalUnit, works: str, built: bool) -> WorksFacts:
    """Build or remove works in a unit's hex. The other side's map is corrected once it sees the hex."""
    cell = unit.cell
    before = state.field.hex_effects(cell).works
    after = before | {works} if built else before - {works}
    state.field.set_works(cell, after)
    state.intelligence[unit.side].field.set_works(cell, after)
    enemy = state.intelligence[1 - unit.side]
    enemy.unseen_works.add(cell)
    enemy.learn_works(state.field.works, cell, radius=0)
    return WorksFacts(unit=unit.id, at=state.coordinates(cell), works=works, built=built)


def _attempt(state: TacticalState, unit: TacticalUnit, works: str, percent: int) -> Iterator[Event]:
    """Roll to build a fort, or to remove any other works."""
    chance = percent / 100
    roll = state.dice.share()
    if roll < chance:
        facts = _change_works(state, unit, works, built=works == "fort")
        facts["chance"] = chance
        facts["roll"] = round(roll, 4)
        yield state.local("works", facts, unit)


def _meet_mines(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    """Every piece rolls for the mines, before any loss rolls to remove them."""
    rules = state.settings.engineering
    chance = rules.mine_kill / 100
    state.chronicle.engage((), [unit])
    losses = PendingLosses(state, unit)
    rolls = []
    for unit_type, count in unit.fighting:
        for _ in range(count):
            roll = state.dice.share()
            rolls.append(round(roll, 4))
            if roll < chance:
                losses.kill(unit_type)
    yield state.local(
        "mines", MinesFacts(**state.unit_facts(unit), kills=losses.kills, chance=chance, rolls=rolls), unit
    )
    if any(state.dice.chance(rules.mine_spent / 100) for _ in range(losses.kills)):
        yield state.local("works", _change_works(state, unit, "mines", built=False), unit)
    yield from losses.settle("mines")


def find_hidden_mines(state: TacticalState, unit: TacticalUnit) -> list[Event]:
    """If a unit on the ground stands among the enemy's hidden mines, they become ordinary ones that both sides know."""
    cell = unit.cell
    if unit.flying or cell not in state.hidden_mines.cells[1 - unit.side]:
        return []
    state.hidden_mines.remove(cell)
    for field in state.battlefields:
        field.set_works(cell, field.hex_effects(cell).works | {"mines"})
    # Their owner hears them go up, but learns who is there only if he can see.
    enemy_sees = state.unit_facts(unit) if state.is_seen(unit) else {"at": state.coordinates(cell)}
    return [state.secret("minefield", state.unit_facts(unit), unit.side, enemy_sees)]


def meet_obstacles(state: TacticalState, unit: TacticalUnit) -> Iterator[Event]:
    """As a ground unit enters a hex, it runs into any mines, and its armour may crush any abatis."""
    rules = state.settings.engineering
    works = state.field.hex_effects(unit.cell).works
    if "mines" in works:
        yield from _meet_mines(state, unit)
    armour = max((unit_type.armour.front for unit_type, _ in unit.fighting if unit_type.armour), default=0)
    if "abatis" in works and armour and unit.alive:
        yield from _attempt(state, unit, "abatis", min(rules.crushing * armour, rules.most_crushing))


def _can_dig(unit: TacticalUnit) -> bool:
    """Whether a unit is infantry or engineers on foot, who alone clear or dig."""
    return not unit.mounted and ("engineer" in unit.traits or "infantry" in unit.traits)


def clear_obstacles(state: TacticalState) -> Iterator[Event]:
    """At the start of a turn, each unit on foot tries to clear the obstacles in its hex."""
    rules = state.settings.engineering
    for unit in filter(_can_dig, state.units.values()):
        percent = rules.engineers_clear if "engineer" in unit.traits else rules.infantry_clear
        for works in _OBSTACLES:
            if works in state.field.hex_effects(unit.cell).works:
                yield from _attempt(state, unit, works, percent)


def dig_in(state: TacticalState, idle: list[TacticalUnit]) -> Iterator[Event]:
    """Each unit on foot that neither moved nor fired last turn tries to build a fort.

    One that the designer has hidden does not, since a fort in the open would give it away.
    """
    rules = state.settings.engineering
    for unit in filter(_can_dig, idle):
        if unit.hidden and unit.formation in state.hidden_formations:
            continue
        effects = state.field.hex_effects(unit.cell)
        if "fort" not in effects.works and not effects.afloat:
            percent = rules.engineers_dig if "engineer" in unit.traits else rules.infantry_dig
            yield from _attempt(state, unit, "fort", percent)
