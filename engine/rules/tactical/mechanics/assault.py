"""Close assault."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from engine.play.events import Event
from engine.rules.tactical.mechanics.fire import note_fire, roll_shots
from engine.rules.tactical.mechanics.gunnery import volley
from engine.rules.tactical.mechanics.hiding import reveal
from engine.rules.tactical.mechanics.losses import PendingLosses, abandon, destroy
from engine.rules.tactical.mechanics.movement import enter, move_event
from engine.rules.tactical.schema.events import AssaultFacts, MeleeFacts, MoraleCheck, PanicCheck, ShotRolls
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.state.units import TacticalUnit

_Role = Literal["attacker", "defender"]


def _is_out_of_ammunition(units: list[TacticalUnit]) -> bool:
    """Whether some units have weapons, but no ammunition for any of them."""
    return any(unit.weapons for unit in units) and not any(unit.armed() for unit in units)


class Melee:
    """One unit against all that hold an adjacent hex, round after round until one side is gone, panics or runs dry."""

    def __init__(self, state: TacticalState, attacker: TacticalUnit, cell: int) -> None:
        self._state = state
        self._attacker = attacker
        self._cell = cell
        self._rules = state.settings.assault
        self._beaten: _Role | None = None

    @property
    def _defenders(self) -> list[TacticalUnit]:
        """The units that are still in the hex, the top one first."""
        return list(reversed(self._state.stacks.at(self._cell)))

    @property
    def _both_stand(self) -> bool:
        return self._attacker.alive and bool(self._defenders)

    def fight(self) -> Iterator[Event]:
        """Carry out the whole assault. Defending helicopters fall back before it starts."""
        state = self._state
        attacker = self._attacker
        attacker.facing = state.field.bearing(attacker.cell, self._cell)
        attacker.points = 0
        attacker.moved = True
        attacker.moving = True
        attacker.static = False
        state.note_change(attacker)
        state.chronicle.engage([attacker], self._defenders)
        yield from abandon(state, attacker)
        yield from reveal(state, [*state.stacks.at(attacker.cell), *self._defenders])
        for defender in self._defenders:
            if defender.flying:
                yield from self._retreat(defender)
        yield from self._fight_rounds()
        if self._beaten == "defender":
            for defender in self._defenders:
                yield from self._retreat(defender)
        won = attacker.alive and not self._defenders
        yield state.public("assault", AssaultFacts(unit=attacker.id, at=state.coordinates(self._cell), won=won))
        if won:
            path = [attacker.cell, self._cell]
            on_entering = enter(state, attacker, self._cell)
            yield move_event(state, attacker, path)
            yield from on_entering

    def _fight_rounds(self) -> Iterator[Event]:
        for number in range(1, self._rules.rounds + 1):
            if self._beaten or not self._both_stand:
                return
            if _is_out_of_ammunition([self._attacker]):
                self._beaten = "attacker"
            elif _is_out_of_ammunition(self._defenders):
                self._beaten = "defender"
            else:
                yield from self._round(number)

    def _round(self, number: int) -> list[Event]:
        """Fight one round: morale checks, simultaneous fire, then panic."""
        state = self._state
        attacker = self._attacker
        checks, aftermath = self._check_morale()
        attacker_losses = PendingLosses(state, attacker)
        defender_losses = [PendingLosses(state, defender) for defender in self._defenders]
        shots: list[ShotRolls] = []
        if self._both_stand:
            shots += self._fire(attacker, defender_losses)
            for defender in self._defenders:
                shots += self._fire(defender, [attacker_losses])
            for losses in attacker_losses, *defender_losses:
                aftermath += losses.settle()
        panics = self._check_panic("attacker", [attacker_losses])
        panics += self._check_panic("defender", defender_losses)
        facts = MeleeFacts(
            unit=attacker.id,
            origin=state.coordinates(attacker.cell),
            at=state.coordinates(self._cell),
            round=number,
            checks=checks,
            shots=shots,
            kills=sum(losses.kills for losses in defender_losses),
            losses=attacker_losses.kills,
            panics=panics,
        )
        return [state.public("melee", facts), *aftermath]

    def _check_morale(self) -> tuple[list[MoraleCheck], list[Event]]:
        """Roll for every unit, and destroy those that fail. Returns the checks, and the events that follow."""
        state = self._state
        checks = []
        events = []
        for unit in self._attacker, *self._defenders:
            needs = state.morale[unit.formation] + unit.morale_bonus + self._rules.morale_bonus
            roll = state.dice.roll(self._rules.morale_die)
            check = MoraleCheck(unit=unit.id, needs=needs, roll=roll)
            if unit.morale_bonus:
                check["led"] = unit.morale_bonus
            checks.append(check)
            if roll > needs:
                events += destroy(state, unit, "morale")
        return checks, events

    def _check_panic(self, role: _Role, suffered: list[PendingLosses]) -> list[PanicCheck]:
        """If a side has lost pieces and the fight is still on, roll against the best morale among its survivors."""
        state = self._state
        if self._beaten or not self._both_stand or not any(losses.kills for losses in suffered):
            return []
        survivors = [losses.unit for losses in suffered if losses.unit.alive]
        best = max(state.morale[unit.formation] + unit.morale_bonus for unit in survivors)
        roll = state.dice.roll(self._rules.morale_die)
        if roll > best:
            self._beaten = role
        return [PanicCheck(side=role, needs=best, roll=roll)]

    def _fire(self, firer: TacticalUnit, targets: list[PendingLosses]) -> list[ShotRolls]:
        """Fire all of a unit's shots. Any left when one target has nothing more to lose go on to the next."""
        state = self._state
        spent: dict[tuple[int, float], int] = {}
        all_rolls = []
        for losses in targets:
            target = losses.unit
            target.shot_at = True
            for shots in volley(state.field, firer, target, 1, assault=True).shots:
                # Damaged optics split one weapon's shots into two groups, which differ in their basic chance.
                group = shots.rack, shots.basic
                already = spent.get(group, 0)
                rolled = roll_shots(state, shots, shots.number - already, losses, 1, "side")
                spent[group] = already + len(rolled["rolls"])
                if rolled["rolls"]:
                    rolled["unit"] = firer.id
                    rolled["target"] = target.id
                    all_rolls.append(rolled)
        note_fire(state, firer, [rack for rack, _ in spent], 1)
        if spent:
            firer.volleys += 1
        return all_rolls

    def _retreat(self, unit: TacticalUnit) -> Iterator[Event]:
        """Fall back to the legal adjacent hex that is farthest from the attacker, or be destroyed if there is none."""
        state = self._state
        field = state.field
        open_cells = [cell for cell, _ in field.steps(unit.mover.mobility)(unit.cell) if state.has_room(unit, cell)]
        if not open_cells or unit.is_stuck:
            yield from destroy(state, unit, "cut off")
            return
        yield from abandon(state, unit)
        farthest = max(open_cells, key=partial(field.distance, self._attacker.cell))
        on_entering = enter(state, unit, farthest)
        yield move_event(state, unit, [self._cell, farthest], "retreat")
        yield from on_entering
