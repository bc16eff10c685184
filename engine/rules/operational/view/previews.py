"""What a unit could be ordered to do, at a hex or where it stands; and what its country could place."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.aids import Asset
from engine.play.kernel.leaving import Leave, exit_refusal
from engine.play.views import Preview
from engine.rules.operational.mechanics import (
    assets,
    bridging,
    combat,
    movement,
    odds,
    sea_transport,
    shelling,
    unit_actions,
)
from engine.rules.operational.schema.orders import (
    ASSET_TITLES,
    Act,
    AssetKind,
    Attack,
    Bridge,
    BridgeWork,
    Lift,
    Move,
    Place,
    Sail,
    Shell,
    UnitAction,
)
from engine.rules.operational.schema.results import odds_name
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment
from engine.rules.operational.view import unit_text

_ACTION_LABELS: dict[UnitAction, str] = {
    "land": "Land",
    "entrench": "Entrench",
    "extend": "Extend the move",
    "replace": "Take a replacement",
    "detach": "Leave a detachment",
    "truck": "Board trucks",
    "rail": "Board a train",
    "skip": "Skip it",
}


def _attack(state: OperationalState, party: Sequence[Regiment], at: Hex) -> Preview | None:
    cell = state.grid.cell(at)
    able = [
        regiment
        for regiment in party
        if regiment.country == party[0].country and regiment.fights and not combat.unit_refusal(state, regiment, cell)
    ]
    if not able or not combat.is_target(state, cell):
        return None
    column = odds.as_it_stands(state, cell, able, support=()).column
    order = Attack(at=at, units=tuple(regiment.id for regiment in able))
    return Preview(order, f"Prepare an attack: {odds_name(column)} so far", hostile=True, engages=True)


def _move(state: OperationalState, party: Sequence[Regiment], at: Hex) -> Preview | None:
    grid = state.grid
    if movement.refusal(state, party, grid.cell(at)):
        return None
    plan = movement.plan(state, party, grid.cell(at))
    verb = "Too far: move as near as it can" if plan.fault else "Move here"
    ops_left = movement.party_ops(state, party) - plan.cost
    text = f"{verb}, for {unit_text.ops(plan.cost)} OPs, leaving {unit_text.ops(ops_left)}"
    leader, *others = party
    order = Move(unit=leader.id, to=at, company=tuple(regiment.id for regiment in others))
    return Preview(order, text, path=tuple(map(grid.hex, plan.route)), beyond=tuple(map(grid.hex, plan.beyond)))


def _voyages(state: OperationalState, regiment: Regiment) -> dict[int, Preview]:
    """A unit's voyage to each port that it can sail to, by that port's cell."""
    grid = state.grid
    offered = {}
    for cell, route in sea_transport.voyages(state, regiment).items():
        port = next(port for port in sea_transport.ports(state, regiment.side) if port.cell == cell)
        name = state.scenario.markers[port.id].title
        text = f"Go by sea to {name}, at {state.board.number(grid.hex(cell))}"
        offered[cell] = Preview(Sail(unit=regiment.id, to=grid.hex(cell)), text, path=tuple(map(grid.hex, route)))
    return offered


def at_hex(state: OperationalState, party: Sequence[Regiment], at: Hex) -> list[Preview]:
    """What pointing a party at a hex could mean, likeliest first."""
    if attack := _attack(state, party, at):
        return [attack]
    cell = state.grid.cell(at)
    leader = party[0]
    guns = leader.kind.guns
    offered = []
    if guns and not shelling.refusal(state, leader, cell, interdict=False):
        offered.append(Preview(Shell(unit=leader.id, at=at), f"Bombard: it hits on {guns.bombard}+", hostile=True))
    if move := _move(state, party, at):
        offered.append(move)
    if len(party) == 1 and (voyage := _voyages(state, leader).get(cell)):
        # A port that it can march to in this turn needs no ships.
        can_march_there = move is not None and not move.beyond
        offered.insert(len(offered) if can_march_there else 0, voyage)
    if guns and not shelling.refusal(state, leader, cell, interdict=True):
        text = f"Interdict: +{state.settings.movement.shelling} OPs for the enemy"
        offered.append(Preview(Shell(unit=leader.id, at=at, interdict=True), text, casual=False))
    return offered


def why_not(state: OperationalState, party: Sequence[Regiment], at: Hex) -> str:
    """Why pointing a party at a hex offers nothing."""
    cell = state.grid.cell(at)
    leader = party[0]
    exposed = state.sightings(leader.side).exposed
    enemy_unit_shows = any(regiment in exposed for regiment in state.stacks.at(cell))
    has_enemy_fort = cell in state.forts and state.forts[cell].side != leader.side
    if enemy_unit_shows or has_enemy_fort:
        return combat.unit_refusal(state, leader, cell) or ""
    if cell == leader.cell or (len(party) == 1 and cell in sea_transport.voyages(state, leader)):
        return ""
    return movement.refusal(state, party, cell) or ""


def _bridge_label(regiment: Regiment, work: BridgeWork, compass_point: str) -> str:
    article = "a" if work == "build" else "the"
    label = f"{titled(work)} {article} bridge {compass_point}"
    return f"{label}, on {regiment.demolition}+" if work == "blow" else label


def actions(state: OperationalState, regiment: Regiment) -> list[Preview]:
    """What a unit could do where it stands."""
    offered = []
    if not exit_refusal(state, regiment):
        offered.append(Preview(Leave(unit=regiment.id), "Leave the map", warning="It cannot come back."))
    for action, label in _ACTION_LABELS.items():
        if not unit_actions.refusal(state, regiment, action):
            text = f"{label}\n{unit_text.landing_risk(state, regiment)}" if action == "land" else label
            offered.append(Preview(Act(unit=regiment.id, deed=action), text))
    offered += _voyages(state, regiment).values()
    for direction, compass_point in enumerate(state.grid.compass):
        for work in get_args(BridgeWork):
            if not bridging.refusal(state, regiment, direction, work):
                order = Bridge(unit=regiment.id, direction=direction, work=work)
                offered.append(Preview(order, _bridge_label(regiment, work, compass_point)))
    return offered


def _asset_help(state: OperationalState, country: str, asset: AssetKind) -> str:
    sentences = []
    if rules := assets.interdiction_rules(state, country, asset):
        radius = counted(rules.radius, "hex", "hexes")
        sentences.append(f"+{rules.penalty} OPs, or +{rules.reduced} if suppressed, on roads within {radius}.")
    if depth := assets.depth(state, country, asset):
        sentences.append(f"At most {depth} from the front.")
    return " ".join(sentences)


def _asset(state: OperationalState, country: str, asset: AssetKind) -> Asset:
    placed = [
        state.grid.hex(placement.cell)
        for placement in state.now.placed
        if placement.country == country and placement.kind == asset
    ]
    return Asset(
        title=ASSET_TITLES[asset],
        help=_asset_help(state, country, asset),
        left=state.now.stocks[country][asset],
        legal=partial(assets.legal_cells, state, country, asset),
        place=lambda at: Place(country=country, asset=asset, at=at),
        placed=tuple((at, Lift(country=country, asset=asset, at=at)) for at in placed),
    )


def placeable(state: OperationalState, country: str) -> list[Asset]:
    """The assets that a country can still place, or take back, this turn."""
    every_kind = [_asset(state, country, kind) for kind in ASSET_TITLES]
    return [asset for asset in every_kind if asset.left or asset.placed]
