"""The odds of an attack. The preview, the advisor, the computer and the combat itself all ask here.

Strengths are in hundredths, so that halved ones keep their fractions.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.rules.operational.mechanics import leaders
from engine.rules.operational.mechanics.leaders import Bonus
from engine.rules.operational.schema.definitions import Guns
from engine.rules.operational.schema.results import LAST_COLUMN, ResultsTable
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.marks import HEAVY_RESIDUE, LIGHT_RESIDUE, NO_RESIDUE
from engine.rules.operational.state.units import Regiment

SUPPORTS = {"leader": "Leader", "sortie": "Air support", "barrage": "Barrage"}
"""The assets that give an attack a shift, with their titles."""
_HOPELESS_COLUMN = -100
"""For an attack with no strength. No shifts can bring it onto the table."""


class Shift(NamedTuple):
    """Something that moves the odds by some columns: to the right for the attacker, to the left for the defender."""

    name: str
    columns: int


class Defence(NamedTuple):
    """All that a hex brings to a combat."""

    cell: int
    strength: int
    steps: int
    table: str
    anti_shock: int
    two_dice: int
    """The chance that the attacker rolls two dice, in percent."""
    shifts: list[Shift]
    isolated: bool
    bonuses: tuple[Bonus, ...] = ()
    """The parts of its strength that come from leaders and aces."""


class Battery(NamedTuple):
    unit: Regiment
    guns: Guns


class Flank(NamedTuple):
    """What a hex beside the target means for those who attack from it."""

    strength: int
    """The percentage of theirs that counts."""
    river: bool
    obstacle: str
    """The enemy's mines or detachment in words, if it holds either."""
    enemy_steps: int
    """Those next to it, apart from the target's."""


Wing = tuple[Flank, Sequence[Regiment]]
"""The units that attack from one hex."""


class Odds(NamedTuple):
    """An attack, worked out up to the roll of the dice."""

    attack: int
    defence: Defence
    raw: int
    """The column before any shift."""
    shifts: list[Shift]
    column: int
    """The column after the shifts. It is negative if the attack is too weak to be made."""
    shock: int
    modifier: int
    overrun: bool
    firepower: int
    table: ResultsTable
    bonuses: tuple[Bonus, ...]
    """The parts of the attack's strength that come from leaders and aces."""

    def leaders(self) -> list[tuple[str, str, float]]:
        """Each leader and ace of either side: his name, `attack` or `defence`, and what he adds to it."""
        attacking = [(bonus.name, "attack", bonus.strength / 100) for bonus in self.bonuses]
        return attacking + [(bonus.name, "defence", bonus.strength / 100) for bonus in self.defence.bonuses]


def raw_column(attack: int, defence: int) -> int:
    """The column for two strengths, rounded in the defender's favour.

    1:2 is column 0, and a defence of nothing gives the last.
    """
    if not attack:
        return _HOPELESS_COLUMN
    if not defence:
        return LAST_COLUMN
    if attack >= defence:
        return attack // defence
    return 2 - math.ceil(defence / attack)


def defending_guns(state: OperationalState, cell: int, two_dice: int, as_known: bool) -> list[Battery]:
    """The batteries that help to defend a hex: the best in range, or the best two if it may draw two dice."""
    side = state.holder(cell) or 0

    def ready_guns() -> list[Battery]:
        units = state.sightings(1 - side).fully_exposed if as_known else state.forces[side]
        return [
            Battery(unit, unit.kind.guns)
            for unit in units
            if unit.kind.guns and unit.kind.guns.defence and unit.mode != "amphibious" and not unit.isolated
        ]

    batteries = state.cached(("batteries", side, as_known), ready_guns)
    in_range = [
        battery for battery in batteries if state.terrain.distance(battery.unit.cell, cell) <= battery.guns.range
    ]
    in_range.sort(key=lambda battery: -battery.guns.defence)
    return in_range[: 2 if two_dice else 1]


def _known_strength(state: OperationalState, regiment: Regiment) -> int:
    """A unit's defence as its enemy can tell. Integrity counts only if he sees all that is left of the division."""
    seen = state.sightings(1 - regiment.side).fully_exposed
    members = state.division_members.get(regiment.division, ())
    return state.defence(regiment, integrity=all(member in seen or member.status == "lost" for member in members))


def _stack_strengths(state: OperationalState, stack: Sequence[Regiment], as_known: bool) -> dict[Regiment, int]:
    strengths = {}
    for regiment in stack:
        strength = _known_strength(state, regiment) if as_known else state.defence(regiment)
        percent = state.settings.combat.isolated if regiment.isolated else 100
        strengths[regiment] = strength * percent
    return strengths


def _table_name(state: OperationalState, cell: int, stack: Sequence[Regiment]) -> str:
    if cell in state.forts:
        return state.forts[cell].kind.table
    if any(regiment.kind.role == "combat" for regiment in stack):
        return state.terrain.effect(cell).table
    return "non_combat"


def _two_dice_chance(state: OperationalState, cell: int, table: str, steps: int) -> int:
    """The percentage chance of two dice. A crowded hex makes it certain, and each step short of that lessens it."""
    rules = state.settings.combat
    crowded = rules.two_dice if cell in state.forts or table == "non_combat" else state.terrain.effect(cell).two_dice
    return min(max(100 - rules.two_dice_step * (crowded - steps), 0), 100)


def _anti_shock(state: OperationalState, cell: int, stack: Sequence[Regiment]) -> int:
    """That of the best defender, with the terrain's."""
    effect = state.terrain.effect(cell)
    values = [regiment.kind.anti_shock for regiment in stack if not regiment.afloat]
    if cell in state.forts:
        values.append(state.forts[cell].kind.anti_shock)
    return max(values, default=0) + (effect.anti_shock_bad if state.now.is_bad_ground else effect.anti_shock)


def _defence_shifts(
    state: OperationalState, cell: int, stack: Sequence[Regiment], two_dice: int, as_known: bool
) -> list[Shift]:
    rules = state.settings.combat
    side = state.holder(cell) or 0
    shifts = []
    if any(regiment.kind.quality == "elite" and not regiment.isolated for regiment in stack):
        shifts.append(Shift("Elite defender", -rules.elite))
    if any(regiment.entrenched for regiment in stack):
        shifts.append(Shift("Entrenched", -state.side_rules[side].entrenchment))
    batteries = defending_guns(state, cell, two_dice, as_known)
    shifts.append(Shift("Defending artillery", -sum(battery.guns.defence for battery in batteries)))
    if state.marks.has_enemy_mines(cell, side):
        shifts.append(Shift("Defender in mines", rules.mined))
    return [shift for shift in shifts if shift.columns]


def _work_out_defence(state: OperationalState, cell: int, as_known: bool) -> Defence:
    side = state.holder(cell) or 0
    stack = [regiment for regiment in state.stacks.at(cell) if not (as_known and regiment.concealed)]
    fort = state.forts.get(cell)
    strengths = _stack_strengths(state, stack, as_known)
    bonuses: tuple[Bonus, ...] = ()
    if state.led_units[side]:
        seen = state.sightings(1 - side).fully_exposed if as_known else None
        bonuses = leaders.bonuses(state, side, cell, strengths, seen)
    strength = sum(strengths.values()) + sum(bonus.strength for bonus in bonuses)
    if fort and 100 * fort.strength > strength:
        strength = 100 * fort.strength
        bonuses = ()
    steps = fort.steps if fort else sum(regiment.steps for regiment in stack)
    table = _table_name(state, cell, stack)
    two_dice = _two_dice_chance(state, cell, table, steps)
    return Defence(
        cell=cell,
        strength=strength,
        steps=steps,
        table=table,
        anti_shock=_anti_shock(state, cell, stack),
        two_dice=two_dice,
        shifts=_defence_shifts(state, cell, stack, two_dice, as_known),
        isolated=not fort and all(regiment.isolated for regiment in stack),
        bonuses=bonuses,
    )


def defence(state: OperationalState, cell: int, as_known: bool) -> Defence:
    """The defence of a hex that holds a unit or a strongpoint. `as_known` leaves out any help from hidden units."""
    as_known = as_known and state.may_be_unseen(1 - state.now.side)
    return state.cached(("defence", cell, as_known), lambda: _work_out_defence(state, cell, as_known))


def flank(
    state: OperationalState, side: int, cell: int, target: int, counted: Collection[Regiment] | None = None
) -> Flank:
    """What attacking a target from a cell means for a side. If only some enemy units are to be `counted`, say which."""
    terrain = state.terrain
    rules = state.settings.combat
    river = terrain.river(cell, terrain.around(cell).index(target))
    strength = 100
    if river and state.has_ice:
        strength = state.settings.winter.river
    elif river:
        is_flooded = river == "major_river" and state.now.mud
        strength = rules.flooded_river if is_flooded else rules.river

    obstacle = ""
    if state.marks.has_enemy_detachment(cell, side):
        obstacle = "a detachment"
    elif state.marks.has_enemy_mines(cell, side):
        obstacle = "mines"

    enemy_steps = 0
    for neighbour in terrain.beside(cell):
        if neighbour == target or state.holder(neighbour) != 1 - side or not terrain.land[neighbour]:
            continue
        enemy_steps += sum(enemy.steps for enemy in state.stacks.at(neighbour) if counted is None or enemy in counted)
        if neighbour in state.forts:
            enemy_steps += state.forts[neighbour].steps
    return Flank(strength, bool(river), obstacle, enemy_steps)


def steps_for_shift(state: OperationalState, approach: Flank) -> int:
    """How many steps must attack from a hex for it to give a tactical shift."""
    return approach.enemy_steps if state.settings.combat.equal_steps else approach.enemy_steps + 1


def gives_shift(state: OperationalState, approach: Flank, attackers: Sequence[Regiment]) -> bool:
    """Whether the units that attack from a hex earn a tactical shift."""
    if approach.river or approach.obstacle or all(regiment.kind.quality == "substandard" for regiment in attackers):
        return False
    return sum(regiment.steps for regiment in attackers) >= steps_for_shift(state, approach)


def gun_shifts(regiment: Regiment) -> int:
    """The shifts that a unit's guns give an attack."""
    return regiment.kind.guns.attack if regiment.kind.guns and regiment.kind.quality != "substandard" else 0


def _weather_shifts(state: OperationalState) -> list[Shift]:
    """What snow, a blizzard and the night cost the side in turn."""
    now = state.now
    shifts = []
    if state.suffers_from_snow(now.side):
        shifts.append(Shift("Snow", -state.settings.winter.snow))
    if now.frost and now.weather == "storm":
        shifts.append(Shift("Blizzard", -state.settings.winter.blizzard))
    if now.darkness == "night":
        shifts.append(Shift("Night", -state.settings.combat.night))
    return shifts


def _attack_bonuses(state: OperationalState, target: int, wings: Sequence[Wing]) -> tuple[Bonus, ...]:
    strengths = {
        regiment: state.attack(regiment) * approach.strength for approach, attackers in wings for regiment in attackers
    }
    return leaders.bonuses(state, state.now.side, target, strengths)


def _attack_shifts(
    state: OperationalState, shifting_hexes: int, elite: bool, artillery: int, support: Collection[str]
) -> list[Shift]:
    rules = state.settings.combat
    shifts = [Shift("Tactical", rules.baseline + sum(rules.hex_shifts[:shifting_hexes]))]
    if elite:
        shifts.append(Shift("Elite attacker", rules.elite))
    if artillery:
        shifts.append(Shift("Artillery", artillery))
        shifts.append(Shift("Artillery doctrine", state.side_rules[state.now.side].artillery))
    shifts += [Shift(title, rules.asset) for asset, title in SUPPORTS.items() if asset in support]
    if state.now.frost or state.now.darkness:
        shifts += _weather_shifts(state)
    return [shift for shift in shifts if shift.columns]


def attack_odds(
    state: OperationalState, target: Defence, wings: Sequence[Wing], guns: Sequence[Regiment], support: Collection[str]
) -> Odds:
    """The odds of an attack by the side in turn."""
    attack = 0
    shifting_hexes = 0
    shock = 0
    elite = False
    for approach, attackers in wings:
        if gives_shift(state, approach, attackers):
            shifting_hexes += 1
        for regiment in attackers:
            attack += state.attack(regiment) * approach.strength
            shock = max(shock, regiment.shock)
            if regiment.kind.quality == "elite" and not approach.obstacle:
                elite = True
    bonuses: tuple[Bonus, ...] = ()
    if state.led_units[state.now.side]:
        bonuses = _attack_bonuses(state, target.cell, wings)
        attack += sum(bonus.strength for bonus in bonuses)
    artillery = sum(map(gun_shifts, guns))
    shifts = _attack_shifts(state, shifting_hexes, elite, artillery, support) + target.shifts
    raw = raw_column(attack, target.strength)
    column = min(raw + sum(shift.columns for shift in shifts), LAST_COLUMN)
    table = state.settings.table(target.table)
    shock_modifier = min(max(shock - target.anti_shock, 0), state.settings.combat.most_shock)
    return Odds(
        attack=attack,
        defence=target,
        raw=raw,
        shifts=shifts,
        column=column,
        shock=shock,
        modifier=shock_modifier + state.side_rules[state.now.side].dice_bonus,
        overrun=table.overrun is not None and column >= table.overrun,
        firepower=artillery + sum(asset in support for asset in ("sortie", "barrage")),
        table=table,
        bonuses=bonuses,
    )


def split(units: Sequence[Regiment]) -> tuple[list[Regiment], list[Regiment]]:
    """The combat units of an attack, and its artillery."""
    attackers = [regiment for regiment in units if regiment.kind.role == "combat"]
    guns = [regiment for regiment in units if regiment.kind.role != "combat"]
    return attackers, guns


def as_it_stands(
    state: OperationalState, cell: int, units: Sequence[Regiment], support: Collection[str], as_known: bool = True
) -> Odds:
    """The odds of some units from where they are, as the attacker can tell them.

    Only the combat itself asks for the true ones, which may be worse.
    """
    attackers, guns = split(units)
    by_cell: dict[int, list[Regiment]] = {}
    for regiment in attackers:
        by_cell.setdefault(regiment.cell, []).append(regiment)
    wings = [(flank(state, state.now.side, origin, cell), regiments) for origin, regiments in by_cell.items()]
    return attack_odds(state, defence(state, cell, as_known), wings, guns, support)


def residue(state: OperationalState, odds: Odds, support: Collection[str]) -> int:
    """The level of residue that an attack leaves."""
    rules = state.settings.combat
    if "carpet" in support or odds.firepower >= rules.heavy_residue:
        return HEAVY_RESIDUE
    return LIGHT_RESIDUE if odds.firepower >= rules.light_residue else NO_RESIDUE
