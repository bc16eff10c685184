"""Blowing, repairing and building bridges."""

from collections.abc import Iterator

from engine.grid.hexes import DIRECTIONS
from engine.play.events import Event
from engine.rules.operational.battle import Battle
from engine.rules.operational.deeds import SPENT
from engine.rules.operational.going import hexside
from engine.rules.operational.orders import Work
from engine.rules.operational.regiments import Regiment


def refusal(battle: Battle, regiment: Regiment, direction: int, work: Work) -> str | None:
    terrain, cell = battle.terrain, regiment.cell
    if not (regiment.demolition if work == "blow" else work in regiment.kind.abilities) or regiment.afloat:
        return f"It cannot {work} bridges."
    if direction not in DIRECTIONS or terrain.around(cell)[direction] < 0 or not terrain.river(cell, direction):
        return "There is no river there."
    bridge = terrain.bridge(cell, direction, battle.bridges)
    if not {"blow": bridge is True, "repair": bridge is False, "build": bridge is not True}[work]:
        return "A bridge stands there." if bridge else f"There is no bridge to {work} there."
    if battle.meets_enemy(cell, regiment.side, forts=work != "build"):
        return "The enemy is adjacent."
    return None if regiment.action else SPENT


def carry_out(battle: Battle, regiment: Regiment, direction: int, work: Work) -> Iterator[Event]:
    """Everybody learns of a bridge that changes, but not who changed it."""
    side = hexside(regiment.cell, battle.terrain.around(regiment.cell)[direction])
    rolls = [battle.dice.roll(6)] if work == "blow" else []
    done = all(roll >= (regiment.demolition or 0) for roll in rolls)
    regiment.act()
    if done:
        battle.bridges[side] = work != "blow"
        battle.bridged = frozenset(battle.bridges.items())
    if work != "blow":
        penalty = battle.settings.crossing(battle.terrain.river(regiment.cell, direction) or "").congestion
        last = battle.turn + battle.settings.movement.congestion_turns - 1
        battle.marks.congestion |= {
            cell: [max(penalty, battle.marks.congestion.get(cell, [0])[0]), last] for cell in side
        }
    battle.changed()
    shown = {"at": battle.coordinates(side[0]), "to": battle.coordinates(side[1]), "work": work, "done": done}
    own = {"unit": regiment.id, "rolls": rolls, "hits_on": regiment.demolition, "irrevocable": True}
    yield battle.private("bridge", shown | own, to=battle.audience(regiment.side), others_see=shown if done else None)
