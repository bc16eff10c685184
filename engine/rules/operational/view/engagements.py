"""The combat panel's account of an attack, and the advisor's of every attack that could be made."""

from engine.model.words import titled
from engine.play.aids import Advice, Approach, Engagement, Pick
from engine.play.overlays import Tone
from engine.rules.operational.mechanics import advisor, combat, exposure, movement, odds
from engine.rules.operational.schema.orders import Attack
from engine.rules.operational.schema.results import LAST_COLUMN, odds_name, read
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

_ASSETS = odds.SUPPORTS | {"carpet": "Carpet bombing"}
_RESIDUES = "None", "Light", "Heavy"
_PREFIX = "+"


def _approach(state: OperationalState, cell: int, beside: int, attackers: list[Regiment]) -> Approach:
    side = state.now.side
    if beside < 0 or not state.terrain.land[beside]:
        return Approach("never", "No land")
    flank = odds.flank(state, side, beside, cell, exposure.fully_exposed(state, side))
    if flank.river:
        return Approach("never", f"River: {flank.strength}% strength")
    if flank.fouled:
        return Approach("not_now", f"Holds {flank.fouled}")
    if attackers and odds.gives_shift(state, flank, attackers):
        return Approach("gives", "Gives a shift")
    if attackers and all(regiment.kind.quality == "substandard" for regiment in attackers):
        return Approach("not_now", "Only substandard units")
    if flank.enemy_steps:
        return Approach("not_now", f"Needs {flank.enemy_steps + 1 - state.settings.combat.equal_steps} steps")
    return Approach("would_give", "Would give a shift")


def _caveat(state: OperationalState) -> list[tuple[str, str]]:
    if state.armies[1 - state.now.side].hidden:
        return [("Unseen", "Hidden guns, or the rest of its division, may make the odds worse")]
    return []


def _notes(state: OperationalState, final: odds.Odds, support: list[str], most: int) -> tuple[tuple[str, str], ...]:
    target = final.defence
    overrun = final.table.overrun
    reached = (
        "Reached"
        if final.overrun
        else f"{'Possible' if most >= overrun else 'Out of reach'}, at {odds_name(overrun)}"
        if overrun
        else "Never"
    )
    return (
        ("Table", titled(target.table)),
        ("Shock", f"{final.shock} against anti-shock {target.anti_shock}; die {final.modifier:+}"),
        ("Overrun", reached),
        ("Two dice", f"{target.two_dice}%"),
        ("Residue", _RESIDUES[odds.residue(state, final, support)]),
        *[("Isolated", "Its results are worse")] * target.isolated,
        *_caveat(state),
    )


def engagement(state: OperationalState, cell: int, country: str, chosen: frozenset[str]) -> Engagement | None:
    own = [
        regiment
        for regiment in state.forces[state.now.side]
        if regiment.country == country and not combat.unit_refusal(state, regiment, cell)
    ]
    fighters, guns = odds.split(own)
    if not fighters or not combat.is_target(state, cell):
        return None
    guns = sorted(guns, key=lambda regiment: -odds.gun_shifts(regiment))
    stocks = state.now.stocks[country]
    names = state.scenario.units
    picks = [
        Pick(
            regiment.id,
            f"{names[regiment.id].title}: {state.attack(regiment)}",
            "Attackers",
            state.grid.hex(regiment.cell),
        )
        for regiment in fighters
    ]
    picks += [
        Pick(
            regiment.id,
            f"{names[regiment.id].title}: +{odds.gun_shifts(regiment)}",
            "Artillery",
            state.grid.hex(regiment.cell),
        )
        for regiment in guns
    ]
    picks += [Pick(_PREFIX + id, f"{title} ({stocks[id]})", "Assets") for id, title in _ASSETS.items() if stocks[id]]
    chosen &= {pick.id for pick in picks}
    units = [regiment for regiment in own if regiment.id in chosen]
    support = [id for id in _ASSETS if _PREFIX + id in chosen]
    final = odds.as_it_stands(state, cell, units, support)
    limit = state.settings.combat.most_artillery
    most = odds.as_it_stands(state, cell, [*fighters, *guns[:limit]], advisor.supports(state, country))
    next_gun = [regiment.id for regiment in guns if regiment.id not in chosen][
        : sum(regiment.id in chosen for regiment in guns) < limit
    ]
    reason = combat.refusal(state, cell, units, support)
    results = () if final.column < 0 else final.table.column(final.column, final.modifier)
    return Engagement(
        state.grid.hex(cell),
        f"Attack on {state.scenario.board.number(state.grid.hex(cell))}, {titled(state.terrain.name(cell)).lower()}",
        tuple(picks),
        chosen,
        {
            "Artillery": chosen | {*next_gun},
            "Maximum": frozenset(pick.id for pick in picks) - {regiment.id for regiment in guns[limit:]},
            "Reset": frozenset(),
        },
        (f"{final.attack / 100:g}", f"{final.defence.strength / 100:g}"),
        odds_name(final.raw) if final.attack else "–",
        tuple(final.shifts),
        odds_name(final.column) if final.attack else "–",
        tuple(one.replace(">", "R") if final.overrun else one for one in results),
        _notes(state, final, support, most.column),
        tuple(
            _approach(state, cell, one, [unit for unit in units if unit.cell == one and unit.fights])
            for one in state.terrain.around(cell)
        ),
        Attack.model_validate(
            {"at": state.grid.hex(cell), "units": [regiment.id for regiment in units], "support": support}
        ),
        reason,
    )


def _grade(final: odds.Odds) -> tuple[str, Tone]:
    """By what a roll can be expected to do."""
    results = [read(one) for one in final.table.column(min(final.column, LAST_COLUMN), final.modifier)]
    balance = sum(result.defender - result.attacker for result in results) / len(results)
    return (
        ("Overrun", "best")
        if final.overrun
        else ("Good", "good")
        if balance >= 0.6
        else ("Reasonable", "fair")
        if balance >= 0
        else ("Poor", "poor")
    )


def advice(state: OperationalState, country: str) -> list[Advice]:
    hex = state.grid.hex
    return [
        Advice(
            hex(plan.odds.defence.cell),
            odds_name(plan.odds.column),
            *_grade(plan.odds),
            (*(regiment.id for regiment in (*plan.places, *plan.guns)), *(_PREFIX + one for one in plan.support)),
            tuple(
                tuple(map(hex, movement.reach(state, [regiment]).route(cell)))
                for regiment, cell in plan.places.items()
                if cell != regiment.cell
            ),
            plan.approach(state),
        )
        for plan in advisor.best_odds(state, country)
    ]
