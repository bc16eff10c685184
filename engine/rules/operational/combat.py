"""Making an attack."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from engine.play.events import Event
from engine.rules.operational import assets, losses, odds, retreats, victory
from engine.rules.operational.battle import Battle
from engine.rules.operational.deeds import SPENT
from engine.rules.operational.regiments import Regiment
from engine.rules.operational.results import Result, odds_name, read


def can_attack(regiment: Regiment) -> bool:
    return regiment.action and regiment.fights and not regiment.isolated


def unit_refusal(battle: Battle, regiment: Regiment, cell: int) -> str | None:
    """Why a unit cannot join an attack on a hex."""
    if regiment.kind.role != "combat":
        gives = regiment.kind.guns and regiment.kind.guns.attack
        return (
            assets.gun_refusal(battle, regiment, cell) if gives else "It has no attack strength, and gives no shifts."
        )
    if not can_attack(regiment):
        return SPENT if not regiment.action else "It is isolated." if regiment.isolated else "It has not landed."
    return None if cell in battle.terrain.beside(regiment.cell) else "It is not next to that hex."


def is_target(battle: Battle, cell: int) -> bool:
    """For the side in turn. Nothing at sea is."""
    return battle.holder(cell) == 1 - battle.now.side and bool(battle.terrain.land[cell])


def refusal(battle: Battle, cell: int, units: Sequence[Regiment], support: Sequence[str]) -> str | None:
    attackers, guns = odds.split(units)
    if not attackers:
        return "An attack needs a combat unit."
    if len({one.country for one in units}) > 1:
        return "Two countries cannot join in one attack."
    if len(set(units)) < len(units) or len(set(support)) < len(support):
        return "Each unit and asset joins an attack only once."
    for one in units:
        if reason := unit_refusal(battle, one, cell):
            return f"{battle.scenario.units[one.id].title}: {reason}"
    if not is_target(battle, cell):
        return "There is no enemy there to attack."
    if len(guns) > battle.settings.combat.most_artillery:
        return f"At most {battle.settings.combat.most_artillery} artillery units support an attack."
    if lacking := [one for one in support if not battle.now.stocks[units[0].country][one]]:
        return f"No {lacking[0]} is left this turn."
    column = odds.as_it_stands(battle, cell, units, support).column
    return f"The odds are {odds_name(column)}, and an attack needs 1:2." if column < 0 else None


def against_isolated(result: Result) -> Result:
    return Result(result.attacker, result.defender + (result.retreat or result.defender > 0), True)


def _carpet_bomb(battle: Battle, cell: int) -> Iterator[Event]:
    stack, needs = list(battle.stacks.get(cell, ())), battle.settings.combat.carpet
    rolls = [battle.dice.roll(6) for _ in range(len(stack) + (cell in battle.forts))]
    at, hits = battle.coordinates(cell), sum(roll >= needs for roll in rolls)
    yield battle.public(
        "carpet", {"at": at, "flight": [at[0], max(at[1] - 6, 0)], "rolls": rolls, "hits_on": needs, "kills": hits}
    )
    for regiment, roll in zip(stack, rolls, strict=False):
        regiment.entrenched = False
        yield from losses.lose_step(battle, regiment) if roll >= needs else ()
    yield from losses.batter(battle, cell, 1) if rolls[len(stack) :] >= [needs] else ()
    battle.changed()


def _roll(battle: Battle, final: odds.Odds) -> tuple[list[int], list[str], Result]:
    """Neither carpet bombing nor a hidden defence leaves an attack below the first column."""
    now, chance = battle.now, final.defence.two_dice
    rolls = [
        battle.dice.roll(6) for _ in range(1 + (chance == 100 or (chance > 0 and battle.dice.roll(100) <= chance)))
    ]
    now.rolls[now.side] += rolls
    now.rolled[now.side] = [now.rolled[now.side][0] + len(rolls), now.rolled[now.side][1] + sum(rolls)]
    written = [final.table.column(max(final.column, 0), final.modifier)[roll - 1] for roll in rolls]
    each = [read(one, final.overrun) for one in written]
    result = Result(sum(one.attacker for one in each), sum(one.defender for one in each), each[0].retreat)
    return rolls, written, against_isolated(result) if final.defence.isolated else result


def _crater(battle: Battle, cell: int, level: int) -> None:
    beside = battle.terrain.beside(cell) if level > 1 else ()
    for one, depth in ((cell, level), *((one, 1) for one in beside)) if level else ():
        if battle.terrain.land[one] and depth >= battle.marks.residue.get(one, [0, 0])[1]:
            battle.marks.residue[one] = [battle.now.side, depth]


def _fight(battle: Battle, cell: int, attackers: list[Regiment], final: odds.Odds) -> Iterator[Event]:
    rolls, written, result = _roll(battle, final)
    stack, fortified, aftermath = list(battle.stacks.get(cell, ())), cell in battle.forts, list[Event]()
    hurt = Counter[str]()
    sides = (attackers, result.attacker, battle.attack), ([] if fortified else stack, result.defender, battle.defence)
    for regiments, steps, strength in sides:
        for regiment in losses.share_out(regiments, steps, strength):
            hurt[regiment.id] += 1
            aftermath += losses.lose_step(battle, regiment)
    aftermath += losses.batter(battle, cell, result.defender) if fortified else ()
    facts = {
        "at": battle.coordinates(cell),
        "origin": battle.coordinates(attackers[0].cell), "attackers": [one.id for one in attackers],
        "attack": final.attack / 100, "defence": final.defence.strength / 100, "raw": final.raw,
        "shifts": [list(shift) for shift in final.shifts], "column": max(final.column, 0), "table": final.defence.table,
        "modifier": final.modifier, "overrun": final.overrun, "isolated": final.defence.isolated, "rolls": rolls,
        "results": written, "hurt": dict(hurt), "kills": min(result.defender, final.defence.steps),
        "losses": sum(hurt[one.id] for one in attackers), "retreat": result.retreat and not fortified,
    }  # fmt: skip
    yield battle.public("combat", facts)
    yield from aftermath
    yield from retreats.retreat(battle, [one for one in stack if one.state == "active"]) if facts["retreat"] else ()


def attack(battle: Battle, cell: int, units: Sequence[Regiment], support: Collection[str]) -> Iterator[Event]:
    (attackers, guns), stack = odds.split(units), list(battle.stacks.get(cell, ()))
    final = odds.as_it_stands(battle, cell, units, support, as_known=False)
    holders = victory.holders(battle)
    for one in support:
        battle.now.stocks[units[0].country][one] -= 1
    battle.chronicle.engage(units, stack)
    if "carpet" in support:
        yield from _carpet_bomb(battle, cell)
    if battle.holder(cell) is not None:
        final = odds.as_it_stands(battle, cell, units, support, as_known=False)
        yield from _fight(battle, cell, attackers, final)
    for regiment in guns if final.overrun else units:
        regiment.act()
    for regiment in stack:
        regiment.bullets, regiment.attacked = max(regiment.bullets - (not regiment.attacked), 0), True
    _crater(battle, cell, odds.residue(battle, final, support))
    battle.changed()
    yield from victory.captures(battle, holders)
