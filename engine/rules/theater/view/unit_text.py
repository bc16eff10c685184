"""Units, corps and hexes, as counters and in words."""

from engine.model.scenario import Scenario
from engine.model.words import counted, half_up, titled
from engine.play.views import CounterFace, Facts
from engine.rules.theater.mechanics import travel
from engine.rules.theater.mechanics.strengths import Strength, strength
from engine.rules.theater.schema.equipment import Establishment
from engine.rules.theater.schema.settings import Settings
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.terrain import Terrain
from engine.rules.theater.state.units import NEUTRAL, Division, Part

_ECHELONS = {"regiment": "III", "brigade": "X", "division": "XX", "corps": "XXX", "headquarters": "XXX"}
_TENTHS = 10


def enemy_face(kind: Establishment) -> CounterFace:
    """What the enemy sees."""
    return CounterFace(kind.symbol, "", _ECHELONS[kind.size])


def face(division: Division, own: Strength, static: bool = False) -> CounterFace:
    """Its strengths in tens, and a mark for each fifth of its readiness."""
    figures = (
        own.artillery + own.lethality * division.kind.supports if division.kind.supports else own.lethality,
        own.survivability,
    )
    label = "-".join(str(max(half_up(one / _TENTHS), 1)) for one in figures)
    marks = half_up(division.readiness / 20)
    return CounterFace(division.kind.symbol, label, _ECHELONS[division.kind.size], marks, 5, False, dug_in=static)


def inventory(scenario: Scenario, part: Part) -> str:
    names = scenario.lists.get("equipment", {})
    return (
        ", ".join(f"{count} × {names[id].title}" for id, count in zip(part.types, part.counts, strict=True) if count)
        or "Lost"
    )


def part_name(division: Division, part: Part) -> str:
    return part.name or f"Sub-unit {division.parts.index(part) + 1}"


def _pair(own: Strength) -> str:
    return f"{own.lethality:.0f} lethality, {own.survivability:.0f} survivability"


def unit_report(war: TheaterState, division: Division) -> Facts:
    mobile = strength(war, division, static=False)
    on_map = division.state == "active" and division.side != NEUTRAL
    state = [*["static" if division.static else "mobile"] * on_map, f"readiness {division.readiness:.0f}"]
    plot = ", then ".join(war.scenario.board.number(war.grid.hex(cell)) for cell in division.plot)
    facts = [
        ("State", ", ".join(state + ["out of supply"] * (not division.supplied)).capitalize()),
        ("MPs", f"{travel.mps_left(war, division)} left" * on_map),
        ("Plot", plot),
        ("Mobile", _pair(mobile)),
        ("Static", _pair(strength(war, division, static=True))),
        ("Artillery", f"{mobile.artillery:.0f}"),
        ("Role", titled(division.kind.role)),
        *((part_name(division, part)[:18], inventory(war.scenario, part)) for part in division.parts),
    ]
    return [fact for fact in facts if fact[1]]


def standing(state: TheaterState, division: Division) -> str:
    if division.state == "waiting":
        return f"Arrives after turn {division.due}" if division.due else "Not yet released"
    if division.state == "sent":
        return f"Sent to {state.scenario.lists['campaigns'][division.campaign].title}"
    states = {"reserve": "In the theater reserve", "lost": "Destroyed", "withdrawn": "Withdrawn"}
    return states.get(division.state) or f"Readiness {division.readiness:.0f}"


def corps_report(state: TheaterState, corps: str) -> Facts:
    members = [division for division in state.divisions.values() if division.corps == corps]
    lines = [(state.scenario.units[division.id].title[:22], standing(state, division)) for division in members[:14]]
    return (
        [("Support", f"Within {counted(state.corps[corps].support_range, 'hex', 'hexes')}"), *lines] if members else []
    )


def terrain_report(terrain: Terrain, settings: Settings, cell: int) -> Facts:
    row = terrain.row(cell)
    if row.cost is None:
        return [("Travel", "Impassable")]
    facts = [
        ("Travel", counted(int(terrain.costs[cell]), "MP") + ", by road" * bool(terrain.road[cell])),
        ("Survivability", f"×{row.survivability / 100:g}, or ×{row.survivability * row.light / 10_000:g} if light"),
        (
            "Lethality",
            f"×{row.lethality / 100:g}"
            + f"; ×{settings.combat.river / 100:g} attacking from the river" * bool(terrain.river[cell]),
        ),
    ]
    return facts + [("Coast", "Marines can land")] * bool(terrain.coast[cell])
