"""The combat panel's account of an attack, and the advisor's of every attack that could be made."""

from engine.model.words import titled
from engine.play.aids import Advice, Approach, Engagement, Pick
from engine.play.overlays import Tone
from engine.rules.operational import advisor, combat, exposure, movement, odds
from engine.rules.operational.battle import Battle
from engine.rules.operational.orders import Attack
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.results import LAST_COLUMN, odds_name, read

_ASSETS = odds.SUPPORTS | {"carpet": "Carpet bombing"}
_RESIDUES = "None", "Light", "Heavy"
_PREFIX = "+"


def _approach(battle: Battle, cell: int, beside: int, attackers: list[Regiment]) -> Approach:
    side = battle.now.side
    if beside < 0 or not battle.terrain.land[beside]:
        return Approach("never", "No land")
    flank = odds.flank(battle, side, beside, cell, exposure.fully_exposed(battle, side))
    if flank.river:
        return Approach("never", f"River: {flank.strength}% strength")
    if flank.fouled:
        return Approach("not_now", f"Holds {flank.fouled}")
    if attackers and odds.gives_shift(battle, flank, attackers):
        return Approach("gives", "Gives a shift")
    if attackers and all(one.kind.quality == "substandard" for one in attackers):
        return Approach("not_now", "Only substandard units")
    if flank.enemy_steps:
        return Approach("not_now", f"Needs {flank.enemy_steps + 1 - battle.settings.combat.equal_steps} steps")
    return Approach("would_give", "Would give a shift")


def _caveat(battle: Battle) -> list[tuple[str, str]]:
    if battle.armies[1 - battle.now.side].hidden:
        return [("Unseen", "Hidden guns, or the rest of its division, may make the odds worse")]
    return []


def _notes(battle: Battle, final: odds.Odds, support: list[str], most: int) -> tuple[tuple[str, str], ...]:
    target, overrun = final.defence, final.table.overrun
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
        ("Residue", _RESIDUES[odds.residue(battle, final, support)]),
        *[("Isolated", "Its results are worse")] * target.isolated,
        *_caveat(battle),
    )


def engagement(battle: Battle, cell: int, country: str, chosen: frozenset[str]) -> Engagement | None:
    own = [
        one
        for one in battle.forces[battle.now.side]
        if one.country == country and not combat.unit_refusal(battle, one, cell)
    ]
    fighters, guns = odds.split(own)
    if not fighters or not combat.is_target(battle, cell):
        return None
    guns, stocks, names = (
        sorted(guns, key=lambda one: -odds.gun_shifts(one)),
        battle.now.stocks[country],
        battle.scenario.units,
    )
    picks = [
        Pick(one.id, f"{names[one.id].title}: {battle.attack(one)}", "Attackers", battle.grid.hex(one.cell))
        for one in fighters
    ]
    picks += [
        Pick(one.id, f"{names[one.id].title}: +{odds.gun_shifts(one)}", "Artillery", battle.grid.hex(one.cell))
        for one in guns
    ]
    picks += [Pick(_PREFIX + id, f"{title} ({stocks[id]})", "Assets") for id, title in _ASSETS.items() if stocks[id]]
    chosen &= {pick.id for pick in picks}
    units, support = [one for one in own if one.id in chosen], [id for id in _ASSETS if _PREFIX + id in chosen]
    final, limit = odds.as_it_stands(battle, cell, units, support), battle.settings.combat.most_artillery
    most = odds.as_it_stands(battle, cell, [*fighters, *guns[:limit]], advisor.supports(battle, country))
    next_gun = [one.id for one in guns if one.id not in chosen][: sum(one.id in chosen for one in guns) < limit]
    reason = combat.refusal(battle, cell, units, support)
    results = () if final.column < 0 else final.table.column(final.column, final.modifier)
    return Engagement(
        battle.grid.hex(cell),
        f"Attack on {battle.scenario.board.number(battle.grid.hex(cell))}, {titled(battle.terrain.name(cell)).lower()}",
        tuple(picks),
        chosen,
        {
            "Artillery": chosen | {*next_gun},
            "Maximum": frozenset(pick.id for pick in picks) - {one.id for one in guns[limit:]},
            "Reset": frozenset(),
        },
        (f"{final.attack / 100:g}", f"{final.defence.strength / 100:g}"),
        odds_name(final.raw) if final.attack else "–",
        tuple(final.shifts),
        odds_name(final.column) if final.attack else "–",
        tuple(one.replace(">", "R") if final.overrun else one for one in results),
        _notes(battle, final, support, most.column),
        tuple(
            _approach(battle, cell, one, [unit for unit in units if unit.cell == one and unit.fights])
            for one in battle.terrain.around(cell)
        ),
        Attack.model_validate({"at": battle.grid.hex(cell), "units": [one.id for one in units], "support": support}),
        reason,
    )


def _grade(final: odds.Odds) -> tuple[str, Tone]:
    """By what a roll can be expected to do."""
    results = [read(one) for one in final.table.column(min(final.column, LAST_COLUMN), final.modifier)]
    balance = sum(one.defender - one.attacker for one in results) / len(results)
    return (
        ("Overrun", "best")
        if final.overrun
        else ("Good", "good")
        if balance >= 0.6
        else ("Reasonable", "fair")
        if balance >= 0
        else ("Poor", "poor")
    )


def advice(battle: Battle, country: str) -> list[Advice]:
    hex = battle.grid.hex
    return [
        Advice(
            hex(plan.odds.defence.cell),
            odds_name(plan.odds.column),
            *_grade(plan.odds),
            (*(one.id for one in (*plan.places, *plan.guns)), *(_PREFIX + one for one in plan.support)),
            tuple(
                tuple(map(hex, movement.reach(battle, [one]).route(cell)))
                for one, cell in plan.places.items()
                if cell != one.cell
            ),
            plan.approach(battle),
        )
        for plan in advisor.best_odds(battle, country)
    ]
