"""Making an attack."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from engine.play.events import Event
from engine.rules.operational.mechanics import assets, losses, odds, retreats, victory
from engine.rules.operational.mechanics.unit_actions import SPENT
from engine.rules.operational.schema.results import Result, odds_name, read
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def can_attack(regiment: Regiment) -> bool:
    return regiment.action and regiment.fights and not regiment.isolated


def unit_refusal(state: OperationalState, regiment: Regiment, cell: int) -> str | None:
    """Why a unit cannot join an attack on a hex."""
    if regiment.kind.role != "combat":
        gives = regiment.kind.guns and regiment.kind.guns.attack
        return assets.gun_refusal(state, regiment, cell) if gives else "It has no attack strength, and gives no shifts."
    if not can_attack(regiment):
        return SPENT if not regiment.action else "It is isolated." if regiment.isolated else "It has not landed."
    return None if cell in state.terrain.beside(regiment.cell) else "It is not next to that hex."


def is_target(state: OperationalState, cell: int) -> bool:
    """For the side in turn. Nothing at sea is."""
    return state.holder(cell) == 1 - state.now.side and bool(state.terrain.land[cell])


def refusal(state: OperationalState, cell: int, units: Sequence[Regiment], support: Sequence[str]) -> str | None:
    attackers, guns = odds.split(units)
    if not attackers:
        return "An attack needs a combat unit."
    if len({regiment.country for regiment in units}) > 1:
        return "Two countries cannot join in one attack."
    if len(set(units)) < len(units) or len(set(support)) < len(support):
        return "Each unit and asset joins an attack only once."
    for regiment in units:
        if reason := unit_refusal(state, regiment, cell):
            return f"{state.scenario.units[regiment.id].title}: {reason}"
    if not is_target(state, cell):
        return "There is no enemy there to attack."
    if len(guns) > state.settings.combat.most_artillery:
        return f"At most {state.settings.combat.most_artillery} artillery units support an attack."
    if lacking := [one for one in support if not state.now.stocks[units[0].country][one]]:
        return f"No {lacking[0]} is left this turn."
    column = odds.as_it_stands(state, cell, units, support).column
    return f"The odds are {odds_name(column)}, and an attack needs 1:2." if column < 0 else None


def against_isolated(result: Result) -> Result:
    return Result(result.attacker, result.defender + (result.retreat or result.defender > 0), True)


def _carpet_bomb(state: OperationalState, cell: int) -> Iterator[Event]:
    stack = list(state.stacks.get(cell, ()))
    needs = state.settings.combat.carpet
    rolls = [state.dice.roll(6) for _ in range(len(stack) + (cell in state.forts))]
    at = state.coordinates(cell)
    hits = sum(roll >= needs for roll in rolls)
    yield state.public(
        "carpet", {"at": at, "flight": [at[0], max(at[1] - 6, 0)], "rolls": rolls, "hits_on": needs, "kills": hits}
    )
    for regiment, roll in zip(stack, rolls, strict=False):
        regiment.entrenched = False
        yield from losses.lose_step(state, regiment) if roll >= needs else ()
    yield from losses.inflict_losses(state, cell, 1) if rolls[len(stack) :] >= [needs] else ()
    state.changed()


def _roll(state: OperationalState, final: odds.Odds) -> tuple[list[int], list[str], Result]:
    """Neither carpet bombing nor a hidden defence leaves an attack below the first column."""
    now = state.now
    chance = final.defence.two_dice
    rolls = [state.dice.roll(6) for _ in range(1 + (chance == 100 or (chance > 0 and state.dice.roll(100) <= chance)))]
    now.rolls[now.side] += rolls
    now.rolled[now.side] = [now.rolled[now.side][0] + len(rolls), now.rolled[now.side][1] + sum(rolls)]
    written = [final.table.column(max(final.column, 0), final.modifier)[roll - 1] for roll in rolls]
    each = [read(one, final.overrun) for one in written]
    result = Result(sum(one.attacker for one in each), sum(one.defender for one in each), each[0].retreat)
    return rolls, written, against_isolated(result) if final.defence.isolated else result


def _crater(state: OperationalState, cell: int, level: int) -> None:
    beside = state.terrain.beside(cell) if level > 1 else ()
    for one, depth in ((cell, level), *((one, 1) for one in beside)) if level else ():
        if state.terrain.land[one] and depth >= state.marks.residue.get(one, [0, 0])[1]:
            state.marks.residue[one] = [state.now.side, depth]


def _fight(state: OperationalState, cell: int, attackers: list[Regiment], final: odds.Odds) -> Iterator[Event]:
    rolls, written, result = _roll(state, final)
    stack = list(state.stacks.get(cell, ()))
    fortified = cell in state.forts
    aftermath = list[Event]()
    hurt = Counter[str]()
    sides = (attackers, result.attacker, state.attack), ([] if fortified else stack, result.defender, state.defence)
    for regiments, steps, strength in sides:
        for regiment in losses.share_out(regiments, steps, strength):
            hurt[regiment.id] += 1
            aftermath += losses.lose_step(state, regiment)
    aftermath += losses.inflict_losses(state, cell, result.defender) if fortified else ()
    facts = {
        "at": state.coordinates(cell),
        "origin": state.coordinates(attackers[0].cell), "attackers": [one.id for one in attackers],
        "attack": final.attack / 100, "defence": final.defence.strength / 100, "raw": final.raw,
        "shifts": [list(shift) for shift in final.shifts], "column": max(final.column, 0), "table": final.defence.table,
        "modifier": final.modifier, "overrun": final.overrun, "isolated": final.defence.isolated, "rolls": rolls,
        "results": written, "hurt": dict(hurt), "kills": min(result.defender, final.defence.steps),
        "losses": sum(hurt[one.id] for one in attackers), "retreat": result.retreat and not fortified,
    }  # fmt: skip
    yield state.public("combat", facts)
    yield from aftermath
    yield from retreats.retreat(state, [one for one in stack if one.state == "active"]) if facts["retreat"] else ()


def attack(state: OperationalState, cell: int, units: Sequence[Regiment], support: Collection[str]) -> Iterator[Event]:
    attackers, guns = odds.split(units)
    stack = list(state.stacks.get(cell, ()))
    final = odds.as_it_stands(state, cell, units, support, as_known=False)
    holders = victory.holders(state)
    for one in support:
        state.now.stocks[units[0].country][one] -= 1
    state.chronicle.engage(units, stack)
    if "carpet" in support:
        yield from _carpet_bomb(state, cell)
    if state.holder(cell) is not None:
        final = odds.as_it_stands(state, cell, units, support, as_known=False)
        yield from _fight(state, cell, attackers, final)
    for regiment in guns if final.overrun else units:
        regiment.act()
    for regiment in stack:
        regiment.bullets = max(regiment.bullets - (not regiment.attacked), 0)
        regiment.attacked = True
    _crater(state, cell, odds.residue(state, final, support))
    state.changed()
    yield from victory.captures(state, holders)
