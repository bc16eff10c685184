"""Resolving indirect fire and smoke shells."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.model.fields import Data
from engine.play.events import Event
from engine.play.kernel.state import EventFacts
from engine.rules.tactical.mechanics.fire import note_fire, pay_for_volley
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.losses import PendingLosses
from engine.rules.tactical.mechanics.missions import Mission, Screen, shell_chance
from engine.rules.tactical.mechanics.smoke import pop_smoke
from engine.rules.tactical.schema.events import Aim, BombardFacts, Harm, ShellTest, SmokeFacts, Source, Victim
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import FIRST_CARRIER_RACK, TacticalUnit


class Shelled(NamedTuple):
    """What one unit has suffered from shells or bombs, and the tests that decided it."""

    losses: PendingLosses
    tests: list[ShellTest]


def shell(state: TacticalState, mission: Mission, cell: int, against_hidden: float = 1) -> list[Shelled]:
    """Test each shell against every piece in a hex. `against_hidden` scales the chances against hidden units."""
    dice = state.dice
    shelled = []
    for unit in state.stacks.at(cell):
        losses = PendingLosses(state, unit)
        tests = []
        unit.shot_at = True
        for gun, shells in mission.guns:
            for unit_type in losses.left:
                chance = shell_chance(state.field, mission, gun, unit_type, cell)
                if unit.hidden:
                    chance *= against_hidden
                kills_before = losses.kills
                for _ in range(shells):
                    for _ in range(losses.left[unit_type]):
                        if dice.share() < chance:
                            losses.hit(unit_type, "top")
                kills = losses.kills - kills_before
                tests.append(ShellTest(type=unit_type.id, shells=shells, chance=round(chance, 4), kills=kills))
        shelled.append(Shelled(losses, tests))
    return shelled


def harm(state: TacticalState, shelled: list[Shelled], side: int | None = None) -> Harm:
    """What shells did to the units that a side knows of, or for None to all."""
    kills = 0
    victims = []
    for losses, tests in shelled:
        if side in (None, losses.unit.side) or state.is_seen(losses.unit):
            kills += losses.kills
            victims.append(Victim(target=losses.unit.id, tests=tests))
    return Harm(kills=kills, victims=victims)


def bombard(state: TacticalState, firer: TacticalUnit, cell: int, mission: Mission) -> Iterator[Event]:
    """Fire a mission at a hex. Shells that scatter land in a random adjacent one, on friend or foe."""
    yield from reveal(state, state.stacks[firer.cell])
    cost = pay_for_volley(state, firer, cell, mission.rate)
    roll = state.dice.share()
    landed = state.dice.pick(state.field.terrain.beside(cell)) if roll < mission.scatter else cell
    state.chronicle.engage([firer], state.stacks.at(landed))
    shelled = shell(state, mission, landed)
    note_fire(state, firer, mission.racks, state.field.distance(firer.cell, cell))

    source = Source(unit=firer.id, origin=state.coordinates(firer.cell))
    aim = Aim(aimed=state.coordinates(cell), scatter=mission.scatter, roll=round(roll, 4), cost=cost)
    at = state.coordinates(landed)
    learned: dict[str, EventFacts | None] = {}
    for seat, side in state.seat_sides.items():
        known: Data = {}
        if side == firer.side:
            known.update(source, **aim, at=at)
        elif state.is_seen(firer):
            known.update(source)
        if state.intelligence[side].sees[landed]:
            known.update(at=at, **harm(state, shelled, side))
        learned[seat] = known or None
    yield state.by_seat("bombard", BombardFacts(**source, **aim, at=at, **harm(state, shelled)), learned)
    for victim in shelled:
        yield from victim.losses.settle()
        yield from pop_smoke(state, victim.losses.unit)


def lay_smoke(state: TacticalState, firer: TacticalUnit, cell: int, screen: Screen) -> Iterator[Event]:
    """Fire smoke shells at a hex. The enemy learns of it if he sees the firer, or if the screen forms."""
    yield from reveal(state, state.stacks[firer.cell])
    cost = pay_for_volley(state, firer, cell, screen.rate)
    roll = state.dice.roll(state.settings.smoke.die)
    # Any main gun's rack will do, since none of its ammunition is used.
    note_fire(state, firer, [FIRST_CARRIER_RACK], state.field.distance(firer.cell, cell), uses_ammunition=False)
    laid = screen.soft > roll
    if laid:
        state.field.smoke.add(cell)
    at = state.coordinates(cell)
    origin = state.coordinates(firer.cell)
    enemy_sees = None
    if state.is_seen(firer):
        enemy_sees = SmokeFacts(at=at, cause="shells", laid=laid, unit=firer.id, origin=origin)
    elif laid:
        enemy_sees = SmokeFacts(at=at, cause="shells", laid=laid)
    facts = SmokeFacts(
        at=at, cause="shells", laid=laid, unit=firer.id, origin=origin, soft=screen.soft, roll=roll, cost=cost
    )
    yield state.secret("smoke", facts, firer.side, enemy_sees)
