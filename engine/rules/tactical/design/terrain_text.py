"""What the terrain of a hex does, in words."""

from engine.grid.hexes import Hex
from engine.play.views import Facts
from engine.rules.tactical.schema.settings import TerrainEffect
from engine.rules.tactical.state.battlefield import Battlefield
from engine.rules.tactical.state.terrain import DEPTHS, HexEffects

_WHO_MAY_ENTER = {DEPTHS["clear"]: "", DEPTHS["ford"]: ", if it can ford", DEPTHS["swim"]: ", if amphibious"}


def _move_cost(field: Battlefield, at: Hex, rows: list[TerrainEffect], depth: int) -> str:
    rules = field.settings.movement
    ground_cost = rules.soft_cost if field.environment.ground == "soft" else rules.firm_cost
    cost = max(row.base_cost or 0 for row in rows) or ground_cost
    if depth != DEPTHS["swim"]:
        cost += sum(row.extra_cost for row in rows)
    text = f"{cost}{_WHO_MAY_ENTER[depth]}"
    has_road = any(field.terrain.board.directions(way, at) for way in ("road", "track"))
    if has_road and not any(row.blocks_road for row in rows):
        text += f"; {rules.road_cost} by road"
    return text


def _cover(effects: HexEffects) -> str:
    protection = {
        "of shots miss": effects.cover,
        "from the front miss": effects.front_cover,
        "of hits on troops are saved": effects.direct_save,
    }
    return "; ".join(f"{percent}% {words}" for words, percent in protection.items() if percent) or "None"


def terrain_report(field: Battlefield, at: Hex) -> Facts:
    """A hex's cost, cover, shelter and effect on sight."""
    terrain = field.terrain
    cell = field.grid.cell(at)
    rows = [terrain.effect(entry) for entry in terrain.entries(cell)]
    depth = max(DEPTHS[row.passage] for row in rows)
    if depth == DEPTHS["closed"]:
        return [("Movement", "Closed to all")]
    effects = terrain.hex_effects(cell)
    facts = [
        ("Move cost", _move_cost(field, at, rows, depth)),
        ("Cover", _cover(effects)),
        ("Shelter", f"{1 - effects.exposure:.0%} against shelling" if effects.exposure < 1 else "None"),
    ]
    if effects.conceals:
        facts.append(("Concealment", "Concealable units start hidden"))
    facts.append(("Line of sight", "Blocked beyond" if any(row.height for row in rows) else "Clear"))
    return facts
