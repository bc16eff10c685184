"""Units and equipment as a player reads them: counter faces and lines of reports."""

from engine.play.views import CounterFace, Facts, Symbol
from engine.rules.tactical.equipment import Kit, Weapon
from engine.rules.tactical.troops import Troop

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


def face(troop: Troop) -> CounterFace:
    kit, pieces = (troop.kit, troop.pieces) if troop.pieces else troop.fighting[0]
    symbol = "helicopter" if troop.flying else _SYMBOLS[kit.role]
    if symbol == "infantry" and troop.carrier and troop.carriers:
        symbol = "mechanised" if troop.carrier.armour else "motorised"
    echelon = "••" if troop.full_strength < 3 else "•••" if troop.full_strength < 8 else "I"
    return CounterFace(symbol, kit.short, echelon, pieces, max(pieces, troop.full_strength))


def troop_report(troop: Troop, loads: dict[int, str] | None = None) -> Facts:
    """Its equipment, type by type. `loads` are words for the ammunition in each rack."""
    facts: Facts = []
    for kit, count, first_rack in (troop.kit, troop.pieces, 2), (troop.carrier, troop.carriers, 0):
        if kit and count:
            armour = f"armour {kit.armour.front}/{kit.armour.side}" if kit.armour else "unarmoured"
            facts.append((f"{count} × {kit.short}", f"{kit.name}: speed {kit.speed}, {armour}"))
            for rack, weapon in enumerate(kit.weapons, start=first_rack):
                facts.append((weapon.name, _weapon_summary(weapon) + (f"; {loads[rack]}" if loads else "")))
            facts += [(f"Vehicle {number}", one.words()) for number, one in enumerate(troop.damaged(kit), start=1)]
    return [
        *facts,
        ("Traits", _characteristics(troop.traits - {"vehicle", "infantry"})),
        ("Value", f"{troop.value:,} points"),
    ]


def kit_report(kit: Kit) -> Facts:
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
