"""What a unit could be ordered to do: at a hex, or where it stands; and what its country could place."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.grid.hexes import Hex
from engine.model.words import counted, titled
from engine.play.aids import Asset
from engine.play.views import Preview
from engine.rules.operational import assets, bridging, combat, deeds, describing, movement, odds
from engine.rules.operational.battle import Battle
from engine.rules.operational.intelligence import Intelligence
from engine.rules.operational.orders import Act, AssetKind, Attack, Bridge, Deed, Lift, Move, Place, Shell, Work
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.results import odds_name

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
    "recon": lambda one: "recon" in one.kind.abilities,
    "shock": lambda one: one.kind.shock,
    "anti-shock": lambda one: one.kind.anti_shock,
    "detachments": lambda one: "detachment" in one.kind.abilities,
    "bridge repair": lambda one: "repair" in one.kind.abilities,
    "bridge building": lambda one: "build" in one.kind.abilities,
    "flak": lambda one: one.kind.flak is not None,
    "anti-partisan": lambda one: one.kind.anti_partisan is not None,
    "bombardment": lambda one: one.kind.guns and one.kind.guns.bombard,
    "interdiction": lambda one: one.kind.guns and one.kind.guns.interdicts,
}


def _move(battle: Battle, party: Sequence[Regiment], at: Hex) -> list[Preview]:
    if movement.refusal(battle, party, battle.grid.cell(at)):
        return []
    way, hex = movement.plan(battle, party, battle.grid.cell(at)), battle.grid.hex
    left = describing.ops(min(one.ops for one in party) - way.cost)
    text = (
        f"{'Too far: move as near as it can' if way.fault else 'Move here'}, "
        f"for {describing.ops(way.cost)} OPs, leaving {left}"
    )
    order = Move(unit=party[0].id, to=at, company=tuple(one.id for one in party[1:]))
    return [Preview(order, text, tuple(map(hex, way.route)), beyond=tuple(map(hex, way.beyond)))]


def at_hex(battle: Battle, party: Sequence[Regiment], at: Hex) -> list[Preview]:
    cell, first, offered = battle.grid.cell(at), party[0], []
    able = [
        one
        for one in party
        if one.country == first.country and one.fights and not combat.unit_refusal(battle, one, cell)
    ]
    if able and combat.is_target(battle, cell):
        text = f"Prepare an attack: {odds_name(odds.as_it_stands(battle, cell, able, ()).column)} so far"
        return [Preview(Attack(at=at, units=tuple(one.id for one in able)), text, hostile=True, engages=True)]
    if first.kind.guns and not assets.shelling_refusal(battle, first, cell, False):
        offered.append(
            Preview(Shell(unit=first.id, at=at), f"Bombard: it hits on {first.kind.guns.bombard}+", hostile=True)
        )
    offered += _move(battle, party, at)
    if first.kind.guns and not assets.shelling_refusal(battle, first, cell, True):
        text = f"Interdict: +{battle.settings.movement.shelling} OPs for the enemy"
        offered.append(Preview(Shell(unit=first.id, at=at, interdict=True), text, casual=False))
    return offered


def obstacle(intel: Intelligence, party: Sequence[Regiment], at: Hex) -> str:
    """Why pointing at a hex offers nothing."""
    battle, cell = intel.battle, intel.battle.grid.cell(at)
    if any(one.cell == cell and one.side != party[0].side for one in intel.levels) or (
        cell in battle.forts and battle.forts[cell].side != party[0].side
    ):
        return combat.unit_refusal(battle, party[0], cell) or ""
    return "" if cell == party[0].cell else movement.refusal(battle, party, cell) or ""


def actions(battle: Battle, regiment: Regiment) -> list[Preview]:
    offered = [
        Preview(
            Act(unit=regiment.id, deed=deed),
            f"{text}\n{describing.landing(battle, regiment)}" if deed == "land" else text,
        )
        for deed, text in _DEEDS.items()
        if not deeds.refusal(battle, regiment, deed)
    ]
    for direction, name in enumerate(battle.grid.compass):
        for work in (one for one in _WORKS if not bridging.refusal(battle, regiment, direction, one)):
            text = (
                f"{titled(work)} {'a' if work == 'build' else 'the'} bridge {name}"
                + f", on {regiment.demolition}+" * (work == "blow")
            )
            offered.append(Preview(Bridge(unit=regiment.id, direction=direction, work=work), text))
    return offered


def searches(battle: Battle, side: int, country: str) -> dict[str, list[str]]:
    own, stocks = [one for one in battle.forces[side] if one.country == country], battle.now.stocks[country]

    def eligible(deed: Deed, pool: str = "") -> list[Regiment]:
        return [one for one in own if pool in ("", one.kind.replacements) and not deeds.refusal(battle, one, deed)]

    found = {
        "Not yet moved": [one for one in own if not (one.moved or one.skipped) and one.ops],
        f"Can take trucks ({stocks['trucks']} left)": eligible("truck"),
        f"Can take a train ({stocks['trains']} left)": eligible("rail"),
        **{
            f"Can take {pool} steps ({stocks[pool]} left)": eligible("replace", pool)
            for pool in ("infantry", "mechanised")
        },
        "Out of supply": [one for one in own if not one.supplied],
    }
    for role in "combat", "support", "artillery", "ship", "supply":
        members = [one for one in own if one.kind.role == role]
        kinds = {f"{titled(role)} units": members} | {
            f"{titled(role)}: {name}": list(filter(has, members)) for name, has in _ABILITIES.items()
        }
        found |= {title: units for title, units in kinds.items() if units}
    return {title: [one.id for one in units] for title, units in found.items()}


def _asset(battle: Battle, country: str, asset: AssetKind) -> Asset:
    power, depth = battle.powers[country], assets.depth(battle, country, asset)
    rules = power.air if asset == "air" else power.partisans if asset == "partisans" else None
    help = (
        (
            f"+{rules.penalty} OPs, or +{rules.reduced} if suppressed, "
            f"on roads within {counted(rules.radius, 'hex', 'hexes')}."
        )
        if rules
        else ""
    )
    placed = (battle.grid.hex(cell) for own, kind, cell in battle.now.placed if (own, kind) == (country, asset))
    return Asset(
        assets.TITLES[asset],
        (help + f" At most {depth} from the front." * bool(depth)).strip(),
        battle.now.stocks[country][asset],
        partial(assets.legal, battle, country, asset),
        lambda at: Place(country=country, asset=asset, at=at),
        tuple((at, Lift(country=country, asset=asset, at=at)) for at in placed),
    )


def placeable(battle: Battle, country: str) -> list[Asset]:
    return [one for kind in assets.TITLES if (one := _asset(battle, country, kind)).left or one.placed]
