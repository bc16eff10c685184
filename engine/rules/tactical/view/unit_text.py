"""Units and equipment as a player reads them: counter faces and lines of reports."""

from collections.abc import Sequence
from dataclasses import replace

from engine.model.records import Leader
from engine.play.kernel.unit_text import leader_badge
from engine.play.views import CounterFace, Facts, Symbol
from engine.rules.tactical.schema.equipment import UnitType, Weapon
from engine.rules.tactical.state.units import FIRST_CARRIER_RACK, FIRST_OWN_RACK, TacticalUnit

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
_LEAST_PLATOON = 3
_LEAST_COMPANY = 8


def _echelon(pieces: int) -> str:
    """The mark of a section, a platoon or a company."""
    if pieces < _LEAST_PLATOON:
        return "••"
    return "•••" if pieces < _LEAST_COMPANY else "I"


def face(unit: TacticalUnit) -> CounterFace:
    """A unit's counter, which shows its transport only if nothing else is left."""
    unit_type, pieces = (unit.unit_type, unit.pieces) if unit.pieces else unit.fighting[0]
    symbol = "helicopter" if unit.flying else _SYMBOLS[unit_type.role]
    if symbol == "infantry" and unit.carrier and unit.carriers:
        symbol = "mechanised" if unit.carrier.armour else "motorised"
    return CounterFace(symbol, unit_type.short, _echelon(unit.full_strength), pieces, max(pieces, unit.full_strength))


def with_leader(counter: CounterFace, leader: Leader | None) -> CounterFace:
    """A counter with the badge of its unit's leader or ace, such as “A2”, if it has one."""
    return replace(counter, badge=leader_badge(leader)) if leader else counter


def equipment_report(unit: TacticalUnit, loads: Sequence[str] = ()) -> Facts:
    """A unit's equipment, type by type. `loads` are words for the ammunition in each rack, if that is to be shown."""
    facts: Facts = []
    parts = (unit.unit_type, unit.pieces, FIRST_OWN_RACK), (unit.carrier, unit.carriers, FIRST_CARRIER_RACK)
    for unit_type, count, first_rack in parts:
        if unit_type is None or not count:
            continue
        armour = f"armour {unit_type.armour.front}/{unit_type.armour.side}" if unit_type.armour else "unarmoured"
        facts.append((f"{count} × {unit_type.short}", f"{unit_type.name}: speed {unit_type.speed}, {armour}"))
        for rack, weapon in enumerate(unit_type.weapons, start=first_rack):
            summary = _weapon_summary(weapon)
            facts.append((weapon.name, f"{summary}; {loads[rack]}" if loads else summary))
        for number, damage in enumerate(unit.damaged(unit_type), start=1):
            facts.append((f"Vehicle {number}", damage.words()))
    facts.append(("Traits", _characteristics(unit.traits - {"vehicle", "infantry"})))
    facts.append(("Value", f"{unit.value:,} points"))
    return facts


def type_report(unit_type: UnitType) -> Facts:
    """The ratings of a type of equipment."""
    armour = unit_type.armour
    return [
        ("Speed", str(unit_type.speed)),
        ("Armour", f"front {armour.front}, side {armour.side}" if armour else "None"),
        *((weapon.name, _weapon_summary(weapon)) for weapon in unit_type.weapons),
        ("Characteristics", _characteristics(unit_type.traits)),
        ("Value", f"{unit_type.value:,} points"),
    ]


def _characteristics(traits: frozenset[str]) -> str:
    return ", ".join(sorted(traits)).replace("_", " ") or "None"


def _weapon_summary(weapon: Weapon) -> str:
    parts = [f"range {len(weapon.hit)}", f"rate {weapon.rate}", f"soft {weapon.soft}"]
    if any(weapon.hard):
        parts.append(f"hard {weapon.hard_at(1)}")
    if weapon.indirect:
        parts.append(f"indirect {weapon.indirect}")
    if weapon.air_only:
        parts.append("only against aircraft")
    return ", ".join(parts)
