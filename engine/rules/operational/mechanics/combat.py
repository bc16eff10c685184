"""Making an attack."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from engine.play.events import Event
from engine.rules.operational.mechanics import exposure, losses, odds, retreats, shelling, victory
from engine.rules.operational.mechanics.odds import Odds
from engine.rules.operational.mechanics.unit_actions import ACTION_SPENT
from engine.rules.operational.schema.events import CarpetFacts, CombatFacts
from engine.rules.operational.schema.results import DIE_FACES, Result, odds_name, read
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.marks import HEAVY_RESIDUE, LIGHT_RESIDUE, NO_RESIDUE, Residue
from engine.rules.operational.state.turn_state import DiceTally
from engine.rules.operational.state.units import Regiment

_BOMBING_RUN = 6
"""From how many hexes to the north bombers are shown to fly in."""


def unit_refusal(state: OperationalState, regiment: Regiment, cell: int) -> str | None:
    """Why a unit cannot join an attack on a hex."""
    if regiment.kind.role != "combat":
        if regiment.kind.guns and regiment.kind.guns.attack:
            return shelling.gun_refusal(state, regiment, cell)
        return "It has no attack strength, and gives no shifts."
    if not regiment.has_action:
        return ACTION_SPENT
    if regiment.isolated:
        return "It is isolated."
    if not regiment.fights:
        return "It has not landed."
    return None if cell in state.terrain.beside(regiment.cell) else "It is not next to that hex."


def is_target(state: OperationalState, cell: int) -> bool:
    """Whether a hex holds something for the side in turn to attack. Nothing at sea can be."""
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
    for asset in support:
        if not state.now.stocks[units[0].country][asset]:
            return f"No {asset} is left this turn."
    column = odds.as_it_stands(state, cell, units, support).column
    return f"The odds are {odds_name(column)}, and an attack needs 1:2." if column < 0 else None


def _carpet_bomb(state: OperationalState, cell: int) -> Iterator[Event]:
    """Roll against each unit in a hex, and then against any strongpoint."""
    stack = list(state.stacks.at(cell))
    hits_on = state.settings.combat.carpet
    unit_rolls = [state.dice.roll(DIE_FACES) for _ in stack]
    fort_rolls = [state.dice.roll(DIE_FACES)] if cell in state.forts else []
    rolls = unit_rolls + fort_rolls
    column, row = state.coordinates(cell)
    facts = CarpetFacts(
        at=[column, row],
        flight=[column, max(row - _BOMBING_RUN, 0)],
        rolls=rolls,
        hits_on=hits_on,
        kills=sum(roll >= hits_on for roll in rolls),
    )
    yield state.public("carpet", facts)
    for regiment, roll in zip(stack, unit_rolls, strict=True):
        regiment.entrenched = False
        if roll >= hits_on:
            yield from losses.lose_step(state, regiment)
    if fort_rolls and fort_rolls[0] >= hits_on:
        yield from losses.damage_fort(state, cell, 1)
    state.changed()


def _roll_dice(state: OperationalState, two_dice_chance: int) -> list[int]:
    """Roll an attack's one or two dice, and add them to the side's record."""
    # Nothing is drawn for a chance that is certain either way.
    two_dice = two_dice_chance == 100 or (two_dice_chance > 0 and state.dice.roll(100) <= two_dice_chance)
    rolls = [state.dice.roll(DIE_FACES) for _ in range(2 if two_dice else 1)]
    now = state.now
    now.latest_rolls[now.side] += rolls
    tally = now.dice_tallies[now.side]
    now.dice_tallies[now.side] = DiceTally(tally.dice + len(rolls), tally.total + sum(rolls))
    return rolls


def _combined_result(written: Sequence[str], final: Odds) -> Result:
    """The losses of all the dice together. Only the first can force a retreat."""
    results = [read(text, final.overrun) for text in written]
    combined = Result(
        attacker=sum(result.attacker for result in results),
        defender=sum(result.defender for result in results),
        retreat=results[0].retreat,
    )
    return combined.against_isolated() if final.defence.isolated else combined


def _fight(state: OperationalState, cell: int, attackers: list[Regiment], final: Odds) -> Iterator[Event]:
    """Roll on the table, and take the losses and any retreat."""
    # Neither carpet bombing nor a hidden defence leaves an attack below the first column.
    column = max(final.column, 0)
    rolls = _roll_dice(state, final.defence.two_dice)
    by_face = final.table.column(column, final.modifier)
    written = [by_face[roll - 1] for roll in rolls]
    result = _combined_result(written, final)
    defenders = list(state.stacks.at(cell))
    fortified = cell in state.forts

    # The combat's event tells of the losses, so their own events wait until after it.
    loss_events: list[Event] = []
    steps_lost = Counter[str]()

    def take_losses(regiments: list[Regiment], steps: int, strength: Callable[[Regiment], int]) -> None:
        for regiment in losses.share_out(regiments, steps, strength):
            steps_lost[regiment.id] += 1
            loss_events.extend(losses.lose_step(state, regiment))

    take_losses(attackers, result.attacker, state.attack)
    if fortified:
        loss_events.extend(losses.damage_fort(state, cell, result.defender))
    else:
        take_losses(defenders, result.defender, state.defence)

    facts = CombatFacts(
        at=state.coordinates(cell),
        origin=state.coordinates(attackers[0].cell),
        attackers=[regiment.id for regiment in attackers],
        attack=final.attack / 100,
        defence=final.defence.strength / 100,
        raw=final.raw,
        shifts=[[shift.name, shift.columns] for shift in final.shifts],
        column=column,
        table=final.defence.table,
        modifier=final.modifier,
        overrun=final.overrun,
        isolated=final.defence.isolated,
        rolls=rolls,
        results=written,
        hurt=dict(steps_lost),
        kills=min(result.defender, final.defence.steps),
        losses=sum(steps_lost[regiment.id] for regiment in attackers),
        retreat=result.retreat and not fortified,
    )
    if leaders := final.leaders():
        facts["leaders"] = [list(leader) for leader in leaders]
    yield state.public("combat", facts)
    yield from loss_events
    if facts["retreat"]:
        yield from retreats.retreat(state, [regiment for regiment in defenders if regiment.status == "active"])


def _leave_residue(state: OperationalState, cell: int, level: int) -> None:
    """Crater a hex. Heavy residue spreads light residue to its neighbours, and none replaces a heavier one."""
    if level == NO_RESIDUE:
        return
    levels = {cell: level}
    if level == HEAVY_RESIDUE:
        levels |= dict.fromkeys(state.terrain.beside(cell), LIGHT_RESIDUE)
    for cratered, new_level in levels.items():
        earlier = state.marks.residue.get(cratered)
        if state.terrain.land[cratered] and (earlier is None or new_level >= earlier.level):
            state.marks.residue[cratered] = Residue(state.now.side, new_level)


def attack(state: OperationalState, cell: int, units: Sequence[Regiment], support: Collection[str]) -> Iterator[Event]:
    attackers, guns = odds.split(units)
    defenders = list(state.stacks.at(cell))
    final = odds.as_it_stands(state, cell, units, support, as_known=False)
    holders = victory.holders(state)
    for asset in support:
        state.now.stocks[units[0].country][asset] -= 1
    state.chronicle.engage(units, defenders)
    if "carpet" in support:
        yield from _carpet_bomb(state, cell)
    # The bombing may have weakened the defence, or left nothing to fight.
    if state.holder(cell) is not None:
        final = odds.as_it_stands(state, cell, units, support, as_known=False)
        for battery in odds.defending_guns(state, cell, final.defence.two_dice, as_known=False):
            exposure.break_cover(state, battery.unit)
        yield from _fight(state, cell, attackers, final)
    for regiment in guns:
        exposure.break_cover(state, regiment)
        regiment.use_action()
    if not final.overrun:
        for regiment in attackers:
            regiment.use_action()
    for regiment in defenders:
        if not regiment.was_attacked:
            regiment.use_bullet()
        regiment.was_attacked = True
    _leave_residue(state, cell, odds.residue(state, final, support))
    state.changed()
    yield from victory.captures(state, holders)
