"""The odds of an attack. The preview, the advisor, the computer and the combat itself all ask here.

Strengths are in hundredths, so that halved ones keep their fractions.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from engine.rules.operational.mechanics import exposure
from engine.rules.operational.schema.definitions import Guns
from engine.rules.operational.schema.results import LAST_COLUMN, ResultsTable
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment

SUPPORTS = {"leader": "Leader", "sortie": "Air support", "barrage": "Barrage"}
Shifts = list[tuple[str, int]]


class Defence(NamedTuple):
    cell: int
    strength: int
    steps: int
    table: str
    anti_shock: int
    two_dice: int
    """The chance, in percent."""
    shifts: Shifts
    isolated: bool


class Flank(NamedTuple):
    """What a hex beside the target means for those who attack from it."""

    strength: int
    """The percentage of theirs that counts."""
    river: bool
    fouled: str
    """The enemy's mines or detachment, if it holds either."""
    enemy_steps: int


class Odds(NamedTuple):
    attack: int
    defence: Defence
    raw: int
    shifts: Shifts
    column: int
    """It is negative if the attack is too weak to be made."""
    shock: int
    modifier: int
    overrun: bool
    firepower: int
    table: ResultsTable


def raw_column(attack: int, defence: int) -> int:
    """Rounded in the defender's favour. 1:2 is column 0, and a defence of nothing gives the last."""
    if not defence or not attack:
        return LAST_COLUMN if attack else -LAST_COLUMN * 10
    return attack // defence if attack >= defence else 2 + defence // -attack


def _defending_guns(state: OperationalState, side: int, cell: int, as_known: bool) -> list[int]:
    def ready_guns() -> list[tuple[int, Guns]]:
        units = exposure.fully_exposed(state, 1 - side) if as_known else state.forces[side]
        return [
            (unit.cell, unit.kind.guns)
            for unit in units
            if unit.kind.guns and unit.mode != "amphibious" and not unit.isolated
        ]

    batteries = state.recall(("batteries", side, as_known), ready_guns)
    return sorted(
        (guns.defence for at, guns in batteries if state.terrain.distance(at, cell) <= guns.range), reverse=True
    )


def _known_strength(state: OperationalState, regiment: Regiment) -> int:
    """A unit's defence as its enemy can tell. Integrity counts only if he sees all that is left of the division."""
    seen = exposure.fully_exposed(state, 1 - regiment.side)
    members = state.members[regiment.division] if regiment.division else ()
    return state.defence(regiment, integrity=all(member in seen or member.state == "lost" for member in members))


def _defence(state: OperationalState, cell: int, as_known: bool) -> Defence:
    stack = state.stacks.get(cell, [])
    fort = state.forts.get(cell)
    rules = state.settings.combat
    row = state.terrain.row(cell)
    side = state.holder(cell) or 0
    strength = sum(
        (_known_strength(state, regiment) if as_known else state.defence(regiment))
        * (rules.isolated if regiment.isolated else 100)
        for regiment in stack
    )
    table: str = (
        fort.kind.table
        if fort
        else row.table
        if any(regiment.kind.role == "combat" for regiment in stack)
        else "non_combat"
    )
    steps = fort.steps if fort else sum(regiment.steps for regiment in stack)
    short = (rules.two_dice if fort or table == "non_combat" else row.two_dice) - steps
    two_dice = min(max(100 - rules.two_dice_step * short, 0), 100)
    anti_shock = max(
        [regiment.kind.anti_shock for regiment in stack if not regiment.afloat] + [fort.kind.anti_shock if fort else 0]
    )
    shifts = [
        (
            "Elite defender",
            -rules.elite * any(regiment.kind.quality == "elite" and not regiment.isolated for regiment in stack),
        ),
        ("Entrenched", -state.armies[side].entrenchment * any(regiment.entrenched for regiment in stack)),
        ("Defending artillery", -sum(_defending_guns(state, side, cell, as_known)[: 1 + bool(two_dice)])),
        ("Defender in mines", rules.mined * (state.marks.mines.get(cell, [side])[0] != side)),
    ]
    return Defence(
        cell,
        max(strength, 100 * fort.strength if fort else 0),
        steps,
        table,
        anti_shock + (row.anti_shock_bad if state.now.mud else row.anti_shock),
        two_dice,
        [shift for shift in shifts if shift[1]],
        not fort and all(regiment.isolated for regiment in stack),
    )


def defence(state: OperationalState, cell: int, as_known: bool) -> Defence:
    """Of a hex that holds a unit or a strongpoint. `as_known` leaves out any help from units that are hidden."""
    as_known &= state.armies[1 - state.now.side].hidden
    return state.recall(("defence", cell, as_known), lambda: _defence(state, cell, as_known))


def flank(
    state: OperationalState, side: int, cell: int, target: int, counted: Collection[Regiment] | None = None
) -> Flank:
    """If only some enemy units are to be `counted`, say which."""
    terrain = state.terrain
    rules = state.settings.combat
    marks = state.marks
    river = terrain.river(cell, terrain.around(cell).index(target))
    strength = 100 if not river else rules.flooded_river if state.now.mud and river == "major_river" else rules.river
    fouled = "mines" if cell in marks.mines and marks.mines[cell][0] != side else ""
    fouled = "a detachment" if cell in marks.detachments and marks.detachments[cell][0] != side else fouled
    steps = 0
    for beside in terrain.beside(cell):
        if beside != target and state.holder(beside) == 1 - side and terrain.land[beside]:
            steps += sum(
                regiment.steps for regiment in state.stacks.get(beside, ()) if counted is None or regiment in counted
            )
            steps += state.forts[beside].steps if beside in state.forts else 0
    return Flank(strength, bool(river), fouled, steps)


def gives_shift(state: OperationalState, approach: Flank, attackers: Sequence[Regiment]) -> bool:
    if approach.river or approach.fouled or all(regiment.kind.quality == "substandard" for regiment in attackers):
        return False
    return sum(regiment.steps for regiment in attackers) + state.settings.combat.equal_steps > approach.enemy_steps


def gun_shifts(regiment: Regiment) -> int:
    return regiment.kind.guns.attack if regiment.kind.guns and regiment.kind.quality != "substandard" else 0


def attack_odds(
    state: OperationalState,
    target: Defence,
    wings: Sequence[tuple[Flank, Sequence[Regiment]]],
    guns: Sequence[Regiment],
    support: Collection[str],
) -> Odds:
    """`wings` are the attackers, hex by hex."""
    rules = state.settings.combat
    army = state.armies[state.now.side]
    attack = hexes = shock = 0
    elite = False
    for approach, attackers in wings:
        hexes += gives_shift(state, approach, attackers)
        for regiment in attackers:
            attack += state.attack(regiment) * approach.strength
            shock = max(shock, regiment.shock)
            elite = elite or (regiment.kind.quality == "elite" and not approach.fouled)
    artillery = sum(map(gun_shifts, guns))
    shifts = [
        ("Tactical", rules.baseline + sum(rules.hex_shifts[:hexes])),
        ("Elite attacker", rules.elite * elite),
        ("Artillery", artillery),
        ("Artillery doctrine", army.artillery * bool(artillery)),
        *((SUPPORTS[one], rules.asset) for one in SUPPORTS if one in support),
    ]
    shifts = [shift for shift in shifts if shift[1]] + target.shifts
    raw = raw_column(attack, target.strength)
    table = state.settings.table(target.table)
    column = min(raw + sum(shift for _, shift in shifts), LAST_COLUMN)
    modifier = min(max(shock - target.anti_shock, 0), rules.most_shock) + army.dice_bonus
    firepower = artillery + ("sortie" in support) + ("barrage" in support)
    return Odds(
        attack,
        target,
        raw,
        shifts,
        column,
        shock,
        modifier,
        column >= (table.overrun or LAST_COLUMN + 1),
        firepower,
        table,
    )


def split(units: Sequence[Regiment]) -> tuple[list[Regiment], list[Regiment]]:
    """The combat units of an attack, and its artillery."""
    return [regiment for regiment in units if regiment.kind.role == "combat"], [
        regiment for regiment in units if regiment.kind.role != "combat"
    ]


def as_it_stands(
    state: OperationalState, cell: int, units: Sequence[Regiment], support: Collection[str], as_known: bool = True
) -> Odds:
    """The odds as the attacker can tell them. Only the combat itself asks for the true ones, which may be worse."""
    attackers, guns = split(units)
    wings = [
        (flank(state, state.now.side, beside, cell), [regiment for regiment in attackers if regiment.cell == beside])
        for beside in dict.fromkeys(regiment.cell for regiment in attackers)
    ]
    return attack_odds(state, defence(state, cell, as_known), wings, guns, support)


def residue(state: OperationalState, odds: Odds, support: Collection[str]) -> int:
    """0 for none, 1 for light and 2 for heavy."""
    rules = state.settings.combat
    return (
        2
        if "carpet" in support or odds.firepower >= rules.heavy_residue
        else int(odds.firepower >= rules.light_residue)
    )
