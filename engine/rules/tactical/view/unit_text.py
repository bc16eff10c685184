"""Units and equipment as a player reads them: counter faces and lines of reports."""

from engine.play.views import CounterFace, Facts, Symbol
from engine.rules.tactical.schema.equipment import UnitType, Weapon
from engine.rules.tactical.state.units import TacticalUnit

_SYMBOLS: dict[str, Symbol] = {
    "tank": "armour",
    "tank_destroyer": "tank_destroyer",
    "recon": "recon",
    "artillery": "artillery",
    "anti_air": "anti_air",
    "carrier": "transport",
    "infantry": "infantry",
    "engineer": "engineer",
    "anti_tank": "anti_tank",
    "mortar": "mortar",
    "helicopter": "helicopter",
}


def face(unit: TacticalUnit) -> CounterFace:
    kit, pieces = (unit.kit, unit.pieces) if unit.pieces else unit.fighting[0]
    symbol = "helicopter" if unit.flying else _SYMBOLS[kit.role]
    if symbol == "infantry" and unit.carrier and unit.carriers:
        symbol = "mechanised" if unit.carrier.armour else "motorised"
    echelon = "••" if unit.full_strength < 3 else "•••" if unit.full_strength < 8 else "I"
    return CounterFace(symbol, kit.short, echelon, pieces, max(pieces, unit.full_strength))


def troop_report(unit: TacticalUnit, loads: dict[int, str] | None = None) -> Facts:
    """Its equipment, type by type. `loads` are words for the ammunition in each rack."""
    facts: Facts = []
    for kit, count, first_rack in (unit.kit, unit.pieces, 2), (unit.carrier, unit.carriers, 0):
        if kit and count:
            armour = f"armour {kit.armour.front}/{kit.armour.side}" if kit.armour else "unarmoured"
            facts.append((f"{count} × {kit.short}", f"{kit.name}: speed {kit.speed}, {armour}"))
            for rack, weapon in enumerate(kit.weapons, start=first_rack):
                facts.append((weapon.name, _weapon_summary(weapon) + (f"; {loads[rack]}" if loads else "")))
            facts += [(f"Vehicle {number}", damage.words()) for number, damage in enumerate(unit.damaged(kit), start=1)]
    return [
        *facts,
        ("Traits", _characteristics(unit.traits - {"vehicle", "infantry"})),
        ("Value", f"{unit.value:,} points"),
    ]


def kit_report(kit: UnitType) -> Facts:
    return [
        ("Speed", str(kit.speed)),
        ("Armour", f"front {kit.armour.front}, side {kit.armour.side}" if kit.armour else "None"),
        *((weapon.name, _weapon_summary(weapon)) for weapon in kit.weapons),
        ("Characteristics", _characteristics(kit.traits)),
        ("Value", f"{kit.value:,} points"),
    ]


def _characteristics(traits: frozenset[str]) -> str:
    return ", ".join(sorted(traits)).replace("_", " ") or "None"


def _weapon_summary(weapon: Weapon) -> str:
    parts = [f"range {len(weapon.hit)}", f"rate {weapon.rate}", f"soft {weapon.soft}"]
    parts += [f"hard {weapon.hard[0]}"] if any(weapon.hard) else []
    parts += [f"indirect {weapon.indirect}"] if weapon.indirect else []
    return ", ".join(parts + ["only against aircraft"] * weapon.air_only)
