"""What a unit could be ordered to do: at a hex, or where it stands; and what its country could place."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.aids import Asset
from engine.play.views import Preview
from engine.rules.operational.mechanics import assets, bridging, combat, movement, odds, unit_actions
from engine.rules.operational.mechanics.knowledge import Intelligence
from engine.rules.operational.schema.orders import Act, AssetKind, Attack, Bridge, Deed, Lift, Move, Place, Shell, Work
from engine.rules.operational.schema.results import odds_name
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment
from engine.rules.operational.view import unit_text

_DEEDS: dict[Deed, str] = {
    "land": "Land",
    "entrench": "Entrench",
    "extend": "Extend the move",
    "replace": "Take a replacement",
    "detach": "Leave a detachment",
    "truck": "Board trucks",
    "rail": "Board a train",
    "skip": "Skip it",
}
_WORKS: tuple[Work, ...] = "blow", "repair", "build"
_ABILITIES: dict[str, Callable[[Regiment], object]] = {
    "recon": lambda regiment: "recon" in regiment.kind.abilities,
    "shock": lambda regiment: regiment.kind.shock,
    "anti-shock": lambda regiment: regiment.kind.anti_shock,
    "detachments": lambda regiment: "detachment" in regiment.kind.abilities,
    "bridge repair": lambda regiment: "repair" in regiment.kind.abilities,
    "bridge building": lambda regiment: "build" in regiment.kind.abilities,
    "flak": lambda regiment: regiment.kind.flak is not None,
    "anti-partisan": lambda regiment: regiment.kind.anti_partisan is not None,
    "bombardment": lambda regiment: regiment.kind.guns and regiment.kind.guns.bombard,
    "interdiction": lambda regiment: regiment.kind.guns and regiment.kind.guns.interdicts,
}


def _move(state: OperationalState, party: Sequence[Regiment], at: Hex) -> list[Preview]:
    if movement.refusal(state, party, state.grid.cell(at)):
        return []
    way = movement.plan(state, party, state.grid.cell(at))
    hex = state.grid.hex
    left = unit_text.ops(min(regiment.ops for regiment in party) - way.cost)
    text = (
        f"{'Too far: move as near as it can' if way.fault else 'Move here'}, "
        f"for {unit_text.ops(way.cost)} OPs, leaving {left}"
    )
    order = Move(unit=party[0].id, to=at, company=tuple(regiment.id for regiment in party[1:]))
    return [Preview(order, text, tuple(map(hex, way.route)), beyond=tuple(map(hex, way.beyond)))]


def at_hex(state: OperationalState, party: Sequence[Regiment], at: Hex) -> list[Preview]:
    cell = state.grid.cell(at)
    first = party[0]
    offered = []
    able = [
        regiment
        for regiment in party
        if regiment.country == first.country and regiment.fights and not combat.unit_refusal(state, regiment, cell)
    ]
    if able and combat.is_target(state, cell):
        text = f"Prepare an attack: {odds_name(odds.as_it_stands(state, cell, able, ()).column)} so far"
        return [Preview(Attack(at=at, units=tuple(regiment.id for regiment in able)), text, hostile=True, engages=True)]
    if first.kind.guns and not assets.shelling_refusal(state, first, cell, False):
        offered.append(
            Preview(Shell(unit=first.id, at=at), f"Bombard: it hits on {first.kind.guns.bombard}+", hostile=True)
        )
    offered += _move(state, party, at)
    if first.kind.guns and not assets.shelling_refusal(state, first, cell, True):
        text = f"Interdict: +{state.settings.movement.shelling} OPs for the enemy"
        offered.append(Preview(Shell(unit=first.id, at=at, interdict=True), text, casual=False))
    return offered


def obstacle(intel: Intelligence, party: Sequence[Regiment], at: Hex) -> str:
    """Why pointing at a hex offers nothing."""
    state = intel.state
    cell = intel.state.grid.cell(at)
    if any(regiment.cell == cell and regiment.side != party[0].side for regiment in intel.levels) or (
        cell in state.forts and state.forts[cell].side != party[0].side
    ):
        return combat.unit_refusal(state, party[0], cell) or ""
    return "" if cell == party[0].cell else movement.refusal(state, party, cell) or ""


def actions(state: OperationalState, regiment: Regiment) -> list[Preview]:
    offered = [
        Preview(
            Act(unit=regiment.id, deed=deed),
            f"{text}\n{unit_text.landing(state, regiment)}" if deed == "land" else text,
        )
        for deed, text in _DEEDS.items()
        if not unit_actions.refusal(state, regiment, deed)
    ]
    for direction, name in enumerate(state.grid.compass):
        for work in (one for one in _WORKS if not bridging.refusal(state, regiment, direction, one)):
            text = (
                f"{titled(work)} {'a' if work == 'build' else 'the'} bridge {name}"
                + f", on {regiment.demolition}+" * (work == "blow")
            )
            offered.append(Preview(Bridge(unit=regiment.id, direction=direction, work=work), text))
    return offered


def searches(state: OperationalState, side: int, country: str) -> dict[str, list[str]]:
    own = [regiment for regiment in state.forces[side] if regiment.country == country]
    stocks = state.now.stocks[country]

    def eligible(deed: Deed, pool: str = "") -> list[Regiment]:
        return [
            regiment
            for regiment in own
            if pool in ("", regiment.kind.replacements) and not unit_actions.refusal(state, regiment, deed)
        ]

    found = {
        "Not yet moved": [regiment for regiment in own if not (regiment.moved or regiment.skipped) and regiment.ops],
        f"Can take trucks ({stocks['trucks']} left)": eligible("truck"),
        f"Can take a train ({stocks['trains']} left)": eligible("rail"),
        **{
            f"Can take {pool} steps ({stocks[pool]} left)": eligible("replace", pool)
            for pool in ("infantry", "mechanised")
        },
        "Out of supply": [regiment for regiment in own if not regiment.supplied],
    }
    for role in "combat", "support", "artillery", "ship", "supply":
        members = [regiment for regiment in own if regiment.kind.role == role]
        kinds = {f"{titled(role)} units": members} | {
            f"{titled(role)}: {name}": list(filter(has, members)) for name, has in _ABILITIES.items()
        }
        found |= {title: units for title, units in kinds.items() if units}
    return {title: [regiment.id for regiment in units] for title, units in found.items()}


def _asset(state: OperationalState, country: str, asset: AssetKind) -> Asset:
    power = state.powers[country]
    depth = assets.depth(state, country, asset)
    rules = power.air if asset == "air" else power.partisans if asset == "partisans" else None
    help = (
        (
            f"+{rules.penalty} OPs, or +{rules.reduced} if suppressed, "
            f"on roads within {counted(rules.radius, 'hex', 'hexes')}."
        )
        if rules
        else ""
    )
    placed = (state.grid.hex(cell) for own, kind, cell in state.now.placed if (own, kind) == (country, asset))
    return Asset(
        assets.TITLES[asset],
        (help + f" At most {depth} from the front." * bool(depth)).strip(),
        state.now.stocks[country][asset],
        partial(assets.legal, state, country, asset),
        lambda at: Place(country=country, asset=asset, at=at),
        tuple((at, Lift(country=country, asset=asset, at=at)) for at in placed),
    )


def placeable(state: OperationalState, country: str) -> list[Asset]:
    return [asset for kind in assets.TITLES if (asset := _asset(state, country, kind)).left or asset.placed]
