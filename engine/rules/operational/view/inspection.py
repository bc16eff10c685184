"""Everything that a seat may learn by inspecting a hex."""

from collections.abc import Iterator

from engine.model.words import counted, titled
from engine.play.views import Facts
from engine.rules.operational.mechanics import arrivals, entry_penalties, victory
from engine.rules.operational.mechanics.knowledge import Intelligence
from engine.rules.operational.schema.schedules import WEATHERS
from engine.rules.operational.schema.settings import GOINGS, TerrainEffect
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.view import overlays, unit_text

_EDGES = "road", "track", "rail", "minor_river", "major_river"


def costs(row: TerrainEffect, mud: bool) -> str:
    return ", ".join(f"{going} {'x' if (cost := row.cost(going, mud)) is None else cost}" for going in GOINGS)


def terrain_report(row: TerrainEffect, mud: bool) -> Facts:
    return [
        ("Costs", costs(row, mud).capitalize()),
        ("Table", f"{titled(row.table)}; two dice at {row.two_dice} steps"),
        ("Anti-shock", str(row.anti_shock_bad if mud else row.anti_shock)),
    ]


def _edges(state: OperationalState, cell: int) -> Iterator[tuple[str, str]]:
    terrain = state.terrain
    compass = state.grid.compass
    for layer in _EDGES:
        bridges = {
            one: terrain.bridge(cell, one, state.bridges) if "river" in layer else None
            for one in range(6)
            if terrain.has(layer, cell, one)
        }
        named = (
            compass[one] + {True: " (bridge)", False: " (blown)", None: ""}[bridge] for one, bridge in bridges.items()
        )
        yield from [(titled(layer), ", ".join(named))] * bool(bridges)


def _sources(intel: Intelligence, cell: int) -> Iterator[tuple[str, str]]:
    state = intel.state
    for depot in (one for one in state.depots if one.cell == cell):
        rules = depot.rules
        parts = [f"{titled(depot.rules.kind)}, turns {depot.rules.first} to {min(depot.rules.last, state.last_turn)}"]
        parts += [
            f"bursts {rules.burst} {rules.going} OPs",
            *["feeds trucks"] * rules.feeds_trucks,
            *["gives replacements"] * rules.replacements,
        ]
        parts += [f"{getattr(rules, one)} in {one} weather" for one in WEATHERS if getattr(rules, one) != "maximum"]
        parts += [f"stops {rules.stopped.replace('_', ' ')}"]
        parts += ["working" if depot.id in state.now.working else "not working"] * intel.is_friend(depot.side)
        parts += [f"stock {max(state.now.stores[depot.id], 0)}"] * (
            intel.is_friend(depot.side) and rules.kind in ("dump", "drop_zone")
        )
        yield "Supply source", "; ".join(parts)


def _objectives(state: OperationalState, cell: int) -> Iterator[tuple[str, str]]:
    now = state.now
    scenario = state.scenario
    for id, stakes in ((id, stakes) for id, (at, stakes) in state.objectives.items() if at == cell):
        for side, name in enumerate(state.sides):
            prize = victory.prize(state, id, side)
            active = ", ".join(f"{span.first}–{min(span.last, state.last_turn)}" for span in prize.turns)
            terms = (
                f"{victory.per_turn(state, id, side)} a turn"
                + f" in turns {active}" * bool(active)
                + f", {prize.capture} for capture" * bool(prize.capture)
            )
            yield (
                scenario.sides[name].title,
                f"{terms}; held {counted(now.held[id][side], 'turn')}, earned {now.earned[id][side]}",
            )
        if not now.captors.get(id):
            yield from [("Flak", "Until it is captured")] * stakes.flak
            if stakes.alert and stakes.alerted in scenario.countries and stakes.alerted:
                yield (
                    "Alert",
                    (
                        f"{counted(stakes.alert, 'point')} to {scenario.countries[stakes.alerted].title}, "
                        "if it is captured"
                    ),
                )


def hex_report(intel: Intelligence, cell: int) -> Facts:
    state = intel.state
    side = intel.side
    owner = int(state.owners[cell])
    penalties, known = overlays.shown_penalties(intel)
    causes = ["enemy hex"] * (owner == 1 - side) + ["zone of control"] * bool(
        entry_penalties.zones(state, side, not intel.umpire)[0][cell]
    )
    causes += [name.lower() for name, at, ops in entry_penalties.hindrances(state, side) if at == cell and ops]
    facts = [
        (
            "Owner",
            (state.scenario.sides[state.sides[owner]].title if owner >= 0 else "Nobody")
            + ", contested" * (cell in state.contested),
        )
    ]
    facts += terrain_report(state.terrain.row(cell), state.now.mud)
    facts += [("Penalty", f"{penalties[cell]}" + f": {', '.join(causes)}" * bool(causes))] * bool(known[cell])
    facts += [*_edges(state, cell), *_sources(intel, cell), *_objectives(state, cell)]
    if fort := state.forts.get(cell):
        more = (
            f"; anti-shock {fort.kind.anti_shock}; {counted(fort.kind.points, 'point')}"
            + "; supplied" * fort.kind.supplied
        )
        facts.append((titled(fort.kind.table), f"{counted(fort.steps, 'step')}, strength {fort.strength}{more}"))
    facts += [(site.kind, site.note) for site in overlays.obstacles(state) if state.grid.cell(site.at) == cell]
    facts += [("Unit", intel.name(regiment)) for regiment in intel.levels if regiment.cell == cell]
    coming = (
        regiment
        for regiment in state.regiments.values()
        if regiment.state == "waiting" and intel.is_friend(regiment.side)
    )
    return facts + [
        (state.scenario.units[regiment.id].title[:24], unit_text.standing(state, regiment))
        for regiment in coming
        if arrivals.entries(state, regiment)[:1] == [cell]
    ]
