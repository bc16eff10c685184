"""The combat panel's account of an attack, and the advisor's of every attack that could be made."""

from engine.model.words import titled
from engine.play.aids import Advice, Approach, Engagement, Pick
from engine.play.overlays import Tone
from engine.play.views import Facts
from engine.rules.operational.mechanics import advisor, combat, movement, odds
from engine.rules.operational.mechanics.advisor import AttackPlan
from engine.rules.operational.mechanics.odds import Odds
from engine.rules.operational.schema.orders import Attack
from engine.rules.operational.schema.results import odds_name, read
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.marks import HEAVY_RESIDUE, LIGHT_RESIDUE, NO_RESIDUE
from engine.rules.operational.state.units import Regiment

_ASSETS = odds.SUPPORTS | {"carpet": "Carpet bombing"}
_RESIDUES = {NO_RESIDUE: "None", LIGHT_RESIDUE: "Light", HEAVY_RESIDUE: "Heavy"}
_GOOD_BALANCE = 0.6
"""How many more steps than the attacker the defender must lose on average, for an attack to be called good."""


def _asset_pick_id(asset: str) -> str:
    """An asset's id among the picks, marked to tell it from a unit's."""
    return f"+{asset}"


def _approach(state: OperationalState, target: int, cell: int, units: list[Regiment]) -> Approach:
    """What attacking from one cell does, or would do, for the odds."""
    side = state.now.side
    if cell < 0 or not state.terrain.land[cell]:
        return Approach("never", "No land")
    flank = odds.flank(state, side, cell, target, state.sightings(side).fully_exposed)
    if flank.river:
        return Approach("never", f"River: {flank.strength}% strength")
    if flank.obstacle:
        return Approach("not_now", f"Holds {flank.obstacle}")
    attackers = [regiment for regiment in units if regiment.cell == cell and regiment.fights]
    if attackers and odds.gives_shift(state, flank, attackers):
        return Approach("gives", "Gives a shift")
    if attackers and all(regiment.kind.quality == "substandard" for regiment in attackers):
        return Approach("not_now", "Only substandard units")
    if flank.enemy_steps:
        return Approach("not_now", f"Needs {odds.steps_for_shift(state, flank)} steps")
    return Approach("would_give", "Would give a shift")


def _overrun_note(chosen_odds: Odds, best_column: int) -> str:
    needed = chosen_odds.table.overrun
    if chosen_odds.overrun:
        return "Reached"
    if needed is None:
        return "Never"
    prospect = "Possible" if best_column >= needed else "Out of reach"
    return f"{prospect}, at {odds_name(needed)}"


def _notes(state: OperationalState, chosen_odds: Odds, support: list[str], best_column: int) -> Facts:
    target = chosen_odds.defence
    notes = [
        ("Table", titled(target.table)),
        ("Shock", f"{chosen_odds.shock} against anti-shock {target.anti_shock}; die {chosen_odds.modifier:+}"),
        ("Overrun", _overrun_note(chosen_odds, best_column)),
        ("Two dice", f"{target.two_dice}%"),
        ("Residue", _RESIDUES[odds.residue(state, chosen_odds, support)]),
    ]
    notes += [(name, f"{added:g} of the {what}") for name, what, added in chosen_odds.leaders()]
    if target.isolated:
        notes.append(("Isolated", "Its results are worse"))
    if state.may_be_unseen(1 - state.now.side):
        notes.append(("Unseen", "Hidden guns or leaders, or the rest of its division, may make the odds worse"))
    return notes


def _picks(state: OperationalState, country: str, attackers: list[Regiment], guns: list[Regiment]) -> list[Pick]:
    def pick(regiment: Regiment, figure: str, group: str) -> Pick:
        title = state.scenario.units[regiment.id].title
        return Pick(regiment.id, f"{title}: {figure}", group, state.grid.hex(regiment.cell))

    picks = [pick(regiment, str(state.attack(regiment)), "Attackers") for regiment in attackers]
    picks += [pick(regiment, f"+{odds.gun_shifts(regiment)}", "Artillery") for regiment in guns]
    stocks = state.now.stocks[country]
    for asset, title in _ASSETS.items():
        if stocks[asset]:
            picks.append(Pick(_asset_pick_id(asset), f"{title} ({stocks[asset]})", "Assets"))
    return picks


def _shortcuts(
    picks: list[Pick], guns: list[Regiment], chosen: frozenset[str], most_guns: int
) -> dict[str, frozenset[str]]:
    """What each of the panel's buttons would choose. `guns` are strongest first."""
    spare_guns = [regiment for regiment in guns if regiment.id not in chosen]
    with_next_gun = chosen
    if spare_guns and len(guns) - len(spare_guns) < most_guns:
        with_next_gun = chosen | {spare_guns[0].id}
    everything = frozenset(pick.id for pick in picks) - {regiment.id for regiment in guns[most_guns:]}
    return {"Artillery": with_next_gun, "Maximum": everything, "Reset": frozenset()}


def _results(chosen_odds: Odds) -> tuple[str, ...]:
    """The result for each face of the die, or none if the attack is too weak to be made."""
    if chosen_odds.column < 0:
        return ()
    results = chosen_odds.table.column(chosen_odds.column, chosen_odds.modifier)
    if chosen_odds.overrun:
        return tuple(written.replace(">", "R") for written in results)
    return results


def engagement(state: OperationalState, cell: int, country: str, chosen: frozenset[str]) -> Engagement | None:
    """An attack on a hex with some units and assets chosen, or None if the country cannot attack it."""
    able = [
        regiment
        for regiment in state.forces[state.now.side]
        if regiment.country == country and not combat.unit_refusal(state, regiment, cell)
    ]
    attackers, guns = odds.split(able)
    if not attackers or not combat.is_target(state, cell):
        return None
    guns.sort(key=odds.gun_shifts, reverse=True)
    picks = _picks(state, country, attackers, guns)
    chosen &= {pick.id for pick in picks}
    units = [regiment for regiment in able if regiment.id in chosen]
    support = [asset for asset in _ASSETS if _asset_pick_id(asset) in chosen]
    chosen_odds = odds.as_it_stands(state, cell, units, support)
    most_guns = state.settings.combat.most_artillery
    best_odds = odds.as_it_stands(state, cell, [*attackers, *guns[:most_guns]], advisor.supports(state, country))
    at = state.grid.hex(cell)
    return Engagement(
        at=at,
        title=f"Attack on {state.scenario.board.number(at)}, {titled(state.terrain.name(cell)).lower()}",
        picks=tuple(picks),
        chosen=chosen,
        shortcuts=_shortcuts(picks, guns, chosen, most_guns),
        strengths=(f"{chosen_odds.attack / 100:g}", f"{chosen_odds.defence.strength / 100:g}"),
        raw_odds=odds_name(chosen_odds.raw) if chosen_odds.attack else "–",
        shifts=tuple((shift.name, shift.columns) for shift in chosen_odds.shifts),
        odds=odds_name(chosen_odds.column) if chosen_odds.attack else "–",
        results=_results(chosen_odds),
        notes=tuple(_notes(state, chosen_odds, support, best_odds.column)),
        approaches=tuple(_approach(state, cell, neighbour, units) for neighbour in state.terrain.around(cell)),
        order=Attack.model_validate({"at": at, "units": [regiment.id for regiment in units], "support": support}),
        refusal=combat.refusal(state, cell, units, support),
    )


def _grade(attack_odds: Odds) -> tuple[str, Tone]:
    """The advisor's word for an attack, and its colour, by what a roll can be expected to do."""
    if attack_odds.overrun:
        return "Overrun", "best"
    results = [read(written) for written in attack_odds.table.column(attack_odds.column, attack_odds.modifier)]
    balance = sum(result.defender - result.attacker for result in results) / len(results)
    if balance >= _GOOD_BALANCE:
        return "Good", "good"
    if balance >= 0:
        return "Reasonable", "fair"
    return "Poor", "poor"


def _advice_on(state: OperationalState, plan: AttackPlan) -> Advice:
    grid = state.grid
    grade, tone = _grade(plan.odds)
    unit_ids = [regiment.id for regiment in (*plan.positions, *plan.guns)]
    routes = [
        movement.reach(state, [regiment]).route(cell)
        for regiment, cell in plan.positions.items()
        if cell != regiment.cell
    ]
    return Advice(
        at=grid.hex(plan.odds.defence.cell),
        odds=odds_name(plan.odds.column),
        grade=grade,
        tone=tone,
        units=(*unit_ids, *map(_asset_pick_id, plan.support)),
        paths=tuple(tuple(map(grid.hex, route)) for route in routes),
        approach=plan.approach(grid),
    )


def advice(state: OperationalState, country: str) -> list[Advice]:
    """The best attack that a country could make on each enemy hex."""
    return [_advice_on(state, plan) for plan in advisor.best_odds(state, country)]
