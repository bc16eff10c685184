"""Placing interdiction, mines and strongpoints; and artillery's bombardment and interdiction."""

from collections.abc import Iterator

from engine.grid.hexes import Mask
from engine.grid.regions import steps_from
from engine.play.events import Event
from engine.rules.operational import exposure, losses
from engine.rules.operational.battle import Battle
from engine.rules.operational.declared import Minefield
from engine.rules.operational.deeds import SPENT
from engine.rules.operational.orders import AssetKind
from engine.rules.operational.regiments import Fort, Regiment

TITLES: dict[AssetKind, str] = {
    "air": "Air interdiction",
    "partisans": "Partisans",
    "minefield": "Minefield",
    "strongpoint": "Strongpoint",
}


def depth(battle: Battle, country: str, asset: AssetKind) -> int | None:
    power = battle.powers[country]
    return power.air.depth if asset == "air" else power.partisans.depth if asset == "partisans" else power.works_depth


def legal(battle: Battle, country: str, asset: AssetKind) -> Mask:
    side = battle.now.side if asset in ("minefield", "strongpoint") else 1 - battle.now.side
    cells: Mask = battle.owners == side
    if side == battle.now.side:
        cells[[*battle.marks.mines, *battle.forts]] = False
    if farthest := depth(battle, country, asset):
        across = battle.owners == 1 - side
        cells &= steps_from(battle.grid, across | battle.lanes[1 - side], farthest) <= farthest
    return cells


def refusal(battle: Battle, country: str, asset: AssetKind, cell: int) -> str | None:
    if not battle.now.stocks[country][asset]:
        return "None is left this turn."
    if legal(battle, country, asset)[cell]:
        return None
    where = "a friendly hex with no mines or strongpoint" if asset in ("minefield", "strongpoint") else "an enemy hex"
    farthest = depth(battle, country, asset)
    return f"It goes on {where}" + f", within {farthest} of the front" * bool(farthest) + "."


def place(battle: Battle, country: str, asset: AssetKind, cell: int) -> Event:
    side, kind = battle.now.side, battle.powers[country].strongpoint
    battle.now.stocks[country][asset] -= 1
    battle.now.placed.append([country, asset, cell])
    if asset == "minefield":
        battle.marks.mines[cell] = [side, Minefield().value]
    elif asset == "strongpoint":
        battle.forts[cell] = Fort(side, kind, kind.steps)
    battle.changed()
    return battle.public("place", {"country": country, "asset": asset, "at": battle.coordinates(cell)})


def lift(battle: Battle, country: str, asset: AssetKind, cell: int) -> Event:
    battle.now.stocks[country][asset] += 1
    battle.now.placed.remove([country, asset, cell])
    if asset == "minefield":
        del battle.marks.mines[cell]
    elif asset == "strongpoint":
        del battle.forts[cell]
    battle.changed()
    return battle.public("lift", {"country": country, "asset": asset, "at": battle.coordinates(cell)})


def gun_refusal(battle: Battle, regiment: Regiment, cell: int) -> str | None:
    """Why a unit's guns cannot fire at a hex in its own turn."""
    guns = regiment.kind.guns
    if guns is None or regiment.mode == "amphibious":
        return "It has no guns ready."
    if not regiment.action or regiment.isolated:
        return "It is isolated." if regiment.action else SPENT
    return f"Its range is {guns.range}." if battle.terrain.distance(regiment.cell, cell) > guns.range else None


def shelling_refusal(battle: Battle, regiment: Regiment, cell: int, interdict: bool) -> str | None:
    guns = regiment.kind.guns
    if guns and not (guns.interdicts if interdict else guns.bombard):
        return f"It cannot {'interdict' if interdict else 'bombard'}."
    if not interdict and (cell not in battle.forts or battle.forts[cell].side == regiment.side):
        return "There is no enemy strongpoint there."
    return gun_refusal(battle, regiment, cell) or (None if battle.terrain.land[cell] else "That is not land.")


def shell(battle: Battle, regiment: Regiment, cell: int, interdict: bool) -> Iterator[Event]:
    regiment.act()
    shown, needs = {"at": battle.coordinates(cell)}, regiment.kind.guns and regiment.kind.guns.bombard
    rolls = [] if interdict else [battle.dice.roll(6)]
    hit = any(roll >= (needs or 0) for roll in rolls)
    result = {} if interdict else {"rolls": rolls, "hits_on": needs, "kills": int(hit)}
    event = exposure.about(
        battle,
        "interdict" if interdict else "bombard",
        regiment,
        {"origin": battle.coordinates(regiment.cell), **shown, **result},
    )
    yield battle.by_seat(event.kind, event.facts, dict.fromkeys(event.veiled, shown | result))
    if interdict:
        battle.now.placed.append([regiment.country, "shelling", cell])
    else:
        battle.chronicle.engage([regiment], ())
        yield from losses.batter(battle, cell, 1) if hit else ()
