"""Everything that a seat may learn by inspecting a hex."""

from engine.grid.hexes import DIRECTIONS
from engine.model.terrain import RIVERS
from engine.model.words import counted, titled
from engine.play.kernel.ownership import NOBODY
from engine.play.views import Facts
from engine.rules.operational.mechanics import arrivals, entry_penalties, sources, victory
from engine.rules.operational.mechanics.knowledge import OperationalKnowledge
from engine.rules.operational.schema.schedules import WEATHERS, Ground
from engine.rules.operational.schema.settings import MOVEMENT_TYPES, Costs, TerrainEffect
from engine.rules.operational.state.dispositions import Depot
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.sightings import HIDDEN
from engine.rules.operational.state.units import Fort
from engine.rules.operational.view import overlays, sites, unit_text

_EDGE_LAYERS = "road", "track", "rail", *RIVERS
_BRIDGE_NOTES = {True: " (bridge)", False: " (blown)", None: ""}


def cost_text(costs: Costs, movement_type: str, mud: bool) -> str:
    """One cost as the tables print it, with x for impassable."""
    cost = costs.cost(movement_type, mud)
    return "x" if cost is None else str(cost)


def all_costs_text(costs: Costs, mud: bool) -> str:
    parts = [f"{movement_type} {cost_text(costs, movement_type, mud)}" for movement_type in MOVEMENT_TYPES]
    return ", ".join(parts).capitalize()


def terrain_report(effect: TerrainEffect, ground: Ground) -> Facts:
    return [
        ("Costs", all_costs_text(effect, mud=ground == "mud")),
        ("Table", f"{titled(effect.table)}; two dice at {effect.two_dice} steps"),
        ("Anti-shock", str(effect.anti_shock_bad if ground in ("mud", "snow") else effect.anti_shock)),
    ]


def _winter(state: OperationalState) -> Facts:
    """How frost and snow change the costs of the terrain."""
    rules = state.settings.winter
    facts = []
    if state.has_ice:
        facts.append(("Ice", "Marsh costs as open ground, a major river as a minor one, and other water nothing"))
    if state.now.snow:
        facts.append(("Snow", f"A step costs {rules.off_road}%, or {rules.road}% along a road"))
    return facts


def _owner(state: OperationalState, knowledge: OperationalKnowledge, cell: int) -> str:
    side = int(state.owners[cell])
    owner = "Nobody" if side == NOBODY else state.scenario.sides[state.sides[side]].title
    return f"{owner}, contested" if cell in knowledge.contested else owner


def _penalty(state: OperationalState, knowledge: OperationalKnowledge, cell: int) -> Facts:
    """What it costs the seat's side to enter, and why, if the seat may know."""
    penalties, known = overlays.shown_penalties(state, knowledge)
    if not known[cell]:
        return []
    side = knowledge.side
    causes = []
    if state.owners[cell] == 1 - side:
        causes.append("enemy hex")
    if entry_penalties.zones(state, side, as_known=not knowledge.is_umpire).penalties[cell]:
        causes.append("zone of control")
    for hindrance in entry_penalties.hindrances(state, side):
        if hindrance.cell == cell and hindrance.ops:
            causes.append(hindrance.name.lower())
    text = str(penalties[cell])
    if causes:
        text += f": {', '.join(causes)}"
    return [("Penalty", text)]


def _edges(state: OperationalState, cell: int) -> Facts:
    """The directions of a hex's roads, railways and rivers."""
    terrain = state.terrain
    facts = []
    for layer in _EDGE_LAYERS:
        directions = []
        for direction in DIRECTIONS:
            if terrain.has(layer, cell, direction):
                bridge = terrain.bridge(cell, direction, state.bridges) if layer in RIVERS else None
                directions.append(state.grid.compass[direction] + _BRIDGE_NOTES[bridge])
        if directions:
            facts.append((titled(layer), ", ".join(directions)))
    return facts


def _depot(state: OperationalState, knowledge: OperationalKnowledge, depot: Depot) -> str:
    """A supply source's rules and, for its own side, how it is doing."""
    rules = sources.figures(state, depot) if knowledge.is_friend(depot.side) else depot.rules
    parts = [
        f"{titled(rules.kind)}, turns {rules.first} to {min(rules.last, state.last_turn)}",
        f"bursts {rules.burst} {rules.going} OPs",
    ]
    if name := state.scenario.markers[depot.id].name:
        parts.insert(0, name)
    if rules.feeds_trucks:
        parts.append("feeds trucks")
    if rules.replacements:
        parts.append("gives replacements")
    if rules.supply:
        parts.append(f"adds {rules.supply}% to the supply level")
    if rules.repairs:
        parts.append(f"needs {counted(rules.repairs, 'turn')} of repair when taken")
    for stage in rules.stages:
        parts.append(f"grows to {stage.burst} {stage.going} OPs after {counted(stage.after, 'turn')} of work")
    for weather in WEATHERS:
        level = getattr(rules, weather)
        if level != "maximum":
            parts.append(f"{level} in {weather} weather")
    parts.append(f"stops {rules.stopped.replace('_', ' ')}")
    if knowledge.is_friend(depot.side):
        parts.append(sites.source_status(state, depot))
        if depot.has_stock:
            parts.append(f"stock {max(state.now.depot_stocks[depot.id], 0)}")
    return "; ".join(parts)


def _objective_points(state: OperationalState, objective: str, side: int) -> str:
    """What an objective is worth to a side, and what it has earned."""
    points = victory.objective_points(state, objective, side)
    terms = f"{victory.per_turn(state, objective, side)} a turn"
    if points.turns:
        spans = ", ".join(f"{span.first}–{min(span.last, state.last_turn)}" for span in points.turns)
        terms += f" in turns {spans}"
    if points.capture:
        terms += f", {points.capture} for capture"
    held = counted(state.now.turns_held[objective][side], "turn")
    return f"{terms}; held {held}, earned {state.now.objective_points[objective][side]}"


def _objective(state: OperationalState, objective: str) -> Facts:
    scenario = state.scenario
    facts = [
        (scenario.sides[id].title, _objective_points(state, objective, side)) for side, id in enumerate(state.sides)
    ]
    if state.now.captors.get(objective):
        return facts
    rules = state.objectives[objective].rules
    if rules.flak:
        facts.append(("Flak", "Until it is captured"))
    if rules.alert and rules.alerted and rules.alerted in scenario.countries:
        country = scenario.countries[rules.alerted].title
        facts.append(("Alert", f"{counted(rules.alert, 'point')} to {country}, if it is captured"))
    return facts


def _fort(fort: Fort) -> str:
    parts = [sites.fort_strength(fort), f"anti-shock {fort.kind.anti_shock}", counted(fort.kind.points, "point")]
    if fort.kind.supplied:
        parts.append("supplied")
    return "; ".join(parts)


def _units(state: OperationalState, knowledge: OperationalKnowledge, cell: int) -> Facts:
    """The units that are seen in a hex, and the friends that are to arrive there."""
    facts = [
        ("Unit", unit_text.name(state, knowledge, regiment))
        for regiment in state.stacks.at(cell)
        if knowledge.exposure(regiment) != HIDDEN
    ]
    for regiment in state.regiments.values():
        is_expected = regiment.status == "waiting" and knowledge.is_friend(regiment.side)
        if is_expected and arrivals.first_entry_cell(state, regiment) == cell:
            text = unit_text.status(state, regiment)
            _, *alternates = arrivals.entry_cells(state, regiment)
            for alternate in alternates:
                text += f"; at {state.board.number(state.grid.hex(alternate))} if the enemy has this hex"
            facts.append((unit_text.heading(state, regiment), text))
    return facts


def hex_report(state: OperationalState, knowledge: OperationalKnowledge, cell: int) -> Facts:
    facts = [("Owner", _owner(state, knowledge, cell))]
    facts += terrain_report(state.terrain.effect(cell), state.now.ground)
    facts += _winter(state)
    facts += _penalty(state, knowledge, cell)
    facts += _edges(state, cell)
    facts += [("Supply source", _depot(state, knowledge, depot)) for depot in state.depots if depot.cell == cell]
    for id, objective in state.objectives.items():
        if objective.cell == cell:
            facts += _objective(state, id)
    if fort := state.forts.get(cell):
        facts.append((titled(fort.kind.table), _fort(fort)))
    facts += [(site.kind, site.note) for site in sites.obstacles(state, knowledge) if state.grid.cell(site.at) == cell]
    return facts + _units(state, knowledge, cell)
