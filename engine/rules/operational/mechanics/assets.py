"""Placing interdiction, mines and strongpoints; and artillery's bombardment and interdiction."""

from collections.abc import Iterator

from engine.grid.hexes import Mask
from engine.grid.regions import steps_from
from engine.play.events import Event
from engine.rules.operational.mechanics import exposure, losses
from engine.rules.operational.mechanics.unit_actions import SPENT
from engine.rules.operational.schema.orders import AssetKind
from engine.rules.operational.schema.record_fields import Minefield
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Fort, Regiment

TITLES: dict[AssetKind, str] = {
    "air": "Air interdiction",
    "partisans": "Partisans",
    "minefield": "Minefield",
    "strongpoint": "Strongpoint",
}


def depth(state: OperationalState, country: str, asset: AssetKind) -> int | None:
    power = state.powers[country]
    return power.air.depth if asset == "air" else power.partisans.depth if asset == "partisans" else power.works_depth


def legal(state: OperationalState, country: str, asset: AssetKind) -> Mask:
    side = state.now.side if asset in ("minefield", "strongpoint") else 1 - state.now.side
    cells: Mask = state.owners == side
    if side == state.now.side:
        cells[[*state.marks.mines, *state.forts]] = False
    if farthest := depth(state, country, asset):
        across = state.owners == 1 - side
        cells &= steps_from(state.grid, across | state.lanes[1 - side], farthest) <= farthest
    return cells


def refusal(state: OperationalState, country: str, asset: AssetKind, cell: int) -> str | None:
    if not state.now.stocks[country][asset]:
        return "None is left this turn."
    if legal(state, country, asset)[cell]:
        return None
    where = "a friendly hex with no mines or strongpoint" if asset in ("minefield", "strongpoint") else "an enemy hex"
    farthest = depth(state, country, asset)
    return f"It goes on {where}" + f", within {farthest} of the front" * bool(farthest) + "."


def place(state: OperationalState, country: str, asset: AssetKind, cell: int) -> Event:
    side = state.now.side
    kind = state.powers[country].strongpoint
    state.now.stocks[country][asset] -= 1
    state.now.placed.append([country, asset, cell])
    if asset == "minefield":
        state.marks.mines[cell] = [side, Minefield().value]
    elif asset == "strongpoint":
        state.forts[cell] = Fort(side, kind, kind.steps)
    state.changed()
    return state.public("place", {"country": country, "asset": asset, "at": state.coordinates(cell)})


def lift(state: OperationalState, country: str, asset: AssetKind, cell: int) -> Event:
    state.now.stocks[country][asset] += 1
    state.now.placed.remove([country, asset, cell])
    if asset == "minefield":
        del state.marks.mines[cell]
    elif asset == "strongpoint":
        del state.forts[cell]
    state.changed()
    return state.public("lift", {"country": country, "asset": asset, "at": state.coordinates(cell)})


def gun_refusal(state: OperationalState, regiment: Regiment, cell: int) -> str | None:
    """Why a unit's guns cannot fire at a hex in its own turn."""
    guns = regiment.kind.guns
    if guns is None or regiment.mode == "amphibious":
        return "It has no guns ready."
    if not regiment.action or regiment.isolated:
        return "It is isolated." if regiment.action else SPENT
    return f"Its range is {guns.range}." if state.terrain.distance(regiment.cell, cell) > guns.range else None


def shelling_refusal(state: OperationalState, regiment: Regiment, cell: int, interdict: bool) -> str | None:
    guns = regiment.kind.guns
    if guns and not (guns.interdicts if interdict else guns.bombard):
        return f"It cannot {'interdict' if interdict else 'bombard'}."
    if not interdict and (cell not in state.forts or state.forts[cell].side == regiment.side):
        return "There is no enemy strongpoint there."
    return gun_refusal(state, regiment, cell) or (None if state.terrain.land[cell] else "That is not land.")


def shell(state: OperationalState, regiment: Regiment, cell: int, interdict: bool) -> Iterator[Event]:
    regiment.act()
    shown = {"at": state.coordinates(cell)}
    needs = regiment.kind.guns and regiment.kind.guns.bombard
    rolls = [] if interdict else [state.dice.roll(6)]
    hit = any(roll >= (needs or 0) for roll in rolls)
    result = {} if interdict else {"rolls": rolls, "hits_on": needs, "kills": int(hit)}
    event = exposure.about(
        state,
        "interdict" if interdict else "bombard",
        regiment,
        {"origin": state.coordinates(regiment.cell), **shown, **result},
    )
    yield state.by_seat(event.kind, event.facts, dict.fromkeys(event.veiled, shown | result))
    if interdict:
        state.now.placed.append([regiment.country, "shelling", cell])
    else:
        state.chronicle.engage([regiment], ())
        yield from losses.inflict_losses(state, cell, 1) if hit else ()
