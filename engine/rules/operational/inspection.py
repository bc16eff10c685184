"""Everything that a seat may learn by inspecting a hex."""

from collections.abc import Iterator

from engine.model.words import counted, titled
from engine.play.views import Facts
from engine.rules.operational import arrivals, describing, overlays, tolls, victory
from engine.rules.operational.battle import Battle
from engine.rules.operational.intelligence import Intelligence
from engine.rules.operational.schedules import WEATHERS
from engine.rules.operational.settings import GOINGS, TerrainEffect

_EDGES = "road", "track", "rail", "minor_river", "major_river"


def costs(row: TerrainEffect, mud: bool) -> str:
    return ", ".join(f"{going} {'x' if (cost := row.cost(going, mud)) is None else cost}" for going in GOINGS)


def terrain_report(row: TerrainEffect, mud: bool) -> Facts:
    return [
        ("Costs", costs(row, mud).capitalize()),
        ("Table", f"{titled(row.table)}; two dice at {row.two_dice} steps"),
        ("Anti-shock", str(row.anti_shock_bad if mud else row.anti_shock)),
    ]


def _edges(battle: Battle, cell: int) -> Iterator[tuple[str, str]]:
    terrain, compass = battle.terrain, battle.grid.compass
    for layer in _EDGES:
        bridges = {
            one: terrain.bridge(cell, one, battle.bridges) if "river" in layer else None
            for one in range(6)
            if terrain.has(layer, cell, one)
        }
        named = (
            compass[one] + {True: " (bridge)", False: " (blown)", None: ""}[bridge] for one, bridge in bridges.items()
        )
        yield from [(titled(layer), ", ".join(named))] * bool(bridges)


def _sources(intel: Intelligence, cell: int) -> Iterator[tuple[str, str]]:
    battle = intel.battle
    for depot in (one for one in battle.depots if one.cell == cell):
        rules, parts = (
            depot.rules,
            [f"{titled(depot.rules.kind)}, turns {depot.rules.first} to {min(depot.rules.last, battle.last_turn)}"],
        )
        parts += [
            f"bursts {rules.burst} {rules.going} OPs",
            *["feeds trucks"] * rules.feeds_trucks,
            *["gives replacements"] * rules.replacements,
        ]
        parts += [f"{getattr(rules, one)} in {one} weather" for one in WEATHERS if getattr(rules, one) != "maximum"]
        parts += [f"stops {rules.stopped.replace('_', ' ')}"]
        parts += ["working" if depot.id in battle.now.working else "not working"] * intel.is_friend(depot.side)
        parts += [f"stock {max(battle.now.stores[depot.id], 0)}"] * (
            intel.is_friend(depot.side) and rules.kind in ("dump", "drop_zone")
        )
        yield "Supply source", "; ".join(parts)


def _objectives(battle: Battle, cell: int) -> Iterator[tuple[str, str]]:
    now, scenario = battle.now, battle.scenario
    for id, stakes in ((id, stakes) for id, (at, stakes) in battle.objectives.items() if at == cell):
        for side, name in enumerate(battle.sides):
            prize = victory.prize(battle, id, side)
            active = ", ".join(f"{span.first}–{min(span.last, battle.last_turn)}" for span in prize.turns)
            terms = (
                f"{victory.per_turn(battle, id, side)} a turn"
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
    battle, side = intel.battle, intel.side
    owner, (penalties, known) = int(battle.owners[cell]), overlays.shown_penalties(intel)
    causes = ["enemy hex"] * (owner == 1 - side) + ["zone of control"] * bool(
        tolls.zones(battle, side, not intel.umpire)[0][cell]
    )
    causes += [name.lower() for name, at, ops in tolls.hindrances(battle, side) if at == cell and ops]
    facts = [
        (
            "Owner",
            (battle.scenario.sides[battle.sides[owner]].title if owner >= 0 else "Nobody")
            + ", contested" * (cell in battle.contested),
        )
    ]
    facts += terrain_report(battle.terrain.row(cell), battle.now.mud)
    facts += [("Penalty", f"{penalties[cell]}" + f": {', '.join(causes)}" * bool(causes))] * bool(known[cell])
    facts += [*_edges(battle, cell), *_sources(intel, cell), *_objectives(battle, cell)]
    if fort := battle.forts.get(cell):
        more = (
            f"; anti-shock {fort.kind.anti_shock}; {counted(fort.kind.points, 'point')}"
            + "; supplied" * fort.kind.supplied
        )
        facts.append((titled(fort.kind.table), f"{counted(fort.steps, 'step')}, strength {fort.strength}{more}"))
    facts += [(site.kind, site.note) for site in overlays.obstacles(battle) if battle.grid.cell(site.at) == cell]
    facts += [("Unit", intel.name(one)) for one in intel.levels if one.cell == cell]
    coming = (one for one in battle.regiments.values() if one.state == "waiting" and intel.is_friend(one.side))
    return facts + [
        (battle.scenario.units[one.id].title[:24], describing.standing(battle, one))
        for one in coming
        if arrivals.entries(battle, one)[:1] == [cell]
    ]
