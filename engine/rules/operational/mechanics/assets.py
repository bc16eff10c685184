"""Placing interdiction, mines and strongpoints, and taking them back."""

from engine.grid.hexes import Mask
from engine.grid.regions import steps_from
from engine.play.events import Event
from engine.rules.operational.schema.events import AssetFacts
from engine.rules.operational.schema.orders import AssetKind
from engine.rules.operational.schema.record_fields import Interdiction, Minefield
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.marks import Mines
from engine.rules.operational.state.turn_state import Placement
from engine.rules.operational.state.units import Fort


def interdiction_rules(state: OperationalState, country: str, asset: AssetKind) -> Interdiction | None:
    """The figures of a country's aircraft or partisans, or None for any other asset."""
    rules = state.country_rules[country]
    return {"air": rules.air, "partisans": rules.partisans}.get(asset)


def depth(state: OperationalState, country: str, asset: AssetKind) -> int | None:
    """How far from the front a country may place an asset, or None if there is no limit."""
    interdiction = interdiction_rules(state, country, asset)
    return interdiction.depth if interdiction else state.country_rules[country].works_depth


def _is_works(asset: AssetKind) -> bool:
    """Whether an asset goes on its own side's ground, rather than the enemy's."""
    return asset in ("minefield", "strongpoint")


def legal_cells(state: OperationalState, country: str, asset: AssetKind) -> Mask:
    """Where a country of the side in turn may place an asset."""
    owner = state.now.side if _is_works(asset) else 1 - state.now.side
    cells: Mask = (state.owners == owner) & state.terrain.land
    if _is_works(asset):
        cells[[*state.marks.mines, *state.forts]] = False
    if farthest := depth(state, country, asset):
        across_the_front = (state.owners == 1 - owner) | state.sea_lanes[1 - owner]
        cells &= steps_from(state.grid, across_the_front, farthest) <= farthest
    return cells


def refusal(state: OperationalState, country: str, asset: AssetKind, cell: int) -> str | None:
    if not state.now.stocks[country][asset]:
        return "None is left this turn."
    if legal_cells(state, country, asset)[cell]:
        return None
    where = "a friendly hex with no mines or strongpoint" if _is_works(asset) else "an enemy hex"
    if farthest := depth(state, country, asset):
        where += f", within {farthest} of the front"
    return f"It goes on {where}."


def place(state: OperationalState, country: str, asset: AssetKind, cell: int) -> Event:
    state.now.stocks[country][asset] -= 1
    state.now.placed.append(Placement(country, asset, cell))
    if asset == "minefield":
        state.marks.mines[cell] = Mines(state.now.side, Minefield().value)
    elif asset == "strongpoint":
        kind = state.country_rules[country].strongpoint
        state.forts[cell] = Fort(state.now.side, kind, kind.steps)
    state.changed()
    return state.public("place", AssetFacts(country=country, asset=asset, at=state.coordinates(cell)))


def lift(state: OperationalState, country: str, asset: AssetKind, cell: int) -> Event:
    """Take back an asset that was placed this turn."""
    state.now.stocks[country][asset] += 1
    state.now.placed.remove(Placement(country, asset, cell))
    if asset == "minefield":
        del state.marks.mines[cell]
    elif asset == "strongpoint":
        del state.forts[cell]
    state.changed()
    return state.public("lift", AssetFacts(country=country, asset=asset, at=state.coordinates(cell)))
